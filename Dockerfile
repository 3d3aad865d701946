# Both images must be of one Debian release, because the package depends on its libraries.
ARG BUILD_IMAGE=docker.io/library/swift:6.3-bookworm
ARG RUNTIME_IMAGE=docker.io/library/debian:12-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN scripts/install-packages.sh make && make deb

FROM ${RUNTIME_IMAGE}
COPY --from=build /src/dist/ /tmp/dist/
# Debian keeps only the newest version of a package, so a pinned one would break with each security update.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates /tmp/dist/ipascan_*.deb \
    && rm -rf /tmp/dist /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home ipascan \
    && install -d -o ipascan -g ipascan /data /work
USER 10001:10001
WORKDIR /work
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["ipascan"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--data", "/data"]

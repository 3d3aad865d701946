#!/bin/bash
# The steps of action.yml. Usage: github-action.sh find|install|scan
# It must run under the bash 3.2 of macOS too.
set -euo pipefail
source_folder=$(cd "$(dirname "$0")/.." && pwd)

fail() {
    echo "::error::$1"
    exit 2
}

# The commit of a branch or a tag in the action's repository; nothing if there is none, or no access.
commit_of() {
    # An annotated tag has a second line, for its commit.
    { GIT_TERMINAL_PROMPT=0 git ls-remote "$GITHUB_SERVER_URL/$ACTION_REPOSITORY" \
        "refs/heads/$1" "refs/tags/$1" "refs/tags/$1^{}" 2>/dev/null || true; } | tail -n 1 | cut -f 1
}

# Fetches the released archive, if the action's ref is the commit of a release that has one for this runner.
download_release() {
    [ -n "${ACTION_REPOSITORY:-}" ] && [ -n "${ACTION_REF:-}" ] || return 1
    local version released name address expected archive=$RUNNER_TEMP/ipascan.tar.gz
    version=$("$source_folder/scripts/version.sh")
    released=$(commit_of "v$version")
    [ -n "$released" ] || return 1
    [ "$released" = "$ACTION_REF" ] || [ "$released" = "$(commit_of "$ACTION_REF")" ] || return 1

    name=ipascan-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz
    address=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version
    expected=$(curl --fail --silent --location --retry 3 "$address/SHA256SUMS" |
        awk -v name="$name" '$2 == name { print $1 }')
    [ -n "$expected" ] || return 1
    curl --fail --silent --show-error --location --retry 3 --output "$archive" "$address/$name" ||
        fail "$name could not be downloaded."
    [ "$(shasum -a 256 <"$archive" | cut -d ' ' -f 1)" = "$expected" ] ||
        fail "$name does not have its released checksum."
    echo "Using the released $name."
}

# Says where ipascan is to come from: nowhere if it is on PATH, a release, or else a build, whose cache it names.
find_ipascan() {
    if command -v ipascan >/dev/null; then return; fi
    echo "install=true" >>"$GITHUB_OUTPUT"
    if download_release; then return; fi
    # An archive that an earlier step left may be of another ref.
    rm -f "$RUNNER_TEMP/ipascan.tar.gz"
    local digest
    digest=$(cd "$source_folder" && find Package.swift Makefile Packaging Plugins Sources -type f -print0 |
        LC_ALL=C sort -z | xargs -0 shasum -a 256 | shasum -a 256 | cut -c 1-32)
    echo "key=ipascan-$(uname -sm | tr ' ' -)-${ImageOS:-self-hosted}-$digest" >>"$GITHUB_OUTPUT"
}

build_archive() {
    if command -v swift >/dev/null; then
        make -C "$source_folder" portable
        cp "$source_folder"/dist/ipascan-*.tar.gz "$1"
    elif [ "$(uname -s)" = Linux ] && command -v docker >/dev/null; then
        local image
        image=$(sed -n 's/^ARG BUILD_IMAGE=//p' "$source_folder/Dockerfile")
        docker run --rm --volume "$source_folder:/source:ro" "$image" sh -ec '
            cp -R /source /build
            cd /build
            scripts/install-packages.sh make
            make portable >&2
            cat dist/ipascan-*.tar.gz' >"$1"
    else
        fail "This ref of ipascan has no release for this runner, and a build needs Swift 6, or Docker on Linux."
    fi
}

install_ipascan() {
    local archive=$RUNNER_TEMP/ipascan.tar.gz folder=$RUNNER_TEMP/ipascan
    [ -f "$archive" ] || build_archive "$archive"
    mkdir -p "$folder"
    tar -C "$folder" --strip-components 1 -xzf "$archive"
    echo "$folder/bin" >>"$GITHUB_PATH"
}

scan() {
    local folder=$INPUT_OUTPUT_DIR status=0 line option variable
    local sarif=$folder/ipascan.sarif markdown=$folder/ipascan.md
    local arguments=("--output-dir=$folder" "--output=sarif=$sarif" "--output=markdown=$markdown")
    for option in fail-on min-score min-security-score baseline config profile; do
        variable=INPUT_$(echo "$option" | tr a-z- A-Z_)
        if [ -n "${!variable:-}" ]; then arguments+=("--$option=${!variable}"); fi
    done
    while IFS= read -r line; do
        if [ -n "$line" ]; then arguments+=("$line"); fi
    done <<<"${INPUT_ARGUMENTS:-}"
    arguments+=(--)
    while IFS= read -r line; do
        if [ -n "$line" ]; then arguments+=("$line"); fi
    done <<<"$INPUT_PATH"

    rm -f -- "$sarif" "$markdown"
    ipascan scan "${arguments[@]}" || status=$?
    echo "status=$status" >>"$GITHUB_OUTPUT"
    if [ -f "$sarif" ]; then printf 'sarif=%s\nsummary=%s\n' "$sarif" "$folder/summary.json" >>"$GITHUB_OUTPUT"; fi
    if [ -f "$markdown" ]; then
        echo "markdown=$markdown" >>"$GITHUB_OUTPUT"
        cat -- "$markdown" >>"$GITHUB_STEP_SUMMARY"
    fi
    return "$status"
}

case ${1:-} in
find) find_ipascan ;;
install) install_ipascan ;;
scan) scan ;;
*) echo "Usage: $0 find|install|scan" >&2 && exit 2 ;;
esac

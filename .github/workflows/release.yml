# A tag such as v0.2.0 becomes a release. Started by hand, this builds and tests all the same and publishes nothing.
name: Release
on:
  push:
    tags: ["v*.*.*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(scripts/version.sh)"

  # In Debian 12, whose glibc is the oldest that the packages are to run on.
  linux:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container:
      image: swift:6.3-bookworm
      options: --init --privileged # for the chroots and namespaces of `make packages`
    steps:
      - uses: actions/checkout@v4
      - run: scripts/install-packages.sh make
      - run: make test
      - run: make dist packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: dist

  macos:
    needs: version
    runs-on: macos-15
    env:
      DEVELOPER_DIR: /Applications/Xcode_26.3.app
    steps:
      - uses: actions/checkout@v4
      - run: make test-macos
      - run: make dist packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-macos
          path: dist

  image:
    needs: linux
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: ${{ runner.temp }}/built/src/dist
      - name: Build the image from the tested .deb, and try it
        run: |
          version=$(scripts/version.sh)
          rm "$RUNNER_TEMP"/built/src/dist/ipascan-*
          docker build --build-context "build=$RUNNER_TEMP/built" --tag "ipascan:$version" .
          docker run --rm --interactive --network none "ipascan:$version" scan - --min-score 90 <Samples/SoundShop.ipa
          docker save --output image.tar "ipascan:$version"
          gzip <image.tar >"ipascan-image-$version-$(uname -m).tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.runner }}
          path: ipascan-image-*.tar.gz

  publish:
    needs: [linux, macos, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Write the Homebrew formula and the checksums
        run: |
          Packaging/formula.py dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$(scripts/version.sh)" >dist/ipascan.rb
          ruby -c dist/ipascan.rb
          cd dist
          sha256sum ipascan* >SHA256SUMS
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*

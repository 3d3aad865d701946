# Copy to .github/workflows/, and replace OWNER and the ref. Linted with actionlint; not run on GitHub.
name: Audit
on: [push]

permissions:
  contents: read
  security-events: write

jobs:
  build:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: bundle exec fastlane gym --output_directory build --output_name App.ipa
      - uses: actions/upload-artifact@v4
        with:
          name: app
          path: build/App.ipa

  audit:
    needs: build
    runs-on: ubuntu-24.04 # has Swift, with which the action builds ipascan
    steps:
      - uses: actions/checkout@v4 # for .ipascan.yml
      - uses: actions/download-artifact@v4
        with:
          name: app
      - id: ipascan
        uses: OWNER/ipascan@main
        with:
          path: App.ipa
          fail-on: high
      - if: ${{ !cancelled() && steps.ipascan.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.ipascan.outputs.sarif }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ipascan-results
          path: ipascan-results

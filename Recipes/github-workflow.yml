# Copy to .github/workflows/, and replace OWNER with the owner of ipascan's repository. Not run on GitHub.
name: Audit
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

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
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      actions: read # for the baseline
      pull-requests: write # for the comment
      security-events: write # for code scanning
    steps:
      - uses: actions/checkout@v4 # for .ipascan.yml
      - uses: actions/download-artifact@v4
        with:
          name: app

      # Only a push counts, since a fork's pull request may come from a branch of the same name.
      - name: Fetch the results of the last push that passed
        id: baseline
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ github.base_ref || github.ref_name }}
        run: |
          workflow=$(basename "${GITHUB_WORKFLOW_REF%%@*}")
          run=$(gh api --method GET "repos/$GITHUB_REPOSITORY/actions/workflows/$workflow/runs" \
            -f branch="$BRANCH" -f event=push -f status=success -f per_page=1 --jq '.workflow_runs[].id')
          if [ -n "$run" ] && gh run download "$run" --repo "$GITHUB_REPOSITORY" --name ipascan-results --dir baseline; then
            echo "path=baseline/summary.json" >>"$GITHUB_OUTPUT"
          else
            echo "::notice::There are no earlier results. The baseline of .ipascan.yml applies, if it names one."
          fi

      - id: ipascan
        uses: OWNER/ipascan@v0.2.0
        with:
          path: App.ipa
          fail-on: high
          baseline: ${{ steps.baseline.outputs.path }}

      # The token of a fork's pull request may not comment. The job's page has the same text.
      - name: Comment on the pull request, or update the earlier comment
        id: comment
        if: >-
          !cancelled() && steps.ipascan.outputs.markdown != ''
          && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARKDOWN: ${{ steps.ipascan.outputs.markdown }}
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("## ipascan: "))) | .id'
          earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours")
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$issues/comments/$(tail -n 1 <<<"$earlier")" -F body=@"$MARKDOWN"
          else
            gh api --silent "$issues/$NUMBER/comments" -F body=@"$MARKDOWN"
          fi

      - if: ${{ !cancelled() && steps.ipascan.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.ipascan.outputs.sarif }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ipascan-results
          path: ipascan-results

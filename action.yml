name: ipascan
description: Audit a built iOS app, and fail the job when it does not meet the gate.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: An IPA, a .app or .xcarchive folder, or a folder to search. Several go on a line each.
    required: true
  fail-on:
    description: Fail on a finding of this severity or above (critical, high, medium, low or info).
  min-score:
    description: Fail on a score below this.
  min-security-score:
    description: Fail on a security score below this.
  baseline:
    description: An earlier JSON report or summary. Only places that it lacks count for fail-on. It wins over the policy's.
  config:
    description: The policy. The default is .ipascan.yml.
  profile:
    description: standard or hardened.
  output-dir:
    description: Where the reports go.
    default: ipascan-results
  arguments:
    description: More arguments for ipascan scan, on a line each, such as --shard=0/4.

outputs:
  status:
    description: The exit status. 0 passed, 1 the gate failed, 2 wrong usage, 3 not read completely.
    value: ${{ steps.scan.outputs.status }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.scan.outputs.sarif }}
  markdown:
    description: The path of the Markdown summary, for a comment on a pull request.
    value: ${{ steps.scan.outputs.markdown }}
  summary:
    description: The path of summary.json, which can be the baseline of a later run.
    value: ${{ steps.scan.outputs.summary }}

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/Recipes/github-action.sh" find'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - if: steps.find.outputs.key != ''
      uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/ipascan.tar.gz
        key: ${{ steps.find.outputs.key }}
    - if: steps.find.outputs.install == 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/Recipes/github-action.sh" install'
    # Saved before the scan, since a job whose gate fails would save nothing at its end.
    - if: steps.find.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ipascan.tar.gz
        key: ${{ steps.find.outputs.key }}
    # Inputs go through the environment, so that no file name becomes shell code.
    - id: scan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/Recipes/github-action.sh" scan'
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_MIN_SECURITY_SCORE: ${{ inputs.min-security-score }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_OUTPUT_DIR: ${{ inputs.output-dir }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}

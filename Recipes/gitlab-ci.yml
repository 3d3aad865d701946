# Add to .gitlab-ci.yml. Not run on GitLab. Set these variables in the project:
#   IPASCAN_IMAGE         your copy of ipascan's container image
#   IPASCAN_GITLAB_TOKEN  an access token with the scope api; without it, no baseline is fetched and no comment posted
.ipascan:
  stage: test
  image:
    name: $IPASCAN_IMAGE
    entrypoint: [""]

.ipascan-api:
  stage: test
  image: alpine:3
  before_script:
    - apk add --no-cache curl jq

# The report of the default branch's last pipeline that passed. Without one, the baseline of .ipascan.yml applies.
ipascan-baseline:
  extends: .ipascan-api
  needs: []
  rules:
    - if: $IPASCAN_GITLAB_TOKEN
  script:
    - |
      artifacts=$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH
      status=$(curl --silent --show-error --location --header "Authorization: Bearer $IPASCAN_GITLAB_TOKEN" \
        --output download --write-out '%{http_code}' "$artifacts/raw/ipascan-results/App.json?job=ipascan")
      case $status in
        200) mv download ipascan-baseline.json ;;
        404) echo "There is no earlier report." ;;
        *) echo "GitLab answered $status." && exit 1 ;;
      esac
  artifacts:
    paths: [ipascan-baseline.json]

# GitLab ignores the security report of a job that fails, so a failed gate (status 1) does not fail this one.
ipascan:
  extends: .ipascan
  needs: [build] # the job whose artifacts hold build/App.ipa
  script:
    - >-
      ipascan scan build/App.ipa --output-dir ipascan-results
      --output gl-sast-report.json --output ipascan.xml || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [ipascan-results]
    reports:
      sast: gl-sast-report.json
      junit: ipascan.xml

ipascan-gate:
  extends: .ipascan
  needs: [ipascan, {job: ipascan-baseline, optional: true}]
  script:
    - if [ -f ipascan-baseline.json ]; then baseline=--baseline=ipascan-baseline.json; fi
    - ipascan merge ipascan-results --fail-on high --output ipascan.md $baseline
  artifacts:
    when: always
    paths: [ipascan.md]

# One comment on the branch's open merge request, which later pipelines update.
ipascan-comment:
  extends: .ipascan-api
  needs: [ipascan-gate]
  rules:
    - if: $IPASCAN_GITLAB_TOKEN
      when: always
  script:
    - |
      api() { curl --fail --silent --show-error --header "Authorization: Bearer $IPASCAN_GITLAB_TOKEN" "$@"; }
      requests=$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests
      api --get --data-urlencode "source_branch=$CI_COMMIT_REF_NAME" --output requests.json "$requests?state=opened"
      request=$(jq "map(select(.source_project_id == $CI_PROJECT_ID))[0].iid // empty" requests.json)
      if [ -z "$request" ] || [ ! -f ipascan.md ]; then exit 0; fi
      api --output user.json "$CI_API_V4_URL/user"
      api --output notes.json "$requests/$request/notes?order_by=updated_at&per_page=100"
      earlier=$(jq --slurpfile user user.json \
        'map(select(.author.id == $user[0].id and (.body | startswith("## ipascan: "))))[0].id // empty' notes.json)
      if [ -n "$earlier" ]; then
        api --output /dev/null --request PUT --data-urlencode body@ipascan.md "$requests/$request/notes/$earlier"
      else
        api --output /dev/null --data-urlencode body@ipascan.md "$requests/$request/notes"
      fi

# Add to .gitlab-ci.yml. IPASCAN_IMAGE names your build of the Dockerfile. Not run on GitLab.
.ipascan:
  stage: test
  image:
    name: $IPASCAN_IMAGE
    entrypoint: [""]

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
  needs: [ipascan]
  script:
    - ipascan merge ipascan-results --fail-on high

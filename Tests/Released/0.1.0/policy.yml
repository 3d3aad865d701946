version: 1
profile: standard
gate: {fail-on: critical, min-score: 10, allow-provisional: true}
severity:
  link.*: high
accept:
  - fingerprint: d52f34fe13eefe0c0c13e408f01ad567
    reason: Revoked.
    expires: 2099-12-31
  - rule: ats.arbitrary-loads
    path: Info.plist
    reason: The app is a browser.
rules:
  - {id: custom.secret, secret: 'weakshop\.dev/[a-z]+'}
  - {id: custom.import, import: CC_MD5, severity: low}
  - {id: custom.sdk, sdk: Parcel*}
  - {id: custom.host, host: "*.weakshop.dev"}
  - {id: custom.entitlement, entitlement: get-task-allow}
  - {id: custom.plist, plist: UIFileSharingEnabled, value: true}

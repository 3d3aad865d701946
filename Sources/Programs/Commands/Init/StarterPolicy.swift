import Report

/// The `.ipascan.yml` that `init` writes. It holds no text from the app.
enum StarterPolicy {
    static let baselineName = ".ipascan-baseline.json"
    static let failOn = Severity.high

    /// A comment that starts with a lower-case letter or a space is a setting, which works once its `# ` is removed.
    static func text(for report: Report) -> String {
        """
        # The policy of ipascan. Options on the command line win over it.
        version: 1

        # Every app should meet standard. Use hardened to also demand the defences of OWASP's L2 and R profiles.
        profile: \(report.profile.rawValue)

        # What the app already had. These findings stay in the report and the score, but do not count for fail-on.
        # After a fix, keep the finding from coming back: ipascan scan APP --output \(baselineName)
        baseline: \(baselineName)

        gate:
          # Fail on a new finding of this severity or above: critical, high, medium, low or info.
          fail-on: \(failOn.rawValue)
          # Fail when the security score falls below today's.
          # min-security-score: \(report.score.security?.score ?? 0)
          # Let a score count although some of the app's code could not be analysed.
          # allow-provisional: true

        # Rate a rule differently. "ipascan rules" lists them all.
        # severity:
        #   link.custom-scheme: info

        # Accept a finding, so that it costs no points. The HTML report offers an entry for each one.
        # accept:
        #   - rule: network.cleartext-url
        #     path: Fixtures/*.json
        #     reason: Test data for the demo mode.

        # Forbid a host, an SDK, an import, an entitlement or a secret of your own.
        # rules:
        #   - id: custom.staging-host
        #     host: staging.example.com

        """
    }
}

import Facts
import MachO
import Report
import Time

struct OldMinimumOS: Rule {
    /// The last security update of each version that Apple has left behind. One year later, it counts as unsupported.
    private static let lastFixes = [
        7: "2014-06-30", 8: "2015-08-13", 9: "2016-08-25", 10: "2017-07-19", 11: "2018-07-09", 12: "2023-01-23",
        13: "2020-09-01", 14: "2021-10-26",
    ]

    let description = RuleDescription(
        id: "platform.old-minimum-os", title: "The app runs on iOS versions that get no security fixes", severity: .low,
        category: .release,
        why: "On such a device, known attacks defeat the sandbox and the keychain on which the app relies.",
        remedy: "Raise Minimum Deployments in the target's General settings.",
        standards: Standards(.code1, maswe: 41, cwe: 1104, risk: .misconfiguration),
        triggering: [.info(["MinimumOSVersion": "13.0"])],
        nearMiss: [.info(["MinimumOSVersion": "18.0"])])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let target = app.mainBinary?.preferredSlice.target
        guard target?.system ?? .iOS == .iOS else { return .notAssessed("the table of security fixes covers only iOS") }
        let declared = app.mainBundle?.info?["MinimumOSVersion"]?.text.flatMap(Version.init)
        guard let minimum = declared ?? target?.minimumVersion else {
            return .notAssessed("the app states no minimum version")
        }
        guard let lastFix = Self.lastFixes[max(minimum.major, 7)].flatMap(Timestamp.init),
            lastFix.adding(days: 365) < context.asOf
        else { return .pass }
        let evidence = Evidence(
            path: (declared == nil ? app.mainBinary?.path : app.mainBundle?.infoPath) ?? ".",
            keyPath: declared.map { _ in "MinimumOSVersion" },
            excerpt: minimum.description,
            detail: "iOS \(minimum.major) has had no security fix since \(lastFix.day) or earlier")
        return .failing([Fault(evidence, origin: .app, identity: "")])
    }
}

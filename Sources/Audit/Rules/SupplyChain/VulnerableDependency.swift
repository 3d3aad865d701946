import Bytes
import Components
import Facts
import Report

struct VulnerableDependency: Rule {
    private static let advisory = Example.Part.advisory(
        """
        {"id": "EXAMPLE-1", "affected": [{
          "package": {"ecosystem": "SwiftURL", "name": "github.com/Alamofire/Alamofire"},
          "ranges": [{"type": "SEMVER", "events": [{"introduced": "5.0.0"}, {"fixed": "5.4.2"}]}]}]}
        """)

    private static func alamofire(_ version: String) -> Example.Part {
        .plist(
            "Frameworks/Alamofire.framework/Info.plist",
            ["CFBundleIdentifier": "org.cocoapods.Alamofire", "CFBundleShortVersionString": "\(version)"])
    }

    let description = RuleDescription(
        id: "dependency.vulnerable", title: "A component has a known vulnerability", severity: .medium,
        why: """
            A published advisory covers this version, so attackers know of the flaw too. Whether the app reaches the \
            flawed code is not checked. The severity is the advisory's.
            """,
        remedy:
            "Update the component to a version with the fix, in Package.swift, the Podfile or its own package manager.",
        standards: Standards(.code3, maswe: 44, cwe: 1395, risk: .supplyChain),
        triggering: [advisory, alamofire("5.4.1")],
        nearMiss: [advisory, alamofire("5.4.2")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard let advisories = context.advisories else {
            return .notAssessed("--advisories was not given, so there are no OSV records to match")
        }
        let outcomes = app.components.map { component -> Outcome in
            guard let version = component.version else {
                return .notAssessed("the version of \(component.name) is not known; --lock-file may give it")
            }
            let faults = advisories.matches(for: component).map { match in
                let fix = match.fixedIn.map { "fixed in \($0)" } ?? "no fixed version is listed"
                let names = ([match.id] + match.aliases.prefix(3)).joined(separator: ", ")
                var evidence = component.evidence("\(names): \(match.summary ?? "no summary"); \(fix)")
                evidence.excerpt = "\(component.name) \(version)"
                return Fault(evidence, origin: component.origin, identity: component.name + "\0" + match.id)
                    .rated(match.rating.flatMap(Severity.init), .likely)
            }
            guard faults.isEmpty, let gap = advisories.gap(for: component) else { return .failing(faults) }
            return .notAssessed(gap)
        }
        return .sum(outcomes) + app.eachBinary(reading: .contents) { _ in Outcome() }
            + .gap(app.doubtfulLockFile.map { _ in "it may be from another build" }, at: app.doubtfulLockFile ?? "")
            + .notApplicable("no third-party component was recognised")
    }
}

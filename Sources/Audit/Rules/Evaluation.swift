import Bytes
import Cryptography
import Facts
import Report
import Text

extension Rule {
    /// The rule's findings, and one check for each MASTG test on which places can differ.
    package func run(on app: AppFacts, _ context: AuditContext) -> (findings: [Finding], checks: [Check]) {
        let description = description
        var outcome = restsUnlessHardened && !context.isHardened ? Outcome() : evaluate(app, context)
        outcome = outcome + HybridSetting.outcome(for: description.id, in: app)
        if description.isHardenedOnly, !context.isHardened, outcome.defences.isEmpty || !outcome.faults.isEmpty {
            outcome = .notApplicable("it runs only in the hardened profile")
        }
        // The slices of a fat file, and the routes to one place, are not separate faults.
        let faults = outcome.faults.uniqued {
            [$0.evidence.path, $0.identity, $0.evidence.address, $0.mayShareIdentity ? $0.evidence.excerpt : nil]
        }
        let tests = description.standards.mastg
        let checks = (tests.count > 1 ? tests.map { [$0] } : [tests]).map { tests in
            let failed = faults.count { fault in tests.count != 1 || description.violated(by: fault).contains(tests[0])
            }
            return description.check(tests: tests, failedPlaces: failed, outcome: outcome, of: app)
        }
        return (description.findings(from: faults, of: app), checks)
    }
}

extension RuleDescription {
    private struct Group: Hashable {
        let origin: Origin
        let severity: Severity
    }

    fileprivate func violated(by fault: Fault) -> [String] { fault.tests?.map(Standards.testID) ?? standards.mastg }

    fileprivate func check(tests: [String], failedPlaces: Int, outcome: Outcome, of app: AppFacts) -> Check {
        var check = Check(rule: id, title: title, status: .pass)
        (check.masvs, check.mastg) = (standards.masvs, tests)
        check.category = category
        check.controls = standards.controls
        if failedPlaces > 0 {
            (check.status, check.reason) = (.fail, failedPlaces.counting("place"))
        } else if let gap = outcome.gap {
            (check.status, check.reason) = (.notAssessed, gap)
            check.mobileTop10 = standards.mobileTop10
            check.regulations = Compliance.regulations(for: standards)
        } else if !outcome.wasJudged {
            (check.status, check.reason) = (
                .notApplicable, outcome.exemption ?? "the app has nothing that this rule checks"
            )
        } else {
            check.evidence = outcome.defences.map { fingerprinted(Fault($0, origin: .app), of: app) }
        }
        return check
    }

    fileprivate func findings(from faults: [Fault], of app: AppFacts) -> [Finding] {
        Dictionary(grouping: faults) { Group(origin: $0.origin, severity: $0.severity ?? severity) }.map {
            group, faults in
            var finding = Finding(rule: id, title: title, severity: group.severity, owner: Owner(group.origin))
            finding.category = category
            finding.controls = standards.controls
            finding.component = group.origin.component
            finding.confidence = faults.map(\.confidence).max() ?? .certain
            finding.mastg = Set(faults.flatMap(violated)).sorted()
            (finding.masvs, finding.maswe, finding.cwe) = (standards.masvs, standards.maswe, standards.cwe)
            (finding.mobileTop10, finding.why, finding.remedy) = (standards.mobileTop10, why, remedy)
            finding.regulations = Compliance.regulations(for: standards, at: group.severity)
            finding.evidence = faults.map { fingerprinted($0, of: app) }
            return finding
        }
    }

    private func fingerprinted(_ fault: Fault, of app: AppFacts) -> Evidence {
        var (evidence, fault) = (fault.evidence, fault)
        if let function = evidence.function, let rest = fault.identity.removing(prefix: function + "\0"),
            let address = evidence.address?.removing(prefix: "0x").flatMap({ UInt64($0, radix: 16) }),
            let binary = app.auditedBinaries.first(where: { $0.path == evidence.path })
        {
            fault.identity = binary.code.releasedName(of: function, near: address) + "\0" + rest
        }
        evidence.fingerprint = app.fingerprint(rule: id, path: evidence.path, identity: fault.identity)
        let lasting = app.fingerprint(
            rule: id, path: evidence.path.withoutContentHashes, identity: fault.lastingIdentity)
        evidence.identity = lasting == evidence.fingerprint ? nil : lasting
        return evidence
    }
}

extension AppFacts {
    /// A bare binary's path is left out, since it is whatever the file happens to be called.
    fileprivate func fingerprint(rule: String, path: String, identity: String) -> String {
        [rule, packaging == .bareBinary ? "" : path, identity].joined(separator: "\0")
            .withView(Digest.sha256.hash).prefix(16).hex
    }
}

extension Owner {
    package init(_ origin: Origin) { self = Owner(rawValue: origin.owner.rawValue) ?? .unknown }
}

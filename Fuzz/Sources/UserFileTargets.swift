import Bytes
import Components
import Container
import Documents
import Policy
import Renderers
import Report
import Scanning
import Text

// The files other than apps that a user hands over.
extension FuzzTarget {
    private static let smallReport = Result { try Sample(at: "Samples/WeakShop.ipa").smallReport() }

    static let policy = FuzzTarget(name: "policy") { _ in
        Seeds.policies.map { Array($0.utf8) }
    } run: { bytes in
        let policy = try Policy(yaml: bytes.string)
        var report = try smallReport.get()
        policy.apply(to: &report)
        _ = (
            policy.gate.failures(of: report),
            policy.warnings(on: report.asOf, use: policy.entryUse(in: report), sawAllApps: true)
        )
    }

    static let advisories = FuzzTarget(name: "advisories") { _ in
        [Array(Seeds.advisory.utf8)]
    } run: { bytes in
        let record = try PlistValue(json: bytes, limits: limits)
        var advisories = Advisories()
        try advisories.add(record)
        // An app's version is as untrusted as the record.
        for version in ["1.2.3", record["summary"]?.text] {
            let mark = Component.Mark(.trace, at: "", "")
            _ = advisories.matches(for: Component(name: "cart", registry: "npm", version: version, mark))
        }
    }

    static let storedReport = FuzzTarget(name: "stored-report") { sample in
        [try JSON.text(of: sample.smallReport()).pieces(separatedBy: "\n").flatMap(\.trimmed.utf8)]
    } run: { bytes in
        let report = try JSON.decode(Report.self, from: bytes.array)
        for format in Format.allCases { _ = try? format.render(report) }
        let diff = try ReleaseDiff(from: smallReport.get(), to: report)
        for format in Format.forDiffs { _ = try? format.render(diff) }
    }
}

extension Sample {
    /// With every kind of field, and few of each.
    func smallReport() throws -> Report {
        var report = try Auditor().audit(AppTree(.memory(archive), named: "A.ipa", limits: Limits()))
        report.findings = report.findings.uniqued { "\($0.severity) \($0.evidence.first?.address == nil)" }
        report.checks = report.checks.uniqued(by: \.status)
        (report.files, report.binaries) = (Array(report.files.prefix(2)), Array(report.binaries.prefix(1)))
        return report
    }
}

/// The result of scanning several inputs. Its JSON form is a stored format, like that of `Report`.
package struct BatchSummary: Codable, Sendable, Equatable {
    package struct App: Codable, Sendable, Equatable {
        package enum Status: String, Codable, Sendable {
            case passed
            case failed
            case error
        }

        /// The path as it was given or found.
        package var input: String
        package var status: Status
        /// Of all findings together.
        @Nullable package var score: Int?
        package var securityScore: Int?
        package var releaseScore: Int?
        /// The JSON report's path, relative to the summary.
        @Nullable package var report: String?
        @Nullable package var error: String?
        /// Why the gate failed.
        package var failures: [String] = []

        package init(input: String, status: Status) { (self.input, self.status) = (input, status) }

        package mutating func takeScores(from whole: Score) {
            score = whole.overall
            securityScore = whole.security?.score
            releaseScore = whole.release?.score
        }
    }

    /// What `merge` needs to put the parts of a batch together again.
    package struct Shard: Codable, Sendable, Equatable {
        package let index: Int
        package let count: Int
        /// Of the paths of the whole batch, which must be the same for all its shards.
        package let inputsSha256: String
        /// Of the policy's text, which must be the same too.
        package var policySha256 = ""
        /// Where each of `apps` stands in the whole batch.
        package var positions: [Int] = []

        package init(index: Int, count: Int, inputsSha256: String) {
            (self.index, self.count, self.inputsSha256) = (index, count, inputsSha256)
        }
    }

    package var schemaVersion = Report.currentSchemaVersion
    package var kind = "summary"
    package var tool = Report.Tool.current
    package var apps: [App]
    /// What `apps` were held against.
    package var gate = Gate()
    /// Only with `--shard`.
    package var shard: Shard?

    package init(apps: [App]) { self.apps = apps }

    /// Whether there were apps, all were read completely, and the gate holds for each.
    package var hasPassed: Bool { !apps.isEmpty && apps.allSatisfy { $0.status == .passed } }
}

/// What a release must meet.
package struct Gate: Codable, Sendable, Equatable {
    @Nullable package var failOn: Severity?
    @Nullable package var minScore: Int?
    package var minSecurityScore: Int?
    package var allowProvisional = false

    package init() {}

    package var isSet: Bool { failOn != nil || minScore != nil || minSecurityScore != nil }
}

/// A summary and the reports behind it, which are loaded one at a time so that memory stays flat.
package struct Batch {
    package let summary: BatchSummary
    /// Takes an index into `summary.apps`. Nil for an input that gave no report.
    package let report: (Int) throws -> Report?

    package init(summary: BatchSummary, report: @escaping (Int) throws -> Report?) {
        (self.summary, self.report) = (summary, report)
    }
}

extension Report {
    /// As much as a table of many apps shows of one, which is far quicker to store and to read than the whole.
    package var outline: Report {
        var outline = Report(asOf: asOf, profile: profile, input: input)
        (outline.tool, outline.app, outline.complete, outline.score) = (tool, app, complete, score)
        outline.limitations = Array(limitations.prefix(1))
        outline.findings = findings.map { finding in
            var brief = Finding(
                rule: finding.rule, title: finding.title, severity: finding.severity, owner: finding.owner)
            brief.category = finding.category
            brief.evidence = finding.evidence.map { _ in Evidence(path: "") }
            return brief
        }
        return outline
    }
}

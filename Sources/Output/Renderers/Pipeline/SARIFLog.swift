import Bytes
import Report
import Text

/// SARIF 2.1.0: one run, with a result for each offending place, within the limits of GitHub's code scanning.
struct SARIFLog: PipelineDocument {
    private struct Result {
        let rule: RatedRule
        /// One of very many places of its finding. These are dropped before the first places of a lesser finding.
        let isRepeat: Bool
        let json: JSONValue
        let size: Int
    }

    /// Consumers take a result's severity from its rule, so a rule is described once for each severity.
    private struct RatedRule: Hashable {
        let id: String
        let severity: Severity
    }

    private static let mostResults = 25_000
    private static let mostTags = 20
    /// GitHub takes 10 MB. The rest is room for the notifications.
    private static let mostResultBytes = 8_500_000
    private static let mostNotifications = 200
    private static let resultDepth = 4

    private let tool: Report.Tool
    private var rules: [RatedRule: JSONValue] = [:]
    private var worstSeverities: [String: Severity] = [:]
    private var results: [Result] = []
    private var resultBytes = 0
    private var droppedCount = 0
    private var errors: [JSONValue] = []
    private var notes: [JSONValue] = []
    private var hasCompleteApp = false

    init(tool: Report.Tool) { self.tool = tool }

    mutating func add(_ app: ScannedApp) {
        if let problem = app.problem, errors.count < Self.mostNotifications {
            errors.append(Self.notification("error", app.attributed(problem)))
        }
        hasCompleteApp = hasCompleteApp || app.problem == nil
        let remarks = app.gaps.map { ("warning", $0) } + app.acceptances.map { ("note", $0) }
        notes += remarks.prefix(Self.mostNotifications - notes.count).map { Self.notification($0, app.attributed($1)) }
        for finding in app.report?.findings ?? [] {
            let rule = RatedRule(id: finding.rule, severity: finding.severity)
            rules[rule] = rules[rule] ?? Self.descriptor(for: finding)
            worstSeverities[rule.id] = max(rule.severity, worstSeverities[rule.id] ?? .info)
        }
        for place in app.places {
            let json = Self.result(for: place, in: app)
            let size = json.mostPrintedBytes(depth: Self.resultDepth)
            let rule = RatedRule(id: place.finding.rule, severity: place.finding.severity)
            results.append(Result(rule: rule, isRepeat: place.rank >= 20, json: json, size: size))
            resultBytes += size
            if resultBytes > 2 * Self.mostResultBytes { keepWorstResults() }
        }
    }

    func text() throws -> String {
        var log = self
        log.keepWorstResults()
        let document: JSONValue = [
            "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
            "version": "2.1.0", "runs": [log.run],
        ]
        return try JSON.text(of: document, snakeCase: false)
    }

    private var run: JSONValue {
        let omission =
            "Left out to stay within GitHub's limits: \(droppedCount.counting("result")). See the JSON report."
        let notifications =
            (droppedCount == 0 ? [] : [Self.notification("warning", omission)])
            + (errors + notes).prefix(Self.mostNotifications)
        let described = Set(results.map(\.rule)).sorted { ($0.id, $1.severity) < ($1.id, $0.severity) }
        let driver: JSONValue = [
            "name": .text(tool.name), "version": .text(tool.version),
            "rules": .array(described.compactMap { rules[$0]?.setting("id", to: id(of: $0)) }),
        ]
        // GitHub files no alert at all from an unsuccessful run, so one unreadable app must not make it so.
        let invocation: JSONValue = [
            "executionSuccessful": .boolean(errors.isEmpty || hasCompleteApp),
            "toolExecutionNotifications": .unlessEmpty(notifications),
        ]
        let rated = results.map { $0.json.setting("ruleId", to: id(of: $0.rule)) }
        return ["tool": ["driver": driver], "invocations": [invocation], "results": .array(rated)]
    }

    /// The worst results of a rule have its plain id.
    private func id(of rule: RatedRule) -> JSONValue {
        worstSeverities[rule.id] == rule.severity ? .text(rule.id, limit: 255) : Self.fullID(rule.id, rule.severity)
    }

    /// Results and rules carry it until all are known, so that their sizes are upper bounds.
    private static func fullID(_ rule: String, _ severity: Severity) -> JSONValue {
        .text("\(rule.shortened(to: 246))/\(severity.rawValue)", limit: 255)
    }

    private mutating func keepWorstResults() {
        let ranked = results.sorted {
            ($0.isRepeat ? 1 : 0, $1.rule.severity) < ($1.isRepeat ? 1 : 0, $0.rule.severity)
        }
        var described: Set<RatedRule> = []
        (results, resultBytes) = ([], 0)
        for result in ranked.prefix(Self.mostResults) {
            let rule = described.insert(result.rule).inserted ? rules[result.rule] : nil
            resultBytes += result.size + (rule?.mostPrintedBytes(depth: Self.resultDepth + 2) ?? 0)
            guard resultBytes <= Self.mostResultBytes else { break }
            results.append(result)
        }
        droppedCount += ranked.count - results.count
    }

    private static func descriptor(for finding: Finding) -> JSONValue {
        let weaknesses = finding.cwe.compactMap(\.cweNumber).map { "external/cwe/cwe-\($0)" }
        let tags = ["security"] + weaknesses + finding.masvs + finding.maswe + finding.mastg
        let help = [finding.why, "Fix: " + finding.remedy].joinedIfPresent(by: " ")
        return [
            "id": fullID(finding.rule, finding.severity), "shortDescription": ["text": .text(finding.title)],
            "fullDescription": ["text": .text(finding.why.isEmpty ? finding.title : finding.why)],
            "help": ["text": .text(help, limit: 8000), "markdown": .string(Markdown.prose(help, limit: 8000))],
            "defaultConfiguration": ["level": level(of: finding.severity)],
            "properties": [
                "tags": .strings(tags.map { $0.shortened(to: 100).inert }.uniqued().prefix(mostTags)),
                "security-severity": securitySeverity(of: finding.severity),
                "precision": finding.confidence == .certain
                    ? "very-high" : finding.confidence == .likely ? "high" : "medium",
            ],
        ]
    }

    private static func result(for place: ScannedApp.Place, in app: ScannedApp) -> JSONValue {
        let (finding, evidence) = (place.finding, place.evidence)
        let related = (evidence.trace ?? []).prefix(10).enumerated().map { location(of: $1, in: app, id: $0 + 1) }
        return [
            "ruleId": fullID(finding.rule, finding.severity), "level": level(of: finding.severity),
            "message": message("\(finding.title). \(evidence.sentence)"),
            "locations": [location(of: evidence, in: app)], "relatedLocations": .unlessEmpty(related),
            "codeFlows": codeFlows(of: evidence, in: app),
            // GitHub follows an alert by the first of these alone.
            "partialFingerprints": [
                "primaryLocationLineHash": .text(place.identity), "ipascan/v1": evidence.fingerprint.map { .text($0) },
            ],
            "baselineState": evidence.new.map { $0 ? "new" : "unchanged" },
            "properties": [
                "severity": .string(finding.severity.rawValue), "confidence": .string(finding.confidence.rawValue),
                "owner": .string(finding.owner.rawValue), "component": finding.component.map { .text($0) },
                "category": finding.category.map { .string($0.rawValue) },
            ],
        ]
    }

    /// GitHub wants a line even in a binary. Only a related location has an `id`.
    static func location(of evidence: Evidence, in app: ScannedApp, id: Int? = nil) -> JSONValue {
        let (file, line) = app.location(of: evidence)
        return [
            "id": id.map(JSONValue.integer), "message": id.map { _ in message(evidence.sentence) },
            "physicalLocation": [
                "artifactLocation": ["uri": .string(file.percentEncoded)],
                "region": ["startLine": .integer(line)],
            ],
            "logicalLocations": evidence.function.map { [["name": .text($0), "kind": "function"]] },
        ]
    }

    private static func notification(_ level: String, _ text: String) -> JSONValue {
        ["level": .string(level), "message": message(text, limit: 400)]
    }

    /// In a message, brackets would make a link, and braces a placeholder.
    static func message(_ text: String, limit: Int = 1000) -> JSONValue {
        let escapes: KeyValuePairs = ["\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"]
        let plain = text.shortened(to: limit).inert.shortened(to: limit)
        return ["text": .string(escapes.reduce(plain) { $0.substituting($1.key, with: $1.value) })]
    }

    private static func level(of severity: Severity) -> JSONValue {
        severity >= .high ? "error" : severity == .medium ? "warning" : "note"
    }

    /// The middle of the range that GitHub gives the same name.
    private static func securitySeverity(of severity: Severity) -> JSONValue {
        switch severity {
        case .critical: "9.5"
        case .high: "8.0"
        case .medium: "5.5"
        case .low: "2.0"
        case .info: "0.0"
        }
    }
}

extension JSONValue {
    fileprivate func setting(_ key: String, to value: JSONValue) -> JSONValue {
        guard case .object(var members) = self else { return self }
        members[key] = value
        return .object(members)
    }

    /// An upper bound on its length when it is printed at this depth. Its strings must be inert.
    fileprivate func mostPrintedBytes(depth: Int) -> Int {
        let line = 2 * depth + 4
        switch self {
        case .null, .boolean, .integer: return line + 20
        case .string(let text): return line + text.utf8.count + text.utf8.count { $0.isOne(of: "\"\\") }
        case .array(let items): return items.reduce(2 * line) { $0 + $1.mostPrintedBytes(depth: depth + 1) }
        case .object(let members):
            return members.reduce(2 * line) { $0 + $1.key.utf8.count + 5 + $1.value.mostPrintedBytes(depth: depth + 1) }
        }
    }
}

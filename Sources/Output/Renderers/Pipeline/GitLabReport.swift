import Report
import Time

/// GitLab's SAST report, with a vulnerability for each offending place.
struct GitLabReport: PipelineDocument {
    private static let mostIdentifiers = 20
    private static let mostGapsPerApp = 20

    private let tool: Report.Tool
    private var asOf = Timestamp(secondsSince1970: 0)
    private var vulnerabilities: [JSONValue] = []
    private var messages: [JSONValue] = []
    private var isComplete = true

    init(tool: Report.Tool) { self.tool = tool }

    mutating func add(_ app: ScannedApp) {
        asOf = max(asOf, app.report?.asOf ?? asOf)
        isComplete = isComplete && app.problem == nil
        let problems = [app.problem].compactMap { $0 }.map { ("fatal", "Incomplete: " + $0) }
        let remarks = problems + app.gaps.prefix(Self.mostGapsPerApp).map { ("warn", $0) }
        messages += (remarks + app.acceptances.map { ("info", $0) }).map {
            ["level": .string($0), "value": .text(app.attributed($1))]
        }
        vulnerabilities += app.places.map { Self.vulnerability(at: $0, in: app) }
    }

    func text() throws -> String {
        let name = JSONValue.string(Report.Tool.current.name)
        let scanner: JSONValue = [
            "id": name, "name": name, "version": .text(tool.version.orUnknown), "vendor": ["name": name],
        ]
        let time = JSONValue.string(String(asOf.description.dropLast()))
        let scan: JSONValue = [
            "type": "sast", "analyzer": scanner, "scanner": scanner, "start_time": time, "end_time": time,
            "status": isComplete ? "success" : "failure", "messages": .unlessEmpty(messages),
        ]
        let document: JSONValue = ["version": "15.0.7", "scan": scan, "vulnerabilities": .array(vulnerabilities)]
        return try JSON.text(of: document, snakeCase: false)
    }

    private static func vulnerability(at place: ScannedApp.Place, in app: ScannedApp) -> JSONValue {
        let (finding, evidence) = (place.finding, place.evidence)
        let location = app.location(of: evidence)
        let file = JSONValue.text(location.file)
        let line = JSONValue.integer(location.line)
        // GitLab shows these as Markdown.
        let description = [
            Markdown.evidence(evidence), finding.attribution.map { "Owner: " + Markdown.code($0) },
            "Why it matters: " + Markdown.prose(finding.why),
        ]
        // Without a signature, GitLab would take all of a rule's places in one binary for the same.
        let signature: JSONValue = ["algorithm": "hash", "value": .text(place.identity)]
        return [
            "id": .string([place.identity].uuid), "name": .text(finding.title, limit: 255),
            "description": .string(description.joinedIfPresent(by: "\n\n")),
            "severity": .string(finding.severity.rawValue.capitalizedFirst),
            "solution": .string(Markdown.prose(finding.remedy, limit: 2000)),
            "identifiers": .array(Array(identifiers(of: finding).prefix(mostIdentifiers))),
            "location": ["file": file, "start_line": line, "method": evidence.function.map { .text($0) }],
            "tracking": [
                "type": "source",
                "items": [["file": file, "start_line": line, "end_line": line, "signatures": [signature]]],
            ],
        ]
    }

    private static func identifiers(of finding: Finding) -> [JSONValue] {
        func named(_ type: JSONValue, _ id: String) -> JSONValue {
            ["type": type, "name": .text(id.orUnknown, limit: 255), "value": .text(id.orUnknown, limit: 255)]
        }
        let weaknesses = finding.cwe.compactMap(\.cweNumber).map { number -> JSONValue in
            [
                "type": "cwe", "name": "CWE-\(number)", "value": "\(number)",
                "url": "https://cwe.mitre.org/data/definitions/\(number).html",
            ]
        }
        return [named("ipascan_rule", finding.rule)] + weaknesses + finding.masvs.map { named("masvs", $0) }
            + finding.mastg.map { named("mastg", $0) }
    }
}

extension String {
    /// The schema allows no empty name.
    fileprivate var orUnknown: String { isEmpty ? "unknown" : self }
}

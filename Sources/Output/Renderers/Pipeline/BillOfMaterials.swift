import Bytes
import Report
import Time

/// CycloneDX 1.6. One app is the document's subject; the apps of a batch are components that hold their own.
struct BillOfMaterials: PipelineDocument {
    private static let mostOccurrences = 50

    private let tool: Report.Tool
    private var asOf: Timestamp?
    private var subject: JSONValue?
    private var components: [JSONValue] = []
    private var dependencies: [JSONValue] = []
    private var compositions: [JSONValue] = []
    /// By id, each with the references of the components that it affects.
    private var advisories: [String: (advisory: Report.Advisory, fixes: [String], references: [String])] = [:]
    private var inputDigests: [String] = []

    init(tool: Report.Tool) { self.tool = tool }

    mutating func add(_ app: ScannedApp) {
        let reference = app.entry == nil ? "app" : "app-\(inputDigests.count + 1)"
        let found = app.report?.components ?? []
        let references = found.indices.map { "\(reference)/component-\($0 + 1)" }
        let libraries = zip(found, references).map(Self.library)
        for (component, reference) in zip(found, references) {
            for advisory in component.advisories ?? [] {
                var entry = advisories[advisory.id] ?? (advisory, [], [])
                entry.references.append(reference)
                if let fixed = advisory.fixedIn { entry.fixes.append("Update \(component.name) to \(fixed).") }
                advisories[advisory.id] = entry
            }
        }
        if app.entry == nil {
            (subject, components) = (Self.application(app, reference: reference, holding: []), libraries)
        } else {
            components.append(Self.application(app, reference: reference, holding: libraries))
        }
        if app.report != nil { dependencies.append(["ref": .string(reference), "dependsOn": .strings(references)]) }
        // Even a complete scan cannot name a statically linked library that it does not know.
        let isPartial = app.problem != nil || app.report?.score.provisional == true
        compositions.append(["aggregate": isPartial ? "incomplete" : "unknown", "assemblies": [.string(reference)]])
        asOf = [asOf, app.report?.asOf].compactMap { $0 }.max()
        inputDigests.append(app.report?.input.sha256 ?? app.name)
    }

    func text() throws -> String {
        let scanner: JSONValue = ["type": "application", "name": .text(tool.name), "version": .text(tool.version)]
        let metadata: JSONValue = [
            "timestamp": asOf.map { .string($0.description) }, "lifecycles": [["phase": "post-build"]],
            "tools": ["components": [scanner]], "component": subject,
        ]
        let serial = (inputDigests + [tool.version, asOf?.description ?? ""]).uuid
        let document: JSONValue = [
            "bomFormat": "CycloneDX", "specVersion": "1.6", "serialNumber": "urn:uuid:\(serial)", "version": 1,
            "metadata": metadata, "components": .array(components), "dependencies": .array(dependencies),
            "compositions": .array(compositions),
            "vulnerabilities": .unlessEmpty(advisories.sorted { $0.key < $1.key }.map { Self.vulnerability($1) }),
        ]
        return try JSON.text(of: document, snakeCase: false)
    }

    private static func application(_ app: ScannedApp, reference: String, holding libraries: [JSONValue]) -> JSONValue {
        let report = app.report
        return [
            "type": "application", "bom-ref": .string(reference), "name": .text(report?.displayName ?? app.name),
            "version": report?.app.version.map { .text($0) },
            "hashes": hashes(report?.input.sha256),
            "properties": properties([
                "input": app.entry?.input ?? report?.input.name, "bundle_id": report?.app.bundleId,
                "build": report?.app.build, "incomplete": app.problem,
            ]),
            "components": .unlessEmpty(libraries),
        ]
    }

    private static func library(_ component: Report.Component, reference: String) -> JSONValue {
        let occurrences = component.evidence.prefix(mostOccurrences).map { evidence -> JSONValue in
            let context = [evidence.keyPath, evidence.detail, evidence.quotation].joinedIfPresent(by: ": ")
            return [
                "location": .text(evidence.path), "line": evidence.line.map { .integer(max(0, $0)) },
                "offset": evidence.offset.map { .integer(max(0, $0)) }, "symbol": evidence.function.map { .text($0) },
                "additionalContext": context.isEmpty ? nil : .text(context),
            ]
        }
        // osv-scanner passes over pkg:cocoapods, and finds the same library as pkg:swift.
        let purl = component.swiftPurl ?? component.purl
        return [
            "type": component.category == "runtime" ? "framework" : "library", "bom-ref": .string(reference),
            "name": .text(component.name), "version": component.version.map { .text($0) },
            "purl": purl.map { .text($0) }, "cpe": component.cpe.map { .text($0) }, "hashes": hashes(component.sha256),
            "externalReferences": component.repository.flatMap(Self.reference(toRepository:)),
            "properties": properties([
                "category": component.category, "purl": component.purl == purl ? nil : component.purl,
            ]),
            "evidence": JSONValue.unlessEmpty(occurrences).map { ["occurrences": $0] },
        ]
    }

    private static func vulnerability(_ entry: (advisory: Report.Advisory, fixes: [String], references: [String]))
        -> JSONValue
    {
        let advisory = entry.advisory
        let source: JSONValue = ["name": "OSV"]
        return [
            "id": .text(advisory.id), "source": source,
            "references": .unlessEmpty(advisory.aliases.map { ["id": .text($0), "source": source] }),
            "ratings": advisory.severity.map { [["source": source, "severity": .string($0.rawValue)]] },
            "description": advisory.summary.map { .text($0) },
            "recommendation": entry.fixes.isEmpty ? nil : .text(entry.fixes.uniqued().joined(separator: " ")),
            "affects": .array(entry.references.uniqued().map { ["ref": .string($0)] }),
        ]
    }

    // A stored report may have anything in these fields.
    private static func hashes(_ sha256: String?) -> JSONValue? {
        guard let sha256, sha256.utf8.count == 64, sha256.utf8.allSatisfy(\.isHexDigit) else { return nil }
        return [["alg": "SHA-256", "content": .string(sha256)]]
    }

    private static func reference(toRepository address: String) -> JSONValue? {
        guard address.utf8.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: "./_-") }) else { return nil }
        return [["type": "vcs", "url": .string("https://" + address)]]
    }

    private static func properties(_ values: KeyValuePairs<String, String?>) -> JSONValue? {
        .unlessEmpty(
            values.compactMap { name, value in value.map { ["name": "ipascan:\(name)", "value": .text($0)] } })
    }
}

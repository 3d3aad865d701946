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
    private var inputDigests: [String] = []

    init(tool: Report.Tool) { self.tool = tool }

    mutating func add(_ app: ScannedApp) {
        let reference = app.entry == nil ? "app" : "app-\(inputDigests.count + 1)"
        let found = app.report?.components ?? []
        let references = found.indices.map { "\(reference)/component-\($0 + 1)" }
        let libraries = zip(found, references).map(Self.library)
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
        ]
        return try JSON.text(of: document, snakeCase: false)
    }

    private static func application(_ app: ScannedApp, reference: String, holding libraries: [JSONValue]) -> JSONValue {
        let report = app.report
        let digest = (report?.input.sha256).flatMap {
            $0.utf8.count == 64 && $0.utf8.allSatisfy(\.isHexDigit) ? $0 : nil
        }
        return [
            "type": "application", "bom-ref": .string(reference), "name": .text(report?.displayName ?? app.name),
            "version": report?.app.version.map { .text($0) },
            "hashes": digest.map { [["alg": "SHA-256", "content": .string($0)]] },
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
        return [
            "type": component.category == "runtime" ? "framework" : "library", "bom-ref": .string(reference),
            "name": .text(component.name), "version": component.version.map { .text($0) },
            "purl": component.purl.map { .text($0) }, "properties": properties(["category": component.category]),
            "evidence": JSONValue.unlessEmpty(occurrences).map { ["occurrences": $0] },
        ]
    }

    private static func properties(_ values: KeyValuePairs<String, String?>) -> JSONValue? {
        .unlessEmpty(
            values.compactMap { name, value in value.map { ["name": "ipascan:\(name)", "value": .text($0)] } })
    }
}

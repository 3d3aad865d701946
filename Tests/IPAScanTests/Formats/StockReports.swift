import Renderers
import Report
import Text

/// Reports for the tests of the formats. Each sample is audited once.
enum StockReports {
    private static let weakAudit = Result { try audit(Project.weakSample) }
    private static let soundAudit = Result { try audit(Project.soundSample) }

    static var weak: Report { get throws { try weakAudit.get() } }
    static var sound: Report { get throws { try soundAudit.get() } }

    /// The weak sample's, with the parts added that only a configuration, a baseline or another app would give.
    static var full: Report {
        get throws {
            var report = try weak
            report.surface = Surface(flows: [.stock])
            var finding = Finding.stock(places: [.callSite, .endOfFlow])
            (finding.owner, finding.component, finding.regulations) = (.thirdParty, "VaultKit", ["GDPR Art. 32"])
            report.findings.insert(finding, at: 0)
            (finding.reason, finding.acceptedUntil) = ("The server needs it", report.asOf)
            report.suppressed = [finding]
            report.findings[0].evidence[0].triage = Triage(state: .confirmed, note: "Seen on a device")
            report.manualResults = [ManualResult(control: "MASVS-AUTH-2", result: .pass, note: "Held", release: "1.0")]
            report.gate = GateResult(failures: ["the score is too low"], failOn: .high)
            report.limitations = [Report.Limitation(path: "Assets.bin", reason: "it is compressed with LZFSE")]
            var (defended, skipped) = (Check.stock("defended", .pass), Check.stock("skipped", .notAssessed))
            (defended.evidence, skipped.reason) = ([.callSite], "the code is encrypted")
            report.checks += [defended, skipped]
            var component = Report.Component(name: "VaultKit")
            (component.version, component.purl, component.category) = ("2.1", "pkg:cocoapods/VaultKit@2.1", "storage")
            component.evidence = [.callSite]
            report.components.append(component)
            var data = Report.Privacy.CollectedData(type: "EmailAddress")
            (data.purposes, data.manifests) = (["Analytics"], ["PrivacyInfo.xcprivacy"])
            (report.privacy.collectedData, report.privacy.manifests) = ([data], data.manifests)
            return report
        }
    }

    static var incomplete: Report {
        get throws {
            let scratch = try Scratch()
            let info = "<plist><dict><key>CFBundleExecutable</key><string>Shop</string></dict></plist>"
            try scratch.write("Shop.app/Info.plist", text: info)
            return try withExtendedLifetime(scratch) { try audit(scratch["Shop.app"]) }
        }
    }

    /// One rule's finding with very many places, after the sample's own findings.
    static func crowded(places count: Int, findings: Int = 1) throws -> Report {
        var report = try weak
        report.findings += (0..<findings).map { finding in
            let places = (0..<count).map { index in
                var place = Evidence(path: "Shop", excerpt: String(repeating: "\"", count: 900))
                place.fingerprint = "\(finding)-\(index)"
                return place
            }
            var crowded = Finding.stock(severity: .medium, places: places)
            crowded.title += " \(finding)"
            return crowded
        }
        return report
    }

    /// An app of each status, the last of which gave no report.
    static func batch(of reports: [Report], text: String? = nil) -> Batch {
        var apps = reports.enumerated().map { index, report in
            var app = BatchSummary.App(input: text ?? "apps/\(index).ipa", status: index == 0 ? .failed : .passed)
            app.takeScores(from: report.score)
            app.report = "\(text ?? String(index)).json"
            app.failures = index == 0 ? [text ?? "the score is too low"] : []
            return app
        }
        apps.append(BatchSummary.App(input: text ?? "broken.ipa", status: .error))
        apps[reports.count].error = text ?? "it is cut short"
        return Batch(summary: BatchSummary(apps: apps)) { $0 < reports.count ? reports[$0] : nil }
    }
}

extension Evidence {
    static var callSite: Evidence {
        var place = Evidence(path: "Shop", arch: "arm64", api: "CCCrypt", detail: "3DES")
        (place.function, place.address, place.fingerprint) = ("Vault.seal(_:)", "0x1000040e0", "00c0ffee")
        place.arguments = [Argument("algorithm", "3DES"), Argument("iv", "null")]
        (place.trace, place.new) = ([Evidence(path: "Shop", line: 3, excerpt: "2", detail: "the algorithm")], true)
        return place
    }

    static var endOfFlow: Evidence {
        let flow = FlowRecord.stock
        var place = Evidence(path: flow.path, arch: "arm64", api: "WKWebView.evaluateJavaScript")
        (place.address, place.fingerprint) = (flow.address, "00f10e")
        (place.source, place.sink, place.trace) = (flow.source, flow.sink, flow.trace)
        return place
    }
}

extension FlowRecord {
    static var stock: FlowRecord {
        let trace = [
            Evidence(
                .from, "URL.query", function: "application(_:open:options:)", path: "Shop", address: "0x100008000"),
            Evidence(.via, "Router.pendingPage", path: "Shop"), Evidence(.via, "a closure in Task", path: "Shop"),
            Evidence(.to, "WKWebView.evaluateJavaScript", path: "Shop", arch: "arm64", address: "0x1000090e4"),
        ]
        return FlowRecord(
            source: "link", sink: "script", confidence: .likely, owner: .app, path: "Shop", address: "0x1000090e4",
            trace: trace)
    }
}

extension Finding {
    static func stock(severity: Severity = .high, places: [Evidence]) -> Finding {
        var finding = Finding(rule: "stock.rule", title: "A broken cipher is used", severity: severity, owner: .app)
        (finding.evidence, finding.why, finding.remedy) = (places, "It can be broken.", "Use AES.")
        (finding.masvs, finding.cwe) = (["MASVS-CRYPTO-1"], ["CWE-327"])
        return finding
    }
}

extension Check {
    static func stock(_ name: String, _ status: Status) -> Check {
        Check(rule: "stock." + name, title: name, status: status)
    }
}

extension JSONValue {
    init(parsing text: String) throws { self = try JSON.decode(JSONValue.self, from: Array(text.utf8)) }

    /// All values under a route of keys such as "runs.results.level", looking through arrays.
    func values(at route: String) -> [JSONValue] {
        route.pieces(separatedBy: ".").reduce([self]) { values, key in
            values.flatMap(\.members).filter { $0.key == key }.flatMap { member -> [JSONValue] in
                if case .array(let items) = member.value { items } else { [member.value] }
            }
        }
    }

    func texts(at route: String) -> [String] { values(at: route).map(\.summary) }
}

/// How the documents break a JSON Schema; empty if they do not.
func schemaProblems(in documents: [String], against schema: String, closed: Bool = false) throws -> String {
    let scratch = try Scratch()
    let files = try documents.enumerated().map { try scratch.write("\($0).json", text: $1) }
    let validator = ["/usr/bin/python3", Project.root + "/Tests/Schemas/validate.py"] + (closed ? ["--closed"] : [])
    let result = try withExtendedLifetime(scratch) { try run(validator + [schema] + files) }
    return result.status == 0 ? "" : "status \(result.status): " + result.output + result.errors
}

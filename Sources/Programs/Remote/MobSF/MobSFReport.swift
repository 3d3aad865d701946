import Bytes
import Components
import Renderers
import Report
import Text

/// One of our reports in the shape of MobSF's. A key that we have nothing for is present and empty.
struct MobSFReport {
    static let version = "ipascan " + Report.Tool.current.version
    static let incompleteHeading = "The app could not be read completely"
    private static let trackerCategories: Set<String?> = ["advertising", "analytics", "attribution", "crash-reporting"]
    static let knownTrackerCount = Catalog.shared.all.count { trackerCategories.contains($0.category) }

    let scan: Scan
    let report: Report

    var trackers: [Report.Component] { report.components.filter { Self.trackerCategories.contains($0.category) } }

    var document: JSONValue {
        let app = report.app
        let hundredths = (scan.bytes * 100 + (1 << 19)) >> 20
        let texts: [String: String?] = [
            "version": Self.version, "title": "Static Analysis", "file_name": scan.fileName,
            "app_name": report.displayName, "size": "\(Double(hundredths) / 100)MB",
            "app_type": main.map { $0.languages.contains("swift") ? "Swift" : "Objective C" },
            "md5": scan.md5, "sha1": scan.sha1, "sha256": scan.sha256, "build": app.build, "app_version": app.version,
            "sdk_name": app.sdk, "platform": app.sdk.map { String($0.drop(while: \.isLetter)) },
            "min_os_version": app.minimumOs, "bundle_id": app.bundleId, "icon_path": nil, "info_plist": nil,
            "timestamp": scan.scannedAt?.withMilliseconds, "base_url": nil, "dwd_dir": nil, "host_os": "nix",
        ]
        let empty: [String: JSONValue] = [
            "ios_api": [:], "code_analysis": ["findings": [:], "summary": [:]], "emails": [], "strings": [],
            "firebase_urls": [], "logs": [], "appstore_details": ["error": true], "virus_total": .null,
            "average_cvss": .null,
        ]
        let parts = [empty, inventory, binaries, findings, ["appsec": .object(appsec)]]
        return .object(texts: texts, Dictionary(parts.joined().map { ($0.key, $0.value) }) { $1 })
    }

    var main: Report.Binary? { report.binaries.first { $0.role == "main" } }

    private var inventory: [String: JSONValue] {
        let platforms = ["iphoneos": "iPhoneOS", "iphonesimulator": "iPhoneSimulator"]
        let platform = report.app.sdk.flatMap { platforms[String($0.prefix(while: \.isLetter))] }
        let schemes = report.app.urlSchemes
        let permissions = report.app.permissions.map { permission -> (String, JSONValue) in
            let info = "Lets the app ask the user for access to a protected resource."
            return (
                permission.key, .object(texts: ["info": info, "status": "normal", "description": permission.purpose])
            )
        }
        let domain: JSONValue = ["bad": "unknown", "geolocation": .null]
        let found = trackers.map { JSONValue.object(texts: ["name": $0.name, "categories": $0.category, "url": nil]) }
        return [
            "bundle_supported_platforms": .strings(platform.map { [$0] } ?? []),
            "bundle_url_types": schemes.isEmpty ? [] : [["CFBundleURLSchemes": .strings(schemes)]],
            "permissions": .object(Dictionary(permissions) { $1 }),
            "files": .strings(report.files.map(\.path)),
            "domains": .object(Dictionary(report.hosts.map { ($0.name, domain) }) { $1 }),
            "trackers": [
                "detected_trackers": .integer(found.count), "total_trackers": .integer(Self.knownTrackerCount),
                "trackers": .array(found),
            ],
        ]
    }

    private var findings: [String: JSONValue] {
        func evidence(under prefix: String) -> [Evidence] {
            report.findings.filter { $0.rule.begins(with: prefix) }.flatMap(\.evidence)
        }
        let urls = Dictionary(grouping: evidence(under: "network.cleartext-url"), by: \.path).sorted { $0.key < $1.key }
            .map { JSONValue.object(texts: ["path": $0], ["urls": .strings($1.compactMap(\.excerpt).uniqued())]) }
        let leftovers = report.findings.filter { $0.rule.begins(with: "bundle.") }.map { finding in
            let files = finding.evidence.map {
                JSONValue.object(texts: ["file_path": $0.path, "type": "ipa", "hash": scan.md5])
            }
            return JSONValue.object(texts: ["issue": finding.heading], ["files": .array(files)])
        }
        let secrets = evidence(under: "secret.").map {
            [$0.place, $0.excerpt].compactMap { $0 }.joined(separator: ": ")
        }
        return [
            "ats_analysis": transportAnalysis, "binary_analysis": binaryAnalysis, "urls": .array(urls),
            "file_analysis": .array(leftovers), "secrets": .strings(secrets),
        ]
    }

    private var transportAnalysis: JSONValue {
        let findings = report.findings.filter { $0.rule.begins(with: "ats.") }
        let entries = findings.map {
            JSONValue.object(texts: ["issue": $0.heading, "severity": $0.level, "description": $0.account])
        }
        return [
            "ats_findings": .array(entries),
            "ats_summary": .object(
                findings.isEmpty ? [:] : MobSFLevel.counts(of: findings.map { MobSFLevel($0.severity) })),
        ]
    }

    /// Importers take an IPA's findings from here, so it holds all but those on ATS.
    private var binaryAnalysis: JSONValue {
        let findings = report.findings.filter { !$0.rule.begins(with: "ats.") }
        var entries: [String: JSONValue] = [:]
        func add(_ heading: String, _ account: String, level: String, for finding: Finding? = nil) {
            var key = heading
            while entries[key] != nil { key += " (\(finding?.severity.rawValue ?? level))" }
            // DefectDojo makes its title of this text's beginning.
            let texts: [String: String?] = [
                "detailed_desc": heading + "\n\n" + account, "severity": level, "cwe": finding?.cwe.first,
                "owasp-mobile": finding?.mobileTop10.first, "masvs": finding?.masvs.first,
            ]
            entries[key] = .object(texts: texts, ["cvss": 0])
        }
        var levels = findings.map { MobSFLevel($0.severity) }
        for finding in findings { add(finding.heading, finding.account, level: finding.level, for: finding) }
        if let cause = report.incompleteness {
            add(Self.incompleteHeading, cause, level: MobSFLevel.high.rawValue)
            levels.append(.high)
        }
        // DefectDojo takes an empty list for an older layout, and fails.
        if entries.isEmpty {
            add(
                "No findings in the app's code or files", "Those on App Transport Security are in ats_analysis.",
                level: MobSFLevel.info.rawValue)
            levels.append(.info)
        }
        var summary = MobSFLevel.counts(of: levels)
        summary["suppressed"] = .integer(report.suppressed.count)
        return ["findings": .object(entries), "summary": .object(summary)]
    }
}

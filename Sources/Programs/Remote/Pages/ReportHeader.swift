import Bytes
import Report
import Text
import Time

/// The strip above a report: the way back, the downloads, and how the record differs from what was found.
struct ReportHeader {
    let scan: Scan
    /// The app's build before it.
    var previous: Scan?
    var view: ReportAPI.View?

    var html: String {
        let viewed = view.map { ["view": $0.rawValue] } ?? [:]
        let formats = [("SBOM", "cyclonedx", "cdx.json"), ("SARIF", "sarif", "sarif"), ("JSON", "json", "json")]
        let downloads =
            [link("PDF", "api/v1/pdf", viewed, savedAs: "pdf")]
            + formats.map { link($0, "api/v1/report", viewed.merging(["format": $1]) { $1 }, savedAs: $2) }
        return strip(actions: downloads, notes: notes)
    }

    var htmlForComparison: String { strip(actions: [link("Report", "report")], notes: []) }

    var htmlForChanges: String {
        let day = scan.change.map { " on " + $0.time.day } ?? ""
        let earlier = link("The earlier report", "report", ["view": "earlier"])
        return strip(
            actions: [link("Report", "report")],
            notes: ["One file, before and after it was scanned again\(day). Both sides are as found. " + earlier])
    }

    private var notes: [String] {
        if let view {
            let what = view == .found ? "as it was found" : "as it was found before its last change"
            return [
                "This is the report \(what), without the policy and the triage. " + link("See the record", "report")
            ]
        }
        var notes: [String] = []
        let summary = scan.summary
        if summary.suppressed > 0 || summary.asFound != summary.security ?? summary.overall {
            let score = summary.asFound?.score.map { ", it scores \($0)" } ?? ""
            let found = link("As found", "report", ["view": "found"])
            notes.append("\(summary.suppressed.counting("place")) suppressed by policy or triage. \(found)\(score).")
        }
        if let previous {
            let name = [previous.version, previous.build.map { "(\($0))" }].compactMap { $0 }.joined(separator: " ")
            let address = Self.address("compare", ["old": previous.sha256, "new": scan.sha256, "team": scan.team])
            notes.append(
                "“New” means since \(name.isEmpty ? "the build before" : name.htmlEscaped). <a href=\"\(address)\">Compare</a>"
            )
        }
        if let change = scan.change {
            notes.append(
                "A scan on \(change.time.day) added \(change.added.counting("place")) and removed \(change.removed). "
                    + link("What changed", "changes"))
        }
        return notes
    }

    private func strip(actions: [String], notes: [String]) -> String {
        let builds = Self.address("scans", ["team": scan.team, scan.bundleID == nil ? "query" : "app": scan.app ?? ""])
        return """
            <div id="host" role="banner" data-hash="\(scan.sha256)" data-team="\(scan.team.htmlEscaped)"><div>\
            <p class="trail"><a href="./">Portfolio</a> › \(scan.team.htmlEscaped) › \
            <a href="\(builds)">\((scan.appName ?? scan.fileName).htmlEscaped)</a></p>\
            <p class="downloads">\(actions.joined(separator: " "))</p>\
            \(notes.map { "<p class=\"remark\">\($0)</p>" }.joined())</div></div>
            """
    }

    private func link(_ label: String, _ path: String, _ fields: [String: String] = [:], savedAs ending: String? = nil)
        -> String
    {
        let address = Self.address(path, fields.merging(["hash": scan.sha256, "team": scan.team]) { $1 })
        let download = ending.map { " download=\"\(scan.fileName.fileStem.htmlEscaped).\($0)\"" } ?? ""
        return "<a href=\"\(address)\"\(download)>\(label)</a>"
    }

    private static func address(_ path: String, _ fields: [String: String]) -> String {
        let pairs = fields.sorted { $0.key < $1.key }.map { name, value in
            name + "=" + value.utf8.map { $0.isAlphanumeric ? String(Unicode.Scalar($0)) : "%" + [$0].hex }.joined()
        }
        return path + "?" + pairs.joined(separator: "&amp;")
    }
}

extension String {
    /// Safe as text, and in an attribute between double quotes.
    var htmlEscaped: String {
        unicodeScalars.map { "&<>\"'".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }.joined()
    }
}

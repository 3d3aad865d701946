import Bytes
import Report
import Text

/// A pull-request comment. Lines that would make it too long are left out, and it then says so.
struct Markdown {
    /// GitHub takes 65,536 characters. The rest is room for what a workflow adds.
    private static let mostBytes = 60_000

    private var written = ""
    private var isFull = false

    var text: String {
        written + (isFull ? "\n**Shortened to fit a comment.** The HTML and JSON reports hold the rest.\n" : "")
    }

    /// Starts a heading, a paragraph, a list or a table.
    mutating func block(_ lines: [String]) {
        guard !lines.isEmpty else { return }
        for line in (written.isEmpty ? [] : [""]) + lines {
            isFull = isFull || written.utf8.count + line.utf8.count >= Self.mostBytes
            if !isFull { written += line + "\n" }
        }
    }

    mutating func section(_ title: String, _ lines: [String]) {
        guard !lines.isEmpty else { return }
        block(["### " + title])
        block(lines)
    }

    static func list(_ items: [String], limit: Int, indent: String = "") -> [String] {
        (items.prefix(limit) + (items.count > limit ? ["and \(items.count - limit) more"] : [])).map {
            indent + "- " + $0
        }
    }

    /// A bar would end its cell even inside a code span, and dialects differ on how to escape one.
    static func table(_ headings: [String], _ rows: [[String]]) -> [String] {
        guard !rows.isEmpty else { return [] }
        return ([headings, headings.map { _ in "---" }] + rows).map { cells in
            "| " + cells.map { $0.substituting("|", with: "\\x7c") }.joined(separator: " | ") + " |"
        }
    }

    /// Only in a code span does text become no link, mention, emoji or markup.
    static func code(_ text: String, limit: Int = 200) -> String {
        let content = text.shortened(to: limit).inert.shortened(to: limit)
        guard !content.trimmed.isEmpty else { return "" }
        let longestRun = content.utf8.split { !$0.is("`") }.map(\.count).max() ?? 0
        let (fence, padding) = (String(repeating: "`", count: longestRun + 1), longestRun > 0 ? " " : "")
        return fence + padding + content + padding + fence
    }

    /// Sentences, in which each word that could mean something to a renderer is put in a code span.
    static func prose(_ text: String, limit: Int = 600) -> String {
        text.shortened(to: limit).inert.shortened(to: limit).pieces(separatedBy: " ").map { word in
            let body = word.removing(suffix: ":") ?? word
            let isPlain = body.utf8.allSatisfy { $0.isAlphanumeric || $0 >= 0x80 || $0.isOne(of: ".,;()'\"/-%?") }
            return isPlain && !word.asciiLowercased.includes("www.") ? word : code(word, limit: limit)
        }
        .joined(separator: " ")
    }

    static func evidence(_ evidence: Evidence) -> String {
        let place = (evidence.new == true ? "**New** at " : "At ") + code(evidence.place)
        return [place, evidence.detail.map { prose($0, limit: 300) }, evidence.quotation.map { code($0) }]
            .joinedIfPresent(by: ": ")
    }

    /// A list item, with the steps of its flow below it.
    private static func item(for evidence: Evidence) -> [String] {
        let steps = (FlowWording(evidence)?.lines ?? []).map { line in
            let note = line.note.map { "(\(code($0)))" }
            return "  - " + [line.role.rawValue, code(line.subject, limit: 400), note].joinedIfPresent(by: " ")
        }
        return ["- " + Self.evidence(evidence)] + steps
    }

    /// A list item, with the first places below it.
    static func finding(_ group: FindingGroup, places: Int, showsRemedy: Bool) -> [String] {
        let finding = group.lead
        let notes = [
            code(finding.rule), group.attribution.map { code($0) },
            group.confidence == .certain ? nil : "confidence: \(group.confidence)",
            group.cost > 0 ? "costs \(group.cost.counting(finding.pointName))" : nil,
        ]
        let title = "**\(finding.severity.rawValue.capitalizedFirst)**: \(prose(finding.title, limit: 200))"
        let rest = group.findings.placeCount - places
        let remarks =
            (rest > 0 ? [places == 0 ? rest.counting("place") : "and \(rest.counting("more place"))"] : [])
            + (showsRemedy ? ["Fix: " + prose(finding.remedy)] : [])
        let details = group.places.prefix(places).flatMap(item) + remarks.map { "- " + $0 }
        return ["- \(title) (\(notes.joinedIfPresent(by: ", ")))"] + details.map { "  " + $0 }
    }
}

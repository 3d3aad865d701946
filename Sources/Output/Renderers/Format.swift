import Bytes
import Report
import Text

package enum Format: String, CaseIterable, Sendable {
    case terminal
    case json
    case html
    case sarif
    case junit
    case gitlab
    case markdown
    case cyclonedx

    /// Those in which a comparison of two releases can be written.
    package static let forDiffs: [Format] = [.terminal, .json, .html, .markdown]

    /// The first that fits wins, so plain `.json` is last.
    private static let endings: KeyValuePairs<String, Format> = [
        ".txt": .terminal, ".html": .html, ".htm": .html, ".sarif": .sarif, ".sarif.json": .sarif, ".xml": .junit,
        "gl-sast-report.json": .gitlab, ".gitlab.json": .gitlab, ".md": .markdown, ".cdx.json": .cyclonedx,
        ".json": .json,
    ]

    /// The format that a file's name asks for.
    package init?(fileName: String) {
        guard let match = Self.endings.first(where: { fileName.asciiLowercased.ends(with: $0.key) }) else { return nil }
        self = match.value
    }

    package func render(_ report: Report, style: TerminalStyle = .plain) throws -> String {
        switch self {
        case .terminal: TerminalReport(report: report, style: style).text
        case .json: try JSON.text(of: report)
        case .html: ReportPage(report).text
        case .sarif: try SARIFLog.text(of: report)
        case .junit: try JUnitSuites.text(of: report)
        case .gitlab: try GitLabReport.text(of: report)
        case .markdown: MarkdownReport(report: report, listsAll: style.listsAll).text
        case .cyclonedx: try BillOfMaterials.text(of: report)
        }
    }

    package func render(_ batch: Batch, style: TerminalStyle = .plain) throws -> String {
        switch self {
        case .terminal: try TerminalBatch(overview: BatchOverview(batch), style: style).text
        case .json: try JSON.text(of: batch.summary)
        case .html: try IndexPage(overview: BatchOverview(batch)).text
        case .sarif: try SARIFLog.text(of: batch)
        case .junit: try JUnitSuites.text(of: batch)
        case .gitlab: try GitLabReport.text(of: batch)
        case .markdown: try MarkdownBatch(overview: BatchOverview(batch)).text
        case .cyclonedx: try BillOfMaterials.text(of: batch)
        }
    }

    package func render(_ diff: ReleaseDiff, style: TerminalStyle = .plain) throws -> String {
        switch self {
        case .terminal: TerminalDiff(diff: diff, style: style).text
        case .json: try JSON.text(of: diff)
        case .html: DiffPage(diff: diff).text
        case .markdown: MarkdownDiff(diff: diff).text
        case .sarif, .junit, .gitlab, .cyclonedx: throw ReadError(.unsupported, "a diff has no \(rawValue) form")
        }
    }
}

import Bytes
import Platform
import Renderers
import Scanning
import Text

/// The value of one `--output`: a file, with the format that its name or a prefix asks for.
struct OutputFile: Sendable {
    private static let pdf = "pdf"

    let path: String
    /// HTML for a PDF, which is that page as a browser prints it.
    let format: Format
    private var printer: PDFPrinter?

    init(_ request: String, allowing formats: [Format]) throws {
        let choices = formats.map(\.rawValue) + [Self.pdf]
        let (prefix, rest) = request.splitAtEquals
        let isPrefixed = rest != nil && (prefix == Self.pdf || Format(rawValue: prefix) != nil)
        if !isPrefixed, rest != nil, !prefix.includes("/"), prefix.closest(among: choices) != nil {
            throw UsageError(unknown: "format", prefix, among: choices)
        }
        path = isPrefixed ? rest ?? "" : request
        let isPDF = isPrefixed ? prefix == Self.pdf : path.asciiLowercased.ends(with: "." + Self.pdf)
        let named = isPrefixed ? Format(rawValue: prefix) : Format(fileName: path)
        guard let format = isPDF ? .html : named, formats.contains(format), !path.isEmpty else {
            throw UsageError(
                "--output cannot tell a format from '\(request)'; write FORMAT=FILE, with one of "
                    + choices.joined(separator: ", "))
        }
        self.format = format
        guard isPDF else { return }
        printer = PDFPrinter()
        guard printer != nil else {
            throw UsageError(
                "\(path): a PDF needs Chromium, and neither chromium nor google-chrome is on the PATH; "
                    + "install one, or write report.html and print it from any browser")
        }
    }

    func write(_ text: String) throws {
        guard let printer else { return try File.writeAtomically(text, to: path) }
        let pdf = try Folder.withScratch { try printer.pdf(of: text, in: $0) }
        try pdf.withView { try File.writeAtomically($0, to: path) }
    }
}

import Bytes
import Text

/// A piece of HTML. Text gets in only through escaping, and elements only through `Tag`.
struct Markup {
    private(set) var html = ""

    init(_ text: String) {
        guard text.utf8.contains(where: { !$0.isPrintable || $0.isOne(of: "&<>\"'#") }) else {
            html = text
            return
        }
        var previous: Unicode.Scalar = " "
        for scalar in text.unicodeScalars {
            switch scalar {
            // With no line break and no "##", text can start no command in a CI log either.
            case "&", "<", ">", "\"", "'", "\n", "\t": html += "&#\(scalar.value);"
            case "#" where previous == "#": html += "&#35;"
            case _ where scalar.isControlOrReordering: html += scalar.spelledOut
            default: html.unicodeScalars.append(scalar)
            }
            previous = scalar
        }
    }

    init(@MarkupBuilder _ content: () -> Markup) { self = content() }

    init(joining parts: [Markup]) {
        for part in parts { append(part) }
    }

    fileprivate init(html: String) { self.html = html }

    var isEmpty: Bool { html.isEmpty }

    private mutating func append(_ other: Markup) {
        let joinsHashes = html.utf8.last?.is("#") == true && other.html.utf8.first?.is("#") == true
        html += joinsHashes ? "<wbr>" + other.html : other.html
    }
}

@resultBuilder
enum MarkupBuilder {
    static func buildExpression(_ markup: Markup?) -> Markup { markup ?? Markup("") }
    static func buildExpression(_ text: String?) -> Markup { Markup(text ?? "") }
    static func buildBlock(_ parts: Markup...) -> Markup { Markup(joining: parts) }
    static func buildArray(_ parts: [Markup]) -> Markup { Markup(joining: parts) }
    static func buildOptional(_ part: Markup?) -> Markup { part ?? Markup("") }
    static func buildEither(first part: Markup) -> Markup { part }
    static func buildEither(second part: Markup) -> Markup { part }
}

/// None can hold script or style, and none that holds a URL takes one as text.
struct Attribute {
    enum Name: String {
        case id, role, title, type, value, name, placeholder, scope, tabindex, width, height, alt
        case x, y, dx, rx, d, viewBox, preserveAspectRatio
        case strokeWidth = "stroke-width"
        case label = "aria-label"
        case hiddenFromReaders = "aria-hidden"
    }

    static let open = Attribute(html: " open")
    static let hidden = Attribute(html: " hidden")

    fileprivate let html: String

    static func set(_ name: Name, _ value: String) -> Attribute { Attribute(name.rawValue, value) }

    static func data(_ name: StaticString, _ value: String) -> Attribute { Attribute("data-\(name)", value) }

    static func link(toAnchor id: String) -> Attribute { Attribute("href", "#" + id.percentEncoded) }

    /// Nil for a path that leaves the page's folder.
    static func link(toFile path: String) -> Attribute? {
        path.begins(with: "/") ? nil : path.resolvedPath.map { Attribute("href", $0.percentEncoded) }
    }

    /// Nil unless the text is a PNG in Base64.
    static func image(base64 text: String) -> Attribute? {
        guard let bytes = Base64.decode(text.utf8), bytes.starts(with: [0x89] + "PNG\r\n\u{1a}\n".utf8) else {
            return nil
        }
        return Attribute("src", "data:image/png;base64," + Base64.encode(bytes))
    }
}

extension Attribute {
    fileprivate init(_ name: String, _ value: String) { html = " \(name)=\"\(Markup(value).html)\"" }
}

/// Called with its classes, attributes and content, as in `Tag.p("note") { text }`.
enum Tag: String {
    case a, b, button, code, dd, details, div, dl, dt, footer, h1, h2, h3, h4, header, img, input, label, li, main
    case nav, ol, option, p, pre, rect, section, select, span, summary, svg, table, tbody, td, th, thead, tr, ul
    /// Of SVG.
    case path, text, title

    func callAsFunction(
        _ classes: String? = nil, with attributes: [Attribute?] = [],
        @MarkupBuilder content: () -> Markup = { Markup("") }
    ) -> Markup {
        let all = [classes.map { Attribute("class", $0) }] + attributes
        let start = "\(startsLine ? "\n" : "")<\(rawValue)\(all.map { $0?.html ?? "" }.joined())>"
        return Markup(html: self == .img || self == .input ? start : start + content().html + "</\(rawValue)>")
    }

    /// Line breaks also keep the words of neighbouring blocks apart for the search.
    private var startsLine: Bool {
        switch self {
        case .a, .b, .code, .img, .rect, .span, .svg, .path, .text, .title: false
        default: true
        }
    }
}

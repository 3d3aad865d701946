import Cryptography
import Report
import Text

/// One self-contained file, whose policy allows its own style and script and nothing else.
struct Page {
    struct Section {
        let id: String
        let title: String
        let content: Markup

        init(_ id: String, _ title: String, @MarkupBuilder content: () -> Markup) {
            (self.id, self.title, self.content) = (id, title, content())
        }
    }

    private static let style = PackageResources.page_css + PackageResources.print_css
    private static let script =
        PackageResources.page_js + PackageResources.filters_js + PackageResources.flows_js + PackageResources.review_js

    let title: String
    let tool: Report.Tool
    let opening: Markup
    let sections: [Section]
    /// What the page was made from.
    var provenance: String?
    var host: PageHost?

    var text: String {
        let slots = [
            "policy": policy, "title": Markup(title).html, "body": (host?.header ?? "") + body.html,
            "hostAssets": hostAssets,
            "style": String(decoding: Self.style, as: UTF8.self),
            "script": String(decoding: Self.script, as: UTF8.self),
        ]
        // The skeleton is cut before it is filled, so that no content can pass for a slot.
        return String(decoding: PackageResources.page_html, as: UTF8.self).pieces(separatedBy: "%")
            .map { slots[$0] ?? $0 }.joined()
    }

    private var policy: String {
        let origin = host == nil ? "" : " 'self'"
        return [
            "default-src 'none'", "style-src " + Self.source(Self.style) + origin,
            "script-src " + Self.source(Self.script) + origin, host == nil ? nil : "connect-src 'self'",
            "img-src data:", "base-uri 'none'", "form-action 'none'",
        ].joinedIfPresent(by: "; ")
    }

    private var hostAssets: String {
        guard let host else { return "" }
        let stylesheets = host.stylesheets.map { "\n<link rel=\"stylesheet\" href=\"\($0.percentEncoded)\">" }
        let scripts = host.scripts.map { "\n<script src=\"\($0.percentEncoded)\" defer></script>" }
        return (stylesheets + scripts).joined()
    }

    @MarkupBuilder private var body: Markup {
        Tag.nav(with: [.set(.label, "Sections")]) {
            Tag.div {
                Tag.a("brand", with: [.link(toAnchor: "top")]) { "ipascan" }
                for section in sections { Tag.a(with: [.link(toAnchor: section.id)]) { section.title } }
            }
        }
        Tag.main(with: [.set(.id, "top")]) {
            opening
            for section in sections {
                Tag.section(with: [.set(.id, section.id)]) {
                    Tag.h2 { section.title }
                    section.content
                }
            }
        }
        Tag.footer {
            Tag.p { "Made by \(tool.name) \(tool.version), by static analysis: no app was run." }
            if let provenance { Tag.p { provenance } }
        }
    }

    private static func source(_ bytes: [UInt8]) -> String { "'sha256-\(Base64.encode(Digest.sha256.hash(bytes)))'" }
}

import Report

/// What a server adds to a page that it serves. Its script finds each place by `data-fingerprint`.
package struct PageHost: Sendable {
    /// HTML that stands above the page as it is, so the host must escape any text in it.
    let header: String
    /// Paths on the host's own origin, such as "/review.js". The page's policy lets them load, and call that origin.
    let stylesheets: [String]
    let scripts: [String]
    /// Off for a host that keeps the triage itself, so that none is kept in the browser.
    let usesLocalTriage: Bool

    package init(header: String, stylesheets: [String] = [], scripts: [String] = [], usesLocalTriage: Bool = false) {
        self.header = header
        self.stylesheets = stylesheets
        self.scripts = scripts
        self.usesLocalTriage = usesLocalTriage
    }

    package func page(of report: Report) -> String { ReportPage(report, host: self).text }

    package func page(of diff: ReleaseDiff) -> String { DiffPage(diff: diff, host: self).text }
}

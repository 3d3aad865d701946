import Bytes
import Renderers
import Report
import Text

/// The reviewers' pages. All but the reports are fixed files, whose scripts fill them through the API.
struct Pages {
    private static let policy =
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        + "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    private static let assets: KeyValuePairs = [
        "site.css": PackageResources.site_css, "review.css": PackageResources.review_css,
        "site.js": PackageResources.site_js, "common.js": PackageResources.common_js,
        "builds.js": PackageResources.builds_js, "portfolio.js": PackageResources.portfolio_js,
        "scans.js": PackageResources.scans_js,
        "accounts.js": PackageResources.accounts_js, "review.js": PackageResources.review_js,
    ]

    let access: Access
    let api: ReportAPI

    var routes: [Route] {
        let pages: [Route] = [
            .get("/", for: .viewer, .page) { request in
                // Where version 0.1 had an app's history.
                request["app"] == nil
                    ? Self.page("Portfolio", PackageResources.portfolio_html)
                    : Self.page("Scans", PackageResources.scans_html)
            },
            .get("/scans", for: .viewer, .page) { _ in Self.page("Scans", PackageResources.scans_html) },
            .get("/account", for: .viewer, .page) { _ in Self.page("Account", PackageResources.account_html) },
            .get("/people", for: .admin, .page) { _ in Self.page("People", PackageResources.people_html) },
            .get("/audit", for: .admin, .page) { _ in Self.page("Audit trail", PackageResources.audit_html) },
            .get("/report", for: .viewer, .page) { try report($0) },
            .get("/compare", for: .viewer, .page) { try comparison(api.diff($0), header: \.htmlForComparison, $0) },
            .get("/changes", for: .viewer, .page) { try comparison(api.changes($0), header: \.htmlForChanges, $0) },
            .post("/sign-in", for: nil) { try access.signIn($0) },
            .post("/sign-out", for: .viewer) { access.sessions.end($0) },
        ]
        return pages
            + Self.assets.map { name, bytes in
                let type = name.ends(with: ".css") ? "text/css" : "text/javascript"
                return .get("/" + name, for: nil) { _ in Response(bytes, type: type + "; charset=utf-8") }
            }
    }

    static func signIn(status: Int) -> Response {
        page("Sign in", PackageResources.sign_in_html, status: status, hasNavigation: false)
    }

    static func notice(_ message: String, status: Int) -> Response {
        let html = """
            <main class="narrow"><div class="card"><p>\(message.htmlEscaped)</p><p><a href="./">Portfolio</a></p></div></main>
            """
        return page("Not available", Array(html.utf8), status: status, hasNavigation: false)
    }

    /// For people, what the API would say in JSON.
    static func notice(for failure: Response) -> Response {
        let message = (try? JSON.decode([String: String].self, from: failure.body))?["error"]
        return message.map { notice($0, status: failure.status) } ?? failure
    }

    private func report(_ request: Request) throws -> Response {
        let format = try request.choice("format", among: Format.allCases) ?? .html
        let (scan, report) = try api.report(request, markingNewPlaces: format == .html)
        guard format == .html else { return try Response(format.render(report), in: format) }
        let view = try request.choice("view", among: ReportAPI.View.allCases)
        let header = try ReportHeader(
            scan: api.records.summarised(scan), previous: api.records.store.build(before: scan), view: view)
        let host = PageHost(header: header.html, stylesheets: ["review.css"], scripts: view == nil ? ["review.js"] : [])
        return Response(host.page(of: report), in: .html)
    }

    private func comparison(
        _ result: (scan: Scan, diff: ReleaseDiff), header: (ReportHeader) -> String, _ request: Request
    ) throws -> Response {
        let format = try request.choice("format", among: Format.forDiffs) ?? .html
        guard format == .html else { return try Response(format.render(result.diff), in: format) }
        let host = PageHost(header: header(ReportHeader(scan: result.scan)), stylesheets: ["review.css"])
        return Response(host.page(of: result.diff), in: .html)
    }

    private static func page(_ title: String, _ main: [UInt8], status: Int = 200, hasNavigation: Bool = true)
        -> Response
    {
        let slots = [
            "title": title, "main": main.withView(\.string),
            "navigation": hasNavigation ? PackageResources.navigation_html.withView(\.string) : "",
        ]
        let html = PackageResources.layout_html.withView(\.string).pieces(separatedBy: "%").map { slots[$0] ?? $0 }
        return Response(Array(html.joined().utf8), type: "text/html; charset=utf-8", status: status)
            .with("Content-Security-Policy", policy)
    }
}

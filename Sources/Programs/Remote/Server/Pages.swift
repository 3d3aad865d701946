import Renderers

/// The reviewers' pages. They are fixed files, whose script fills them through the API.
struct Pages {
    private static let policy =
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

    let access: Access
    let api: NativeAPI

    var routes: [Route] {
        [
            .get("/", .page) { _ in Self.page(PackageResources.scans_html) },
            .get("/report", .page) { try api.report($0, defaultFormat: .html) },
            .get("/compare", .page) { try api.diff($0, defaultFormat: .html) },
            .get("/site.css", .open) { _ in Response(PackageResources.site_css, type: "text/css; charset=utf-8") },
            .get("/site.js", .open) { _ in Response(PackageResources.site_js, type: "text/javascript; charset=utf-8") },
            .post("/sign-in") { try access.signIn($0) },
            .post("/sign-out") { access.signOut($0) },
        ]
    }

    static func signIn(status: Int) -> Response { page(PackageResources.sign_in_html, status: status) }

    private static func page(_ html: [UInt8], status: Int = 200) -> Response {
        Response(html, type: "text/html; charset=utf-8", status: status).with("Content-Security-Policy", policy)
    }
}

import Facts
import Text

struct BroadFileAccess: Rule {
    let description = RuleDescription(
        id: "webview.broad-file-access", title: "A web view may read a whole folder of user data", severity: .medium,
        why: "Script that gets into the page can load any file in that folder.",
        remedy: """
            Put the page and its assets in a folder of their own, and pass only that folder, or the page's own URL, as \
            allowingReadAccessTo.
            """,
        standards: Standards(.platform2, .storage2, maswe: 34, mastg: 333, cwe: 552, risk: .misconfiguration),
        triggering: [
            .code(
                """
                NSURL *documents = [NSFileManager.defaultManager URLsForDirectory:NSDocumentDirectory
                    inDomains:NSUserDomainMask].firstObject;
                NSURL *page = [documents URLByAppendingPathComponent:@"page.html"];
                [[WKWebView new] loadFileURL:page allowingReadAccessToURL:documents];
                """)
        ],
        nearMiss: [
            .code(
                """
                NSURL *documents = [NSFileManager.defaultManager URLsForDirectory:NSDocumentDirectory
                    inDomains:NSUserDomainMask].firstObject;
                NSURL *page = [documents URLByAppendingPathComponent:@"page.html"];
                [[WKWebView new] loadFileURL:page allowingReadAccessToURL:page];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: [WebViewAPIs.fileLoad, WebViewAPIs.htmlLoad]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachCall(to: [WebViewAPIs.fileLoad, WebViewAPIs.htmlLoad]) { site in
            let parameter = site.call.api == WebViewAPIs.fileLoad ? "readAccess" : "baseURL"
            let access = site[parameter]
            let steps =
                access.sources.count { $0.name.includes("ppending") }
                - access.sources.count { $0.name.includes("eletingLastPathComponent") }
            let isRemote = access.integer == 0 || access.texts.contains { $0.begins(with: "http") }
            if steps > 0 || access.isInBundle || isRemote { return .pass }
            let isRoot = access.literals == ["/"] || access.literals == ["file:///"]
            guard let folder = isRoot ? "the whole disk" : access.containerFolder else {
                return site.unknown("the folder")
            }
            return .failing([site.fault("it may read " + folder, following: parameter)])
        }
    }
}

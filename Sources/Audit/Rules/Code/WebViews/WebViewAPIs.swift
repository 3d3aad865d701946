import DataFlow
import Text

enum WebViewAPIs {
    static let classes: [API] = [.objCClass("WKWebView"), .objCClass("UIWebView")]
    static let htmlLoad = API.method("loadHTMLString:baseURL:", Parameter("content", 0), Parameter("baseURL", 1))
    static let fileLoad = API.method(
        "loadFileURL:allowingReadAccessToURL:", Parameter("content", 0), Parameter("readAccess", 1))
    static let loads: [API] = [htmlLoad, fileLoad, .method("loadRequest:", Parameter("content", 0))]
    static let bridges: [API] =
        [.method("addScriptMessageHandler:name:", Parameter("handler", 0), Parameter("name", 1))]
        + ["addScriptMessageHandler:contentWorld:name:", "addScriptMessageHandlerWithReply:contentWorld:name:"].map {
            .method($0, Parameter("handler", 0), Parameter("name", 2))
        }
    static let messageHandlers = [
        "userContentController:didReceiveScriptMessage:", "userContentController:didReceiveScriptMessage:replyHandler:",
    ]
}

extension Value {
    /// The call through which a link, the user or the pasteboard gave it.
    var outsideSource: Source? {
        let selectors = ["text", "query", "fragment", "queryItems", "webpageURL", "generalPasteboard"]
        return sources.first { selectors.contains($0.name) }
            ?? source(naming: ["URLQueryItem.value", "URL.query", "URL.fragment"])
    }
}

extension FlowSite {
    /// Its source is where a page is going, and not a message that the page sent.
    var isNavigation: Bool { source == .page && flow.steps[0].title.begins(with: "webView:") }
}

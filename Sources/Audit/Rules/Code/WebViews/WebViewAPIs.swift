import CallSites

enum WebViewAPIs {
    static let classes: [API] = [.objCClass("WKWebView"), .objCClass("UIWebView")]
    static let htmlLoad = API.method("loadHTMLString:baseURL:", Parameter("content", 2))
    static let fileLoad = API.method(
        "loadFileURL:allowingReadAccessToURL:", Parameter("content", 2), Parameter("readAccess", 3))
    static let loads: [API] = [htmlLoad, fileLoad, .method("loadRequest:", Parameter("content", 2))]
    static let messageHandlers = [
        "userContentController:didReceiveScriptMessage:", "userContentController:didReceiveScriptMessage:replyHandler:",
    ]
}

extension Value {
    /// The call through which a link, the user or the pasteboard gave it.
    var outsideSource: Source? {
        let selectors = ["text", "query", "fragment", "queryItems", "webpageURL", "generalPasteboard"]
        return sources.first { selectors.contains($0.name) }
            ?? source(naming: ["URLQueryItemV5value", "URLV5query", "URLV8fragment"])
    }
}

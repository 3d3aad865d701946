import WebKit

final class OfferViewController: UIViewController, WKScriptMessageHandler {
    private let webView = WKWebView()
    private let documents = FileManager.default.urls(for: .documentDirectory, in: .userDomainMask)[0]

    override func viewDidLoad() {
        super.viewDidLoad()
        webView.configuration.userContentController.add(self, name: "saveCoupon")
        view.addSubview(webView)
        if let token = Keychain.read("session") {
            webView.evaluateJavaScript("window.session = '\(token)'", completionHandler: nil)
        }
    }

    func show(message: String) {
        webView.loadHTMLString("<h1>Just for you</h1><p>\(message)</p>", baseURL: documents)
    }

    func scroll(to page: String) {
        webView.evaluateJavaScript("showPage('\(page)')", completionHandler: nil)
    }

    func userContentController(_ controller: WKUserContentController, didReceive message: WKScriptMessage) {
        guard let coupon = message.body as? [String: String], let name = coupon["name"], let text = coupon["text"]
        else { return }
        try? text.write(to: documents.appendingPathComponent(name), atomically: true, encoding: .utf8)
    }
}

import WebKit

/// The page gets no bridge, no session and no folder. Text reaches it only as a function's argument.
final class OfferViewController: UIViewController, UIDocumentPickerDelegate {
    private let webView = WKWebView()

    override func viewDidLoad() {
        super.viewDidLoad()
        view.addSubview(webView)
        guard let page = URL(string: "https://www.soundshop.dev/offers") else { return }
        webView.load(URLRequest(url: page))
    }

    func show(message: String) {
        webView.callAsyncJavaScript("showOffer(text)", arguments: ["text": message], in: nil, in: .defaultClient)
    }

    func scroll(to page: String) {
        webView.callAsyncJavaScript("showPage(page)", arguments: ["page": page], in: nil, in: .defaultClient)
    }

    func documentPicker(_ picker: UIDocumentPickerViewController, didPickDocumentsAt urls: [URL]) {
        let coupons = FileManager.default.temporaryDirectory.standardizedFileURL
        for url in urls {
            let copy = coupons.appendingPathComponent(url.lastPathComponent).standardizedFileURL
            guard copy.path.hasPrefix(coupons.path + "/") else { continue }
            try? FileManager.default.copyItem(at: url, to: copy)
        }
    }
}

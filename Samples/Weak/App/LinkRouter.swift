import UIKit

/// Acts on `weakshop://` links, which any app or web page can send.
@available(iOS 15, *)
@MainActor @objc(LinkRouter) final class LinkRouter: NSObject {
    @objc static let shared = LinkRouter()

    private let offers = OfferViewController()
    private var pendingPage: String?
    private var basket: Any?

    @objc func open(_ link: URL) {
        let items = URLComponents(url: link, resolvingAgainstBaseURL: false)?.queryItems
        guard let value = items?.first(where: { $0.name == "value" })?.value else { return }
        switch link.host {
        case "offer": offers.show(message: value)
        case "page": showWhenLoaded(value)
        case "basket": restoreBasket(from: value)
        case "partner": leave(for: value)
        case "address": UserDefaults.standard.set(value, forKey: "deliveryAddress")
        default: break
        }
    }

    private func showWhenLoaded(_ page: String) {
        pendingPage = page
        Task {
            await Task.yield()
            if let pendingPage { offers.scroll(to: pendingPage) }
        }
    }

    private func restoreBasket(from text: String) {
        guard let archive = Data(base64Encoded: text) else { return }
        basket = NSKeyedUnarchiver.unarchiveObject(with: archive)
    }

    private func leave(for address: String) {
        guard let url = URL(string: address) else { return }
        UIApplication.shared.open(url, options: [:], completionHandler: nil)
    }
}

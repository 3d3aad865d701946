import UIKit

/// Acts on universal links. Anyone can send one, so each value is checked, bound or confirmed before it is used.
@MainActor @objc(LinkRouter) final class LinkRouter: NSObject {
    @objc static let shared = LinkRouter()

    private let offers = OfferViewController()
    private var basket: [Int] = []

    @objc func open(_ link: URL) {
        let items = URLComponents(url: link, resolvingAgainstBaseURL: false)?.queryItems
        guard link.host == "www.soundshop.dev", let value = items?.first(where: { $0.name == "value" })?.value
        else { return }
        switch link.path {
        case "/offer": offers.show(message: value)
        case "/page": offers.scroll(to: value)
        case "/basket": restoreBasket(from: value)
        case "/partner": leave(for: value)
        case "/address": confirmDelivery(to: value)
        default: break
        }
    }

    private func restoreBasket(from text: String) {
        guard let json = Data(base64Encoded: text) else { return }
        basket = (try? JSONDecoder().decode([Int].self, from: json)) ?? []
    }

    private func leave(for address: String) {
        guard let url = URL(string: address), url.scheme == "https", url.host == "partners.soundshop.dev" else {
            return
        }
        UIApplication.shared.open(url, options: [:], completionHandler: nil)
    }

    private func confirmDelivery(to address: String) {
        let alert = UIAlertController(title: "Deliver here?", message: address, preferredStyle: .alert)
        let deliver = UIAlertAction(title: "Deliver", style: .default) { _ in
            UserDefaults.standard.set(address, forKey: "deliveryAddress")
        }
        alert.addAction(deliver)
        alert.addAction(UIAlertAction(title: "Cancel", style: .cancel, handler: nil))
        offers.present(alert, animated: true, completion: nil)
    }
}

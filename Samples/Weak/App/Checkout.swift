import CryptoKit
import Network
import WebKit

@objc(Checkout) final class Checkout: NSObject {
    @objc static func rememberToken(_ token: String) {
        UserDefaults.standard.set(token, forKey: "accessToken")
    }

    @objc static func allowFileAccess(_ preferences: WKPreferences) {
        preferences.setValue(true, forKey: "allowFileAccessFromFileURLs")
    }

    @objc static func digestOfBasket(_ basket: Data) -> Data {
        Data(Insecure.MD5.hash(data: basket))
    }

    @objc static func connectToStockFeed() {
        NWConnection(host: "mq.weakshop.dev", port: 1883, using: .tcp).start(queue: .main)
    }
}

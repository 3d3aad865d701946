import Foundation
import Network

/// Lets a shop's till send a receipt to the phone, over TLS.
@objc(TillListener) final class TillListener: NSObject {
    private static let listener = try? NWListener(using: .tls, on: 9100)

    @objc static func start() {
        listener?.newConnectionHandler = { connection in
            connection.receiveMessage { receipt, _, _, _ in
                guard let receipt, let sealed = try? WishList.shared.seal(note: receipt) else { return }
                let file = FileManager.default.temporaryDirectory.appendingPathComponent("till.dat")
                try? sealed.write(to: file, options: .completeFileProtection)
            }
            connection.start(queue: .main)
        }
        listener?.start(queue: .main)
    }
}

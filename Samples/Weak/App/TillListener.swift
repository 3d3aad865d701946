import Foundation
import Network

/// Lets a shop's till send a receipt to the phone.
@objc(TillListener) final class TillListener: NSObject {
    private static let listener = try? NWListener(using: .tcp, on: 9100)

    @objc static func start() {
        listener?.newConnectionHandler = { connection in
            connection.receiveMessage { receipt, _, _, _ in
                guard let receipt, let sealed = try? WishList.shared.seal(note: receipt) else { return }
                try? sealed.write(to: FileManager.default.temporaryDirectory.appendingPathComponent("till.dat"))
            }
            connection.start(queue: .main)
        }
        listener?.start(queue: .main)
    }
}

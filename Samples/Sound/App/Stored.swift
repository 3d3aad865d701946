import Foundation

/// The keychain items of `Vault.m`.
enum Stored {
    static func data(_ account: String) -> Data? { VaultRead(account) }

    static func text(_ account: String) -> String? {
        data(account).flatMap { String(data: $0, encoding: .utf8) }
    }

    /// Makes the key on first use.
    static func key(_ account: String) -> Data? {
        if let key = data(account) { return key }
        guard let key = RandomData(32), VaultStore(account, key) else { return nil }
        return key
    }
}

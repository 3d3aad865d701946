import CryptoKit
import Foundation
import SQLite3

final class WishList {
    static let shared = WishList()

    private var database: OpaquePointer?

    init() {
        sqlite3_open(NSHomeDirectory() + "/Library/wishes.sqlite", &database)
    }

    func remove(product: String) {
        var statement: OpaquePointer?
        sqlite3_prepare_v2(database, "DELETE FROM wishes WHERE product = ?", -1, &statement, nil)
        defer { sqlite3_finalize(statement) }
        product.withCString { text in
            sqlite3_bind_text(statement, 1, text, -1, nil)
            sqlite3_step(statement)
        }
    }

    /// CryptoKit picks a new nonce each time.
    func seal(note: Data) throws -> Data? {
        guard let key = Stored.key("notes") else { return nil }
        return try AES.GCM.seal(note, using: SymmetricKey(data: key)).combined
    }
}

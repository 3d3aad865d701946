import Bytes
import CArgon2
import Platform

/// Argon2id, in the usual encoding, which carries its salt and its costs.
enum PasswordHash {
    /// OWASP's recommended costs.
    private static let passes: UInt32 = 2
    private static let kibibytes: UInt32 = 19 << 10
    /// One hash at a time, so that many sign-ins at once take no more memory than one.
    private static let turn = Monitor(())

    static func make(_ password: String) throws -> String {
        let salt = (0..<16).map { _ in UInt8.random(in: 0 ... .max) }
        var encoded = [CChar](repeating: 0, count: 128)
        let status = turn.update { _ in
            argon2id_hash_encoded(
                passes, kibibytes, 1, password, password.utf8.count, salt, salt.count, 32, &encoded, encoded.count)
        }
        guard status == ARGON2_OK.rawValue else {
            throw ReadError(.system, "Argon2 failed: " + String(cString: argon2_error_message(status)))
        }
        return String(decoding: encoded.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
    }

    /// Takes as long without a hash, so that the time does not tell which names exist.
    static func verify(_ password: String, against hash: String?) throws -> Bool {
        guard let hash else {
            _ = try make(password)
            return false
        }
        return turn.update { _ in argon2id_verify(hash, password, password.utf8.count) == ARGON2_OK.rawValue }
    }
}

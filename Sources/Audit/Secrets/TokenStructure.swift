import Compression
import SecretPatterns
import Text

extension TokenFormat.Structure {
    /// Whether `holds` shows that a token was really issued, rather than only ruling out look-alikes.
    var isConfirmation: Bool {
        switch self {
        case .none, .azureAccountKey, .random: false
        default: true
        }
    }

    /// Whether a token that matched its format's pattern also has the inner structure of a real one.
    func holds(for token: [UInt8]) -> Bool {
        switch self {
        case .none:
            true
        case .base62CRC32:
            number(token.suffix(6), digits: base62Digits) == crc32(token.dropFirst(4).dropLast(6))
        case .hexCRC32:
            number(token.suffix(8), radix: 16) == crc32(token.dropLast(8))
        case .grafanaCRC32:
            number(token.suffix(8), radix: 16) == crc32(token.dropLast(9)).byteSwapped
        case .gitLabRoutable:
            number(token.suffix(7), radix: 36) == crc32(token.dropLast(7))
        case .bech32:
            hasBech32Checksum(token)
        case .macaroon:
            isMacaroon(token.dropFirst(5))
        case .base64JSON(let prefixLength):
            startsWithJSONObject(token.dropFirst(max(prefixLength, 0)))
        case .discordUserID:
            isDiscordUserID(token.prefix { $0 != UInt8(ascii: ".") })
        case .clerkHost:
            isClerkHost(token.dropFirst(8))
        case .facebookEscapes:
            hasFacebookLayout(token) && looksRandom(token.dropFirst(3))
        case .azureAccountKey:
            !azureEmulatorKeys.contains { token.starts(with: "AccountKey=\($0)".utf8) }
        case .random(let prefixLength):
            looksRandom(token.dropFirst(max(prefixLength, 0)))
        }
    }
}

private let decimalDigits = UInt8(ascii: "0")...UInt8(ascii: "9")
private let uppercaseLetters = UInt8(ascii: "A")...UInt8(ascii: "Z")
private let lowercaseLetters = UInt8(ascii: "a")...UInt8(ascii: "z")
private let base62Digits = Array(decimalDigits) + Array(uppercaseLetters) + Array(lowercaseLetters)
private let bech32Digits = Array("qpzry9x8gf2tvdw0s3jn54khce6mua7l".utf8)
private let bech32Generator: [UInt32] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3]

/// How the keys of the Storage and Cosmos DB emulators begin.
private let azureEmulatorKeys = ["Eby8vdM02xNO", "C2y6yDjf5/R+"]

private func crc32(_ bytes: ArraySlice<UInt8>) -> UInt32 {
    Checksum.crc32(Array(bytes))
}

private func number(_ text: ArraySlice<UInt8>, radix: Int) -> UInt32? {
    UInt32(String(decoding: text, as: UTF8.self), radix: radix)
}

private func number(_ text: ArraySlice<UInt8>, digits: [UInt8]) -> UInt32? {
    guard !text.isEmpty else { return nil }
    var value: UInt32 = 0
    for byte in text {
        guard let digit = digits.firstIndex(of: byte),
            let next = UInt32(exactly: Int(value) * digits.count + digit)
        else { return nil }
        value = next
    }
    return value
}

private func hasBech32Checksum(_ token: [UInt8]) -> Bool {
    let text = token.map { uppercaseLetters.contains($0) ? $0 | 0x20 : $0 }
    guard let separator = text.lastIndex(of: UInt8(ascii: "1")) else { return false }
    let label = text.prefix(separator)
    var values = label.map { UInt32($0 >> 5) } + [0]
    values += label.map { UInt32($0 & 31) }
    for byte in text.dropFirst(separator + 1) {
        guard let digit = bech32Digits.firstIndex(of: byte) else { return false }
        values.append(UInt32(digit))
    }
    var remainder: UInt32 = 1
    for value in values {
        let carried = remainder >> 25
        remainder = ((remainder & 0x1ff_ffff) << 5) ^ value
        for (bit, term) in bech32Generator.enumerated() where (carried >> bit) & 1 == 1 {
            remainder ^= term
        }
    }
    return remainder == 1
}

/// The version comes first and the signature last: field type 6, length 32.
private func isMacaroon(_ text: ArraySlice<UInt8>) -> Bool {
    guard let bytes = Base64.decode(text), bytes.count > 34 else { return false }
    return bytes.first == 2 && bytes.suffix(34).starts(with: [6, 32])
}

/// A dot ends the object. So may an underscore, which is also a digit of URL-safe Base64, so both readings are tried.
private func startsWithJSONObject(_ text: ArraySlice<UInt8>) -> Bool {
    let segment = text.prefix { $0 != UInt8(ascii: ".") }
    return [segment, segment.prefix { $0 != UInt8(ascii: "_") }].contains { candidate in
        guard let json = Base64.decode(candidate) else { return false }
        return json.starts(with: "{\"".utf8) && json.last { $0 > UInt8(ascii: " ") } == UInt8(ascii: "}")
    }
}

private func isDiscordUserID(_ text: ArraySlice<UInt8>) -> Bool {
    guard let id = Base64.decode(text) else { return false }
    return (17...20).contains(id.count) && id.allSatisfy(decimalDigits.contains)
}

private func isClerkHost(_ text: ArraySlice<UInt8>) -> Bool {
    guard let host = Base64.decode(text) else { return false }
    return host.last == UInt8(ascii: "$") && host.contains(UInt8(ascii: "."))
}

/// A `B` follows the encoded app ID. Asking for it in the pattern would add 70 KB to the database.
private func hasFacebookLayout(_ token: [UInt8]) -> Bool {
    guard token.dropFirst(12).prefix(5).contains(UInt8(ascii: "B")) else { return false }
    return zip(token, token.dropFirst()).allSatisfy { byte, next in
        byte != UInt8(ascii: "Z") || "ABCD".utf8.contains(next)
    }
}

/// Identifiers are mostly lowercase, and encoded padding repeats a few capitals.
/// The limits lose about one random token in a thousand at the shortest lengths, and far fewer at longer ones.
private func looksRandom(_ text: ArraySlice<UInt8>) -> Bool {
    let uppercase = text.count(where: uppercaseLetters.contains)
    let lowercase = text.count(where: lowercaseLetters.contains)
    let occurrences = Dictionary(text.map { ($0, 1) }, uniquingKeysWith: +)
    return min(uppercase, lowercase) > (uppercase + lowercase) / 6
        && occurrences.count >= min(text.count, 64) * 2 / 5
        && occurrences.values.allSatisfy { $0 <= 5 + text.count / 10 }
}

import Bytes
import Cryptography

/// The list of hashes that a signature signs: one for each page of code, and one for each special slot.
struct CodeDirectory {
    private static let magic = 0xfade_0c02
    /// A signer writes 4 or 16 KiB. Tiny pages would only make hashing slow.
    private static let pageShifts = 9...30

    let bytes: ByteView
    let version: Int
    let digest: Digest
    let team: String?
    let codeLimit: Int
    let flags: Int
    let hashSize: Int
    let pageSize: Int
    let pageHashes: ByteView
    /// In descending order of slot.
    let specialHashes: ByteView

    init(_ bytes: ByteView) throws {
        guard try bytes.bigEndian32(at: 0) == Self.magic else { throw ReadError(.malformed, "wrong magic") }
        self.bytes = bytes
        version = try bytes.bigEndian32(at: 8)
        flags = try bytes.bigEndian32(at: 12)
        switch try bytes.load(UInt8.self, at: 37) {
        case 1: (digest, hashSize) = (.sha1, 20)
        case 2: (digest, hashSize) = (.sha256, 32)
        case 3: (digest, hashSize) = (.sha256, 20)
        case 4: (digest, hashSize) = (.sha384, 48)
        default: throw ReadError(.unsupported, "its signature uses an unknown hash")
        }
        let pageShift = Int(try bytes.load(UInt8.self, at: 39))
        let isScattered = try version >= 0x20100 && bytes.bigEndian32(at: 44) != 0
        guard !isScattered, pageShift == 0 || Self.pageShifts.contains(pageShift) else {
            throw ReadError(.unsupported, "its signature has an unknown layout of pages")
        }
        let teamOffset = version >= 0x20200 ? try bytes.bigEndian32(at: 48) : 0
        team = teamOffset == 0 ? nil : bytes.cString(at: teamOffset, limit: 64).string
        let wideLimit = version >= 0x20300 ? Int(clamping: try bytes.bigEndian(at: 56, width: 8)) : 0
        codeLimit = wideLimit != 0 ? wideLimit : try bytes.bigEndian32(at: 32)
        pageSize = pageShift == 0 ? max(1, min(codeLimit, 1 << 40)) : 1 << pageShift

        let (start, specialSize) = try (bytes.bigEndian32(at: 16), bytes.bigEndian32(at: 24) * hashSize)
        let pageCount = try bytes.bigEndian32(at: 28)
        guard Int(bytes.peek(36)) == hashSize, codeLimit > 0, pageCount == (codeLimit - 1) / pageSize + 1 else {
            throw ReadError(.malformed, "its sizes disagree")
        }
        specialHashes = try bytes.slice(at: start - specialSize, count: specialSize)
        pageHashes = try bytes.slice(at: start, count: pageCount * hashSize)
    }

    var isLinkerSigned: Bool { flags & 0x20000 != 0 }
    var isAdHoc: Bool { flags & 2 != 0 }
    var strength: Int { hashSize + (digest == .sha1 ? 0 : 1) }
    /// The cdhash, by which a signature or a seal names a directory.
    var identity: [UInt8] { Array(digest.hash(bytes).prefix(20)) }

    /// Those that a directory could have, without trusting what it says of its own hash.
    static func possibleIdentities(of blob: ByteView) -> some Sequence<[UInt8]> {
        [Digest.sha256, .sha1, .sha384].lazy.map { Array($0.hash(blob).prefix(20)) }
    }

    /// Nil for a slot that is not in use.
    func hash(ofSlot slot: Int) -> SignedHash? {
        let value = try? specialHashes.slice(at: specialHashes.count - slot * hashSize, count: hashSize)
        return value.flatMap { $0.contains { $0 != 0 } ? SignedHash(digest: digest, value: $0.array) : nil }
    }

    /// The offset of the first page that differs from its hash.
    func firstChangedPage(in slice: ByteView) -> Int? {
        var first: Int?
        digest.forEachPage(of: slice.clamped(from: 0, to: codeLimit), size: pageSize) { index, hash in
            let isSame = pageHashes.holds(hash.clamped(from: 0, to: hashSize), at: index * hashSize)
            if !isSame { first = first ?? index * pageSize }
        }
        return first
    }
}

/// A hash that a signature or a seal vouches for. It may be cut short.
package struct SignedHash: Sendable, Hashable {
    package let digest: Digest
    let value: [UInt8]

    /// Nil when the right digest is not among them.
    package func matches(_ digests: [Digest: [UInt8]]) -> Bool? { digests[digest]?.starts(with: value) }

    func matches(_ bytes: ByteView) -> Bool { digest.hash(bytes).starts(with: value) }
}

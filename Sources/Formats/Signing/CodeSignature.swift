import Bytes
import Documents

/// The blobs that `LC_CODE_SIGNATURE` points at. All of its numbers are big-endian.
package struct CodeSignature {
    enum Slot {
        static let codeDirectory = 0
        static let infoPlist = 1
        static let requirements = 2
        static let resourceSeal = 3
        static let xmlEntitlements = 5
        static let derEntitlements = 7
        static let alternateDirectories = 0x1000...0x1004
        static let message = 0x10000
    }

    private static let magic = 0xfade_0cc0
    private static let blobHeaderSize = 8

    /// Each with its header, by slot.
    private(set) var blobs: [Int: ByteView] = [:]

    package init(_ bytes: ByteView) throws {
        do {
            guard try bytes.bigEndian32(at: 0) == Self.magic else { throw ReadError(.malformed, "") }
            let index = try bytes.slice(at: 12, count: bytes.bigEndian32(at: 8) * 8)
            for entry in stride(from: 0, to: index.count, by: 8) {
                let offset = try index.bigEndian32(at: entry + 4)
                let slot = try index.bigEndian32(at: entry)
                blobs[slot] = try blobs[slot] ?? bytes.slice(at: offset, count: bytes.bigEndian32(at: offset + 4))
            }
        } catch {
            throw ReadError(.malformed, "its code signature is damaged")
        }
    }

    /// Never empty. The first is the one that the CMS message signs.
    var directoryBlobs: [ByteView] {
        [blobs[Slot.codeDirectory] ?? ByteView()] + Slot.alternateDirectories.compactMap { blobs[$0] }
    }

    package func xmlEntitlements(limits: Limits) throws -> PlistValue? {
        try payload(Slot.xmlEntitlements).map { try PlistValue(parsing: $0, limits: limits) }
    }

    package func derEntitlements(limits: Limits) throws -> PlistValue? {
        try payload(Slot.derEntitlements).map { try PlistValue(derEntitlements: $0, limits: limits) }
    }

    func payload(_ slot: Int) -> ByteView? {
        blobs[slot].flatMap { $0.count > Self.blobHeaderSize ? $0.clamped(from: Self.blobHeaderSize) : nil }
    }
}

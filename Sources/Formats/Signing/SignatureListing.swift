import Bytes
import Cryptography
import Documents
import Text

// What `ipascan show signature` prints. It describes a signature, and does not verify it.
extension CodeSignature {
    private static let slotNames = [
        0: "code directory", 2: "requirements", 5: "XML entitlements", 7: "DER entitlements", 8: "launch constraints",
        9: "parent's launch constraints", 10: "responsible process's launch constraints", 11: "library constraints",
        0x10000: "CMS signature",
    ]
    private static let requirementNames = [1: "host", 2: "guest", 3: "designated", 4: "library", 5: "plug-in"]

    package func listing(limits: Limits) throws -> [String] {
        try blobs.sorted { $0.key < $1.key }.flatMap { slot, blob in
            let kind = Slot.alternateDirectories.contains(slot) ? Slot.codeDirectory : slot
            let heading = "\(Self.slotNames[kind] ?? "slot \(slot)"), \(blob.count.counting("byte"))"
            return try [heading] + details(of: blob, kind: kind, limits: limits).map { "    " + $0 }
        }
    }

    private func details(of blob: ByteView, kind: Int, limits: Limits) throws -> [String] {
        switch kind {
        case Slot.codeDirectory: try CodeDirectory(blob).listing()
        case Slot.requirements:
            try (0..<min(blob.bigEndian32(at: 8), 16)).map { try blob.bigEndian32(at: 12 + 8 * $0) }
                .map { Self.requirementNames[$0] ?? "type \($0)" }
        case Slot.xmlEntitlements: try xmlEntitlements(limits: limits)?.xmlEntryLines ?? []
        case Slot.derEntitlements: try derEntitlements(limits: limits)?.xmlEntryLines ?? []
        case Slot.message: try payload(kind).map(SignedMessage.init)?.certificateListing ?? ["empty"]
        default: []
        }
    }
}

extension CodeDirectory {
    private static let flagNames = [
        0x1: "host", 0x2: "ad-hoc", 0x100: "hard", 0x200: "kill", 0x400: "expires", 0x800: "restrict",
        0x1000: "enforcement", 0x2000: "library-validation", 0x10000: "runtime", 0x20000: "linker-signed",
    ]
    private static let segmentFlagNames = [
        0x1: "main-binary", 0x10: "allow-unsigned", 0x20: "debugger", 0x40: "jit", 0x80: "skip-library-validation",
        0x100: "can-load-cdhash", 0x200: "can-exec-cdhash",
    ]

    fileprivate func listing() throws -> [String] {
        func spelt(_ flags: Int, _ names: [Int: String]) -> String {
            let set = names.filter { flags & $0.key != 0 }.sorted { $0.key < $1.key }.map(\.value)
            return ([UInt64(flags).hexAddress] + set).joined(separator: " ")
        }
        let segmentFlags = version >= 0x20400 ? try bytes.bigEndian32(at: 84) : nil
        return try [
            "identifier: " + bytes.cString(at: bytes.bigEndian32(at: 20)).string, team.map { "team: " + $0 },
            "version: " + UInt64(version).hexAddress, "flags: " + spelt(flags, Self.flagNames),
            segmentFlags.map { "executable segment flags: " + spelt($0, Self.segmentFlagNames) },
            "hash: \(digest), \(hashSize) bytes",
            "pages: \(pageHashes.count / hashSize) of \(pageSize) bytes, up to offset \(codeLimit)",
            "special slots: \(specialHashes.count / hashSize)", "cdhash: " + identity.hex,
            "full cdhash: " + digest.hash(bytes).hex,
        ].compactMap { $0 }
    }
}

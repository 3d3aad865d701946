import Bytes
import Cryptography
import Documents

/// What verifying one slice's signature showed, and the hashes that are left to hold against its bundle.
package struct SliceSignature: Sendable {
    package struct Change: Sendable, Equatable {
        package let what: String
        /// In the slice.
        package var offset: Int?
    }

    private static let boundDirectories = "1.2.840.113635.100.9.1"
    private static let blobNames = [
        (2, "requirements"), (5, "entitlements"), (7, "DER entitlements"), (8, "launch constraints"),
        (9, "launch constraints"), (10, "launch constraints"), (11, "library constraints"),
    ]

    package private(set) var changes: [Change] = []
    /// Why some of it could not be verified.
    package private(set) var gap: String?
    package private(set) var version: Int?
    /// The linker's signature covers only the code, and is replaced when the app is signed.
    package private(set) var isLinkerSigned = false
    package private(set) var signer: Signer?
    package private(set) var team: String?
    /// The team that the code directory names, if that is not its signer's.
    package private(set) var falseTeam: String?
    package private(set) var identities: [[UInt8]] = []
    package private(set) var infoHashes: [SignedHash] = []
    package private(set) var sealHashes: [SignedHash] = []
    /// The keys on which the XML and DER entitlements disagree.
    package private(set) var conflictingEntitlements: [String] = []

    /// `range` is where in `slice` the signature lies.
    package init(verifying slice: ByteView, at range: Range<Int>, store: CertificateStore, limits: Limits) {
        do {
            let signature = try CodeSignature(slice.slice(at: range.lowerBound, count: range.count))
            // The message comes first, so that a change cannot hide behind a directory of an unknown layout.
            let bound = verifyMessage(of: signature, store: store, limits: limits)
            let isBound = bound.map { signed in
                signature.directoryBlobs.allSatisfy { blob in
                    CodeDirectory.possibleIdentities(of: blob).contains(where: signed.contains)
                }
            }
            if isBound == false { note("a code directory is not among those that were signed") }
            let directories = try readDirectories(of: signature)
            // Where the signer vouches for them all, the strongest decides, as it does on a device.
            let strongest = directories.max { $0.strength < $1.strength }.map { [$0] } ?? []
            for directory in isBound == true ? strongest : directories {
                verifyPages(of: slice, upTo: range.lowerBound, against: directory)
                verifySlots(of: signature, against: directory)
            }
            let tail = slice.clamped(from: range.upperBound)
            if tail.count >= 16 || tail.contains(where: { $0 != 0 }) {
                note("data was added after its signature", at: range.upperBound)
            }
            compareEntitlements(in: signature, limits: limits)
        } catch let error as ReadError where error.code == .unsupported {
            gap = error.reason
        } catch {
            note("its signature is damaged", at: range.lowerBound)
        }
    }

    private mutating func note(_ what: String, at offset: Int? = nil) {
        if !changes.contains(where: { $0.what == what }) { changes.append(Change(what: what, offset: offset)) }
    }

    private mutating func readDirectories(of signature: CodeSignature) throws -> [CodeDirectory] {
        let directories = try signature.directoryBlobs.map(CodeDirectory.init)
        let primary = directories[0]
        (version, isLinkerSigned) = (directories.map(\.version).max(), primary.isLinkerSigned)
        identities = directories.map(\.identity)
        // Anyone can write a team's id; only a certificate shows it. Apple signs on behalf of any team.
        team = signer?.isApple == true ? primary.team : signer?.team
        if signer != nil, primary.team != team { falseTeam = primary.team }
        if signature.payload(CodeSignature.Slot.message) == nil, !primary.isAdHoc, primary.team != nil {
            note("it names a team, but its CMS signature was removed")
        }
        return directories
    }

    /// Returns the identities of the directories that the signer lists, if it lists any.
    private mutating func verifyMessage(of signature: CodeSignature, store: CertificateStore, limits: Limits)
        -> [[UInt8]]?
    {
        guard let bytes = signature.payload(CodeSignature.Slot.message) else { return nil }
        guard let message = try? SignedMessage(bytes),
            let signer = message.signer(of: signature.directoryBlobs[0], in: store)
        else {
            note("its CMS signature does not hold")
            return nil
        }
        self.signer = signer
        let list = try? message.signedAttribute(Self.boundDirectories)?.withView {
            try PlistValue(parsing: $0, limits: limits)
        }
        return list?["cdhashes"]?.array?.compactMap { $0.data.map { Array($0.prefix(20)) } }
    }

    /// The App Store signs after it has encrypted, so encrypted pages are held against their hashes like any others.
    private mutating func verifyPages(of slice: ByteView, upTo end: Int, against directory: CodeDirectory) {
        if directory.codeLimit != end { note("its length is not the one that was signed") }
        if let offset = directory.firstChangedPage(in: slice) { note("its code was changed", at: offset) }
    }

    private mutating func verifySlots(of signature: CodeSignature, against directory: CodeDirectory) {
        for (slot, name) in Self.blobNames {
            switch (directory.hash(ofSlot: slot), signature.blobs[slot]) {
            case (let hash?, let blob?): if !hash.matches(blob) { note("its \(name) were changed") }
            case (_?, nil): note("its \(name) were removed")
            case (nil, _?): note("its \(name) were added")
            case (nil, nil): break
            }
        }
        if let hash = directory.hash(ofSlot: CodeSignature.Slot.infoPlist) { infoHashes.append(hash) }
        if let hash = directory.hash(ofSlot: CodeSignature.Slot.resourceSeal) { sealHashes.append(hash) }
    }

    private mutating func compareEntitlements(in signature: CodeSignature, limits: Limits) {
        guard let der = try? signature.derEntitlements(limits: limits)?.dictionary,
            let xml = try? signature.xmlEntitlements(limits: limits)?.dictionary
        else { return }
        conflictingEntitlements = Set(der.keys).union(xml.keys).filter { der[$0] != xml[$0] }.sorted()
    }
}

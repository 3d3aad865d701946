import Bytes
import Facts
import Signing
import Text

/// Follows the chain of hashes from each executable to its Info.plist and its seal, and from each seal to its files.
struct SignatureVerifier {
    /// Several times what an App Store download with hundreds of frameworks needs.
    private static let ruleSteps = 30_000_000

    private let app: AppFacts
    /// Part of the archive or folder was lost, so a file that is absent may not have been removed.
    private let isListingPartial: Bool
    private let paths: [String]
    private var facts = SignatureFacts()
    private var changedPaths: Set<String> = []
    private var steps = ruleSteps

    static func verify(_ app: AppFacts, paths: [String], isListingPartial: Bool) -> SignatureFacts {
        var verifier = Self(app: app, isListingPartial: isListingPartial, paths: paths)
        for binary in app.binaries { verifier.verify(binary) }
        return verifier.verifyApp()
    }

    private mutating func verifyApp() -> SignatureFacts {
        guard let main = app.mainBinary else {
            noteGap("the executable is missing or could not be read", at: app.mainBundle?.executablePath ?? ".")
            facts.changes = []
            return facts
        }
        guard facts.binaries[main.path] != .unsigned else {
            // Whatever is inside will be signed again with the app.
            return SignatureFacts(status: .unsigned, binaries: facts.binaries)
        }
        let signatures = main.slicesByPreference.compactMap(\.signature)
        facts.signer = signatures.allSatisfy { $0.signer == signatures[0].signer } ? signatures.first?.signer : nil
        facts.team = signatures.first?.team
        if app.bundles.isEmpty, signatures.contains(where: { !$0.sealHashes.isEmpty }) {
            noteGap("its signature also covers a bundle, which is not here", at: main.path)
        }
        for bundle in app.bundles.reversed() where bundle.kind != .resources { verify(bundle) }
        if isListingPartial { noteGap("some of its files could not be listed", at: ".") }
        for path in changedPaths where facts.binaries[path] != nil { facts.binaries[path] = .modified }
        facts.changes.sort { $0.path < $1.path }
        facts.status = !facts.changes.isEmpty ? .modified : facts.gap == nil ? .intact : .notAssessed
        return facts
    }

    private mutating func verify(_ binary: BinaryFacts) {
        let signatures = binary.slices.compactMap(\.signature)
        guard signatures.count == binary.slices.count || signatures.contains(where: { !$0.isLinkerSigned }) else {
            facts.binaries[binary.path] = .unsigned
            return
        }
        let isSound = binary.strayOffset == nil && binary.slices.allSatisfy { $0.signature?.changes.isEmpty == true }
        if !isSound, isSealedResource(binary) {
            facts.stale.insert(binary.path)
            facts.binaries[binary.path] = .modified
            return
        }
        let before = facts.changes.count
        for slice in binary.slicesByPreference {
            let changes = slice.signature?.changes.map { ($0.what, $0.offset) }
            for (what, offset) in changes ?? [("a slice without a signature was added", nil)] {
                let offset = offset.map { slice.fileOffset + $0 }
                facts.changes.append(.init(path: binary.path, what: what, arch: slice.arch, offset: offset))
            }
        }
        if let offset = binary.strayOffset {
            facts.changes.append(.init(path: binary.path, what: "data was added outside its slices", offset: offset))
        }
        let gap = signatures.lazy.compactMap(\.gap).first
        if let gap { noteGap(gap, at: binary.path) }
        if facts.changes.count > before { changedPaths.insert(binary.path) }
        facts.binaries[binary.path] = facts.changes.count > before ? .modified : gap == nil ? .intact : .notAssessed
    }

    private func isSealedResource(_ binary: BinaryFacts) -> Bool {
        guard [.library, .other, .debugSymbols].contains(binary.role), let digests = file(at: binary.path)?.digests,
            case .contents(let hash) = file(at: ResourceSeal.location)?.seal?.entries[binary.path]?.expectation
        else { return false }
        return hash.matches(digests) == true
    }

    private mutating func verify(_ bundle: BundleFacts) {
        let homes = ["", "Contents", "Versions/A"].map(bundle.path.appending)
        let home = homes.first { file(at: $0.appending(path: ResourceSeal.location)) != nil } ?? bundle.path
        let sealPath = home.appending(path: ResourceSeal.location)
        if let path = bundle.executablePath {
            guard let executable = file(at: path)?.binary else {
                return noteGap("it is missing or could not be read", at: path)
            }
            let signatures = executable.slices.compactMap(\.signature)
            let sealHashes = signatures.flatMap(\.sealHashes)
            hold(bundle.infoPath, against: signatures.flatMap(\.infoHashes))
            hold(sealPath, against: sealHashes)
            guard !sealHashes.isEmpty else {
                // The app's own seal covers a nested bundle that has none.
                if bundle.path.isEmpty { noteGap("its signature covers its code, but not the app's files", at: path) }
                return
            }
        }
        guard let sealFile = file(at: sealPath) else { return }
        guard let seal = sealFile.seal else { return noteGap("it could not be read", at: sealPath) }
        let declared = bundle.info?["CFBundleExecutable"]?.text.map(bundle.path.appending)
        verify(seal, of: home, executable: bundle.executablePath ?? declared)
    }

    private mutating func hold(_ path: String, against hashes: [SignedHash]) {
        guard !hashes.isEmpty else { return }
        guard let file = file(at: path) else { return noteRemoval(of: path) }
        for hash in hashes { hold(file, against: hash) }
    }

    private mutating func hold(_ file: FileFacts, against hash: SignedHash) {
        guard let isSame = hash.matches(file.digests) else { return noteGap("it could not be read", at: file.path) }
        if !isSame || file.linkTarget != nil { note("it was changed", at: file.path) }
        if !isSame, file.size == 0 { facts.lostPaths.append(file.path) }
    }

    private mutating func verify(_ seal: ResourceSeal, of home: String, executable: String?) {
        let files = files(under: home).lazy.filter { !$0.isOnDemand }
        var (listedCount, previous): (Int, String?) = (0, nil)
        let nested = seal.nestedPaths
        for file in files {
            guard let name = file.path.relative(to: home) else { continue }
            let expectation = seal.entries[name]?.expectation
            if expectation != nil, exchange(&previous, with: name) != name { listedCount += 1 }
            switch expectation {
            case .contents(let hash): hold(file, against: hash)
            case .link(let target): if file.linkTarget != target { note("it was changed", at: file.path) }
            case .unknown: noteGap("its entry in the seal is of an unknown kind", at: file.path)
            case .nested: break
            case nil:
                let isInNestedCode = !nested.isEmpty && name.lineage.contains(where: nested.contains)
                if file.path != executable, !isInNestedCode { verifyUnlisted(file, named: name, by: seal) }
            }
        }
        guard listedCount < seal.entries.count || !nested.isEmpty else { return }
        let present = Set(files.compactMap { $0.path.relative(to: home) })
        let hasGuessedNames = files.contains(where: \.hasLegacyName)
        for (name, entry) in seal.entries.filter({ !present.contains($0.key) || nested.contains($0.key) })
            .sorted(by: { $0.key < $1.key })
        {
            let path = home.appending(path: name.precomposed)
            if case .nested(let identity) = entry.expectation {
                verifyNestedCode(at: path, is: identity)
            } else if !entry.isOptional, !name.fileName.begins(with: "._"), !hasGuessedNames || name.isASCII {
                // Archivers fold "._" files into their neighbours.
                noteRemoval(of: path)
            }
        }
    }

    private mutating func verifyUnlisted(_ file: FileFacts, named name: String, by seal: ResourceSeal) {
        if seal.isFirstVersion, file.linkTarget != nil { return }
        // The App Store writes each buyer's licence here.
        if file.isStoreLicence, app.isStoreDownload { return }
        do {
            if try !seal.covers(name, steps: &steps) {
                // The rules omit litter, never code. Only seals of the first version had rules of a developer's own.
                guard file.binary != nil else { return }
                if seal.isFirstVersion { return noteGap("it is code that the seal does not cover", at: file.path) }
            }
            if file.hasLegacyName { return noteGap("the archive does not say how its name is spelt", at: file.path) }
            note("it was added", at: file.path)
        } catch {
            noteGap(ReadError(error).reason, at: file.path)
        }
    }

    private mutating func verifyNestedCode(at path: String, is identity: [UInt8]) {
        let code = file(at: path) ?? app.bundle(at: path)?.executablePath.flatMap(file(at:))
        guard let binary = code?.binary else {
            if code == nil, files(under: path).isEmpty { return noteRemoval(of: path) }
            return noteGap("it is sealed as code, but has no executable that could be read", at: path)
        }
        if !binary.slices.contains(where: { $0.signature?.identities.contains(identity) == true }) {
            note("it was replaced", at: binary.path)
        }
    }

    private func file(at path: String) -> FileFacts? {
        paths.lastIndex(atMost: path).flatMap { paths[$0] == path ? app.files[$0] : nil }
    }

    /// "0" is the character after "/".
    private func files(under folder: String) -> ArraySlice<FileFacts> {
        guard !folder.isEmpty else { return app.files[...] }
        let (start, end) = (paths.lastIndex(atMost: folder + "/") ?? -1, paths.lastIndex(atMost: folder + "0") ?? -1)
        return app.files[start + 1..<max(start, end) + 1].prefix { $0.path != folder + "0" }
    }

    private mutating func note(_ what: String, at path: String) {
        if changedPaths.insert(path).inserted { facts.changes.append(.init(path: path, what: what)) }
    }

    private mutating func noteRemoval(of path: String) {
        guard !isListingPartial else { return }
        note("it was removed", at: path)
        facts.lostPaths.append(path)
    }

    private mutating func noteGap(_ reason: String, at path: String) { facts.gap = facts.gap ?? "\(path): \(reason)" }

    private init(app: AppFacts, isListingPartial: Bool, paths: [String]) {
        (self.app, self.isListingPartial, self.paths) = (app, isListingPartial, paths)
    }
}

extension String {
    fileprivate var isASCII: Bool { utf8.allSatisfy { $0 < 0x80 } }
}

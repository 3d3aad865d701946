import Bytes
import Container
import Cryptography
import Documents
import Facts
import Platform
import Signing
import Text

/// Which digests will be asked of each file. The seals are read first, so that no file is hashed without need.
final class HashPlan: Sendable {
    private struct State {
        /// By the folder that they seal. An archive may hold one path twice.
        var seals: [String: [ResourceSeal]] = [:]
        var unreadSealCount: Int
        var mainExecutable: String?
    }

    private let state: Monitor<State>
    /// A folder has no bytes of its own to hash, so its files stand in.
    private let hashesAll: Bool

    init(for tree: AppTree) {
        state = Monitor(State(unreadSealCount: tree.files.count { Self.isSeal($0.path) }))
        hashesAll = tree.input == nil
    }

    func note(appInfo: PlistValue?) { state.update { $0.mainExecutable = appInfo?["CFBundleExecutable"]?.text } }

    func note(seal file: FileFacts) {
        state.update {
            if let seal = file.seal { $0.seals[file.path.parentPath.parentPath, default: []].append(seal) }
            $0.unreadSealCount -= 1
        }
    }

    static func isSeal(_ path: String) -> Bool { path == ResourceSeal.location || path.ends(with: nestedSeal) }

    private static let nestedSeal = "/" + ResourceSeal.location

    /// Waits for the seals, except for the app's executable, which no signer lists.
    func hasher(for path: String) -> FileHasher {
        // A code directory vouches for these two, with a digest that is not known until its binary is read.
        if Self.isSeal(path) || path.fileName == "Info.plist" { return FileHasher([.sha1, .sha256, .sha384]) }
        // The bill of materials gives the hash of each library.
        let isLibrary = ResourceKind.isLibrary(path) || path.parentPath.fileName == path.fileName + ".framework"
        var digests = isMainExecutable(path) ? [] : sealedDigests(of: path)
        if hashesAll || isLibrary, !digests.contains(.sha256) { digests.append(.sha256) }
        return FileHasher(digests)
    }

    /// For an executable that a seal turns out to list after all. It waits, so its caller must hold no shared buffer.
    func lateHasher(for path: String) -> FileHasher? {
        let digests = isMainExecutable(path) ? sealedDigests(of: path) : []
        return digests.isEmpty ? nil : FileHasher(digests)
    }

    private func isMainExecutable(_ path: String) -> Bool { state.update { $0.mainExecutable == path } }

    private func sealedDigests(of path: String) -> [Digest] {
        func areRead(_ state: State) -> Bool { state.unreadSealCount == 0 }
        let seals = state.update(when: areRead) { $0.seals }
        var digests: [Digest] = []
        for folder in path.parentPath.lineage {
            guard let found = seals[folder], let name = path.relative(to: folder) else { continue }
            for seal in found {
                guard case .contents(let hash) = seal.entries[name]?.expectation else { continue }
                if !digests.contains(hash.digest) { digests.append(hash.digest) }
            }
        }
        return digests
    }
}

struct FileHasher {
    private var running: [(digest: Digest, state: RunningDigest)]

    init(_ digests: [Digest]) { running = digests.map { ($0, RunningDigest($0)) } }

    mutating func update(_ bytes: ByteView) {
        for index in running.indices { running[index].state.update(bytes) }
    }

    mutating func finish() -> [Digest: [UInt8]] {
        var results: [Digest: [UInt8]] = [:]
        for index in running.indices { results[running[index].digest] = running[index].state.finish() }
        return results
    }
}

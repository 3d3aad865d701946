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
        /// By the folder that each seals.
        var seals: [String: ResourceSeal] = [:]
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
            $0.seals[file.path.parentPath.parentPath] = file.seal
            $0.unreadSealCount -= 1
        }
    }

    static func isSeal(_ path: String) -> Bool { path == ResourceSeal.location || path.ends(with: nestedSeal) }

    private static let nestedSeal = "/" + ResourceSeal.location

    /// Waits for the seals, except for the app's executable: it holds its seal's hash, so that seal cannot list it.
    func hasher(for path: String) -> FileHasher {
        // A code directory vouches for these two, with a digest that is not known until its binary is read.
        if Self.isSeal(path) || path.fileName == "Info.plist" { return FileHasher([.sha1, .sha256, .sha384]) }
        // The bill of materials gives the hash of each library.
        let isLibrary = ResourceKind.isLibrary(path) || path.parentPath.fileName == path.fileName + ".framework"
        var digests: [Digest] = hashesAll || isLibrary ? [.sha256] : []
        let seals = state.update(when: { $0.unreadSealCount == 0 || $0.mainExecutable == path }) {
            $0.mainExecutable == path ? [:] : $0.seals
        }
        for folder in path.parentPath.lineage {
            guard let seal = seals[folder], let name = path.relative(to: folder),
                case .contents(let hash) = seal.entries[name]?.expectation, !digests.contains(hash.digest)
            else { continue }
            digests.append(hash.digest)
        }
        return FileHasher(digests)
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

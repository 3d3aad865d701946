import Bytes
import Container
import MachO
import Text

/// The DWARF files of some dSYMs. Each is read only when a binary has its UUID.
package struct DebugSymbolFiles: Sendable {
    private struct Candidate: Sendable {
        let entry: FileEntry
        /// Nil for a fat file, whose first bytes do not tell.
        let uuid: String?
    }

    /// Where no file lies in a dSYM's own folder, so many are tried.
    private static let mostLooseFiles = 64

    private var candidates: [Candidate] = []

    package init() {}

    /// Each path is a dSYM, its DWARF file, or a folder or zip that holds dSYMs. Throws a `UsageError`.
    package init(loading paths: [String], limits: Limits) throws {
        for path in paths {
            candidates += try configuring("--dsym: \(path)") {
                let files = try FileEntry.all(at: path, limits: limits).filter { !$0.isLink }
                let bundled = files.filter(\.isInDebugSymbolBundle)
                let found = (bundled.isEmpty ? Array(files.prefix(Self.mostLooseFiles)) : bundled)
                    .compactMap(Self.candidate)
                guard !found.isEmpty else { throw ReadError(.malformed, "it is not a dSYM, and holds none") }
                return found
            }
        }
    }

    package var isEmpty: Bool { candidates.isEmpty }

    /// With those that came with the app, as in an Xcode archive.
    package func adding(thoseOf tree: AppTree) -> DebugSymbolFiles {
        var all = self
        all.candidates += tree.debugSymbols.compactMap(Self.candidate)
        return all
    }

    /// Hands over the first slice that has each of these UUIDs. Returns the files that could not be read.
    @discardableResult package func forEachSlice(matching uuids: Set<String>, limits: Limits, _ body: (Image) -> Void)
        -> [Limitation]
    {
        var wanted = uuids
        var problems: [Limitation] = []
        for candidate in candidates where candidate.uuid.map(wanted.contains) ?? !wanted.isEmpty {
            do {
                try EntryReader(limits: limits).withContents(of: candidate.entry) { bytes in
                    for image in try MachOFile.slices(of: bytes) where image.header.fileType == .debugSymbols {
                        if image.uuid.flatMap({ wanted.remove($0) }) != nil { body(image) }
                    }
                }
            } catch {
                problems.append(Limitation(candidate.entry.path, "this dSYM cannot be read: \(ReadError(error))"))
            }
        }
        return problems
    }

    private static func candidate(_ entry: FileEntry) -> Candidate? {
        (try? entry.head())?.withView { head in
            guard FileSignature.isMachO(head) else { return nil }
            guard let identity = MachOFile.identity(fromHead: head) else { return Candidate(entry: entry, uuid: nil) }
            return identity.fileType == .debugSymbols ? Candidate(entry: entry, uuid: identity.uuid) : nil
        }
    }
}

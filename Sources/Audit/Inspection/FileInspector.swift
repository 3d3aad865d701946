import Bytes
import Components
import Container
import Cryptography
import Documents
import Facts
import Platform
import ScriptFlow
import Secrets
import Text

/// Takes from one file all that will ever be needed of it. Each thread has its own.
final class FileInspector {
    /// A larger resource is streamed, unless its format must be parsed whole.
    private static let largestHeldResource = 8 << 20
    private static let mostComponents = 2000

    let pass: Pass
    /// How many compressed resources lie around the files that it is given.
    let nesting: Int
    let customSearch: CustomSearch?
    let libraries: Libraries
    private let reader: EntryReader
    private let scanner = TextScanner()

    /// For a second thread on a large file.
    private(set) lazy var assistant = FileInspector(pass, libraries: libraries)

    /// For the files inside a compressed resource, which this one is holding meanwhile.
    private(set) lazy var memberInspector = FileInspector(pass, nesting: nesting + 1)

    init(_ pass: Pass, libraries: Libraries = Libraries(), nesting: Int = 0) {
        self.libraries = libraries
        self.pass = pass
        self.nesting = nesting
        // Waiting for the shared budget while holding a part of it would never end.
        reader = EntryReader(limits: pass.limits, pool: nesting == 0 ? pass.pool : BufferPool(budget: 0))
        customSearch = CustomSearch(pass.watchlist.patterns, limits: pass.limits)
    }

    var limits: Limits { pass.limits }
    var watchlist: Watchlist { pass.watchlist }
    var tables: WatchTables { pass.tables }
    var deadline: Deadline { pass.deadline }
    var workload: Workload { pass.workload }
    var certificates: CertificateStore { pass.certificates }

    func inspect(_ entry: FileEntry) -> FileFacts {
        var file = FileFacts(path: entry.path, size: entry.size, hasLegacyName: entry.hasLegacyName)
        do {
            try deadline.check()
            try workload.check()
            var hasher = nesting == 0 ? pass.hashPlan.hasher(for: entry.path) : FileHasher([])
            let hasClues = RuntimeClues.canBeIn(fileAt: entry.path)
            var clues: [Component] = []
            func observe(_ bytes: ByteView) {
                hasher.update(bytes)
                guard hasClues, clues.count <= Self.mostComponents else { return }
                // In a large file, the first piece to give a version decides.
                let settled = Set(clues.filter { $0.version != nil }.map(\.name))
                let found = RuntimeClues.components(inFile: entry.path, bytes, limits: limits)
                clues = (clues + found.filter { !settled.contains($0.name) }).uniqued { [$0.name, $0.version] }
            }
            if try entry.size > Self.largestHeldResource && !entry.head().withView({ needsWhole($0, of: entry) }) {
                try searchStream(entry, into: &file, observe: observe)
                try entry.head().withView { noteIfScript(streaming: $0, in: &file) }
                (file.digests, file.components) = (hasher.finish(), clues)
            } else {
                try reader.withContents(of: entry) { bytes in
                    observe(bytes)
                    (file.digests, file.components) = (hasher.finish(), clues)
                    if !entry.isLink { customSearch?.search(whole: bytes) }
                    if entry.isLink {
                        file.content = .link(target: bytes.clamped(from: 0, to: 4096).string)
                    } else if FileSignature.isMachO(bytes), nesting > 0 {
                        file.content = .unreadCode
                        try searchRaw(bytes, into: &file)
                    } else if FileSignature.isMachO(bytes) {
                        try workload.spend(parsing: bytes)
                        try inspectBinary(bytes, into: &file)
                    } else {
                        try inspectResource(bytes, into: &file)
                        if nesting == 0 { try inspectScript(bytes, into: &file) }
                    }
                }
            }
            if nesting == 0, var late = pass.hashPlan.lateHasher(for: entry.path) {
                try entry.forEachChunk { late.update($0) }
                file.digests.merge(late.finish()) { $1 }
            }
        } catch {
            let error = ReadError(error)
            // An entry that cannot be decoded leaves the rest of the app sound, but it might be code.
            let isUndecodable = entry.isArchived && error.code == .unsupported
            if isUndecodable { file.content = .unreadCode }
            file.noteUnsearched(error.reason, isFatal: !isUndecodable)
        }
        customSearch?.finish(&file)
        tidySightings(of: &file)
        if file.components.count > Self.mostComponents {
            file.components.removeLast(file.components.count - Self.mostComponents)
            file.note("it names more than \(Self.mostComponents) packages, and the rest are not listed or checked")
        }
        return file
    }

    private func needsWhole(_ head: ByteView, of entry: FileEntry) -> Bool {
        if FileSignature.isMachO(head) || entry.path.fileName == "Info.plist" || HashPlan.isSeal(entry.path) {
            return true
        }
        let isScript = ScriptAnalysis.Form(path: entry.path, head: head) != nil
        return (isScript || ResourceKind.needsDecoding(head)) && entry.size <= limits[.documentSize]
    }

    func scan(_ bytes: ByteView, for file: inout FileFacts, accepts: (Match) -> Bool) throws -> [Match] {
        let secretCount = file.sightings.count { $0.secret != nil }
        let (room, otherRoom) = (limits[.hits] - secretCount, limits[.hits] - (file.sightings.count - secretCount))
        guard room >= 0 else { return [] }
        return try scanner.scan(bytes, limit: room, otherLimit: otherRoom, accepts: accepts) { steps in
            try deadline.check()
            try workload.spend(steps)
        }
    }

    /// A build path says something only in a binary.
    func scanResource(_ bytes: ByteView, for file: inout FileFacts, within range: Range<Int>? = nil) throws -> [Match] {
        let keepsURLs = !ResourceKind.citesURLsForReaders(file.path)
        return try scan(bytes, for: &file) { match in
            guard range?.contains(match.range.lowerBound) ?? true else { return false }
            if case .endpoint = match.discovery { return keepsURLs }
            return match.secret != nil
        }
    }

    func scan(_ list: StringList, for file: inout FileFacts) throws -> [(match: Match, origin: Int)] {
        try list.text.withView { try scanResource($0, for: &file) }.map {
            ($0, list.origin(ofOffset: $0.range.lowerBound))
        }
    }

    /// Leaves each discovery once, and no guess at what a known format explains.
    private func tidySightings(of file: inout FileFacts) {
        guard !file.sightings.isEmpty else { return }
        if file.sightings.count > limits[.hits] {
            let secretsFirst = file.sightings.filter { $0.secret != nil } + file.sightings.filter { $0.secret == nil }
            file.sightings = Array(secretsFirst.prefix(limits[.hits]))
            file.noteUnsearched(limits.exceeded(.hits, by: "the number of secrets and URLs in it").reason)
        }
        let secrets = file.sightings.compactMap(\.secret)
        let known = Set(secrets.filter { !$0.isGuessable }.map(\.value))
        let named = Set(secrets.filter { $0.name != nil }.map(\.value))
        file.sightings = file.sightings.uniqued(by: \.discovery).filter { sighting in
            guard let secret = sighting.secret, secret.isGuessable else { return true }
            return !known.contains(secret.value) && (secret.name != nil || !named.contains(secret.value))
        }
    }
}

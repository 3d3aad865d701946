import Bytes
import Container
import Documents
import Facts
import Nibs
import Secrets
import Signing
import Text

extension FileInspector {
    /// Reads a resource by its structure where it has one. One that does not parse is noted and searched as it is.
    func inspectResource(_ bytes: ByteView, into file: inout FileFacts) throws {
        let name = file.path.fileName
        if name.begins(with: "._"), bytes.starts(with: [0, 5, 0x16, 7]) {
            file.content = .appleDouble
            return
        }
        if bytes.matches("!<arch>\n") { file.content = .staticLibrary }
        if let format = CompressedFile(sniffing: bytes) { return try inspect(bytes, compressedAs: format, into: &file) }
        noteIfStandIn(bytes, in: &file)
        searchPhrases(in: bytes, into: &file)
        do {
            if Nib.canBe(at: name), Nib.isAnnounced(by: bytes) {
                try workload.spend(parsing: bytes)
                file.nib = try Nib.Contents(parsing: bytes, limits: limits)
            }
            if name == "embedded.mobileprovision" {
                try workload.spend(parsing: bytes)
                let profile = try ProvisioningProfile(parsing: bytes, limits: limits)
                try workload.spend(expanding: profile.content)
                file.content = .profile(profile)
            } else if HashPlan.isSeal(file.path) {
                try workload.spend(parsing: bytes)
                let document = try PlistValue(parsing: bytes, limits: limits)
                try workload.spend(expanding: document)
                file.content = .seal(try ResourceSeal(document))
            } else if let format = PackedStrings(sniffing: bytes) {
                try search(bytes, packedAs: format, into: &file)
                if format == .hermes { return }
            } else if name != "CodeResources", ResourceKind.isPropertyList(name) || PlistValue.isAnnounced(by: bytes) {
                try workload.spend(parsing: bytes)
                try search(PlistValue(parsing: bytes, limits: limits), into: &file)
                // A text form may also hold comments.
                if bytes.matches("bplist") { return }
            } else if name == "config.xml" {
                try readCordovaConfiguration(bytes, into: &file)
            } else if name.fileExtension == "json" || ResourceKind.isExpoConfiguration(file.path) {
                return try searchJSON(bytes, into: &file)
            }
        } catch let error as ReadError where error.code != .system {
            file.note(error.reason)
        }
        try searchRaw(bytes, into: &file)
    }

    /// A failed checkout or copy leaves a file that has the right name and none of the content.
    func noteIfStandIn(_ bytes: ByteView, in file: inout FileFacts) {
        let isLibrary = ResourceKind.isLibrary(file.path) && !bytes.matches("!<arch>\n")
        if isLibrary { file.content = .unreadCode }
        if FileSignature.isLFSPointer(bytes) {
            file.noteUnsearched("it is a Git LFS pointer, not the file itself; run git lfs pull and build again")
        } else if isLibrary {
            file.noteUnsearched(bytes.isEmpty ? "the library is empty" : "the library is not a Mach-O file")
        }
    }

    func searchRaw(_ bytes: ByteView, into file: inout FileFacts) throws {
        if let key = KeyReader.readWhole(bytes) { return file.sightings.append(Sighting(discovery: key.discovery)) }
        let encoding = TextEncoding(sniffing: bytes)
        var found = try locate(scanResource(bytes, for: &file), in: bytes)
        if encoding.isWide {
            try workload.spend(parsing: bytes)
            found += try encoding.decode(bytes).withView { try locate(scanResource($0, for: &file), in: $0) }
        }

        // What the structure already gave keeps its key path, and gains its line.
        let positions = Dictionary(file.sightings.enumerated().map { ($1.identity, $0) }) { first, _ in first }
        for sighting in found {
            if let known = positions[sighting.identity] {
                file.sightings[known].line = sighting.line
            } else if sighting.secret != nil || !ResourceKind.isPropertyList(file.path) || !file.problems.isEmpty {
                file.sightings.append(sighting)
            }
        }
    }

    /// By line in text, and by offset in anything else.
    private func locate(_ matches: [Match], in bytes: ByteView) -> [Sighting] {
        var lines = LineCounter(isText: !matches.isEmpty && LineCounter.isText(bytes))
        return matches.map { lines.sighting(of: $0, in: bytes) }
    }

    private func search(_ bytes: ByteView, packedAs format: PackedStrings, into file: inout FileFacts) throws {
        try workload.spend(parsing: bytes)
        if format == .sqlite { file.content = .database(rowCount: try SQLiteFile(bytes).rowCount) }
        var list = StringList()
        do {
            try format.forEachString(in: bytes) { list.append($0, origin: $1) }
        } catch {
            file.searchGap = ReadError(error).reason
            throw error
        }
        file.sightings += try scan(list, for: &file).map { Sighting(discovery: $0.match.discovery, offset: $0.origin) }
    }

    /// Most JSON is animation or table data, so it is parsed only when its text shows something or hides it in escapes.
    private func searchJSON(_ bytes: ByteView, into file: inout FileFacts) throws {
        try searchRaw(bytes, into: &file)
        // A value may have its name beside it, where no pattern looks.
        let mayHavePairs =
            ResourceKind.isExpoConfiguration(file.path)
            || (bytes.count <= 32 << 10 && bytes.offset(ofText: "value\"") != nil)
        guard
            !file.sightings.isEmpty || ResourceKind.isKept(file.path) || mayHavePairs
                || bytes.offset(ofText: "\\/") != nil
        else { return }
        try workload.spend(parsing: bytes)
        guard let document = try? PlistValue(json: bytes, limits: limits) else {
            if ResourceKind.isKept(file.path) { file.note("it is not valid JSON") }
            return
        }
        file.sightings = []
        try search(document, into: &file)
        try searchRaw(bytes, into: &file)
    }

    private func search(_ document: PlistValue, into file: inout FileFacts) throws {
        try workload.spend(expanding: document)
        if ResourceKind.isKept(file.path) { file.content = .document(document) }
        var list = StringList()
        var hasNamedSecret = false
        document.forEachLeaf(inOrder: false) { path, value in
            list.append(value, origin: 0)
            hasNamedSecret = hasNamedSecret || Self.secret(in: value, at: path) != nil
        }
        // Ordering keys and naming paths is only worth it for the few documents that hold something.
        guard try hasNamedSecret || !scan(list, for: &file).isEmpty else { return }

        var found: [(leaf: Int, discovery: Discovery)] = []
        var leaf = 0
        list = StringList()
        document.forEachLeaf(inOrder: true) { path, value in
            list.append(value, origin: leaf)
            if let discovery = Self.secret(in: value, at: path) { found.append((leaf, discovery)) }
            leaf += 1
        }
        found = try found.prefix(limits[.hits] + 1) + scan(list, for: &file).map { ($0.origin, $0.match.discovery) }
        let byLeaf = Dictionary(grouping: found, by: \.leaf)
        leaf = 0
        document.forEachLeaf(inOrder: true) { path, _ in
            file.sightings += byLeaf[leaf]?.map { Sighting(discovery: $0.discovery, keyPath: path.description) } ?? []
            leaf += 1
        }
    }

    private static func secret(in value: ByteView, at path: KeyRoute) -> Discovery? {
        if let key = KeyReader.readWhole(value) { return key.discovery }
        guard GenericSecret.couldBe(value), value.contains(where: \.isDigit) || value.count >= 16 else { return nil }
        return path.lastKey.withView { GenericSecret.judge(value, named: $0, context: path.description) }.map(
            Discovery.secret)
    }

    private func readCordovaConfiguration(_ bytes: ByteView, into file: inout FileFacts) throws {
        try workload.spend(parsing: bytes)
        let tags = try XMLTag.all(in: bytes, limits: limits)
        try workload.spend(4 * tags.count)
        if tags.first?.name == "widget" { file.content = .cordovaConfiguration(tags) }
        for tag in tags {
            guard let name = tag.attributes["name"], let value = tag.attributes["value"] else { continue }
            let secret = name.withView { name in value.withView { GenericSecret.judge($0, named: name) } }
            if let secret { file.sightings.append(Sighting(discovery: .secret(secret), line: tag.line)) }
        }
    }
}

extension Sighting {
    /// The same for one value however it was come upon.
    fileprivate var identity: String { secret?.value ?? endpoint?.url ?? "" }
}

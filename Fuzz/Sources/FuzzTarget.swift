import Bytes
import Commands
import Compression
import Container
import DataFlow
import Documents
import Inspection
import MachO
import Platform
import Report
import Scanning
import Secrets
import Signing

/// One parser under test. To add one, write it here and list it in `all`.
struct FuzzTarget: Sendable {
    static let all = [
        archive, lzfse, compressed, documents, machO, lifter, signature, verification, seal, packedStrings, secrets,
        icon, audit,
        policy, advisories, lockFile, runtimes, storedReport, swiftNames, nibs, multipart, debugSymbols,
        javaScript, hermes,
    ]
    static let chosen = all.first { $0.name == Environment["IPASCAN_FUZZ_TARGET"] }

    let name: String
    let seeds: @Sendable (Sample) throws -> [[UInt8]]
    let run: @Sendable (ByteView) throws -> Void

    func writeSeeds(from apps: some Sequence<String>, to path: String) throws {
        let folder = try Folder(creating: path)
        for (index, seed) in try apps.flatMap({ try seeds(Sample(at: $0)) }).uniqued().enumerated() {
            let name = Folder.Name("seed-\(index)")
            folder.remove(name)
            try seed.withView(folder.create(name).write)
        }
    }
}

extension FuzzTarget {
    /// Lower than the defaults, so that an input which is merely within them does not count as a hang.
    static let limits = {
        var limits = Limits()
        limits[.unpackedSize] = 16 << 20
        limits[.documentSize] = 4 << 20
        return limits
    }()

    static let archive = FuzzTarget(name: "archive") { sample in
        let small = FileList.zip(sample.files.filter { $0.path == "Info.plist" } + [("link", Array("a".utf8))])
        return [sample.archive, small, FileList.zip([("A.ipa", small)], under: "")]
    } run: { bytes in
        let tree = try AppTree(.memory(bytes.array), named: "A.ipa", limits: limits)
        let reader = EntryReader(limits: limits)
        for entry in tree.files + tree.siblings {
            _ = try? reader.withContents(of: entry, \.count)
            try? entry.forEachChunk { _ in }
        }
    }

    static let lzfse = FuzzTarget(name: "lzfse") { _ in
        try Seeds.lzfseStreams()
    } run: { bytes in
        var size = 0
        try LZFSE.decode(bytes) { chunk in
            size += chunk.count
            try limits.require(size, within: .unpackedSize, "the stream")
        }
    }

    static let compressed = FuzzTarget(name: "compressed") { _ in
        try Seeds.lzfseStreams() + [Seeds.gzip, FileList.zip([("a.gz", Seeds.gzip)])]
    } run: { bytes in
        let contents = try CompressedFile(sniffing: bytes)?.open(bytes, named: "a.z", limits: limits) { _ in }
        for entry in contents?.entries ?? [] { try? entry.forEachChunk { _ in } }
    }

    static let documents = FuzzTarget(name: "documents") { sample in
        sample.files(endingIn: ".plist", ".strings", ".json", ".xml", ".xcprivacy") + Seeds.documents
    } run: { bytes in
        _ = try? XMLTag.all(in: bytes, limits: limits)
        _ = try? PlistValue(json: bytes, limits: limits)
        let value = try PlistValue(parsing: bytes, limits: limits)
        _ = (value.xmlDocument, value.summary)
    }

    static let machO = FuzzTarget(name: "mach-o") { sample in
        sample.binaries
    } run: { bytes in
        for image in try MachOFile.slices(of: bytes) {
            _ = (image.loadCommandListing, image.stringListing, image.functionStarts)
            let defined = (try? image.definedSymbols()) ?? []
            _ = (try? image.symbolListing(defined), try? image.classListing(defined))
            _ = try? image.entitlements(limits: limits)
            for symbol in image.symbols { _ = image.text(ofConstantAt: symbol.address)?.text }
            _ = image.swiftTypeAccessors.map(\.address)
            var literals: [UInt64] = []
            if let section = image.section(named: "__cstring") {
                image.forEachLiteral(in: section) { literals.append($0.address) }
            }
            _ = LibraryExtent.ranges(ofLibrariesWith: [literals], in: image)
            try analyseCode(of: image)
        }
    }

    static let signature = FuzzTarget(name: "signature") { sample in
        try sample.signatures() + sample.files(endingIn: ".mobileprovision")
    } run: { bytes in
        _ = try? ProvisioningProfile(parsing: bytes, limits: limits).contentWithoutDevices
        _ = try? PlistValue(derEntitlements: bytes, limits: limits)
        let signature = try CodeSignature(bytes)
        _ = (try? signature.xmlEntitlements(limits: limits), try? signature.derEntitlements(limits: limits))
    }

    static let packedStrings = FuzzTarget(name: "packed-strings") { sample in
        Seeds.packedStrings + sample.resources.filter { $0.withView(PackedStrings.init) != nil }
    } run: { bytes in
        _ = FileStrings.listing(of: bytes)
        try PackedStrings(sniffing: bytes)?.forEachString(in: bytes) { text, _ in _ = text.string }
    }

    static let secrets = FuzzTarget(name: "secrets") { sample in
        sample.resources + Seeds.secrets
    } run: { bytes in
        _ = KeyReader.readWhole(bytes)
        _ = try TextScanner().scan(bytes, limit: 100)
    }

    static let audit = FuzzTarget(name: "audit") { sample in
        let resources = sample.files.filter { !$0.bytes.withView(FileSignature.isMachO) }
        let extras = (Seeds.packedStrings + Seeds.secrets).enumerated().map { ("extra-\($0).json", $1) }
        return [FileList.encode(sample.files), FileList.encode(resources + extras)] + sample.binaries
    } run: { bytes in
        let files = FileList.decode(bytes)
        var auditor = Auditor()
        (auditor.limits, auditor.threadCount, auditor.profile) = (limits, 1, .hardened)
        let input = ByteSource.memory(files.isEmpty ? bytes.array : FileList.zip(files))
        _ = try JSON.text(of: auditor.audit(AppTree(input, named: "A.ipa", limits: limits)))
    }
}

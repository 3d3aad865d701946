import Bytes
import Container
import DataFlow
import Inspection
import MachO
import Renderers
import Report
import Text

extension Auditor {
    /// The function around an address, for `show code`. The whole app is audited, since that is what finds its secrets.
    /// Without a `binary`, it is the one in which the report cites the address, or else `fallback`.
    package func listing(at address: UInt64, in tree: AppTree, binary: FileEntry?, fallback: () throws -> FileEntry)
        throws -> (listing: FunctionListing, warnings: [String])
    {
        var (report, secrets) = try auditKeepingSecrets(tree)
        var citing: Set<String> = []
        report.editPlaces { if $0.instructionAddress == address { citing.insert($0.path) } }
        guard binary != nil || citing.count <= 1 else {
            let choices = citing.sorted().map { "\($0):\(address.hexAddress)" }.joined(separator: " or ")
            throw UsageError("several binaries have a place at this address; write \(choices)")
        }
        let entry = try binary ?? citing.first.flatMap(tree.file(at:)) ?? fallback()
        let (code, name, uuid) = try concerning(entry.path) { try function(around: address, in: entry) }

        let addresses = code.lines.indices.map { code.start + 4 * UInt64($0) }
        let request = uuid.map {
            SourceMap.Request(path: entry.path, uuid: $0, addresses: Set(addresses + code.namelessFunctions))
        }
        let sources = SourceMap(
            request.map { [$0] } ?? [], from: debugSymbols.adding(thoseOf: tree), sourceRoot: sourceRoot, limits: limits
        )
        var warnings = sources.limitations.map { "\($0.path): \($0.reason)" }
        if !debugSymbols.isEmpty, !sources.covers(entry.path) {
            warnings.append("\(entry.path): " + Self.mismatch(uuid: uuid))
        }

        let mask = showsSecrets ? SecretMask([]) : secrets
        let quoter = CodeQuoter(mask: showsSecrets ? nil : ConstantMask(secrets), sources: sources)
        let listing = FunctionListing(
            name: (name ?? sources.name(at: code.function, in: entry.path)).map(mask.apply(to:)),
            path: mask.apply(to: entry.path), lines: quoter.lines(of: code, in: entry.path),
            sourceLines: addresses.map { address in
                sources.line(at: address, in: entry.path).map { mask.apply(to: "\($0.file):\($0.line)") }
            }, marked: address & ~3)
        return (listing, warnings)
    }

    private func function(around address: UInt64, in entry: FileEntry) throws -> (AnnotatedCode, String?, String?) {
        try EntryReader(limits: limits).withContents(of: entry) { bytes in
            guard let image = try MachOFile.slices(of: bytes).first(where: \.header.isARM64) else {
                throw ReadError(.unsupported, "it has no arm64 code")
            }
            guard image.encryptedRange == nil else {
                throw ReadError(.unsupported, "its code is encrypted by the App Store; use the build that was uploaded")
            }
            guard let found = AnnotatedCode.function(around: address, in: image, watch: WatchTables(watchlist).code)
            else { throw ReadError(.unsupported, "there is no function at \(address.hexAddress)") }
            return (found.code, found.name, image.uuid)
        }
    }
}

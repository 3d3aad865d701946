import Bytes
import Components
import Demangling
import Facts
import MachO
import Platform
import Secrets
import Signing
import Text

extension FileInspector {
    /// What comes of going through every byte, as opposed to following tables and code.
    private struct Sweep {
        let signatures: [SliceSignature?]
        let sightings: [Sighting]
    }

    func inspectBinary(_ bytes: ByteView, into file: inout FileFacts) throws {
        if MachOFile.isStaticLibrary(bytes) {
            file.content = .staticLibrary
            return try searchRaw(bytes, into: &file)
        }
        var sweep: Result<Sweep?, any Error> = .success(nil)
        var analysis: Result<BinaryFacts?, any Error> = .success(nil)
        let blank = file
        if bytes.count >= pass.sharedSize {
            let assistant = assistant
            Threads.both {
                sweep = Result { try assistant.sweep(bytes, of: blank) }
            } _: {
                analysis = Result { try analyse(bytes, into: &file) }
            }
        } else {
            analysis = Result { try analyse(bytes, into: &file) }
            sweep = Result { try self.sweep(bytes, of: blank) }
        }
        guard var binary = try analysis.get() else { return try searchRaw(bytes, into: &file) }
        guard let sweep = try sweep.get() else { return }
        for (index, signature) in sweep.signatures.enumerated() { binary.slices[index].signature = signature }
        file.content = .binary(binary)
        file.sightings = sweep.sightings + file.sightings
    }

    /// Nil if it is damaged.
    private func analyse(_ bytes: ByteView, into file: inout FileFacts) throws -> BinaryFacts? {
        let images: [Image]
        var slices: [SliceFacts]
        do {
            images = try MachOFile.slices(of: bytes)
            slices = try images.map { try SliceFacts($0, watchlist: watchlist) }
        } catch {
            file.content = .unreadCode
            file.note("it is a damaged Mach-O file: \(ReadError(error))")
            return nil
        }
        for (index, image) in images.enumerated() {
            do {
                slices[index].entitlements = try image.entitlements(limits: limits)
            } catch {
                slices[index].hasUnreadableEntitlements = true
                file.note("its entitlements cannot be read: \(ReadError(error))")
            }
        }
        let preferred = images.firstIndex(where: \.header.isARM64) ?? 0
        var pod: String?
        if slices[preferred].header.fileType != .debugSymbols,
            !Ownership.isAppleRuntime(BinaryFacts(path: file.path, slices: slices))
        {
            searchPhrases(in: images[preferred], into: &slices[preferred], for: &file)
            pod = findLibraries(in: images[preferred], into: &slices[preferred], for: &file)
            slices[preferred].coverageGap = images[preferred].coverageGap
            file.sightings = try inspectCode(of: images[preferred], into: &slices[preferred], for: &file)
            if file.components.contains(where: { $0.name == "Kotlin/Native" }) {
                try searchKotlinStrings(in: images[preferred], into: &file)
            }
        }
        var binary = BinaryFacts(path: file.path, slices: slices)
        binary.strayOffset = Self.strayOffset(in: bytes, around: images)
        binary.pod = pod
        if let gap = binary.preferredSlice.coverageGap { file.note(gap) }
        if let gap = binary.codeGap { file.noteUnsearched(gap) }
        return binary
    }

    /// Returns the pod that the binary itself is.
    private func findLibraries(in image: Image, into slice: inout SliceFacts, for file: inout FileFacts) -> String? {
        if slice.languages.contains(.dart), file.components.isEmpty {
            file.components = FlutterClues.components(inSnapshotFile: image.bytes, at: file.path)
        }
        let linked = LinkedComponents(in: image, slice, at: file.path)
        file.components += linked.all
        if !libraries.holds(file.path) { slice.linkedCode = LinkedCode(in: image, slice, components: linked) }
        return linked.ownPod
    }

    /// It parses the headers for itself, since an `Image` belongs to one thread. Nil if they are damaged.
    private func sweep(_ bytes: ByteView, of blank: FileFacts) throws -> Sweep? {
        guard let images = try? MachOFile.slices(of: bytes) else { return nil }
        var file = blank
        for image in images.filter(\.header.isARM64) + images.filter({ !$0.header.isARM64 }) {
            try search(image, into: &file)
        }
        return Sweep(signatures: try images.map(verifySignature), sightings: file.sightings)
    }

    private func verifySignature(of image: Image) throws -> SliceSignature? {
        guard let signature = image.signature else { return nil }
        try deadline.check()
        let start = signature.isEmpty ? 0 : image.offset(of: signature)
        return SliceSignature(
            verifying: image.bytes, at: start..<start + signature.count,
            store: certificates, limits: limits)
    }

    private static func strayOffset(in bytes: ByteView, around images: [Image]) -> Int? {
        // Past the longest form of the fat header.
        var position = 8 + 32 * images.count
        for image in images.sorted(by: { $0.fileOffset < $1.fileOffset }) {
            let end = bytes.endOfRun(from: position, limit: image.fileOffset - position) { $0 == 0 }
            if end < image.fileOffset { return end }
            position = image.fileOffset + image.bytes.count
        }
        let end = bytes.endOfRun(from: position) { $0 == 0 }
        return end < bytes.count ? end : nil
    }

    private func search(_ image: Image, into file: inout FileFacts) throws {
        let arch = image.header.architecture
        func range(of view: ByteView?) -> Range<Int> {
            view.map { image.offset(of: $0)..<image.offset(of: $0) + $0.count } ?? 0..<0
        }
        let signature = range(of: image.signature)
        // Symbols, selectors and type names are not literals, however they look.
        let names =
            [range(of: image.symbols.names)]
            + image.sections.filter { $0.name.begins(with: "__objc_") || $0.name.begins(with: "__swift5_") }
            .map { range(of: image.contents(of: $0)) }
            + image.segments.filter { $0.name == "__LINKEDIT" }.map { range(of: image.memory(at: $0.address)) }
        let skipped = try image.encryptedRange ?? searchDartStrings(in: image, into: &file) ?? 0..<0
        for part in [0..<skipped.lowerBound, skipped.upperBound..<max(skipped.upperBound, image.bytes.count)] {
            let matches = try scan(image.bytes.clamped(from: part.lowerBound, to: part.upperBound), for: &file) {
                match in
                let offset = part.lowerBound + match.range.lowerBound
                if case .homeFolder = match.discovery { return true }
                return !signature.contains(offset) && !names.contains { $0.contains(offset) }
            }
            file.sightings += matches.map {
                Sighting(
                    discovery: $0.discovery, arch: arch,
                    offset: image.fileOffset + part.lowerBound + $0.range.lowerBound)
            }
        }

        var wide = StringList()
        if let section = image.section(named: "__ustring") {
            image.forEachLiteral(in: section) { literal in
                literal.text.withView { wide.append($0, origin: image.fileOffset + image.offset(of: literal.bytes)) }
            }
        }
        for (match, origin) in try scan(wide, for: &file) {
            file.sightings.append(Sighting(discovery: match.discovery, arch: arch, offset: origin))
        }
        file.sightings += secretsOwnedBySymbols(in: image)
    }

    /// Constants such as `kAPISecret`, in a binary that keeps their names.
    private func secretsOwnedBySymbols(in image: Image) -> [Sighting] {
        let symbols = image.symbols
        let isConstantData = [false] + image.sections.map { ["__const", "__data"].contains($0.name) }
        var sightings: [Sighting] = []
        for symbol in symbols where symbol.isDefined && symbol.sectionNumber < isConstantData.count {
            guard isConstantData[symbol.sectionNumber], let name = Self.variableName(in: symbols.name(of: symbol)),
                let literal = image.text(ofConstantAt: symbol.address), !literal.isUTF16,
                let secret = name.withView({ GenericSecret.judge(literal.bytes, named: $0) })
            else { continue }
            let offset = image.fileOffset + image.offset(of: literal.bytes)
            sightings.append(Sighting(discovery: .secret(secret), arch: image.header.architecture, offset: offset))
        }
        return sightings
    }

    /// The name of a C variable, or of a Swift variable of type `String`.
    private static func variableName(in symbol: ByteView) -> String? {
        guard symbol.count < 300, symbol.matches("_"), !symbol.matches("__"), !symbol.matches("_OBJC_") else {
            return nil
        }
        guard symbol.matches("_$s") else { return symbol.clamped(from: 1).string }
        // Most symbols are not worth demangling.
        guard [5, 4].contains(where: { symbol.matches("SSvp", at: symbol.count - $0) }),
            let variable = SwiftSymbol(symbol.string), variable.kind == .variable
        else { return nil }
        return variable.name.pieces(separatedBy: ".").last
    }
}

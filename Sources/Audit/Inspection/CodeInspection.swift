import Bytes
import DataFlow
import Facts
import MachO
import Secrets
import Text

extension FileInspector {
    func searchPhrases(in image: Image, into slice: inout SliceFacts, for file: inout FileFacts) {
        guard !slice.isEncrypted else { return }
        // A hostile file may list one range thousands of times.
        var unread = image.bytes.count
        for section in image.sections where section.name == "__cstring" {
            let text = image.contents(of: section)
            unread -= text.count
            guard unread >= 0 else { return file.note("its sections of strings overlap") }
            tables.phrases.search(text, into: &slice.phrases) { image.fileOffset + image.offset(of: text) + $0 }
        }
    }

    /// Reads the calls of a slice. Returns the secrets and URLs that show only in its instructions.
    func inspectCode(of image: Image, into slice: inout SliceFacts, for file: inout FileFacts) throws -> [Sighting] {
        let (code, literals) = CodeAnalysis.run(
            on: image, imports: slice.imports, phrases: Set(slice.phrases.keys), watch: tables.code,
            ownership: libraries.holds(file.path) ? .library : .own)
        slice.code = code
        try deadline.check()
        if let gap = slice.decodingGap { file.note(gap) }
        if !code.unfinished.isEmpty || code.isCut {
            file.note("some of its functions are too large or too many to analyse")
        }

        var shortStrings = StringList()
        var sightings: [Sighting] = []
        var named: Set<String> = []
        for literal in literals {
            let offset = image.fileOffset + image.offset(of: image.memory(at: literal.address))
            literal.text.withView { text in
                guard let owner = literal.owner else {
                    tables.phrases.search(text, into: &slice.phrases) { _ in offset }
                    return shortStrings.append(text, origin: offset)
                }
                guard let secret = owner.withView({ GenericSecret.judge(constant: text, named: $0) }) else { return }
                // A constant is named where it is stored, and again wherever it is sent.
                guard named.insert(literal.text).inserted else { return }
                var sighting = Sighting(discovery: .secret(secret), arch: slice.arch, offset: offset)
                sighting.scope = literal.scope
                sightings.append(sighting)
            }
        }
        return try sightings
            + scan(shortStrings, for: &file).map {
                Sighting(discovery: $0.match.discovery, arch: slice.arch, offset: $0.origin)
            }
    }

    /// Screens that are not code, but that the code rules read.
    func searchPhrases(in bytes: ByteView, into file: inout FileFacts) {
        if ["nib", "html", "htm"].contains(file.path.fileExtension) {
            tables.phrases.search(bytes, into: &file.phrases)
        }
    }
}

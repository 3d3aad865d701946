import Bytes
import CallSites
import Facts
import MachO
import Secrets
import Text

extension FileInspector {
    /// Reads the calls and phrases of a slice. Returns the secrets and URLs that show only in its instructions.
    func inspectCode(of image: Image, into slice: inout SliceFacts, for file: inout FileFacts) throws -> [Sighting] {
        if !slice.isEncrypted {
            for section in image.sections.filter({ $0.name == "__cstring" }).prefix(2) {
                let text = image.contents(of: section)
                tables.phrases.search(text, into: &slice.phrases) { image.fileOffset + image.offset(of: text) + $0 }
            }
        }
        let (code, literals) = CodeAnalysis.run(
            on: image, imports: slice.imports, phrases: Set(slice.phrases.keys), watch: tables.code,
            isSecretName: Self.isSecretName)
        slice.code = code
        try deadline.check()
        if let gap = slice.decodingGap { file.note(gap) }
        if !code.unfinished.isEmpty { file.note("some of its functions are too large or too many to analyse") }

        var shortStrings = StringList()
        var sightings: [Sighting] = []
        for literal in literals {
            let offset = image.fileOffset + image.offset(of: image.memory(at: literal.address))
            literal.text.withView { text in
                guard let owner = literal.owner else {
                    tables.phrases.search(text, into: &slice.phrases) { _ in offset }
                    return shortStrings.append(text, origin: offset)
                }
                if let secret = owner.withView({ GenericSecret.judge(text, named: $0) }) {
                    sightings.append(Sighting(discovery: .secret(secret), arch: slice.arch, offset: offset))
                }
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

    /// It sees every selector, so most are turned away by their last letter.
    private static func isSecretName(_ name: ByteView) -> Bool {
        let ending = name.peek(UInt16.self, at: name.count - 2).map { $0 | 0x2020 }
        let endings: [UInt16] = [0x7965, 0x6e65, 0x7465, 0x6472, 0x6573]  // key, token, secret, password, passphrase
        return ending.map(endings.contains) == true && SecretName(name) != nil
    }
}

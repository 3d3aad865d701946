import Bytes
import Documents
import Facts
import MachO

// Dart and Kotlin keep their literals as objects, where a plain search finds the wrong ends or nothing.
extension FileInspector {
    /// Returns the offsets in the slice that it has searched.
    func searchDartStrings(in image: Image, into file: inout FileFacts) throws -> Range<Int>? {
        var strings = StringList()
        let filled = image.dartSnapshot?.forEachString { text, source in
            strings.append(text, origin: image.fileOffset + image.offset(of: source))
        }
        guard let filled else { return nil }
        file.sightings += try sightings(in: strings, of: image, for: &file)
        return image.offset(of: filled)..<image.offset(of: filled) + filled.count
    }

    /// They are in UTF-16, among the other constants.
    func searchKotlinStrings(in image: Image, into file: inout FileFacts) throws {
        var strings = StringList()
        for section in image.sections.filter({ $0.name == "__const" || $0.name == "__data" }).prefix(8) {
            let constants = image.contents(of: section)
            try PackedStrings.wideText.forEachString(in: constants) { text, offset in
                strings.append(text, origin: image.fileOffset + image.offset(of: constants) + offset)
            }
        }
        file.sightings += try sightings(in: strings, of: image, for: &file)
    }

    private func sightings(in strings: StringList, of image: Image, for file: inout FileFacts) throws -> [Sighting] {
        try scan(strings, for: &file).map {
            Sighting(discovery: $0.match.discovery, arch: image.header.architecture, offset: $0.origin)
        }
    }
}

extension Image {
    /// That of the app's code. Only a binary that is nothing but Dart is looked at, and that has a handful of symbols.
    var dartSnapshot: DartSnapshot? {
        guard header.is64Bit, libraries.count <= 2 else { return nil }
        let symbol = symbols.first { $0.isExported && symbols.name(of: $0).matches("_kDartIsolateSnapshotData") }
        return symbol.flatMap { symbol in
            section(containing: symbol.address).flatMap { section in
                DartSnapshot(contents(of: section).clamped(from: Int(symbol.address &- section.address)))
            }
        }
    }
}

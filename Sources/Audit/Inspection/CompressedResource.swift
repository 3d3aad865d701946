import Bytes
import Container
import Facts
import Text

extension FileInspector {
    /// Searches what a compressed resource holds. The finds are the resource's own, with the inner path as their key.
    func inspect(_ bytes: ByteView, compressedAs format: CompressedFile, into file: inout FileFacts) throws {
        let contents: CompressedFile.Contents
        do {
            try limits.require(nesting + 1, within: .archiveDepth, "the nesting of archives")
            contents = try format.open(
                bytes, named: file.path.fileName, limits: limits, spend: workload.spend(unpacking:))
        } catch let error as ReadError where error.code != .system {
            file.noteUnsearched(error.reason)
            return try searchRaw(bytes, into: &file)
        }
        try workload.spend(files: contents.entries.count)
        if let lost = contents.limitations.first(where: \.isFatal) {
            file.noteUnsearched("\(lost.path): \(lost.reason)")
        }
        for entry in contents.entries {
            let member = memberInspector.inspect(entry)
            file.absorb(member, as: format == .zip ? member.path : nil)
            // One more than the limit is enough for the caller to report it.
            if file.sightings.count > limits[.hits] { break }
        }
    }
}

extension FileFacts {
    fileprivate mutating func absorb(_ member: FileFacts, as name: String?) {
        func route(_ keyPath: String?) -> String? { name.map { $0 + (keyPath.map { ": " + $0 } ?? "") } ?? keyPath }
        for var sighting in member.sightings {
            sighting.keyPath = route(sighting.keyPath)
            sightings.append(sighting)
        }
        for var match in member.customMatches {
            match.keyPath = route(match.keyPath)
            customMatches.append(match)
        }
        for var component in member.components where component.marks.allSatisfy({ $0.kind == .notice }) {
            component.marks[0].path = path
            components.append(component)
        }
        customSearchGap = customSearchGap ?? member.customSearchGap
        let prefix = name.map { $0 + ": " } ?? ""
        if let gap = member.searchGap, searchGap == nil { noteUnsearched(prefix + gap) }
        if member.holdsUnreadCode, member.searchGap == nil, !holdsUnreadCode {
            content = .unreadCode
            note(prefix + "it is compressed code, which is not analysed")
        }
    }
}

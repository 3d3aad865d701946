import Bytes
import Container
import MachO
import Platform
import Text

/// A sample app, as material for seeds.
struct Sample {
    let archive: [UInt8]
    let files: [(path: String, bytes: [UInt8])]

    init(at path: String) throws {
        archive = try File(reading: path).readToEnd()
        let reader = EntryReader(limits: Limits())
        files = try AppTree(opening: path, limits: Limits()).files.map {
            ($0.path, try reader.withContents(of: $0, \.array))
        }
    }

    var binaries: [[UInt8]] { files.map(\.bytes).filter { $0.withView(FileSignature.isMachO) } }
    var resources: [[UInt8]] { files.map(\.bytes).filter { !$0.withView(FileSignature.isMachO) } }

    func files(endingIn endings: String...) -> [[UInt8]] {
        files.filter { endings.contains(where: $0.path.ends) }.map(\.bytes)
    }

    func signatures() throws -> [[UInt8]] {
        try binaries.flatMap { try $0.withView { try MachOFile.slices(of: $0).compactMap(\.signature?.array) } }
    }
}

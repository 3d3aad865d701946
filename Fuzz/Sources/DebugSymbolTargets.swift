import Bytes
import DebugSymbols
import MachO
import Platform

extension FuzzTarget {
    /// libdwarf runs in a child process, so this tries the reading of its answers, and that its crashes stay there.
    static let debugSymbols = FuzzTarget(name: "debug-symbols") { _ in
        try [4, 5].map { try File(reading: "Tests/Fixtures/DWARF/version-\($0).dwarf").readToEnd() }
    } run: { bytes in
        _ = MachOFile.identity(fromHead: bytes)
        for image in try MachOFile.slices(of: bytes).prefix(2) {
            let addresses = (0..<32).map { (image.section(named: "__text")?.address ?? 0) &+ 4 * $0 }
            let info = DebugInfo(image, addresses: Set(addresses), seconds: 2)
            let tree = SourceTree(root: nil, folders: info.folders)
            for address in addresses { _ = tree.best(of: info.frames(at: address)) }
        }
    }
}

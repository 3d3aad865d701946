import Bytes
import DataFlow
import DebugSymbols
import Report
import Text

/// The names and source lines that dSYMs give to the addresses of an app's binaries.
struct SourceMap {
    struct Request {
        let path: String
        let uuid: String
        let addresses: Set<UInt64>
    }

    /// How long libdwarf may take over one dSYM.
    private static let longestLookUp = 120

    private(set) var limitations: [Report.Limitation] = []
    private var infos: [String: DebugInfo] = [:]
    private let tree: SourceTree

    init(_ requests: [Request], from files: DebugSymbolFiles, sourceRoot: String?, limits: Limits) {
        let byUUID = Dictionary(grouping: requests, by: \.uuid)
        var infos: [String: DebugInfo] = [:]
        let unread = files.forEachSlice(matching: Set(byUUID.keys), limits: limits) { image in
            let requests = image.uuid.flatMap { byUUID[$0] } ?? []
            let info = DebugInfo(
                image, addresses: Set(requests.flatMap(\.addresses)), seconds: min(Self.longestLookUp, limits[.seconds])
            )
            for request in requests { infos[request.path] = info }
        }
        self.infos = infos
        tree = SourceTree(root: sourceRoot, folders: Set(infos.values.flatMap(\.folders)))
        limitations = unread.map { Report.Limitation(path: $0.path, reason: $0.reason) }
        limitations += requests.filter { infos[$0.path]?.isWhole == false }.map {
            Report.Limitation(path: $0.path, reason: "its dSYM is damaged, so source lines may be missing")
        }
    }

    func covers(_ path: String) -> Bool { infos[path] != nil }

    /// Of the function that begins at an address.
    func name(at start: UInt64, in path: String) -> String? {
        infos[path]?.symbol(at: start).flatMap(Self.name(of:))
    }

    /// The line of an instruction, with the function that the line is in.
    func line(at address: UInt64, in path: String) -> (function: String?, file: String, line: Int)? {
        tree.best(of: infos[path]?.frames(at: address) ?? []).map { (Self.name(of: $0.symbol), $0.file, $0.line) }
    }

    /// An instruction that the compiler gave no line gets that of its function. `start` is where that begins.
    func fill(_ place: inout Evidence, at address: UInt64, functionStart start: UInt64?) {
        guard let info = infos[place.path] else { return }
        let declaration = info.declaration(around: address)
        let frame = tree.best(of: info.frames(at: address)) ?? declaration.flatMap { tree.best(of: [$0]) }
        place.sourceFile = frame?.file
        place.sourceLine = frame?.line
        let symbols = [frame?.symbol, declaration?.symbol, start.flatMap(info.symbol(at:))].compactMap { $0 }
        place.function = place.function ?? symbols.lazy.compactMap(Self.name(of:)).first
    }

    /// Bitcode hides names behind numbers.
    private static func name(of symbol: String) -> String? { symbol.includes("__hidden#") ? nil : symbol.demangledName }
}

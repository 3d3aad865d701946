/// The bounds that keep a hostile file from exhausting time or memory.
package struct Limits: Sendable, Equatable {
    package enum Name: String, CaseIterable, Sendable {
        case unpackedSize = "unpacked-size"
        case expansion
        case entries
        case fileSize = "file-size"
        case archiveDepth = "archive-depth"
        case documentDepth = "document-depth"
        case documentSize = "document-size"
        case hits
        case seconds

        package var defaultValue: Int {
            switch self {
            case .unpackedSize: 32 << 30
            case .expansion: 100
            case .entries: 500_000
            case .fileSize: 2 << 30
            case .archiveDepth: 3
            case .documentDepth: 128
            case .documentSize: 128 << 20
            case .hits: 20_000
            case .seconds: 900
            }
        }

        /// Depths stay where recursion fits the stack; the rest where products cannot overflow.
        package var maximum: Int {
            switch self {
            case .archiveDepth: 32
            case .documentDepth: 400
            case .expansion, .seconds: 1_000_000
            default: 1 << 44
            }
        }
    }

    private var values: [Name: Int] = [:]

    package init() {}

    package subscript(name: Name) -> Int {
        get { values[name] ?? name.defaultValue }
        set { values[name] = min(newValue, name.maximum) }
    }

    package func exceeded(_ name: Name, by what: String) -> ReadError {
        let reason = "\(what) exceeds the limit \(name.rawValue)=\(self[name]); raise it with --limit"
        return ReadError(.limitExceeded, reason)
    }

    package func require(_ amount: Int, within name: Name, _ what: @autoclosure () -> String) throws {
        if amount > self[name] { throw exceeded(name, by: what()) }
    }
}

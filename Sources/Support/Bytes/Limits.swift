/// The bounds that keep a hostile file from exhausting time or memory.
package struct Limits: Sendable {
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

    /// Asked wherever the time limit is checked, from any thread.
    package var isCancelled: @Sendable () -> Bool = { false }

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

extension Limits: Codable {
    package init(from decoder: any Decoder) throws {
        let amounts = try [String: Int](from: decoder)
        for name in Name.allCases { values[name] = amounts[name.rawValue].map { min($0, name.maximum) } }
    }

    package func encode(to encoder: any Encoder) throws {
        try Dictionary(uniqueKeysWithValues: Name.allCases.map { ($0.rawValue, self[$0]) }).encode(to: encoder)
    }
}

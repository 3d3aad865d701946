import Bytes
import Demangling
import Text

/// What the lifter needs to know of a callee.
struct Signature {
    var intrinsic: Intrinsic?
    /// One bit for each port that it takes, and for each through which it may write.
    var reads: UInt16 = 0
    var writes: UInt16 = 0
    /// The port that holds the address for its result.
    var resultPort: Int?
    var resultSize: Int64?
    var resultCount = 0
    /// How many registers its declared arguments take. Generic arguments follow them.
    var argumentCount = 0
    var isGeneric = false
    /// Only the registers that were just set are taken for its arguments.
    var guessesArguments = false
    /// False for a call that neither moves data nor is watched.
    var isRecorded = true
    /// It is SwiftUI's, and may be given a view as its receiver or through the closure in `contentPort`.
    var isView = false
    var takesReceiver = false
    var contentPort: Int?
    /// For the metadata of a type, and its accessor.
    var describedType: LayoutID?
}

/// An import or a selector.
final class Callee {
    private static let plumbingPrefixes = [
        "swift_", "objc_re", "Swift.", "Foundation.__DataStorage", "Foundation.Data.", "mem", "malloc", "bzero",
        "__stack_chk", "__chkstk",
    ]

    /// The symbol without its underscore, or the selector.
    let symbol: String
    /// For Swift, the demangled name. A setter's ends in `.set`.
    let name: String
    let shape: CallShape
    /// Of the selector's text; 0 for an import.
    var selectorAddress: UInt64 = 0
    var signature = Signature()
    var parameterTypes: [String] = []
    /// An index into the watched APIs.
    var api: Int?
    /// Another binary of the app defines it.
    var isBundled = false
    let summary: Summary
    /// The summaries for receivers of particular classes.
    let classSummaries: [Summary]
    let hasModels: Bool
    let isSelector: Bool
    let isInitialiser: Bool
    let takesClosure: Bool
    let writesKeyedCell: Bool

    init(symbol: String, name: String, shape: CallShape, models: [Model]) {
        self.symbol = symbol
        self.name = name
        self.shape = shape
        hasModels = !models.isEmpty
        isSelector = shape.language == .objc
        isInitialiser = isSelector && name.begins(with: "init")
        summary = Summary(models.filter(\.receivers.isEmpty), shape: shape)
        classSummaries = models.lazy.map(\.receivers).filter { !$0.isEmpty }.uniqued().map { receivers in
            let summary = Summary(models.filter { $0.receivers == receivers }, shape: shape)
            summary.receivers = receivers
            return summary
        }
        let all = [summary] + classSummaries
        takesClosure = all.contains(where: \.callsBack)
        writesKeyedCell = all.contains {
            !$0.stores.isEmpty || !$0.loads.isEmpty || $0.sources.contains(where: \.place.isStored)
        }
    }

    var summaries: [Summary] { [summary] + classSummaries }
    private(set) lazy var title = shape.language == .swift ? name.withoutModule : name
    private(set) lazy var isBridge = name.includes("ridge")

    /// The runtime and the standard library, which bring in nothing from outside.
    private(set) lazy var isPlumbing =
        !isSelector && (signature.intrinsic == .inert || Self.plumbingPrefixes.contains(where: name.begins))

    /// What it stands for as an argument.
    var asConstant: Value.Form {
        if symbol.ends(with: "kCFBooleanTrue") { return .integer(1) }
        if symbol.ends(with: "kCFBooleanFalse") { return .integer(0) }
        // Type metadata stands beside the values of a Swift collection.
        return symbol.begins(with: "$s") ? .unknown : .symbol(symbol)
    }
}

extension SwiftSymbol {
    /// The name by which models and rules know it.
    var modelName: String {
        switch kind {
        case .setter: name + ".set"
        case .modify: name + ".modify"
        case .metadataAccessor, .metadata: name + ".self"
        case .function, .initializer, .getter, .read, .addressor: isMethodDescriptor ? name + ".descriptor" : name
        default: name + ".descriptor"
        }
    }
}

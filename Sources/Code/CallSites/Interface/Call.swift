/// A function of the binary.
package struct CodeFunction: Sendable, Hashable {
    package let address: UInt64
    /// Nil in a stripped binary, unless it is an Objective-C method.
    package internal(set) var name: String?
    /// The class, Swift module or C++ namespace that it belongs to.
    package internal(set) var scope: String?
    /// The watched methods from which a few direct calls lead here.
    package internal(set) var reachedFrom: Set<String> = []
    /// A method that an executable adds to a Foundation value class, and never sends.
    package internal(set) var isUncalled = false
}

package struct CodePlace: Sendable, Hashable {
    package let address: UInt64
    package internal(set) var function: CodeFunction
}

/// One call of a watched API, as seen from one chain of callers.
package struct Call: Sendable {
    /// A later call that takes this one's result.
    package struct Use: Sendable {
        /// Empty for the binary's own function or a closure.
        package let name: String
        package let isIndirect: Bool
        /// The start of the binary's own function.
        package let target: UInt64?
        package let address: UInt64
        package let arguments: [Value]
        /// What is tested on the way to it.
        package let conditions: [Value]
        package let isResultTested: Bool
    }

    package let api: API
    /// The symbol or selector, which an API with a `*` leaves open.
    package let name: String
    package internal(set) var place: CodePlace
    /// The calls through which its arguments were followed, the nearest first.
    package internal(set) var callers: [CodePlace] = []
    package internal(set) var receiver = Value.unknown
    var values: [Value] = []
    /// Some test decides whether it happens.
    package internal(set) var isConditional = false
    /// These four are collected only for an API that tracks uses.
    package internal(set) var uses: [Use] = []
    package internal(set) var conditions: [Value] = []
    package internal(set) var isResultTested = false
    /// The single bits that the code soon after it picks out of any value.
    package internal(set) var bitsTested: UInt64 = 0

    package var address: UInt64 { place.address }
    package var function: CodeFunction { place.function }
    /// The function in which the analysis began.
    package var outermost: CodeFunction { callers.last?.function ?? function }

    package subscript(parameter: String) -> Value {
        api.parameters.firstIndex { $0.name == parameter }.map { values[$0] } ?? .unknown
    }

    package var arguments: [(name: String, value: String)] {
        zip(api.parameters, values).map { ($0.name, $0.describe($1)) }
    }
}

/// What the code of one slice does with the watched APIs.
package struct CodeFacts: Sendable {
    /// A watched method that the binary implements.
    package struct Implementation: Sendable {
        package let selector: String
        package internal(set) var function: CodeFunction
        package let result: Value
    }

    /// A string that exists only as the operands of instructions, or that a named getter returns.
    package struct Literal: Sendable {
        package let text: String
        package let address: UInt64
        package var owner: String?
    }

    /// The watched APIs that its imports and selectors name, which can be known of any architecture.
    package internal(set) var mentions: Set<API> = []
    package internal(set) var implementations: [Implementation] = []
    package internal(set) var isDecoded = false
    package internal(set) var calls: [API: [Call]] = [:]
    /// The first places that use a passive API or a symbol, or take the address of a function.
    package internal(set) var references: [API: [CodePlace]] = [:]
    /// The APIs with calls in functions that were too large to analyse.
    package internal(set) var unfinished: Set<API> = []

    package init() {}
}

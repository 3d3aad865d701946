/// A function of the binary.
package struct CodeFunction: Sendable, Hashable {
    package let address: UInt64
    /// Nil in a stripped binary, unless it is an Objective-C method.
    package internal(set) var name: String?
    /// The class, Swift module or C++ namespace that it belongs to.
    package internal(set) var scope: String?
    /// The watched methods from which a few calls lead here.
    package internal(set) var reachedFrom: Set<String> = []
    /// A method that an executable adds to a Foundation value class, and never sends.
    package internal(set) var isUncalled = false
}

package struct CodePlace: Sendable, Hashable {
    package let address: UInt64
    package internal(set) var function: CodeFunction

    package init(address: UInt64, function: CodeFunction) {
        self.address = address
        self.function = function
    }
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
        package internal(set) var arguments: [Value] = []
        /// The ways to it: in its own function, and to the making of each closure that it is in.
        package internal(set) var approaches: [Approach] = []
        package let isResultTested: Bool
    }

    package let api: API
    /// The name that was called, which an API with a `*` leaves open.
    package let name: String
    /// For Swift, which overload it is.
    package internal(set) var parameterTypes: [String] = []
    package internal(set) var place: CodePlace
    /// The calls through which its arguments were followed, the nearest first.
    package internal(set) var callers: [CodePlace] = []
    package internal(set) var receiver = Value.unknown
    /// The classes that the receiver is known to be of.
    package internal(set) var receiverClasses: [String] = []
    var values: [Value] = []
    /// Some test decides whether it happens.
    package internal(set) var isConditional = false
    /// These four are collected only for an API that tracks uses. Approaches need one that tracks guards.
    package internal(set) var uses: [Use] = []
    package internal(set) var approaches: [Approach] = []
    package internal(set) var isResultTested = false
    /// The single bits that its function tests in what it writes.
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

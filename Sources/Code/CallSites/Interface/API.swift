import Bytes

/// A function, method or constant whose uses are to be collected, and how to read its arguments.
package struct API: Sendable, Hashable {
    package enum Kind: Sendable {
        case function
        case selector
        /// A constant or a class. For a class that is not passive, each making of an instance is a call.
        case symbol
        case systemCall
    }

    package let kind: Kind
    /// Without the linker's underscore. One `*` stands for any text.
    package let name: String
    package let title: String
    package let parameters: [Parameter]
    /// Arguments that are its function's parameters are sought in that function's callers.
    package private(set) var followsCallers = false
    /// The later calls that take its result are collected too.
    package private(set) var tracksUses = false
    /// Only the places that use it are collected. Its calls are read where another API causes an analysis.
    package private(set) var isPassive = false
    /// If there are any, it is passive in a binary that has none of these phrases among its strings.
    package private(set) var phrases: [String] = []
    /// Whether a literal that is its last parameter is of interest.
    private(set) var isTelling: (@Sendable (String) -> Bool)?

    package static func function(_ name: String, as title: String? = nil, _ parameters: Parameter...) -> API {
        API(kind: .function, name: name, title: title ?? name, parameters: parameters)
    }

    /// Its first argument is in register 2, after the receiver and the selector.
    package static func method(_ selector: String, _ parameters: Parameter...) -> API {
        API(kind: .selector, name: selector, title: selector, parameters: parameters)
    }

    package static func symbol(_ name: String, as title: String? = nil) -> API {
        API(kind: .symbol, name: name, title: title ?? name, parameters: [], isPassive: true)
    }

    package static func objCClass(_ name: String) -> API { symbol("OBJC_CLASS_$_" + name, as: name) }

    /// A function of which only the places that call it matter.
    package static func passive(_ name: String) -> API { function(name).passive }

    package static func instances(of name: String) -> API {
        API(kind: .symbol, name: "OBJC_CLASS_$_" + name, title: name, parameters: [])
    }

    package static let systemCall = API(
        kind: .systemCall, name: "svc", title: "svc", parameters: [.integer("number", 16), .integer("first", 0)])

    package var followingCallers: API {
        var api = self
        api.followsCallers = true
        return api
    }

    package var trackingUses: API {
        var api = self
        api.tracksUses = true
        return api
    }

    package var passive: API {
        var api = self
        api.isPassive = true
        return api
    }

    /// For a common call that matters only with certain literals, which the same watchlist must name.
    package func onlyBeside(_ phrases: [String]) -> API {
        var api = self
        api.phrases = phrases
        return api
    }

    /// For a very common call. Where its last parameter is plainly a literal that fails the test, it may go unread.
    package func onlyWithText(_ isTelling: @escaping @Sendable (String) -> Bool) -> API {
        var api = self
        api.isTelling = isTelling
        return api
    }

    /// What satisfies two watchers of one name.
    fileprivate func merged(with other: API) -> API {
        var api = other.parameters.count > parameters.count ? other : self
        api.followsCallers = followsCallers || other.followsCallers
        api.tracksUses = tracksUses || other.tracksUses
        api.isPassive = isPassive && other.isPassive
        api.isTelling = nil
        if let first = isTelling, let second = other.isTelling { api.isTelling = { first($0) || second($0) } }
        let active = [self, other].filter { !$0.isPassive }
        api.phrases = active.contains(where: \.phrases.isEmpty) ? [] : active.flatMap(\.phrases)
        return api
    }

    package static func == (left: API, right: API) -> Bool { left.kind == right.kind && left.name == right.name }
    package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

package struct Parameter: Sendable {
    /// How a value is passed, starting at a register.
    package enum Passing: Sendable {
        case integer(bits: Int)
        case object
        case cString
        /// With the register that holds the length, or else the length itself.
        case bytes(lengthRegister: Int?, length: Int = 0)
        /// A `String` or `Data`, in this register and the next.
        case swiftPair
        /// The address of a Swift value whose type is generic or resilient.
        case indirect
        /// A variadic argument, which is on the stack; `register` is its index there.
        case variadic
    }

    package let name: String
    let register: Int
    let passing: Passing
    var names: [Int: String] = [:]
    var isBitSet = false

    package init(_ name: String, _ register: Int, _ passing: Passing = .object) {
        (self.name, self.register, self.passing) = (name, register, passing)
    }

    package static func integer(_ name: String, _ register: Int, bits: Int = 32, names: [Int: String] = [:])
        -> Parameter
    {
        var parameter = Parameter(name, register, .integer(bits: bits))
        parameter.names = names
        return parameter
    }

    package static func flags(_ name: String, _ register: Int, names: [Int: String]) -> Parameter {
        var parameter = integer(name, register, names: names)
        parameter.isBitSet = true
        return parameter
    }

    package static func boolean(_ name: String, _ register: Int) -> Parameter {
        integer(name, register, bits: 1, names: [0: "false", 1: "true"])
    }

    func describe(_ value: Value) -> String {
        let text = value.description(spelling: spell)
        // With no length to go by, only its first bytes were read.
        if case .bytes(nil, _) = passing, value.constantData != nil { return text + "…" }
        return text
    }

    /// A number as Apple's headers name it.
    private func spell(_ number: Int) -> String {
        guard case .integer = passing else { return number == 0 && !isObject ? "null" : String(number) }
        if let name = names[number] { return name }
        guard isBitSet, number != 0 else { return String(number) }
        let known = names.filter { $0.key != 0 && number & $0.key == $0.key }.sorted { $0.key < $1.key }
        let rest = known.reduce(number) { $0 & ~$1.key }
        return (known.map(\.value) + (rest == 0 ? [] : ["0x" + String(rest, radix: 16)])).joined(separator: "|")
    }

    private var isObject: Bool { if case .object = passing { true } else { false } }
}

/// What to collect from code, ready for look-up.
package struct CodeWatch: Sendable {
    package let apis: [API]
    let symbols: NameTable<Int>
    let selectors: NameTable<Int>
    /// Objective-C methods whose implementations are of interest.
    let implementations: NameTable<Bool>
    let systemCall: Int?

    package init(apis: [API], implementations: [String]) {
        let merged = Dictionary(apis.map { ($0, $0) }) { $0.merged(with: $1) }
        self.apis = apis.uniqued().compactMap { merged[$0] }
        let indexed = self.apis.enumerated()
        symbols = NameTable(indexed.filter { [.function, .symbol].contains($1.kind) }.map { ("_" + $1.name, $0) })
        selectors = NameTable(indexed.filter { $1.kind == .selector }.map { ($1.name, $0) })
        self.implementations = NameTable(implementations.map { ($0, true) })
        systemCall = self.apis.firstIndex(of: .systemCall)
    }
}

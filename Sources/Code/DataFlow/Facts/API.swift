/// A function, method or constant whose uses are to be collected, and how to read its arguments.
package struct API: Sendable, Hashable {
    package enum Kind: Sendable {
        /// A C function.
        case function
        case swift
        case selector
        /// A constant or a class. For a class that is not passive, each making of an instance is a call.
        case symbol
        case systemCall
    }

    /// Where and when its calls are read, from the least to the most.
    enum Extent: Sendable, Comparable {
        /// No rule needs it. It is read in the app's own code, after all else.
        case inventory
        case ownCode
        case everywhere
    }

    package let kind: Kind
    /// As a model names it. One `*` stands for any text.
    package let name: String
    package let title: String
    package let parameters: [Parameter]
    /// The later calls that take its result are collected too.
    package private(set) var tracksUses = false
    /// It never causes a library's code to be analysed. Its places are collected, and its calls where there is analysis.
    package private(set) var isPassive = false
    /// So are their arguments, and the tests on the way to them.
    private(set) var tracksGuards = false
    private(set) var extent = Extent.everywhere
    /// Whatever its extent, it is read in a library that implements one of these methods.
    private(set) var handlers: [String] = []
    /// If there are any, it is passive in a binary that has none of these phrases among its strings.
    package private(set) var phrases: [String] = []

    package static func function(_ name: String, as title: String? = nil, _ parameters: Parameter...) -> API {
        API(kind: .function, name: name, title: title ?? name, parameters: parameters)
    }

    /// By its name with its module, such as `Foundation.URL.init(string:)`.
    package static func swift(_ name: String, as title: String, _ parameters: Parameter...) -> API {
        API(kind: .swift, name: name, title: title, parameters: parameters)
    }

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
        kind: .systemCall, name: "svc", title: "svc", parameters: [.integer("number", 0), .integer("first", 1)])

    package var isFunction: Bool { kind == .function || kind == .swift }

    package var trackingUses: API {
        var api = self
        api.tracksUses = true
        return api
    }

    package var trackingGuards: API {
        var api = trackingUses
        api.tracksGuards = true
        return api
    }

    package var passive: API {
        var api = self
        api.isPassive = true
        return api
    }

    package var forInventory: API {
        var api = passive
        if !parameters.isEmpty { api.extent = .inventory }
        return api
    }

    /// For a rule that judges only the app's own calls, and a library's where that has one of the watched `handlers`.
    package func inOwnCode(orBeside handlers: [String] = []) -> API {
        var api = self
        api.extent = .ownCode
        api.handlers = handlers
        return api
    }

    /// For a common call that matters only with certain literals, which the same watchlist must name.
    package func onlyBeside(_ phrases: [String]) -> API {
        var api = self
        api.phrases = phrases
        return api
    }

    /// What satisfies two watchers of one name.
    func merged(with other: API) -> API {
        var api = other.parameters.count > parameters.count ? other : self
        api.tracksUses = tracksUses || other.tracksUses
        api.isPassive = isPassive && other.isPassive
        api.tracksGuards = tracksGuards || other.tracksGuards
        api.extent = max(extent, other.extent)
        api.handlers = handlers + other.handlers
        let active = [self, other].filter { !$0.isPassive }
        api.phrases = active.contains(where: \.phrases.isEmpty) ? [] : active.flatMap(\.phrases)
        return api
    }

    package static func == (left: API, right: API) -> Bool { left.kind == right.kind && left.name == right.name }
    package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

package struct Parameter: Sendable {
    /// Which of a call's values it is.
    package enum Position: Sendable, ExpressibleByIntegerLiteral {
        /// Among the declared arguments, from zero.
        case argument(Int)
        case last
        case firstVariadic

        package init(integerLiteral index: Int) { self = .argument(index) }
    }

    package let name: String
    let position: Position
    let reading: Reading
    var names: [Int: String] = [:]
    var isBitSet = false

    package init(_ name: String, _ position: Position, _ reading: Reading = .value) {
        self.name = name
        self.position = position
        self.reading = reading
    }

    package static func integer(_ name: String, _ position: Position, bits: Int = 32, names: [Int: String] = [:])
        -> Parameter
    {
        var parameter = Parameter(name, position, .integer(bits: bits))
        parameter.names = names
        return parameter
    }

    package static func flags(_ name: String, _ position: Position, names: [Int: String]) -> Parameter {
        var parameter = integer(name, position, names: names)
        parameter.isBitSet = true
        return parameter
    }

    package static func boolean(_ name: String, _ position: Position) -> Parameter {
        integer(name, position, bits: 1, names: [0: "false", 1: "true"])
    }

    func place(in shape: CallShape) -> Place? {
        let place: Place? =
            switch position {
            case .argument(let index): shape.argument(index)
            case .last: shape.argument(shape.arguments.count - 1)
            case .firstVariadic: Place(side: .argument, port: Port.overflow, isIndirect: true, size: 8)
            }
        return place.map { shape.read($0, as: reading) }
    }

    func describe(_ value: Value) -> String {
        let text = value.description(spelling: spell)
        // With no length to go by, only its first bytes were read.
        if case .bytes(nil, _) = reading, value.constantData != nil { return text + "…" }
        return text
    }

    /// A number as Apple's headers name it.
    private func spell(_ number: Int) -> String {
        guard case .integer = reading else { return number == 0 && reading != .value ? "null" : String(number) }
        if let name = names[number] { return name }
        guard isBitSet, number != 0 else { return String(number) }
        let known = names.filter { $0.key != 0 && number & $0.key == $0.key }.sorted { $0.key < $1.key }
        let rest = known.reduce(number) { $0 & ~$1.key }
        return (known.map(\.value) + (rest == 0 ? [] : ["0x" + String(rest, radix: 16)])).joined(separator: "|")
    }
}

import Bytes
import Demangling
import Text

/// Where the arguments and the result of one API lie. It turns the words of a model into ports.
struct CallShape {
    /// A value of these types carries no data of interest.
    private static let scalars: Set = [
        "Swift.Bool", "Swift.Int", "Swift.UInt", "Swift.Int32", "Swift.UInt32", "Swift.Int64", "Swift.UInt64",
        "Swift.String.Index", "Swift.Range", "Swift.StaticString", "Swift.String.Encoding", "__C._NSRange",
        "__C.NSComparisonResult", "__C.NSStringCompareOptions", "Foundation.CharacterSet", "Foundation.Locale",
    ]
    /// The beginnings of selectors that put their arguments into their receiver.
    private static let mutators = ["set", "add", "append", "insert", "replace", "push"]
    private static let members = ["url", "content"]

    let language: Model.Language
    private(set) var arguments: [Place?] = []
    private(set) var labels: [String] = []
    private(set) var receiver: Place?
    private(set) var result: Place?
    private(set) var defaultTransfers: [Transfer] = []

    /// A C function, of which nothing says how many arguments it has.
    init() {
        language = .c
        arguments = (0..<Port.ordinaryCount).map { Place(side: .argument, port: $0) }
        let result = Place(side: .result)
        self.result = result
        for case var argument? in arguments {
            defaultTransfers.append(Transfer(input: argument, kind: .derives, output: result))
            argument.isIndirect = true
            argument.size = Layout.opaqueSize
            defaultTransfers.append(Transfer(input: nil, kind: .derives, output: argument))
        }
    }

    init(selector: String) {
        language = .objc
        labels = selector.utf8.last == UInt8(ascii: ":") ? selector.pieces(separatedBy: ":").filter { !$0.isEmpty } : []
        let count = min(selector.utf8.count { $0.is(":") }, 16)
        arguments = (0..<count).map { Self.place(ofRegister: 2 + $0, count: 1) }
        let (receiver, result) = (Place(side: .argument), Place(side: .result))
        self.receiver = receiver
        self.result = result
        let mutates = count > 0 && Self.mutators.contains(where: selector.begins)
        let isInitialiser = selector.begins(with: "init")
        if !mutates {
            defaultTransfers.append(Transfer(input: receiver, kind: isInitialiser ? .moves : .derives, output: result))
        }
        for case (let index, let argument?) in arguments.enumerated()
        where index >= labels.count || labels[index] != "error" {
            defaultTransfers.append(Transfer(input: argument, kind: .derives, output: mutates ? receiver : result))
        }
    }

    init(_ symbol: SwiftSymbol, _ convention: SwiftConvention, types: TypeTable) {
        language = .swift
        let list = symbol.name.pieces(separatedBy: "(").dropFirst().first?.removing(suffix: ")") ?? ""
        labels = (symbol.kind == .setter ? ["_"] : []) + list.pieces(separatedBy: ":").filter { !$0.isEmpty }
        func size(_ type: SwiftTypeName?) -> Int64 {
            guard let type, !type.isGeneric else { return 0 }
            return types.layout(of: type).size
        }
        arguments = zip(convention.parameters, symbol.parameterTypes).map { location, type in
            type.name == "Swift.Double"
                ? Place(side: .argument, port: Port.firstFloat) : Self.place(of: location, size: size(type))
        }
        let owner = symbol.name.pieces(separatedBy: "(")[0].pieces(separatedBy: ".").dropLast().joined(separator: ".")
        let isConcrete = owner == "Swift.String" || owner.begins(with: "Foundation.")
        receiver =
            owner == "Swift.Double"
            ? Place(side: .argument, port: Port.firstFloat)
            : Self.place(
                of: convention.receiver, size: isConcrete ? size(SwiftTypeName(name: owner, kind: .structure)) : 0)
        if case .registers(let first, let count) = convention.result {
            let isYielded = symbol.kind == .modify
            result = Place(side: .result, port: first, count: count, isIndirect: isYielded)
        } else {
            result = Self.place(of: convention.result, size: size(symbol.resultType), isResult: true)
        }
        addDefaultTransfers(of: symbol)
    }

    private mutating func addDefaultTransfers(of symbol: SwiftSymbol) {
        let typed = zip(arguments, symbol.parameterTypes).compactMap { place, type in place.map { ($0, type) } }
        let closures = typed.filter { $0.1.unwrapped.name == SwiftTypeName.closureName }.map(\.0)
        var inputs =
            typed.filter { Self.carriesData($0.1) }.map(\.0) + (symbol.isStatic ? [] : [receiver].compactMap { $0 })
        var outputs: [Place] = []
        let returnsNothing = symbol.resultType.map { $0.kind == .tuple && $0.arguments.isEmpty } ?? true
        if let result, symbol.resultType.map(Self.carriesData) == true { outputs.append(result) }
        if let receiver, receiver.port == Port.context, returnsNothing, !symbol.isStatic, closures.isEmpty {
            outputs.append(receiver)
        }
        for closure in closures {
            let parameters = Place(side: .closureParameter, count: Port.ordinaryCount, closurePort: closure.port)
            defaultTransfers += inputs.map { Transfer(input: $0, kind: .derives, output: parameters) }
        }
        inputs += closures.map { Place(side: .closureResult, closurePort: $0.port) }
        for output in outputs {
            defaultTransfers += inputs.filter { $0 != output }.map {
                Transfer(input: $0, kind: .derives, output: output)
            }
        }
    }

    private static func carriesData(_ type: SwiftTypeName) -> Bool {
        let type = type.unwrapped
        return type.kind != .function && type.kind != .metatype && !scalars.contains(type.name)
    }

    private static func place(of location: SwiftConvention.Location, size: Int64, isResult: Bool = false) -> Place? {
        switch location {
        case .none: return nil
        case .registers(20, _): return Place(side: .argument, port: Port.context)
        case .registers(let first, let count): return place(ofRegister: first, count: count)
        case .indirect(let register):
            guard register < Port.ordinaryCount || register == 20 || isResult else { return nil }
            return Place(side: .argument, port: register == 20 ? Port.context : register, isIndirect: true, size: size)
        }
    }

    private static func place(ofRegister first: Int, count: Int) -> Place {
        guard first >= Port.ordinaryCount else {
            return Place(side: .argument, port: first, count: min(count, Port.ordinaryCount - first))
        }
        return Place(
            side: .argument, port: Port.overflow, isIndirect: true, offset: 8 * Int64(first - Port.ordinaryCount),
            size: 8 * Int64(count))
    }

    func argument(_ index: Int) -> Place? { arguments.indices.contains(index) ? arguments[index] : nil }

    /// Nil where this overload has no such value.
    func place(of access: Access) -> Place? {
        guard var place = place(of: access.base) else { return nil }
        for suffix in access.suffixes {
            switch suffix {
            case .pointee:
                place.size = place.isIndirect ? place.size : language == .swift || place.side != .argument ? 0 : 32
                place.isIndirect = true
                place.count = 1
            case .words(let count):
                place.isIndirect = true
                place.lengthPort = argument(count)?.port
            case .element: place.isElement = true
            case .member(let name): place.member = Self.members.firstIndex(of: name) ?? Self.members.count
            case .stored: place.isStored = true
            case .method: place.closureForm = .selector
            case .result: place = Place(side: .closureResult, closurePort: place.port, closureForm: form(of: place))
            case .parameter(let index):
                let form = form(of: place)
                let first = form == .pair ? 0 : form == .block ? 1 : 2
                place = Place(
                    side: .closureParameter, port: first + (index ?? 0),
                    count: index == nil ? Port.ordinaryCount - first : 1, closurePort: place.port, closureForm: form)
            case .reading(let reading): place = read(place, as: reading)
            }
        }
        return place
    }

    func read(_ place: Place, as reading: Reading) -> Place {
        var place = place
        place.reading = reading
        if case .bytes(let index?, _) = reading { place.lengthPort = argument(index)?.port }
        return place
    }

    private func form(of closure: Place) -> Place.ClosureForm {
        closure.closureForm == .selector ? .selector : language == .swift ? .pair : .block
    }

    private func place(of base: Access.Base) -> Place? {
        switch base {
        case .argument(let index): argument(index)
        case .labelled(let label): labels.firstIndex(of: label).flatMap(argument)
        case .receiver: receiver
        case .result: result
        case .call: Place(side: .call)
        case .resultAddress: Place(side: .argument, port: Port.indirectResult, isIndirect: true)
        case .floatArgument: Place(side: .argument, port: Port.firstFloat)
        case .floatResult: Place(side: .result, port: Port.firstFloat, count: Port.floatCount)
        case .parameter(let index): Place(side: .parameter, port: (language == .objc ? 2 : 0) + index)
        case .variadic: Place(side: .argument, port: Port.overflow, isIndirect: true, size: 128)
        }
    }
}

extension SwiftTypeName {
    var unwrapped: SwiftTypeName { name == "Swift.Optional" ? arguments.first?.unwrapped ?? self : self }

    /// Whether its size depends on the call.
    fileprivate var isGeneric: Bool {
        kind == .genericParameter || name == Self.opaqueName
            || (kind != .class && arguments.contains(where: \.isGeneric))
    }
}

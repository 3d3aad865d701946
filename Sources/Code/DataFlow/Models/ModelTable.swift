import Bytes
import Text

/// The models of APIs, by name.
package struct ModelTable: Sendable {
    package struct Malformed: Error, CustomStringConvertible {
        package let description: String
    }

    private struct Line {
        let language: Model.Language
        let name: String
        let model: Model
    }

    private static let builtIn: [Line] = [
        PackageResources.library_models, PackageResources.sources_models, PackageResources.sinks_models,
        PackageResources.swiftui_models, PackageResources.wrappers_models,
    ].flatMap { $0.withView(\.string).pieces(separatedBy: "\n").flatMap { (try? parse($0)) ?? [] } }

    private let c, objc, swift: NameTable<[Model]>

    /// `extra` are lines of a policy, which add to the models that are built in.
    package init(extra: [String] = []) {
        let lines = Self.builtIn + extra.flatMap { (try? Self.parse($0)) ?? [] }
        func table(_ language: Model.Language) -> NameTable<[Model]> {
            var models: [String: [Model]] = [:]
            for line in lines where line.language == language { models[line.name, default: []].append(line.model) }
            return NameTable(models.map { ($0.key, $0.value) })
        }
        (c, objc, swift) = (table(.c), table(.objc), table(.swift))
    }

    /// Those of the name itself, or else of the most specific pattern that it matches.
    func models(of name: ByteView, in language: Model.Language) -> [Model] {
        switch language {
        case .c: c[name] ?? []
        case .objc: objc[name] ?? []
        case .swift: swift[name] ?? []
        }
    }

    package static func check(_ line: String) throws(Malformed) { _ = try parse(line) }

    private static func parse(_ line: String) throws(Malformed) -> [Line] {
        let columns = line.utf8.split(whereSeparator: \.isWhitespace).map { String(decoding: $0, as: UTF8.self) }
        guard let verb = columns.first, !verb.begins(with: "#") else { return [] }
        guard columns.count >= 3, let language = Model.Language(rawValue: columns[1]) else {
            throw Malformed(description: "a model begins with its kind, then c, objc or swift, then a name")
        }
        let effect = try effect(verb, Array(columns.dropFirst(3)))
        return expand(columns[2]).map { name in
            let parts = language == .objc ? name.pieces(separatedBy: ".") : []
            guard parts.count == 2 else { return Line(language: language, name: name, model: Model(effect: effect)) }
            let model = Model(receivers: parts[0].pieces(separatedBy: "|"), effect: effect)
            return Line(language: language, name: parts[1], model: model)
        }
    }

    /// `a{b,c}` stands for `ab` and `ac`.
    package static func expand(_ pattern: String) -> [String] {
        let bytes = pattern.utf8
        guard let open = bytes.firstIndex(of: UInt8(ascii: "{")),
            let close = bytes[open...].firstIndex(of: UInt8(ascii: "}"))
        else { return [pattern] }
        let choices = pattern[bytes.index(after: open)..<close].split(separator: ",", omittingEmptySubsequences: false)
        let endings = expand(String(pattern[bytes.index(after: close)...]))
        return choices.flatMap { choice in endings.map { pattern[..<open] + choice + $0 } }.prefix(1024).map { $0 }
    }

    private static func effect(_ verb: String, _ columns: [String]) throws(Malformed) -> Model.Effect {
        func access(_ index: Int) throws(Malformed) -> Access { try self.access(columns[index]) }
        func named<Kind>(_ kind: Kind?, _ index: Int) throws(Malformed) -> Kind {
            guard let kind else { throw Malformed(description: "\"\(columns[index])\" is not known for a \(verb)") }
            return kind
        }
        switch (verb, columns.count) {
        case ("source", 2): return try .source(access(0), named(SourceKind(rawValue: columns[1]), 1))
        case ("sink", 2...3):
            let label = columns.count == 3 ? try access(2) : nil
            return try .sink(access(0), named(SinkKind(rawValue: columns[1]), 1), label: label)
        case ("summary", 3): return try .transfer(access(0), named(Transfer.Kind(rawValue: columns[1]), 1), access(2))
        case ("passes", 0): return .passes
        case ("opaque", 0): return .opaque
        case ("extracts", 0): return .extracts
        case ("compares", 0): return .compares(isZeroWhereEqual: false)
        case ("orders", 0): return .compares(isZeroWhereEqual: true)
        case ("prompts", 0): return .prompts
        case ("secures", 0): return .secures
        case ("treats", 1): return try .treats(named(Treatments.names[columns[0]], 0))
        case ("returns", 1): return .returns(className: columns[0])
        case ("load", 2): return try .load(key: access(0), into: access(1))
        case ("store", 2): return try .store(access(0), key: access(1))
        case ("guard", 1): return try .guards(named(GuardKind(rawValue: columns[0]), 0))
        case ("pairs", 2): return try .pairs(access(0), key: access(1))
        case ("named", 1): return try .named(by: access(0))
        case ("builds", 2...):
            let shape = try named(Builder.Shape(rawValue: columns[0]), 0)
            return try .builds(shape, columns.indices.dropFirst().map(access))
        default:
            throw Malformed(
                description: "\"\(verb)\" with \(columns.count.counting("column")) after the name is no model")
        }
    }

    private static func access(_ text: String) throws(Malformed) -> Access {
        let parts = text.pieces(separatedBy: ".").map { part -> (name: String, index: String?) in
            let halves = (part.removing(suffix: "]") ?? part).pieces(separatedBy: "[")
            return (halves.first ?? "", halves.count == 2 ? halves[1] : nil)
        }
        let suffixes = parts.dropFirst().map { suffix($0.name, $0.index) }
        guard let base = parts.first.flatMap({ base($0.name, $0.index) }), !suffixes.contains(nil) else {
            throw Malformed(description: "\"\(text)\" does not name a value; write Argument[0], Self or Return")
        }
        return Access(base: base, suffixes: suffixes.compactMap { $0 })
    }

    private static func position(_ index: String?) -> Int? { index.flatMap { UInt8($0) }.map(Int.init) }

    private static func base(_ name: String, _ index: String?) -> Access.Base? {
        switch (name, index) {
        case ("Argument", let index?): position(index).map { .argument($0) } ?? .labelled(index)
        case ("Parameter", _): position(index).map { .parameter($0) }
        case ("Variadic", nil): .variadic
        case ("Self", nil): .receiver
        case ("Return", nil): .result
        case ("ReturnAddress", nil): .resultAddress
        case ("Float", nil): .floatArgument
        case ("FloatReturn", nil): .floatResult
        case ("Call", nil): .call
        default: nil
        }
    }

    private static func suffix(_ name: String, _ index: String?) -> Access.Suffix? {
        switch (name, index) {
        case ("Pointee", nil): .pointee
        case ("Words", _): position(index).map { .words($0) }
        case ("Element", nil): .element
        case ("Member", let member?): .member(member)
        case ("Parameter", _): .parameter(position(index))
        case ("Return", nil): .result
        case ("Stored", nil): .stored
        case ("Method", nil): .method
        case ("Text", nil): .reading(.cString)
        case ("Bits", _): position(index).flatMap { (1...64).contains($0) ? .reading(.integer(bits: $0)) : nil }
        case ("Bytes", _): .reading(.bytes(lengthArgument: position(index)))
        default: nil
        }
    }
}

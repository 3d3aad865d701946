import Bytes
import DataFlow
import Text

/// One line of `script.models`: something that an API does with data.
struct ScriptModel: Sendable {
    /// One of a call's values. For a property, `Self` is its object, `Argument[0]` what is assigned and `Return` what is read.
    struct Access: Sendable {
        enum Base: Sendable, Equatable {
            case receiver, result, everyArgument
            case argument(Int)
        }

        let base: Base
        var members: [String] = []
        /// Of the function that lies there.
        var parameter: Int?

        init?(_ text: String) {
            let parts = text.pieces(separatedBy: ".")
            func inside(_ part: String, _ label: String) -> String? {
                part.removing(prefix: label + "[")?.removing(suffix: "]")
            }
            switch parts.first {
            case "Self": base = .receiver
            case "Return": base = .result
            case "Variadic": base = .everyArgument
            default:
                guard let index = parts.first.flatMap({ inside($0, "Argument") }).flatMap({ Int($0) }) else {
                    return nil
                }
                base = .argument(index)
            }
            members = parts.compactMap { inside($0, "Member") }
            parameter = parts.last.flatMap { inside($0, "Parameter") }.flatMap { Int($0) }
            guard parts.count == 1 + members.count + (parameter == nil ? 0 : 1) else { return nil }
        }
    }

    enum Effect: Sendable {
        case source(Access, SourceKind)
        case sink(Access, SinkKind, label: Access?)
        /// Rules and the inventory read these values.
        case notes(ScriptUse.Topic, [(name: String, access: Access)])
        /// Its result is these values themselves.
        case returns([Access])
        case passes([Access], Treatments)
        case opaque
        /// It runs a function with a value, or with each item of one, and its result is that function's.
        case runs(Access, with: Access?, isEach: Bool)
        case pairs(Access, key: Access?)
        case named(by: Access)
        case guards(GuardKind)
        /// Models know its result by this name.
        case makes(String)
        /// React's `createElement`, `useState`, `setState` and `useContext`.
        case renders, keepsState, setsState, readsContext
    }

    enum Receiver: Sendable, Equatable {
        /// It is a global, or a package itself.
        case none
        case any
        case named(String)
    }

    let receiver: Receiver
    let name: String
    let isProperty: Bool
    let effect: Effect
    /// It holds only where this value is this text, or is what `URL` or `set` stand for.
    let condition: (access: Access, text: String)?

    static let lines = PackageResources.script_models.withView(\.string).pieces(separatedBy: "\n").filter {
        !$0.begins(with: "#")
    }
    static let all = lines.flatMap(parse)

    /// Empty if the line is no model.
    static func parse(_ line: String) -> [ScriptModel] {
        var columns = line.pieces(separatedBy: " ")
        var condition: (Access, String)?
        if columns.count > 4, columns[columns.count - 3] == "when", let access = Access(columns[columns.count - 2]) {
            condition = (access, columns[columns.count - 1])
            columns.removeLast(3)
        }
        guard columns.count >= 2, let effect = effect(columns[0], Array(columns.dropFirst(2))) else { return [] }
        return ModelTable.expand(columns[1]).compactMap { pattern in
            let parts = pattern.pieces(separatedBy: ".")
            guard let last = parts.last else { return nil }
            let property = last.removing(suffix: "=")
            return ScriptModel(
                receiver: parts.count == 1 ? .none : parts[0] == "*" ? .any : .named(parts[0]), name: property ?? last,
                isProperty: property != nil, effect: effect, condition: condition)
        }
    }

    private static func effect(_ verb: String, _ columns: [String]) -> Effect? {
        let values = columns.compactMap(Access.init)
        let word = columns.first { Access($0) == nil } ?? ""
        let (first, second) = (values.first, values.dropFirst().first)
        switch verb {
        case "source": return first.flatMap { value in SourceKind(rawValue: word).map { .source(value, $0) } }
        case "sink": return first.flatMap { value in SinkKind(rawValue: word).map { .sink(value, $0, label: second) } }
        case "notes":
            let named = columns.dropFirst().map { $0.pieces(separatedBy: "=") }.compactMap { halves in
                halves.last.flatMap(Access.init).map { (halves[0], $0) }
            }
            return ScriptUse.Topic(rawValue: word).flatMap {
                named.count == columns.count - 1 ? .notes($0, named) : nil
            }
        case "returns" where word.isEmpty: return .returns(values)
        case "passes" where word.isEmpty: return .passes(values, [])
        case "escapes" where word.isEmpty: return .passes(values, .escaped)
        case "opaque": return .opaque
        case "runs", "maps": return first.map { .runs($0, with: second, isEach: verb == "maps") }
        case "pairs": return first.map { .pairs($0, key: second) }
        case "named": return first.map { .named(by: $0) }
        case "guard": return GuardKind(rawValue: word).map { .guards($0) }
        case "makes": return .makes(word)
        case "renders": return .renders
        case "keeps-state": return .keepsState
        case "sets-state": return .setsState
        case "reads-context": return .readsContext
        default: return nil
        }
    }
}

import Bytes
import JavaScript
import Text

extension Resolver {
    /// The name of a function, or of the nearest one around it that has one. What a minifier makes up is left out, since
    /// it changes with every build.
    func functionName(_ function: FunctionID) -> String? {
        sequence(first: function) { $0 == 0 ? nil : self.graph[function: $0].parent }.prefix(8).lazy
            .map { self.graph[function: $0].name }
            .filter { $0 != self.words.default && $0 != self.words.value && $0 != self.words.exports }
            .map { self.names[$0] }.first { $0.utf8.count > 3 && !$0.begins(with: "_") }?.shortened(to: 80)
    }

    /// A call in JavaScript's notation, whether it was source or bytecode. Of its strings it shows only `shown`, since
    /// any other could be a secret.
    func excerpt(of call: Node, title: String, showing shown: [String]) -> String {
        func write(_ node: Node, _ levels: Int) -> String {
            let record = graph[node]
            switch record.kind {
            case .text: return shown.contains(names[record.first]) ? "\"\(names[record.first])\"" : "\"…\""
            case .true, .false: return record.kind == .true ? "true" : "false"
            case .nothing: return "null"
            case .this: return "this"
            case .object: return "{…}"
            case .array: return "[…]"
            case .variable where record.first >= 0, .global: return names[record.first]
            case _ where levels == 0: return "…"
            case .read where record.second == words.default || words.indices.contains(record.second):
                return write(record.first, levels - 1)
            case .read:
                let object = write(record.first, levels - 1)
                return (object == "…" ? object : object + ".") + names[record.second]
            case .sum: return write(record.first, levels - 1) + " + " + write(record.second, levels - 1)
            case .call, .construct:
                let callee = apis[node]?.title ?? write(record.first, levels - 1)
                return callee == "…" ? callee : callee + "(" + arguments(of: node, levels - 1) + ")"
            default: return "…"
            }
        }
        func arguments(of call: Node, _ levels: Int) -> String {
            (0..<min(max(graph.argumentCount(of: call), 0), 4)).map { write(graph.argument($0, of: call), levels) }
                .joined(separator: ", ")
        }
        let isAssignment = apis[call]?.models.first?.isProperty == true
        let text =
            isAssignment
            ? title + " = " + write(graph.argument(0, of: call), 3) : title + "(" + arguments(of: call, 3) + ")"
        return text.shortened(to: 120)
    }
}

import Bytes
import JavaScript

/// Turns JavaScript source into a graph.
struct SourceFrontEnd {
    private typealias Index = SyntaxTree.Index

    /// A chain of calls is as deep as it is long, which the parser's own bound does not see.
    private static let deepest = 1000
    /// Of one page's scripts.
    private static let mostErrors = 16

    private var builder: GraphBuilder
    private var parser: Parser
    /// The variable that each name stands for at present, or -1 for a global.
    private var bindings: [Node] = []
    private var shadowed: [(name: Name, variable: Node)] = []
    /// The nearest function that is no arrow, and so has `this` and `arguments`.
    private var receiverFunction: FunctionID = 0
    private var pendingOperands: [Node] = []
    private var depth = 0
    private var isTooDeep = false

    /// Scripts of one page share their globals. What comes before an error is kept.
    static func lift(_ scripts: [Range<Int>], of bytes: ByteView) -> LiftedScript {
        var frontEnd = SourceFrontEnd(byteCount: scripts.reduce(0) { $0 + $1.count })
        var errors: [String] = []
        for script in scripts where errors.count < mostErrors {
            do {
                try frontEnd.parser.begin(script, of: bytes)
                while let statement = try frontEnd.parser.nextStatement() { _ = frontEnd.lower(statement) }
            } catch {
                errors.append(ReadError(error).reason)
            }
        }
        if frontEnd.isTooDeep { errors.append("its JavaScript has an expression more than \(deepest) levels deep") }
        return LiftedScript(
            graph: frontEnd.builder.graph, names: frontEnd.parser.names, words: frontEnd.builder.words,
            gap: errors.first)
    }

    private init(byteCount: Int) {
        parser = Parser(names: StringPool())
        builder = GraphBuilder(forBytes: byteCount, names: &parser.names)
    }

    // These change nothing. A debug build would copy all of `self` to the stack for each call if they said so.
    private mutating func kind(_ node: Index) -> SyntaxTree.Kind { parser.tree.kind(of: node) }
    private mutating func value(_ node: Index) -> Int32 { parser.tree.value(of: node) }
    private mutating func first(_ node: Index) -> Index { parser.tree.first(in: node) }
    private mutating func second(_ node: Index) -> Index { parser.tree.second(in: node) }
    private mutating func locate(_ node: Index) { builder.graph.position = parser.tree.position(of: node) }

    private mutating func lower(_ node: Index) -> Node {
        guard depth < Self.deepest else {
            isTooDeep = true
            return ScriptGraph.unknown
        }
        depth += 1
        defer { depth -= 1 }
        switch kind(node) {
        case .name: return variable(named: value(node))
        case .text, .integer:
            locate(node)
            return builder.graph.add(kind(node) == .text ? .text : .integer, value(node))
        case .true: return ScriptGraph.true
        case .false: return ScriptGraph.false
        case .nothing: return ScriptGraph.nothing
        case .this:
            return receiverFunction == 0 ? ScriptGraph.globalObject : builder.graph.add(.this, receiverFunction)
        case .other, .last, .either, .sum, .equality, .spread: return lowerOperation(node)
        case .array: return lowerArray(node)
        case .object:
            locate(node)
            let object = builder.graph.add(.object)
            for member in parser.tree.children(of: node) { define(member, in: object) }
            return object
        case .member, .index: return lowerAccess(node, of: lower(first(node)))
        case .call, .construct: return lowerCall(node)
        case .assign, .append:
            var assigned = lower(second(node))
            if kind(node) == .append {
                // What the target held before is among its values already.
                assigned = builder.graph.add(.sum, ScriptGraph.unknown, assigned)
            }
            assign(assigned, to: first(node))
            return assigned
        case .function, .generator, .arrow: return lowerFunction(node)
        case .class: return lowerClass(node)
        case .scope:
            let mark = shadowed.count
            for child in parser.tree.children(of: node) { _ = lower(child) }
            closeScope(to: mark)
        case .declaration: declare(value(node))
        case .return: builder.return(lower(first(node)))
        case .property, .getter, .computedProperty: break
        }
        return ScriptGraph.unknown
    }

    private mutating func variable(named name: Name) -> Node {
        if name >= 0, name < bindings.count, bindings[Int(name)] >= 0 { return bindings[Int(name)] }
        return name == builder.words.arguments ? builder.graph.add(.arguments, receiverFunction) : builder.global(name)
    }

    private mutating func declare(_ name: Name) {
        guard name >= 0 else { return }
        if name >= bindings.count { bindings += repeatElement(-1, count: Int(name) + 1024 - bindings.count) }
        shadowed.append((name, bindings[Int(name)]))
        bindings[Int(name)] = builder.graph.add(.variable, name)
    }

    private mutating func closeScope(to mark: Int) {
        while shadowed.count > mark, let (name, variable) = shadowed.popLast() { bindings[Int(name)] = variable }
    }

    private mutating func lowerOperation(_ node: Index) -> Node {
        let operation = kind(node)
        var result: Node?
        for child in parser.tree.children(of: node) {
            let operand = lower(child)
            guard let left = result else {
                result = operand
                continue
            }
            locate(node)
            if operation == .equality { builder.compare(left, operand) }
            result =
                operation == .sum
                ? builder.graph.add(.sum, left, operand)
                : operation == .either ? builder.either(left, operand) : operand
        }
        return operation == .other || operation == .equality ? ScriptGraph.unknown : result ?? ScriptGraph.unknown
    }

    private mutating func lowerAccess(_ node: Index, of object: Node) -> Node {
        let key = kind(node) == .index ? lower(second(node)) : nil
        locate(node)
        return key.map { builder.read(key: $0, of: object) } ?? builder.read(value(node), of: object)
    }

    private mutating func lowerArray(_ node: Index) -> Node {
        let mark = pendingOperands.count
        defer { pendingOperands.removeLast(pendingOperands.count - mark) }
        for item in parser.tree.children(of: node) { pendingOperands.append(lower(item)) }
        locate(node)
        return builder.graph.add(.array, operands: pendingOperands[mark...])
    }

    private mutating func lowerCall(_ node: Index) -> Node {
        let mark = pendingOperands.count
        defer { pendingOperands.removeLast(pendingOperands.count - mark) }
        let head = first(node)
        let callee = lower(head)
        let isMethod = builder.graph[callee].kind == .read || builder.graph[callee].kind == .element
        pendingOperands.append(isMethod ? builder.graph[callee].first : ScriptGraph.nothing)
        for argument in parser.tree.children(of: node).dropFirst() { pendingOperands.append(lower(argument)) }
        locate(kind(head) == .member || kind(head) == .name ? head : node)
        return kind(node) == .call
            ? builder.call(callee, pendingOperands[mark...])
            : builder.graph.add(.construct, callee, operands: pendingOperands[mark...])
    }

    private mutating func define(_ member: Index, in object: Node) {
        switch kind(member) {
        case .property, .getter:
            let given = lower(first(member))
            locate(member)
            builder.write(kind(member) == .getter ? builder.result(of: given) : given, named: value(member), to: object)
        case .computedProperty:
            let (key, given) = (lower(first(member)), lower(second(member)))
            builder.write(given, key: key, to: object)
        case .spread: builder.write(lower(first(member)), named: .spread, to: object)
        default: _ = lower(member)
        }
    }

    private mutating func assign(_ assigned: Node, to target: Index) {
        switch kind(target) {
        case .name:
            let variable = variable(named: value(target))
            guard builder.graph[variable].isVariable else { return }
            builder.graph.assign(assigned, to: variable)
            let record = builder.graph[assigned]
            if record.kind == .function { builder.graph.functions[Int(record.first)].name = value(target) }
            if builder.graph[variable].kind == .global {
                locate(target)
                builder.write(assigned, named: value(target), to: ScriptGraph.globalObject)
            }
        case .member:
            let object = lower(first(target))
            locate(target)
            builder.write(assigned, named: value(target), to: object)
        case .index:
            let (object, key) = (lower(first(target)), lower(second(target)))
            locate(target)
            builder.write(assigned, key: key, to: object)
        case .assign: assign(builder.either(assigned, lower(second(target))), to: first(target))
        case .spread: assign(assigned, to: first(target))
        case .array:
            for (index, item) in parser.tree.children(of: target).enumerated() {
                locate(item)
                let key = builder.graph.add(.integer, Int32(clamping: index))
                assign(kind(item) == .spread ? assigned : builder.read(key: key, of: assigned), to: item)
            }
        case .object:
            for member in parser.tree.children(of: target) {
                locate(member)
                switch kind(member) {
                case .property: assign(builder.read(value(member), of: assigned), to: first(member))
                case .computedProperty:
                    assign(builder.read(key: lower(first(member)), of: assigned), to: second(member))
                // The rest lacks what was taken out, which is often why it is taken out.
                default: assign(ScriptGraph.unknown, to: member)
                }
            }
        default: break
        }
    }

    /// Runs `body` as the inside of a new function, in which its own name stands for it.
    private mutating func addFunction(_ node: Index, _ body: (inout Self, FunctionID) -> Void) -> Node {
        locate(node)
        let function = builder.graph.addFunction(named: value(node))
        let closure = builder.graph[function: function].node
        let (outer, outerReceiver, outerReturned) = (
            builder.graph.currentFunction, receiverFunction, builder.lastReturned
        )
        let mark = shadowed.count
        builder.graph.enter(function)
        builder.lastReturned = ScriptGraph.nothing
        if kind(node) != .arrow { receiverFunction = function }
        if value(node) >= 0 {
            declare(value(node))
            builder.graph.assign(closure, to: variable(named: value(node)))
        }
        body(&self, function)
        closeScope(to: mark)
        builder.graph.functions[Int(function)].size = Int32(builder.graph.nodes.count) - closure
        builder.graph.enter(outer)
        (receiverFunction, builder.lastReturned) = (outerReceiver, outerReturned)
        return closure
    }

    private mutating func lowerFunction(_ node: Index) -> Node {
        addFunction(node) { frontEnd, function in frontEnd.lowerBody(of: node, as: function) }
    }

    private mutating func lowerBody(of node: Index, as function: FunctionID) {
        let (tree, mark) = (parser.tree, shadowed.count)
        tree.forEachName(inPattern: first(node)) { declare($0) }
        var count: Int32 = 0
        for parameter in tree.children(of: first(node)) {
            locate(parameter)
            assign(builder.graph.add(.parameter, function, count), to: parameter)
            count += 1
        }
        builder.graph.functions[Int(function)].parameterCount = count
        builder.graph.functions[Int(function)].isGenerator = kind(node) == .generator
        _ = lower(second(node))
        closeScope(to: mark)
    }

    /// A class is its constructor, which also stands for its prototype and all its instances.
    private mutating func lowerClass(_ node: Index) -> Node {
        addFunction(node) { frontEnd, function in
            let object = frontEnd.builder.graph[function: function].node
            frontEnd.builder.write(frontEnd.lower(frontEnd.first(node)), named: .spread, to: object)
            let constructor = frontEnd.parser.names.find("constructor")
            for member in frontEnd.parser.tree.children(of: node).dropFirst() {
                if frontEnd.kind(member) == .property, frontEnd.value(member) == constructor {
                    frontEnd.lowerBody(of: frontEnd.first(member), as: function)
                } else {
                    frontEnd.define(member, in: object)
                }
            }
        }
    }
}

/// What a front end hands to the analysis.
struct LiftedScript {
    var graph: ScriptGraph
    var names: StringPool
    let words: Vocabulary
    /// Why some of the script is not in the graph.
    let gap: String?
}

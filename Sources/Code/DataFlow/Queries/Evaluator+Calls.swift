import Bytes
import Text

// What a call gives, by its model.
extension Evaluator {
    private static let mostInputs = 6

    func source(_ call: CallID) -> Value.Source {
        if let known = sources[call] { return known }
        let instruction = program.graph[call: call]
        let callee = program.callees[instruction.target]
        let argument = callee.shape.argument(0).flatMap { program.graph.argument($0.port, of: call)?.number }
        let source = Value.Source(
            name: callee.name, title: callee.title, address: instruction.address,
            argument: argument.map(Int.init), guardKind: solvers.resolver.targets(of: call).summary?.guardKind)
        sources.insert(source, for: call)
        return source
    }

    func value(ofCall call: CallID, _ side: Place.Side, port: Int, isPart: Bool) -> Value {
        guard let summary = solvers.resolver.targets(of: call).summary else { return .unknown }
        let callee = program.callees[program.graph[call: call].target]
        let transfers =
            summary.keepsContent ? summary.transfers.filter { $0.output.side == side && $0.output.covers(port) } : []
        var value: Value
        if let builder = summary.builder, builder.shape != .insertion, !isPart {
            value = built(by: builder, at: call)
        } else if let modelled = self.value(of: transfers, at: call), !isMutable(resultOf: call, holding: modelled) {
            value = modelled
            if isPart { value.form = modelled.isConstantData ? .derived(modelled) : .unknown }
        } else {
            // A C function with no model is taken to read every register that was just set.
            let declared =
                callee.shape.language == .c && !summary.isAssumed ? [] : callee.shape.arguments.compactMap { $0 }
            let places = (callee.shape.receiver.map { [$0] } ?? []) + declared.prefix(Self.mostInputs)
            value = Value(unknownFrom: places.map { self.value(of: $0, at: call) })
            value.producer = callee.isBridge ? nil : callee.title
        }
        value.sources.insert(source(call), at: 0)
        return value
    }

    /// Nil unless the call only converts or joins its inputs.
    private func value(of transfers: [Transfer], at call: CallID) -> Value? {
        guard !transfers.isEmpty else { return nil }
        func inputs(_ kind: Transfer.Kind) -> [Place] { transfers.filter { $0.kind == kind }.compactMap(\.input) }
        if let input = inputs(.converts).first { return value(of: input, at: call) }
        if let format = inputs(.formats).first { return formatted(format, with: inputs(.derives).first, at: call) }
        if case let components = inputs(.joinsPath), !components.isEmpty {
            return Value(path: components.map { value(of: $0, at: call) })
        }
        guard let output = transfers.first(where: { $0.kind == .appends })?.output else { return nil }
        let parts = (output.side == .argument ? [output] : []) + inputs(.appends)
        return Value(joining: parts.map { value(of: $0, at: call) })
    }

    /// What an `NSMutableString` or `NSMutableData` was made of is not what it holds later.
    private func isMutable(resultOf call: CallID, holding value: Value) -> Bool {
        let callee = program.callees[program.graph[call: call].target]
        guard callee.isSelector else { return false }
        if case .collection = value.form { return false }
        return callee.name == "mutableCopy"
            || solvers.resolver.receiver(of: call).foreign.contains { $0.begins(with: "NSMutable") }
    }

    /// The blanks that constants fill are filled in, and the others are left as they are.
    private func formatted(_ format: Place, with values: Place?, at call: CallID) -> Value {
        let pattern = value(of: format, at: call)
        guard let text = pattern.text, var place = values else { return Value(joining: [pattern, .unknown]) }
        let pieces = text.split(separator: "%", omittingEmptySubsequences: false).map(String.init)
        var items: [Value] = []
        if place.port == Port.overflow {
            place.size = 8
            for index in 0..<min(pieces.count - 1, Self.mostInputs) {
                place.offset = 8 * Int64(index)
                items.append(value(of: place, at: call))
            }
        } else if case .collection(let found) = value(of: place, at: call).form {
            items = found.filter { $0.text != nil }.count == pieces.count - 1 ? found.filter { $0.text != nil } : []
        }
        let filled = pieces.enumerated().map { index, piece -> String in
            guard index > 0 else { return piece }
            let constant = piece.begins(with: "@") && index <= items.count ? items[index - 1].text : nil
            return constant.map { $0 + piece.dropFirst() } ?? "%" + piece
        }
        let isWhole = items.count == pieces.count - 1 && items.allSatisfy { $0.text != nil }
        var result = Value(unknownFrom: [pattern] + items)
        result.form = isWhole ? .text(filled.joined()) : .template([filled.joined(), nil])
        return result
    }

    private func built(by builder: Builder, at call: CallID) -> Value {
        let places = builder.places
        func item(_ index: Int, of place: Place) -> Value {
            var place = place
            (place.isIndirect, place.size, place.offset) = (true, 8, 8 * Int64(index))
            return value(of: place, at: call)
        }
        func count(_ place: Place?) -> Range<Int> {
            let number = place.flatMap { program.graph.argument($0.port, of: call)?.number }
            return 0..<Int(min(max(number ?? 0, 0), Int64(Bounds.collectionItems)))
        }
        switch (builder.shape, places.count) {
        case (.pairs, 3):
            return Value(collection: count(places[2]).flatMap { [item($0, of: places[0]), item($0, of: places[1])] })
        case (.items, 2): return Value(collection: count(places[1]).map { item($0, of: places[0]) })
        case (.nothing, _): return Value(text: "")
        case (.pair, 2): return Value(collection: places.map { value(of: $0, at: call) })
        case (.list, 2):
            var items = [item(0, of: places[1]), value(of: places[0], at: call)]
            for index in stride(from: 1, to: 16, by: 2) {
                let next = item(index, of: places[1])
                guard next.integer != 0, budget > 0 else { break }
                items += [item(index + 1, of: places[1]), next]
            }
            return Value(collection: items)
        case (.optionSet, 1):
            guard case .collection(let members) = value(of: places[0], at: call).form else { return .unknown }
            let numbers = members.compactMap(\.integer)
            return numbers.count == members.count ? Value(form: .integer(numbers.reduce(0, |))) : .unknown
        default: return .unknown
        }
    }

    /// What the function that makes a mutable dictionary then puts into it.
    func adding(insertionsInto leaf: Leaf, to value: Value) -> Value {
        let function: FunctionID
        switch leaf {
        case .allocation(let node, 0) where value.className != nil: function = program.graph[node: node].function
        case .external(let call, .result, 0, false): function = program.graph[call: call].function
        default: return value
        }
        var added: [Value] = []
        for call in insertions(in: function) where added.count < 2 * Bounds.collectionItems {
            guard let builder = program.callees[program.graph[call: call].target].summary.builder, budget > 0,
                words(of: builder.places[0], at: call).first.map(leaves)?.contains(leaf) == true
            else { continue }
            added += builder.places[1...].map { self.value(of: $0, at: call) }
        }
        guard !added.isEmpty else { return value }
        let earlier: [Value] = if case .collection(let items) = value.form { items } else { [] }
        var result = Value(unknownFrom: [value] + added)
        (result.form, result.className, result.identity) = (
            .collection(earlier + added), value.className, value.identity
        )
        return result
    }

    private func insertions(in function: FunctionID) -> [CallID] {
        if let known = insertions[function] { return known }
        let found = program.graph.functions[Int(function)].calls.filter { call in
            guard program.graph[call: call].kind == .named else { return false }
            let builder = program.callees[program.graph[call: call].target].summary.builder
            return builder?.shape == .insertion && builder?.places.count == 3
        }
        insertions.insert(found, for: function)
        return found
    }

    func value(ofSpecialised call: CallID) -> Value {
        let pair = Place(side: .argument, count: 2)
        guard program.frontEnd.role(of: program.graph[call: call].target) == .dataInitialiser else {
            return value(of: Place(side: .argument), at: call)
        }
        var input = value(of: pair, at: call)
        if let start = program.graph.argument(0, of: call), let end = program.graph.argument(1, of: call),
            start.node == end.node, (1...4096).contains(end.offset &- start.offset), start.number == nil
        {
            let reading = Reading.bytes(lengthArgument: nil, length: Int(end.offset - start.offset))
            input = value(of: Place(side: .argument, reading: reading), at: call)
        }
        if case .collection(let items) = input.form, let bytes = Value.bytes(in: items) { input.form = .bytes(bytes) }
        return Value(derivedFrom: [input])
    }
}

// The walk into callees and out to callers.
extension Solver {
    func followResult(port: Int, of call: CallID, _ path: PathID, _ cursor: Cursor) {
        let (targets, cursor) = (resolver.targets(of: call), cursor.crossing(call: call))
        if targets.isUnresolved { note(.unresolvedCall(call), cursor) }
        for function in targets.functions {
            if mode == .definitions, paths.displacement(of: path) != nil,
                [.collectionLiteral, .dataInitialiser].contains(program.frontEnd.role(of: function))
            {
                add(.specialised(call), cursor)
            } else {
                apply(Goal(kind: .returns, subject: function, port: Int32(port), path: path), cursor)
            }
        }
        if let summary = targets.summary { _ = followModel(summary, at: call, .result, port: port, path, cursor) }
    }

    /// Returns whether the call defines what the path leads to.
    func followEffects(of call: CallID, port: Int, _ path: PathID, _ cursor: Cursor) -> Bool {
        guard program.graph[call: call].kind != .return else {
            if goals.keys[Int(cursor.goal)].kind == .cell { followReturned(by: call, port: port, path, cursor) }
            return false
        }
        // Most arguments of a call that is not typed are left over from earlier code.
        guard port != Port.overflow, port < Port.firstFloat else { return false }
        let targets = resolver.targets(of: call)
        if targets.isUnresolved, port == Port.indirectResult { note(.unresolvedCall(call), cursor) }
        for function in resolver.writers(among: targets, through: port, at: call)
        where resolver.mayWrite(through: port, of: function) {
            apply(Goal(kind: .effects, subject: function, port: Int32(port), path: path), cursor)
        }
        guard let summary = targets.summary, paths.split(path)?.step.isAlias != true else { return false }
        return followModel(summary, at: call, .argument, port: port, path, cursor)
    }

    /// A getter hands out an object that its caller may then add to.
    private func followReturned(by call: CallID, port: Int, _ path: PathID, _ cursor: Cursor) {
        for caller in resolver.namedCallers(of: program.graph[call: call].function) {
            if let result = program.graph.result(port, of: caller) { add(result, path, .writes, cursor) }
        }
    }

    func expand(_ goal: Goal, _ cursor: Cursor) {
        let (function, port) = (goal.subject, Int(goal.port))
        switch goal.kind {
        case .query, .localQuery: break
        case .classOf: add(goal.subject, goal.path, .read, cursor)
        case .cell: expandCell(goal.path, cursor)
        case .keyedCell: expandKeyedCell(goal.subject, goal.path, cursor)
        case .callers: expandCallers(of: function, port: port, goal.path, cursor)
        case .returns, .effects, .closureResult:
            guard program.lift(function) else { return note(.largeFunction(function), cursor) }
            if goal.kind == .returns {
                readReturned(by: function, port: port, goal.path, cursor)
            } else if goal.kind == .closureResult {
                readResult(of: function, goal.path, cursor)
            } else if let parameter = program.graph.parameter(port, of: function) {
                add(parameter, goal.path, .writes, cursor)
            }
        }
    }

    func readReturned(by function: FunctionID, port: Int, _ path: PathID, _ cursor: Cursor) {
        for call in program.graph.functions[Int(function)].calls where program.graph[call: call].kind == .return {
            if let value = program.graph.argument(port, of: call) {
                read(value, path, cursor, site: UInt32(truncatingIfNeeded: program.graph[call: call].address))
            }
        }
    }

    /// In registers or by address, whichever it uses. The path begins with the words that are asked for.
    func readResult(of function: FunctionID, _ path: PathID, _ cursor: Cursor) {
        guard let (_, rest) = paths.split(path) else { return }
        if resolver.mayWrite(through: Port.indirectResult, of: function),
            let result = program.graph.parameter(Port.indirectResult, of: function)
        {
            add(result, path, .writes, cursor)
        } else {
            readReturned(by: function, port: 0, rest, cursor)
        }
    }

    private func expandCallers(of function: FunctionID, port: Int, _ path: PathID, _ cursor: Cursor) {
        if program.isWidelyUsed(program.frontEnd.address(of: function)) { note(.budget, cursor) }
        let named = resolver.namedCallers(of: function).filter { program.graph[call: $0].has(port) }
        _ = program.spend(named.count / 2)
        for call in named { readArgument(port, of: call, path, cursor) }
        guard !resolver.isClosure(function, contextPort: port) else { return }
        let others = resolver.pointerCallers(of: function)
        for call in others.calls where program.graph[call: call].has(port) {
            readArgument(port, of: call, path, cursor)
        }
        for (call, summary, closurePort) in others.callbacks {
            _ = followModel(
                summary, at: call, .closureParameter, port: port, closurePort: closurePort, path,
                cursor.crossing(call: call))
        }
        let writers = port == 0 ? resolver.keyedCells?.writers(through: function) ?? [] : []
        for writer in writers { read(writer, valuePart(.argument, path), cursor) }
        followEntry(of: function, port: port, path, cursor)

        guard named.isEmpty, others.calls.isEmpty, others.callbacks.isEmpty, writers.isEmpty else { return }
        if isExact {
            add(.entry(function, port: port, []), cursor)
        } else if resolver.isMadeIntoClosure(function) {
            note(.unknownCaller(function), cursor)
        }
    }

    /// The system calls the app's delegate methods, and other binaries call what this one exports.
    private func followEntry(of function: FunctionID, port: Int, _ path: PathID, _ cursor: Cursor) {
        guard !isExact else { return }
        let treatments = paths.treatments(of: path)
        for selector in program.selectors(of: function) {
            for (place, kind) in program.callees[selector].summary.sources where place.side == .parameter {
                if place.covers(port) { add(.source(kind, .method(function, selector: selector), treatments), cursor) }
            }
        }
        if resolver.isEntry(function) { add(.entry(function, port: port, treatments), cursor) }
    }
}

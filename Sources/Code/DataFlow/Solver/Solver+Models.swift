// The walk across calls whose code is not in the binary, by their models.
extension Solver {
    /// The size of a generic value where the call does not show its type, in bytes.
    private static let usualValueSize: Int64 = 32

    /// The words of a value that a path asks for, and what it asks for behind them.
    typealias Part = (word: Step, rest: PathID)

    /// Returns whether the call defines what the path leads to, so that nothing older is seen there.
    func followModel(
        _ summary: Summary, at call: CallID, _ side: Place.Side, port: Int, closurePort: Int = 0, _ path: PathID,
        _ cursor: Cursor
    ) -> Bool {
        func part(of place: Place) -> Part? {
            guard place.side == side, place.covers(port), place.closurePort == closurePort, !place.isStored else {
                return nil
            }
            return self.part(of: place, port: port, at: call, path)
        }
        var (isMoved, definition): (Bool, Part?) = (false, nil)
        for transfer in summary.transfers {
            guard let part = part(of: transfer.output) else { continue }
            if transfer.kind == .moves, let input = transfer.input {
                isMoved = true
                read(input, at: call, word: part.word, part.rest, cursor)
            } else if isExact {
                definition = part
            } else if let input = transfer.input {
                read(input, at: call, word: .whole, paths.end(of: path) | PathID(summary.treatments.rawValue), cursor)
            }
        }
        for (place, kind) in summary.sources {
            guard let part = part(of: place) else { continue }
            definition = part
            if !isExact { add(.source(kind, .call(call), paths.treatments(of: path)), cursor) }
        }
        for (key, output) in summary.loads {
            guard let part = part(of: output) else { continue }
            isMoved = readKeyedCells(key, at: call, part, cursor) || isMoved
        }
        guard isExact else {
            if side != .argument || port == Port.indirectResult { noteDataSources(summary, at: call, path, cursor) }
            return false
        }
        if isMoved {
            if mode == .definitions { add(.passed(call), cursor) }
            if side != .argument { return false }
        }
        guard definition != nil || side != .argument || (port == Port.indirectResult && !isMoved) else { return false }
        addExternal(call, side, port: port, definition ?? valuePart(side, path), cursor)
        return true
    }

    func valuePart(_ side: Place.Side, _ path: PathID) -> Part {
        side == .argument ? paths.split(path).map { ($0.step, $0.rest) } ?? (.whole, path) : (.firstWord, path)
    }

    private func addExternal(_ call: CallID, _ side: Place.Side, port: Int, _ part: Part, _ cursor: Cursor) {
        let instruction = program.graph[call: call]
        // An initialiser returns the object that it was sent to, whatever else it does.
        if mode == .types, side == .result, instruction.kind != .indirect,
            program.callees[instruction.target].isInitialiser
        {
            return readArgument(0, of: call, part.rest, cursor)
        }
        add(.external(call, side, port: port, isPart: paths.displacement(of: part.rest) == nil), cursor)
    }

    private func noteDataSources(_ summary: Summary, at call: CallID, _ path: PathID, _ cursor: Cursor) {
        if let key = summary.namingArgument, constantTexts(key, call).contains(where: namesCredential) {
            add(.source(.secret, .call(call), paths.treatments(of: path)), cursor)
        }
        if resolver.leavesBinary(call) { add(.imported(call, paths.treatments(of: path)), cursor) }
    }

    /// Nil if the path leads outside the value, or to another member of it.
    private func part(of place: Place, port: Int, at call: CallID, _ path: PathID) -> Part? {
        var part: Part = (Step(offset: 8 * Int64(port - place.port), length: 8), path)
        if place.isIndirect {
            if let (step, rest) = paths.split(path) {
                guard step.length != 0, step.end > 0, step.offset < size(of: place, at: call) else { return nil }
                part = (step, rest)
            } else {
                guard !isExact else { return nil }
                part.word = .whole
            }
        }
        if let member = place.member, let (next, _) = paths.split(part.rest), next.isMember, next != .member(member) {
            return nil
        }
        return part
    }

    private func size(of place: Place, at call: CallID) -> Int64 {
        if place.size > 0 { return place.size }
        if let count = place.lengthPort.flatMap({ program.graph.argument($0, of: call)?.number }) {
            return 8 * min(max(count, 0), Bounds.stackObject)
        }
        guard place.side == .argument, let pointer = program.graph.argument(place.port, of: call) else {
            return TypeTable.largestSize
        }
        let stated = Int64(program.graph[call: call].typeSize)
        guard direction(forArgument: pointer) == .initial else { return stated > 0 ? stated : Self.usualValueSize }
        if place.port == Port.indirectResult { return TypeTable.largestSize }
        return stated > 0 ? stated : Int64(program.graph[node: pointer.node].size)
    }

    /// Reads some words of a value at a call.
    func read(_ place: Place, at call: CallID, word: Step, _ rest: PathID, _ cursor: Cursor) {
        var (word, rest) = (word, rest)
        let cursor = cursor.crossing(call: call)
        guard !place.isStored else {
            var key = place
            key.isStored = false
            _ = readKeyedCells(key, at: call, (word, rest), cursor)
            return
        }
        if place.isElement || place.member != nil {
            let element = Step(offset: Step.arrayElements + word.offset, length: word.length, stride: Operand.anyStride)
            guard let inner = path(place.member.map(Step.member) ?? element, rest) else { return }
            (word, rest) = (.firstWord, inner)
        }
        switch place.side {
        case .argument where place.isIndirect:
            guard let pointer = program.graph.argument(place.port, of: call) else { return }
            let size =
                place.port == Port.overflow && place.offset == 0 ? variadicSize(place, call) : size(of: place, at: call)
            guard word.offset < size else { return }
            word.length = Int32(min(Int64(word.length), size - word.offset))
            word.offset += place.offset
            read(pointer, word, rest, cursor, direction(forArgument: pointer))
        case .argument:
            for index in 0..<place.count where word.position(in: .number(8 * Int64(index)), size: 8) != nil {
                if program.graph[call: call].has(place.port + index) {
                    readArgument(place.port + index, of: call, rest, cursor)
                }
            }
        case .closureResult:
            guard let path = path(word, rest) else { return }
            for function in resolver.closures(place, at: call) {
                link(to: Goal(kind: .closureResult, subject: function, path: path), cursor)
            }
        case .result, .closureParameter, .parameter, .call: break
        }
    }

    /// A format says how many values follow it.
    private func variadicSize(_ place: Place, _ call: CallID) -> Int64 {
        let formats = (0..<5).lazy.compactMap { self.program.graph.argument($0, of: call)?.address }
        for address in formats where place.size > 32 {
            guard case .text(let format) = program.frontEnd.literal(at: address), format.utf8.contains(37) else {
                continue
            }
            return 8 * Int64(format.utf8.count { $0 == UInt8(ascii: "%") })
        }
        return place.size
    }

    /// Returns whether any cell is known.
    private func readKeyedCells(_ key: Place, at call: CallID, _ part: Part, _ cursor: Cursor) -> Bool {
        guard let cells = resolver.keyedCells, let path = path(part.word, part.rest) else { return false }
        let found = cells.cells(behind: key, at: call)
        for cell in found { link(to: Goal(kind: .keyedCell, subject: cell, path: path), cursor) }
        if found.isEmpty, !isExact { note(.unresolvedCall(call), cursor) }
        return !found.isEmpty
    }

    func expandKeyedCell(_ id: Int32, _ path: PathID, _ cursor: Cursor) {
        guard let cells = resolver.keyedCells else { return }
        let part = valuePart(.argument, path)
        let cell = cells[id]
        for writer in cell.writers { read(writer, part, cursor) }
        if let getter = cell.getter { link(to: Goal(kind: .closureResult, subject: getter, path: path), cursor) }
        if !isExact, let field = cell.field, program.types.declaredType(of: field).mayBeText,
            program.types.field(field).map({ namesCredential($0.title) }) == true
        {
            add(.source(.secret, .field(field), paths.treatments(of: path)), cursor)
        }
    }

    func read(_ writer: KeyedCells.Writer, _ part: Part, _ cursor: Cursor) {
        switch writer.kind {
        case .source(let kind):
            add(isExact ? .unknown : .source(kind, .call(writer.call), paths.treatments(of: part.rest)), cursor)
        case .value(let place): read(place, at: writer.call, word: part.word, part.rest, cursor)
        case .address(let port):
            guard let pointer = program.graph.result(port, of: writer.call), let path = path(part.word, part.rest)
            else {
                return
            }
            add(pointer, path, .writes, cursor.crossing(call: writer.call))
        }
    }
}

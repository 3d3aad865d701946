import Bytes

/// Says what the instructions of a function refer to.
final class Annotator {
    /// In instructions: what is shown around a place, and how much more is read to know the registers there.
    private static let shownBefore: UInt64 = 8
    private static let shownAfter: UInt64 = 1
    private static let readBefore: UInt64 = 24
    private static let readAfter: UInt64 = 8

    private let code: CodeMap
    private let program: Program
    private let names: ReferenceNames
    private var decoder = Decoder()
    private var graphNotes: (function: FunctionID, notes: GraphNotes)?

    init(_ frontEnd: ARM64FrontEnd, program: Program) {
        code = frontEnd.code
        self.program = program
        names = ReferenceNames(frontEnd)
    }

    /// The instructions that lead up to each address, or those that follow it at the start of a function.
    func excerpts(at addresses: [UInt64]) -> [UInt64: AnnotatedCode] {
        var excerpts: [UInt64: AnnotatedCode] = [:]
        for address in addresses.sorted() where address % 4 == 0 {
            guard let function = code.function(containing: address) else { continue }
            let whole = code.range(of: function)
            let start = address - min(4 * Self.shownBefore, address - whole.lowerBound)
            let end = address + 4 + 4 * (address == whole.lowerBound ? Self.shownBefore : Self.shownAfter)
            excerpts[address] = annotate(start..<min(end, whole.upperBound), of: function)
        }
        return excerpts
    }

    func annotate(_ shown: Range<UInt64>, of function: FunctionID) -> AnnotatedCode {
        let whole = code.range(of: function)
        let start = shown.lowerBound - min(4 * Self.readBefore, shown.lowerBound - whole.lowerBound)
        let end = min(shown.upperBound + 4 * Self.readAfter, whole.upperBound)
        var tracker = ConstantTracker(code: code)
        tracker.run(over: start..<end, with: &decoder)
        let fromGraph = notes(inGraphOf: function)
        let lines = stride(from: shown.lowerBound, to: shown.upperBound, by: 4).map { address in
            let step = tracker.steps[Int(address - start) / 4]
            let instruction = code.instruction(at: address)
            var line = AnnotatedCode.Line(word: instruction.word)
            line.spellsData = step.spellsData && instruction.withoutImmediate != nil
            line.note = note(for: step, at: address, in: whole, graph: fromGraph)
            return line
        }
        return AnnotatedCode(function: whole.lowerBound, start: shown.lowerBound, lines: lines)
    }

    private func note(for step: ConstantTracker.Step, at address: UInt64, in function: Range<UInt64>, graph: GraphNotes)
        -> AnnotatedCode.Note?
    {
        switch step.reference {
        case .address(let target): return names.note(forAddress: target)
        case .slot(let slot): return names.note(forSlot: slot)
        case .constant(let note): return note
        case .call(let target, let receiverSlot, let selectorSlot):
            if case .address(let start) = target, function.contains(start), start != function.lowerBound { return nil }
            let callees = graph.callees[address]?.uniqued().map { program.callees[$0] } ?? []
            let note = names.note(forCallOf: target, selectorSlot: selectorSlot, reaching: callees)
            guard case .name(let callee) = note, let receiver = receiverSlot.flatMap(names.className) else {
                return note
            }
            return .name("\(callee) on \(receiver)")
        case nil: return graph.fields[address].map { .name(program.types.title(of: $0)) }
        }
    }

    /// Places come in order of address, so one function's notes are enough to keep.
    private func notes(inGraphOf function: FunctionID) -> GraphNotes {
        if let graphNotes, graphNotes.function == function { return graphNotes.notes }
        let notes = GraphNotes(function, in: program)
        graphNotes = (function, notes)
        return notes
    }
}

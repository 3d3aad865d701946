// The order in which blocks are lifted, and the states that pass between them.
extension Lifter {
    /// Lifts the blocks of a function from the current state. Returns whether an inlined one returns.
    mutating func run(_ flow: ControlFlow, exit: Exit) -> Bool {
        if flow.blocks.count == 1, !flow.hasLoops { return execute(flow.blocks[0], exit: exit) == .returned }
        let firstBlock = blockCount
        let exitBlock = firstBlock + Int32(flow.blocks.count)
        blockCount = exitBlock + 1
        graph.edges.append(Edge(from: block, to: firstBlock))
        var incoming = [State?](repeating: nil, count: flow.blocks.count)
        var heads: [Int: LoopHead] = [:]
        var returned: State?
        // A block that only the one before it leads to takes the state as it is.
        var goesStraightOn = false
        for index in flow.order where !isExhausted {
            let current = flow.blocks[index]
            if exchange(&goesStraightOn, with: false) {
                forget(Int(Register.firstVector)..<Register.count)
            } else if let start = incoming[index].take() {
                restore(start)
            } else if index != 0 {
                guard current.isRoot, exit == .toCaller else { continue }
                enterHandler()
            }
            block = firstBlock + Int32(index)
            if current.isLoopHeader { heads[index] = enterLoop(at: current.start) }
            let ending = execute(current, exit: exit)
            if ending == .returned {
                graph.edges.append(Edge(from: block, to: exitBlock))
                merge(into: &returned)
            }
            for (way, position) in current.successors.enumerated() {
                let successor = flow.successors[position]
                guard successor != ControlFlow.outside,
                    let edge = edge(way, after: ending, to: firstBlock + Int32(successor), folding: !flow.hasLoops)
                else { continue }
                graph.edges.append(edge)
                if flow.blocks[successor].isTrap { continue }
                let rank = flow.blocks[successor].rank
                if rank == current.rank + 1, incoming[successor] == nil {
                    goesStraightOn = true
                } else if rank > current.rank {
                    merge(into: &incoming[successor])
                } else if let head = heads[successor],
                    current.rank < flow.firstHandlerRank || rank >= flow.firstHandlerRank
                {
                    closeLoop(head)
                }
            }
        }
        guard let returned else { return false }
        restore(returned)
        block = exitBlock
        return true
    }

    /// The unwinder calls it, with nothing known.
    private mutating func enterHandler() {
        for index in 0..<Register.carriedCount { registers[index] = .unknown }
        self[Register.stackPointer] = .stack(-Frame.taskAllocation)
        self[Register.taskStack] = .stack(Frame.taskStack)
        frame = Frame()
    }

    /// How a block ends.
    enum Ending: Equatable {
        case goesOn
        /// It jumps where the condition's truth is `jumpsIf`.
        case branches(on: Operand, jumpsIf: Bool)
        case returned
        case stops
    }

    /// Nil for a way that is never taken. In a loop, a constant may only be the first value of a counter.
    private func edge(_ way: Int, after ending: Ending, to target: Int32, folding: Bool) -> Edge? {
        switch ending {
        case .returned, .stops: return nil
        case .goesOn: return Edge(from: block, to: target)
        case .branches(let condition, let jumpsIf):
            let holds = way == 0 ? !jumpsIf : jumpsIf
            if folding, let number = condition.number {
                return (number != 0) == holds ? Edge(from: block, to: target) : nil
            }
            return Edge(condition: plain(condition), from: block, to: target, isConditional: true, holds: holds)
        }
    }
}

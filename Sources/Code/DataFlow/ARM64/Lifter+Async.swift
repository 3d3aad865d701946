// The compiler cuts an async function at each `await`, into parts that pass a frame along. They are lifted here as
// the one function that they were, with the frame as part of its stack.
extension Lifter {
    struct Suspensions {
        /// The states in which parts are waiting to be resumed.
        var pending: [FunctionID: State] = [:]
        var heads: [FunctionID: LoopHead] = [:]
        /// The block that stands for the entry of each part.
        var entries: [FunctionID: Int32] = [:]
        /// The result of `swift_continuation_init`, for the `await` that follows it.
        var continuation = Operand.unknown

        var parts: some Sequence<FunctionID> { heads.keys }
    }

    /// Where an async context keeps the function that resumes its caller.
    private static let resumeOffset: Int64 = 8
    private static let continuationResultOffset: Int64 = 0x28

    mutating func tailCall(_ target: Operand, exit: Exit) -> Ending {
        guard target != .callerContinuation else {
            addReturn(count: Port.ordinaryCount)
            return .stops
        }
        let resolved = resolve(target)
        if case .named(let callee) = resolved, suspend(in: callee) { return .stops }
        if case .local(let callee) = resolved, canInline, let flow = flowToContinue(in: callee) {
            return inline(flow, exit: exit) ? .returned : .stops
        }
        let context = self[Register.asyncContext]
        if context.isStack, !isAsyncFrame(context), let resume = frame.word(at: context.offset &+ Self.resumeOffset),
            mayBeFunction(resume)
        {
            storedFunctions.removeAll { $0 == context.offset + Self.resumeOffset }
            if call(target, isAwaited: true) { suspend(until: resume) }
            return .stops
        }
        return call(target) ? leave(exit) : .stops
    }

    /// The code of a helper, or of a part that is shared by several async functions.
    private mutating func flowToContinue(in callee: FunctionID) -> ControlFlow? {
        let isInFrame = self[Register.asyncContext].isStack
        if case .inlined(let flow) = helpers.kind(of: callee) {
            // An awaited function has a frame of its own.
            return isInFrame && !isAsyncFrame(self[Register.asyncContext]) && isAwaiting() ? nil : flow
        }
        let isMerged = if case .ordinary = helpers.kind(of: callee) { isMerged(callee) } else { false }
        guard !isInFrame || !isAwaiting(), isMerged || (isInFrame && helpers.usesAsyncFrame(callee)) else { return nil }
        return ControlFlow(code.range(of: callee), in: code)
    }

    /// Whether a context was just set up for a callee, as opposed to handed back by one.
    private mutating func isAwaiting() -> Bool {
        let context = self[Register.asyncContext]
        return !isAsyncFrame(context)
            && frame.word(at: context.offset &+ Self.resumeOffset).map { mayBeFunction($0) } == true
    }

    /// Returns false for a callee that is not one of the runtime's own ways to wait.
    private mutating func suspend(in callee: CalleeID) -> Bool {
        let signature = callees.signature(of: callee)
        switch signature.intrinsic {
        case .switchExecutor:
            let resume = self[0]
            finishCall(returning: .undefined)
            suspend(until: resume)
        case .waitForTask:
            let resume = self[2]
            self[2] = .unknown
            addCall(newCall(.named, target: callee), signature)
            suspend(until: resume)
        case .awaitContinuation where self[0].isStack:
            let context = self[0]
            let resume = load(context, plus: Self.resumeOffset)
            storedFunctions.removeAll()
            self[Register.indirectResult] = load(context, plus: Self.continuationResultOffset)
            self[0] = suspensions.continuation
            addCall(newCall(.named, target: callee), signature)
            self[Register.asyncContext] = context
            suspend(until: resume)
        default: return false
        }
        return true
    }

    private mutating func suspend(until resume: Operand) {
        for register in 19...30 where register != Register.asyncContext { registers[register] = .undefined }
        // A thrown error arrives here.
        self[Register.context] = .unknown
        self[Register.stackPointer] = .stack(0)
        frame.remove(Frame.bounds.lowerBound..<Frame.asyncFrame)
        let context = self[Register.asyncContext]
        if context.isStack, !isAsyncFrame(context), Frame.bounds.contains(context.offset) {
            frame.remove(context.offset + Self.resumeOffset..<context.offset + Self.resumeOffset + 8)
        }
        for part in functions(in: resume) {
            let entry = suspensions.entries[part] ?? blockCount
            if entry == blockCount { blockCount += 1 }
            suspensions.entries[part] = entry
            graph.edges.append(Edge(from: block, to: entry))
            if let head = suspensions.heads[part] {
                closeLoop(head)
            } else {
                var pending = suspensions.pending.removeValue(forKey: part)
                merge(into: &pending)
                suspensions.pending[part] = pending
            }
        }
    }

    /// The parts are numbered in the order in which they run, loops aside.
    mutating func resumeSuspensions() {
        while !isExhausted, let part = suspensions.pending.keys.min(),
            let start = suspensions.pending.removeValue(forKey: part)
        {
            restore(start)
            let range = code.range(of: part)
            block = suspensions.entries[part] ?? 0
            address = range.lowerBound
            // An address of its own, since the first block of the part may be the head of a loop too.
            suspensions.heads[part] = enterLoop(at: range.lowerBound + 1)
            steps += range.count / 4
            guard !isExhausted else { return }
            _ = run(ControlFlow(range, in: code), exit: .toCaller)
        }
    }
}

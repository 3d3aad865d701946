// The effects of the runtime's functions.
extension Lifter {
    private static let arrayCountOffset: Int64 = 16
    private static let longestFill: Int64 = 256

    /// Returns whether execution goes on, or nil where the call is to be recorded like any other.
    mutating func perform(_ intrinsic: Intrinsic, of callee: CalleeID) -> Bool? {
        let (first, second) = (self[0], self[1])
        switch intrinsic {
        case .stackProbe: break
        case .inert: finishCall(returning: .unknown)
        case .neverReturns: return false
        case .identity(let register): finishCall(returning: self[register])
        case .copyBlock:
            findClosures(inRegisters: 0)
            finishCall(returning: first.isStack ? escaped(first) : first)
        case .messageSend: send(second, kind: .named)
        case .messageSendToSuper:
            self[0] = load(first)
            send(second, kind: .toSuper)
        case .storeReference:
            store(second, at: first)
            finishCall(returning: first)
        case .loadReference: finishCall(returning: load(first))
        case .copyReference:
            store(load(second), at: first)
            finishCall(returning: first)
        case .setProperty(let value, let offset):
            store(self[value], at: compute(.add, first, self[offset]))
            finishCall(returning: .undefined)
        case .getProperty: finishCall(returning: load(compute(.add, first, self[2])))
        case .allocateObject: finishCall(returning: add(.allocation, plain(first)))
        case .instantiate:
            // Making an instance of a watched class counts as a call of it.
            if let type = first.address.flatMap(Location.importedSymbol), callees.find(type)?.api != nil {
                graph.calls.append(newCall(.named, target: type))
            }
            finishCall(returning: add(.allocation, plain(first)))
        case .allocateBuffer: finishCall(returning: add(.allocation, .unknown))
        case .allocateWithPayload(let offset): allocate(payloadAt: offset)
        case .allocateArray:
            allocate(payloadAt: Step.arrayElements)
            store(first, at: self[0].advanced(by: Self.arrayCountOffset))
        case .projectBox: finishCall(returning: first.advanced(by: 16))
        case .once:
            self[0] = second
            self[1] = .number(0)
            findClosures(inRegisters: 1)
            finishCall(returning: .undefined)
        case .copyMemory, .copyElements: copyMemory(isCounted: intrinsic == .copyElements)
        case .fillMemory(let value, let length): fill(first, with: self[value], count: self[length].number)
        case .typeAccessor: finishCall(returning: callees.signature(of: callee).describedType.map(Operand.metadata))
        case .allocateOnTask:
            let top = self[Register.taskStack]
            self[Register.taskStack] = top.advanced(by: Frame.taskAllocation)
            finishCall(returning: top)
        case .deallocateOnTask:
            if first.isStack, first.offset >= Frame.taskStack, Frame.bounds.contains(first.offset) {
                self[Register.taskStack] = .stack(first.offset)
                frame.remove(first.offset..<first.offset + Frame.taskAllocation)
            }
            finishCall(returning: .undefined)
        case .startContinuation:
            storedFunctions.removeAll()
            addCall(newCall(.named, target: callee), Signature(resultCount: 1))
            suspensions.continuation = self[0]
        case .switchExecutor, .waitForTask, .awaitContinuation, .stackBlock: return nil
        }
        return true
    }

    private mutating func allocate(payloadAt offset: Int64) {
        finishCall(returning: add(.allocation, .unknown))
        self[1] = self[0].advanced(by: offset)
    }

    /// A copy of unknown length on the heap moves the elements of an array.
    private mutating func copyMemory(isCounted: Bool) {
        var (destination, source) = (self[0], self[1])
        let length = isCounted ? nil : self[2].number.flatMap { $0 >= 0 ? $0 : nil }
        if length == nil, destination.isNode, source.isNode {
            destination.stride = 0
            source.stride = 0
            copy(from: source, to: destination, length: TypeTable.largestSize)
        } else {
            copy(from: source, to: destination, length: length ?? Bounds.stackObject, isExact: length != nil)
        }
        finishCall(returning: self[0])
    }

    private mutating func fill(_ destination: Operand, with value: Operand, count: Int64?) {
        if destination.isStack, destination.stride == 0, Frame.bounds.contains(destination.offset) {
            frame.remove(resultRange(at: destination.offset, size: count.map { min(max($0, 1), Bounds.stackObject) }))
            if let count, let byte = value.number, count <= Self.longestFill {
                for offset in stride(from: 0, to: count, by: 8) {
                    let word = Operand.number((byte & 0xff) &* 0x0101_0101_0101_0101)
                    store(word, at: destination.advanced(by: offset), size: UInt8(min(8, count - offset)))
                }
            }
        }
        finishCall(returning: destination)
    }
}

import Text

/// Recognises the small functions that the compiler writes, which the lifter does not treat as calls.
final class Helpers {
    enum Kind {
        case ordinary
        case inlined(ControlFlow)
        /// The compiler merges functions that differ only in constants. This one passes its own to the merged code.
        case thunk(FunctionID)
        /// Gives the metadata of the type whose mangled name it is handed.
        case typeFromName
        case typeAccessor(Operand)
        /// Looks up a witness table.
        case bookkeeping
    }

    /// How many instructions are read to tell whether a function is async.
    private static let prologueLength = 32

    /// `String.hash(into:)`, which is inert and so is never demangled.
    private static let stringHash = "$sSS4hash4intoys6HasherVz_tF"

    let code: CodeMap
    let types: TypeTable
    let callees: CalleeTable
    @exclusivity(unchecked) private var kinds: [Kind?]
    @exclusivity(unchecked) private var decoder = Decoder()
    @exclusivity(unchecked) private var resultAddresses = DenseMap<Bool?>()
    @exclusivity(unchecked) private var roles = DenseMap<FunctionRole>()
    private var purity: [FunctionID: Bool] = [:]

    init(code: CodeMap, types: TypeTable, callees: CalleeTable) {
        self.code = code
        self.types = types
        self.callees = callees
        kinds = [Kind?](repeating: nil, count: code.starts.count)
    }

    func kind(of function: FunctionID) -> Kind {
        if let known = kinds[Int(function)] { return known }
        let kind = classify(function)
        kinds[Int(function)] = kind
        return kind
    }

    private func classify(_ function: FunctionID) -> Kind {
        let range = code.range(of: function)
        if let metadata = types.metadata(fromAccessorAt: range.lowerBound) { return .typeAccessor(metadata) }
        guard range.count / 4 <= Bounds.inlinedStraightLine else { return .ordinary }
        let names = code.isSwift ? importNames(calledBy: function) : []
        if names.count == 1, names[0].begins(with: "swift_getTypeByMangledNameInContext") { return .typeFromName }
        if names == ["swift_getWitnessTable"] { return .bookkeeping }
        if let merged = mergedFunction(calledBy: function) { return .thunk(merged) }
        let flow = ControlFlow(range, in: code)
        let isSmall = flow.blocks.count == 1 || range.count / 4 <= Bounds.inlinedWithBranches
        return isSmall && !flow.hasLoops ? .inlined(flow) : .ordinary
    }

    /// Nil unless all that the function does is to set up addresses and make one call of much code.
    private func mergedFunction(calledBy function: FunctionID) -> FunctionID? {
        guard code.isSwift else { return nil }
        let range = code.range(of: function)
        var (callee, hasAddress): (FunctionID?, Bool) = (nil, false)
        for address in stride(from: range.lowerBound, to: range.upperBound, by: 4) {
            let next = code.instruction(at: address)
            hasAddress = hasAddress || next.isPageAddress || next.isNearAddress
            guard next.matches(0x1c00_0000, 0x1400_0000), !next.isReturn, !next.matches(0xffff_f01f, 0xd503_201f) else {
                continue
            }
            guard next.isDirectBranch, callee == nil, let target = code.function(at: next.branchTarget(at: address))
            else {
                return nil
            }
            callee = target
        }
        guard hasAddress, let callee, callee != function else { return nil }
        let size = code.range(of: callee).count / 4
        return (Bounds.inlinedWithBranches + 1...Bounds.inlinedMergedFunction).contains(size) ? callee : nil
    }

    /// Whether it reads x8 before it sets it. Nil where a call comes first, to which it may be passing x8 on.
    func takesResultAddress(_ function: FunctionID) -> Bool? {
        if let known = resultAddresses[function] { return known }
        var answer: Bool?
        let range = code.range(of: function).prefix(4 * Self.prologueLength)
        search: for address in stride(from: range.lowerBound, to: range.upperBound, by: 4) {
            decoder.decode(code.instruction(at: address), at: address)
            for index in 0..<decoder.count {
                let operation = decoder[index]
                let isStored = operation.kind == .store && operation.destination == Register.indirectResult
                if isStored || operation.first == Register.indirectResult || operation.second == Register.indirectResult
                {
                    answer = true
                } else if operation.destination == Register.indirectResult || operation.kind == .return {
                    answer = false
                } else if operation.kind == .call, isRuntimeCall(at: address) {
                    answer = false
                }
                if answer != nil || operation.kind.isCallOrJump {
                    break search
                }
            }
        }
        resultAddresses.insert(answer, for: function)
        return answer
    }

    /// The runtime need not keep x8, so a function that wants it has saved it before.
    private func isRuntimeCall(at address: UInt64) -> Bool {
        let target = code.instruction(at: address).branchTarget(at: address)
        guard case .named(let callee) = code.target(at: target, callees: callees) else { return false }
        return ![nil, .stackProbe, .messageSend, .messageSendToSuper].contains(callees.signature(of: callee).intrinsic)
    }

    private func importNames(calledBy function: FunctionID) -> [String] {
        code.directCalls(in: function).compactMap {
            if case .named(let callee) = code.target(at: $0, callees: callees) { callees[callee].name } else { nil }
        }
    }

    /// Whether it marks its frame as async, or goes through x22 before it has set it.
    func usesAsyncFrame(_ function: FunctionID) -> Bool {
        guard code.isSwift else { return false }
        let range = code.range(of: function).prefix(4 * Self.prologueLength)
        for address in stride(from: range.lowerBound, to: range.upperBound, by: 4) {
            decoder.decode(code.instruction(at: address), at: address)
            for index in 0..<decoder.count {
                let operation = decoder[index]
                if operation.kind == .compute(.or), operation.first == Register.framePointer { return true }
                if operation.first == Register.asyncContext { return true }
                if operation.destination == Register.asyncContext, operation.kind != .store { return false }
                if operation.kind == .call || operation.kind == .return { return false }
            }
        }
        return false
    }

    func role(of function: FunctionID) -> FunctionRole {
        if let known = roles[function] { return known }
        var role = FunctionRole.ordinary
        if code.isSwift, code.range(of: function).count <= 16384 {
            let names = importNames(calledBy: function)
            let allocates = names.contains { $0.ends(with: "Storage.allocate(capacity:)") }
            if names.contains(where: { $0.includes("_minimumMergeRunLength") }) {
                role = .sort
            } else if allocates, isPure(function, depth: 0) {
                role = .collectionLiteral
            } else if mentionsData(function, depth: 0), isPure(function, depth: 0) {
                role = .dataInitialiser
            }
        }
        roles.insert(role, for: function)
        return role
    }

    func hashesString(_ function: FunctionID) -> Bool {
        guard code.isSwift, code.range(of: function).count <= 4 * Bounds.inlinedStraightLine else { return false }
        return importNames(calledBy: function).contains(Self.stringHash)
    }

    /// Whether it only rearranges its arguments, with nothing but the standard library.
    private func isPure(_ function: FunctionID, depth: Int) -> Bool {
        if let known = purity[function] { return known }
        guard depth < 5, code.range(of: function).count <= 4096 else { return false }
        purity[function] = true
        let result = code.directCalls(in: function).allSatisfy { address in
            switch code.target(at: address, callees: callees) {
            case .local(let callee): isPure(callee, depth: depth + 1)
            case .named(let callee): callees[callee].isPlumbing
            case .unknown: false
            }
        }
        purity[function] = result
        return result
    }

    private func mentionsData(_ function: FunctionID, depth: Int) -> Bool {
        depth < 3
            && code.directCalls(in: function).prefix(32).contains { address in
                switch code.target(at: address, callees: callees) {
                case .local(let callee): mentionsData(callee, depth: depth + 1)
                case .named(let callee): callees[callee].name.begins(with: "Foundation.__DataStorage.init")
                case .unknown: false
                }
            }
    }
}

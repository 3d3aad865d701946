/// Where Swift's calling convention on arm64 puts each value of a call.
package struct SwiftConvention: Sendable {
    /// Among parameters, registers from 8 up stand for the words on the stack.
    package enum Location: Sendable, Equatable {
        /// General registers. The parts of a tuple are taken together, even where one of them is an address.
        case registers(first: Int, count: Int)
        /// The register holds the value's address.
        case indirect(register: Int)
        /// The value is empty, or lies in floating-point registers only.
        case none
    }

    /// One for each of `SwiftSymbol.parameterTypes`.
    package var parameters: [Location] = []
    /// A class instance, a class and a `self` that goes by address are in register 20. Any other follows the parameters.
    package var receiver = Location.none
    /// An indirect result goes to the address in register 8, or for an async function in register 0. The direct result
    /// of an async function is the argument of its continuation. An addressor returns the value's address in register 0,
    /// and a `modify` accessor yields it in register 1.
    package var result = Location.none
    /// False where a layout had to be guessed.
    package var isExact = true
}

extension SwiftConvention {
    private static let resultRegister = 8
    private static let selfRegister = 20

    init?(of symbol: SwiftSymbol, declaredAs entity: Node, inOutParameters: [Int], spelling: inout Spelling) {
        switch symbol.kind {
        case .function, .initializer, .getter, .setter, .modify, .read, .addressor, .closure: break
        default: return nil
        }
        var layouts = Layouts(around: entity, spelling: &spelling)
        var next = 0
        placeResult(of: symbol, layouts: &layouts, next: &next)
        if spelling.tree[entity.type].traits.contains(.takesIsolation) { next += 2 }
        parameters.reserveCapacity(symbol.parameterTypes.count)
        for (position, type) in symbol.parameterTypes.enumerated() {
            let isInOut = inOutParameters.contains(position)
            parameters.append(Self.place(isInOut ? .address : layouts.layout(ofParameter: type), next: &next))
        }
        if let owner = layouts.owner, symbol.kind != .closure {
            receiver = Self.placeReceiver(owner, of: symbol, declaredAs: entity.kind, layouts: &layouts, next: &next)
        }
        isExact = layouts.isExact
    }

    private static func place(_ layout: Layout, next: inout Int) -> Location {
        let first = next
        if layout.isByAddress {
            next += 1
            return .indirect(register: first)
        }
        next += layout.words
        return layout.words == 0 ? .none : .registers(first: first, count: layout.words)
    }

    /// Leaves `next` after the arguments that come before the declared ones.
    private mutating func placeResult(of symbol: SwiftSymbol, layouts: inout Layouts, next: inout Int) {
        guard let type = symbol.resultType else { return }
        switch symbol.kind {
        case .addressor:
            result = .registers(first: 0, count: 1)
        case .modify, .read:
            // A coroutine takes a buffer for its frame, and returns its continuation before what it yields.
            next = 1
            var yielded = 1
            result = Self.place(symbol.kind == .modify ? .word : layouts.layout(of: type), next: &yielded)
        default:
            let (direct, addresses) = layouts.layout(ofResult: type)
            let isIndirect = direct.isByAddress || (addresses > 0 && direct.isEmpty)
            let usesResultRegister = !symbol.isAsync && (direct.isByAddress || (isIndirect && addresses == 1))
            if usesResultRegister {
                result = .indirect(register: Self.resultRegister)
                next = direct.isByAddress ? addresses : 0
            } else if isIndirect {
                result = .indirect(register: 0)
                next = addresses + (direct.isByAddress ? 1 : 0)
            } else {
                result = direct.words == 0 ? .none : .registers(first: 0, count: direct.words)
                next = addresses
            }
        }
    }

    private static func placeReceiver(
        _ owner: SwiftTypeName, of symbol: SwiftSymbol, declaredAs kind: Node.Kind, layouts: inout Layouts,
        next: inout Int
    ) -> Location {
        let reference = Location.registers(first: selfRegister, count: 1)
        let address = Location.indirect(register: selfRegister)
        if owner.kind == .class { return reference }
        let takesMetatype = symbol.isStatic || kind == .allocator
        if owner.kind == .existential {
            return takesMetatype || layouts.isClassBound(self: owner) ? reference : address
        }
        if takesMetatype { return .none }
        if MutatingMembers.include(symbol, of: owner) { return address }
        let layout = layouts.layout(of: owner)
        return layout.isByAddress ? address : place(layout, next: &next)
    }
}

import Bytes
import Demangling
import MachO
import Text

/// Offsets in a Swift type's context descriptor.
enum Descriptor {
    static let name: UInt64 = 8
    static let accessor: UInt64 = 12
    static let fields: UInt64 = 16
    /// In words, from the start of a struct's metadata.
    static let fieldOffsetVector = 24
    /// For a struct or enum whose layout is finished at run time: the metadata that it starts from.
    static let incompleteMetadata: UInt64 = 32
    static let incompleteClassMetadata: UInt64 = 48

    static let classKind: UInt8 = 16
    static let structKind: UInt8 = 17
    static let enumKind: UInt8 = 18
    static let protocolKind: UInt8 = 3
    static let opaqueKind: UInt8 = 4
}

extension Image {
    func swiftKind(of descriptor: UInt64) -> UInt8 { memory(at: descriptor).peek(0) & 0x1f }
    func isGeneric(_ descriptor: UInt64) -> Bool { memory(at: descriptor).peek(0) & 0x80 != 0 }
    func hasRunTimeLayout(_ descriptor: UInt64) -> Bool { memory(at: descriptor).peek(2) & 3 == 1 }

    /// The classes that are finished at run time, and that the list of classes leaves out for a stub.
    var stubbedSwiftClasses: [ObjCClass] {
        guard section(named: "__objc_stublist") != nil else { return [] }
        var addresses: [UInt64] = []
        forEachRelativePointer(in: "__swift5_types") { descriptor in
            let hasResilientSuperclass = memory(at: descriptor).peek(3) & 0x20 != 0
            guard swiftKind(of: descriptor) == Descriptor.classKind, hasRunTimeLayout(descriptor),
                !isGeneric(descriptor), !hasResilientSuperclass
            else { return }
            relativeTarget(at: descriptor &+ Descriptor.incompleteClassMetadata).map { addresses.append($0) }
        }
        return Set(addresses).subtracting(objCClasses.map(\.address)).sorted().compactMap(objCClass(at:))
    }

    /// The stored properties of a type, or the cases of an enum.
    func swiftFields(of descriptor: UInt64) -> [(name: ByteView, type: UInt64?)] {
        guard let list = relativeTarget(at: descriptor &+ Descriptor.fields),
            let count = memory(at: list).peek(UInt32.self, at: 12), memory(at: list).holds(12 * Int(count), at: 16)
        else { return [] }
        return (0..<UInt64(min(count, 1024))).map { index in
            let record = list &+ 16 &+ 12 * index
            return (cString(at: relativeTarget(at: record &+ 8)), relativeTarget(at: record &+ 4))
        }
    }

    /// The mangled name of what a `some View` stands for. It follows the generic parameters and requirements.
    func underlyingType(ofOpaque descriptor: UInt64) -> UInt64? {
        guard let parameters = memory(at: descriptor).peek(UInt16.self, at: 8),
            let requirements = memory(at: descriptor).peek(UInt16.self, at: 10)
        else { return nil }
        return relativeTarget(at: descriptor &+ 16 &+ ((UInt64(parameters) + 3) & ~3) &+ 12 * UInt64(requirements))
    }

    /// The low bit marks a reference that goes through a pointer.
    func indirectablePointer(at address: UInt64) -> Pointer? {
        relativeTarget(at: address).flatMap { $0 & 1 == 0 ? .address($0) : pointer(at: $0 &- 1) }
    }

    func forEachRelativePointer(in name: String, _ body: (UInt64) -> Void) {
        guard let section = section(named: name) else { return }
        for offset in stride(from: 0, to: contents(of: section).count, by: 4) {
            if case .address(let target) = indirectablePointer(at: section.address &+ UInt64(offset)) { body(target) }
        }
    }
}

// Swift's types, conformances and key paths.
extension TypeTable {
    /// The frameworks that keep values of the app's structs, and call their methods.
    private static let hostModules: [StaticString] = ["_$s7SwiftUI", "_$s9WidgetKit"]
    private static let deepestOpaqueType = 6
    private static let longestMangledName = 1 << 14

    func readSwiftTypes() {
        image.forEachRelativePointer(in: "__swift5_types") { descriptor in
            guard let accessor = image.relativeTarget(at: descriptor &+ Descriptor.accessor) else { return }
            descriptorsByAccessor.insert(descriptor, for: accessor)
        }
        image.forEachRelativePointer(in: "__swift5_proto", readConformance)
    }

    private func readConformance(at record: UInt64) {
        guard let flags = image.memory(at: record).peek(UInt32.self, at: 12), flags >> 3 & 7 == 0, flags >> 16 & 1 != 0,
            case .symbol(let name) = image.indirectablePointer(at: record),
            Self.hostModules.contains(where: { name.matches($0) }),
            let descriptor = image.relativeTarget(at: record &+ 4),
            image.swiftKind(of: descriptor) == Descriptor.structKind, !image.isGeneric(descriptor)
        else { return }
        if compositesByDescriptor[descriptor] == nil { readView(descriptor) }
        let isRetroactive = flags >> 6 & 1 != 0
        let conditionCount = UInt64(flags >> 8 & 0xff)
        let list: UInt64 = record &+ (isRetroactive ? 20 : 16) &+ 12 * conditionCount
        guard let view = compositesByDescriptor[descriptor], let count = image.memory(at: list).peek(UInt32.self, at: 0)
        else { return }
        for entry in (0..<UInt64(min(count, 256))).map({ list &+ 4 &+ 8 * $0 }) {
            guard case .symbol(let requirement) = image.indirectablePointer(at: entry),
                let witness = image.relativeTarget(at: entry &+ 4)
            else { continue }
            if requirement.matches("Tl", at: requirement.count - 2) {
                bodyTypes[view] = witness & ~1
            } else if requirement.matches("Tq", at: requirement.count - 2),
                !requirement.matches("ZTq", at: requirement.count - 3)
            {
                addReceiver(view, of: witness)
            }
        }
    }

    /// The app's views that the type of a view's body names, in their order.
    func children(of view: CompositeID) -> [CompositeID] {
        var (found, seen): ([CompositeID], Set<UInt64>) = ([], [])
        func read(name: UInt64, depth: Int) {
            guard depth < Self.deepestOpaqueType, seen.insert(name).inserted else { return }
            for descriptor in localDescriptors(inNameAt: name) {
                if image.swiftKind(of: descriptor) == Descriptor.opaqueKind {
                    image.underlyingType(ofOpaque: descriptor).map { read(name: $0, depth: depth + 1) }
                } else if let child = compositesByDescriptor[descriptor], !self[composite: child].isClass {
                    found.append(child)
                }
            }
        }
        bodyTypes[view].map { read(name: $0, depth: 0) }
        return found.uniqued()
    }

    private func localDescriptors(inNameAt address: UInt64) -> [UInt64] {
        let memory = image.memory(at: address)
        var (found, end): ([UInt64?], Int) = ([], 0)
        while memory.peek(end) != 0, end < Self.longestMangledName {
            if memory.peek(end) == 1 { found.append(image.relativeTarget(at: address &+ UInt64(end + 1))) }
            end += memory.peek(end) < 0x18 ? 5 : 1
        }
        return found.compactMap { $0 }
    }

    private func readView(_ descriptor: UInt64) {
        guard fields.count < image.bytes.count / 12 else { return }
        let layout = layouts[Int(layout(ofDescriptor: descriptor))]
        let ends = layout.fieldOffsets.dropFirst() + [layout.size]
        let members = zip(image.swiftFields(of: descriptor), zip(layout.fieldOffsets, ends)).map { field, range in
            (field.name, range.0, max(range.1 - range.0, 0), field.type)
        }
        addView(
            named: image.cString(at: image.relativeTarget(at: descriptor &+ Descriptor.name)), descriptor: descriptor,
            fields: members)
    }

    /// Reads the mangled name at an address.
    func typeName(at address: UInt64) -> SwiftTypeName? {
        let memory = image.memory(at: address)
        var end = 0
        while memory.peek(end) != 0, end < Self.longestMangledName { end += memory.peek(end) < 0x18 ? 5 : 1 }
        return SwiftTypeName(mangled: memory.clamped(from: 0, to: end).array) { control, offset in
            guard control <= 2, let target = image.relativeTarget(at: address &+ UInt64(offset)) else { return nil }
            if let known = namesByReference[target] { return known }
            let name = typeName(of: control == 1 ? .address(target) : image.pointer(at: target))
            namesByReference.insert(name, for: target)
            return name
        }
    }

    private func typeName(of descriptor: Pointer?) -> SwiftTypeName {
        switch descriptor {
        case .address(let address):
            let kinds: [UInt8: SwiftTypeName.Kind] = [
                Descriptor.classKind: .class, Descriptor.structKind: .structure, Descriptor.enumKind: .enumeration,
                Descriptor.protocolKind: .existential,
            ]
            return SwiftTypeName(
                name: image.swiftContextPath(address).map(\.string).joined(separator: "."),
                kind: kinds[image.swiftKind(of: address)] ?? .other, descriptor: address)
        case .symbol(let symbol): return Self.typeName(ofImport: symbol)
        case nil: return .unknown
        }
    }

    /// For the symbol of a descriptor, of metadata or of its accessor, which names the kind just before its suffix.
    static func typeName(ofImport symbol: ByteView) -> SwiftTypeName {
        let suffixLength = symbol.peek(symbol.count - 1).is("N") ? 1 : 2
        let letter = symbol.peek(symbol.count - suffixLength - 1)
        var kind: SwiftTypeName.Kind = letter.is("C") ? .class : letter.is("O") ? .enumeration : .structure
        if symbol.matches("Mp", at: symbol.count - 2) || symbol.matches("_$sypN") { kind = .existential }
        if symbol.matches("MQ", at: symbol.count - 2) { kind = .other }
        return SwiftTypeName(name: SwiftSymbol(symbol.string)?.name ?? "", kind: kind)
    }

    /// Reads a pattern of one component: a stored property, or a getter and a setter.
    func keyPath(at address: UInt64, code: CodeMap) -> KeyPathPattern? {
        let memory = image.memory(at: address)
        guard let root = image.relativeTarget(at: address &+ 4), let header = memory.peek(UInt32.self, at: 20),
            (1...3).contains(header >> 24 & 0x7f), let descriptor = typeName(at: root & ~1)?.descriptor
        else { return nil }
        guard header >> 24 & 0x7f == 2 else {
            // Above this, the offset is not in the header but behind the pointer that follows it.
            let slot = header & 0x7f_ffff >= 0x7f_fffd ? image.indirectablePointer(at: address &+ 24) : nil
            let offset = if case .address(let slot) = slot { slot } else { UInt64(header & 0x7f_ffff) }
            return KeyPathPattern(identity: descriptor &<< 32 ^ offset)
        }
        let getter = image.relativeTarget(at: address &+ 28)
        let setter = header & 0x40_0000 != 0 ? image.relativeTarget(at: address &+ 32) : nil
        return KeyPathPattern(
            identity: descriptor &<< 32 ^ (image.relativeTarget(at: address &+ 24) ?? getter ?? 0),
            getter: getter.flatMap(code.function(at:)), setter: setter.flatMap(code.function(at:)))
    }
}

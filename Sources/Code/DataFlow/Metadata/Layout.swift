import Bytes
import Demangling
import MachO

/// The size of a Swift type and the offsets of its fields. Where the image leaves them to run time, they are made up:
/// large enough to keep fields apart, and the same wherever they are asked for.
struct Layout {
    /// For a resilient type of another module, whose contents only that module's functions touch.
    static let opaqueSize: Int64 = 64
    static let unknown = Layout(size: 256, isExact: false)

    var size: Int64
    var isExact: Bool
    var fieldOffsets: [Int64] = []
    /// Where the metadata keeps the first field's offset, and how far apart it keeps them.
    var offsetVector: (start: Int64, stride: Int64) = (0, 4)
    /// The struct at its start.
    var descriptor: UInt64?
}

extension TypeTable {
    private static let frozenSizes: [String: Int64] = [
        "Swift.String": 16, "Swift.String.UTF8View": 16, "Swift.String.UTF16View": 16, "Swift.Substring.UTF8View": 32,
        "Swift.String.UnicodeScalarView": 16, "Swift.DefaultStringInterpolation": 16, "Swift.ArraySlice": 32,
        "Swift.UnsafeRawBufferPointer": 16, "Swift.UnsafeBufferPointer": 16, "Swift.KeyedDecodingContainer": 8,
        "Swift.Character": 16, "Swift.Substring": 32, "Foundation.Data": 16, "Swift.Array": 8,
        "Swift.ContiguousArray": 8, "Swift.Dictionary": 8, "Swift.Set": 8, "Swift.Int": 8, "Swift.UInt": 8,
        "Swift.Int64": 8, "Swift.UInt64": 8, "Swift.Double": 8, "CoreGraphics.CGFloat": 8, "Swift.Int32": 4,
        "Swift.UInt32": 4, "Swift.Float": 4, "Swift.Int16": 2, "Swift.UInt16": 2, "Swift.Bool": 1, "Swift.Int8": 1,
        "Swift.UInt8": 1, "Swift.AnyHashable": 40, "Swift.Error": 8, "Swift.AnyObject": 8, "Any": 32, "Swift.Task": 8,
        "SwiftUI.Text": 32, "SwiftUI.Color": 8, "SwiftUI.Image": 8, "SwiftUI.AppStorage": 8,
        "SwiftUI.ObservedObject": 16,
        "SwiftUI.EnvironmentObject": 16, "SwiftUI.StateObject": 24,
    ]
    /// What these add to the value that they hold.
    private static let overheads: [String: Int64] = ["Swift.Optional": 0, "SwiftUI.State": 8, "SwiftUI.Binding": 16]
    private static let deepestType = 48

    func size(of layout: LayoutID) -> Int64 { layouts[Int(layout)].size }
    func hasExactSize(_ layout: LayoutID) -> Bool { layouts[Int(layout)].isExact }

    func size(ofComposite id: CompositeID) -> Int64 {
        self[composite: id].descriptor.map { size(of: layout(ofDescriptor: $0)) } ?? 0
    }

    /// The view that a value of this type begins with.
    func view(in layout: LayoutID) -> CompositeID? {
        layouts[Int(layout)].descriptor.flatMap { compositesByDescriptor[$0] }
    }

    func fieldOffset(keptAt position: Int64, inMetadataOf id: LayoutID) -> Int64? {
        let layout = layouts[Int(id)]
        guard position >= 16, position < 1 << 16 else { return nil }
        guard !layout.fieldOffsets.isEmpty else { return id == Self.unknownLayout ? nil : position & 0x38 }
        guard layout.offsetVector.start != 0 else { return layout.fieldOffsets.last }
        let index = Int((position - layout.offsetVector.start) / layout.offsetVector.stride)
        return layout.fieldOffsets.indices.contains(index) ? layout.fieldOffsets[index] : nil
    }

    func metadata(fromAccessorAt address: UInt64) -> Operand? {
        guard let descriptor = descriptorsByAccessor[address] else { return nil }
        if image.isGeneric(descriptor) { return .unknown }
        guard image.swiftKind(of: descriptor) == Descriptor.classKind else {
            return .metadata(layout(ofDescriptor: descriptor))
        }
        return compositesByDescriptor[descriptor].map { .address(self[composite: $0].address) } ?? .unknown
    }

    func layout(ofMetadataAt address: UInt64) -> LayoutID? {
        guard let kind = image.memory(at: address).peek(UInt64.self, at: 0), (0x200...0x201).contains(kind) else {
            return nil
        }
        return image.target(at: address &+ 8).map(layout(ofDescriptor:))
    }

    /// The caller passes a cache, which until Swift 6.2 also held the distance to the name, and its negated length.
    func layout(namedBy cache: UInt64?, _ reference: UInt64?) -> LayoutID? {
        guard let cache else { return nil }
        let holdsName = image.memory(at: cache).peek(Int32.self, at: 4).map { $0 < 0 } ?? false
        guard let name = (holdsName ? cache : reference).flatMap(image.relativeTarget) else { return nil }
        return remembered(name) { typeName(at: name).map { layout(of: $0) } ?? .unknown }
    }

    func add(_ layout: Layout) -> LayoutID {
        layouts.append(layout)
        return LayoutID(layouts.count - 1)
    }

    /// A type that holds itself finds the unknown layout there meanwhile.
    private func remembered(_ address: UInt64, _ make: () -> Layout) -> LayoutID {
        if let known = layoutsByAddress[address] { return known }
        let id = add(.unknown)
        layoutsByAddress.insert(id, for: address)
        guard nesting < Self.deepestType else { return id }
        nesting += 1
        layouts[Int(id)] = make()
        nesting -= 1
        return id
    }

    func layout(ofDescriptor descriptor: UInt64) -> LayoutID {
        remembered(descriptor) {
            let isStruct = image.swiftKind(of: descriptor) == Descriptor.structKind
            let metadata = image.isGeneric(descriptor) ? nil : staticMetadata(of: descriptor)
            let vector =
                8 * Int64(image.memory(at: descriptor).peek(UInt32.self, at: Descriptor.fieldOffsetVector) ?? 0)
            var layout = Layout(size: 0, isExact: false, offsetVector: (vector, 4), descriptor: descriptor)
            let isFixed = metadata != nil && !image.hasRunTimeLayout(descriptor)
            for (index, field) in image.swiftFields(of: descriptor).enumerated() where isStruct || !isFixed {
                let size = isFixed ? 0 : field.type.flatMap(typeName(at:)).map { self.layout(of: $0).size } ?? 0
                guard isStruct else {
                    layout.size = max(layout.size, size + 8)
                    continue
                }
                let stated = metadata.flatMap { image.memory(at: $0).peek(UInt32.self, at: Int(vector) + 4 * index) }
                let offset = stated.flatMap { $0 > 0 || isFixed ? Int64($0) : nil } ?? layout.size.wordAligned
                layout.fieldOffsets.append(min(offset, Self.largestSize))
                layout.size = min(offset + size, Self.largestSize)
            }
            layout.size = layout.size.wordAligned
            if isFixed, let table = metadata.flatMap({ image.target(at: $0 &- 8) }) {
                let stride = image.memory(at: table).peek(UInt32.self, at: Int(ValueWitness.stride)) ?? 0
                (layout.size, layout.isExact) = (min(Int64(stride), Self.largestSize), true)
            } else if isFixed {
                // It shares the witnesses of a word or a byte, which the runtime exports.
                layout.size = (layout.fieldOffsets.last ?? 0) + 8
            }
            return layout
        }
    }

    /// The accessor of a type with a fixed layout only returns the address.
    private func staticMetadata(of descriptor: UInt64) -> UInt64? {
        if image.hasRunTimeLayout(descriptor) {
            return image.relativeTarget(at: descriptor &+ Descriptor.incompleteMetadata)
        }
        guard let accessor = image.relativeTarget(at: descriptor &+ Descriptor.accessor) else { return nil }
        var address: UInt64?
        for index in 0..<3 {
            let next = Instruction(word: image.memory(at: accessor).peek(UInt32.self, at: 4 * index) ?? 0)
            if next.isPageAddress || next.isNearAddress {
                address = next.computedAddress(at: accessor &+ UInt64(4 * index))
            } else if next.isAddImmediate {
                address = address.map { $0 &+ next.pointerOffset }
            }
        }
        return address
    }

    func layout(of type: SwiftTypeName) -> Layout {
        if let size = Self.frozenSizes[type.name] { return Layout(size: size, isExact: true) }
        switch type.kind {
        case .class, .metatype: return Layout(size: 8, isExact: true)
        case .function: return Layout(size: 16, isExact: true)
        case .existential: return Layout(size: 40, isExact: false)
        case .genericParameter: return .unknown
        case .tuple: return layout(ofSequence: type.arguments.map(layout(of:)), offsetVector: (0x20, 16))
        case .structure, .enumeration, .other: break
        }
        let arguments = type.arguments.map(layout(of:))
        if let descriptor = type.descriptor, type.kind != .other {
            var whole = layouts[Int(layout(ofDescriptor: descriptor))]
            if !arguments.isEmpty { whole.size = arguments.reduce(whole.size) { min($0 + $1.size, Self.largestSize) } }
            return whole
        }
        if let overhead = Self.overheads[type.name], var held = arguments.first {
            held.size = overhead == 0 ? held.size : min(held.size.wordAligned + overhead, Self.largestSize)
            return Layout(size: held.size, isExact: held.isExact, descriptor: overhead == 0 ? held.descriptor : nil)
        }
        if type.name == "SwiftUI.ModifiedContent" {
            var modified = layout(ofSequence: arguments, offsetVector: (0, 4))
            modified.isExact = false
            return modified
        }
        let size = arguments.reduce(Layout.opaqueSize) { min($0 + $1.size.wordAligned, Self.largestSize) }
        return Layout(size: size, isExact: false)
    }

    private func layout(ofSequence parts: [Layout], offsetVector: (Int64, Int64)) -> Layout {
        var whole = Layout(size: 0, isExact: parts.allSatisfy(\.isExact), offsetVector: offsetVector)
        whole.descriptor = parts.first?.descriptor
        for part in parts {
            whole.fieldOffsets.append(part.size >= 8 ? whole.size.wordAligned : whole.size)
            whole.size = min((whole.fieldOffsets.last ?? 0) + part.size, Self.largestSize)
        }
        if whole.size > 8 { whole.size = whole.size.wordAligned }
        return whole
    }
}

extension Int64 {
    fileprivate var wordAligned: Int64 { (self + 7) & ~7 }
}

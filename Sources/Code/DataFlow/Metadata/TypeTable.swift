import Bytes
import Demangling
import MachO
import Text

typealias FieldID = Int32
typealias CompositeID = Int32
typealias LayoutID = Int32

/// A class, or a struct that SwiftUI keeps. Each of its fields is one cell of the heap.
struct Composite {
    /// As the runtime has it.
    let name: ByteView
    /// Of the class object; 0 for a struct.
    var address: UInt64 = 0
    var descriptor: UInt64?
    var superclass: CompositeID?
    /// The class of another image that it inherits from.
    var foreignSuperclass = ByteView()
    var subclasses: [CompositeID] = []
    var fields: Range<FieldID> = 0..<0

    var isClass: Bool { address != 0 }
    var title: String { name.classNameParts.last ?? "" }
}

struct Field {
    let owner: CompositeID
    let name: ByteView
    /// Nil where it is known only at run time, so that all code reads it from the slot.
    let offset: Int64?
    let size: Int64
    var offsetSlot: UInt64?
    /// An Objective-C encoding, or the address of a mangled Swift name.
    var encoding = ByteView()
    var swiftType: UInt64?

    /// Without the underscore of an ivar or of a property wrapper, and the prefix of a lazy property.
    var title: String {
        let start = name.matches("$__lazy_storage_$_") ? 18 : name.endOfRun(from: 0) { $0.is("_") }
        return name.clamped(from: start).string
    }
}

/// What the declaration of a field says that it holds.
struct DeclaredType {
    enum Object: Equatable {
        case local(CompositeID)
        case foreign(String)
    }

    var object: Object?
    /// How many loads lie between the field and the object, as for the elements of an array.
    var depth = 0
    /// `@State` and its kin: the field stands for a cell that SwiftUI keeps.
    var isWrapper = false
    var isBinding = false
    var mayBeText = false
}

/// The types of one image, from its Objective-C and Swift metadata, all of which survives stripping.
final class TypeTable {
    static let unknownLayout: LayoutID = 0
    static let largestSize: Int64 = 1 << 20
    /// From a class object to its Swift descriptor, and to the first of its methods.
    private static let descriptorOffset: UInt64 = 0x40
    private static let firstMethodOffset: UInt64 = 0x50
    private static let deepestHierarchy = 32

    let image: Image
    let methods: MethodIndex
    @exclusivity(unchecked) private(set) var composites: [Composite] = []
    @exclusivity(unchecked) private(set) var fields: [Field] = []
    @exclusivity(unchecked) private var classesByAddress = IntegerMap<CompositeID>()
    private var classesByName: [String: CompositeID] = [:]
    @exclusivity(unchecked) private var fieldsBySlot = IntegerMap<FieldID>()
    @exclusivity(unchecked) private var declaredTypes = DenseMap<DeclaredType>()
    /// The types whose `self` each Swift method gets.
    private var receivers: [UInt64: [CompositeID]] = [:]

    private var knownImplementers = IntegerMap<Implementers>()
    private var methodsByClass: [CompositeID: [UInt64]] = [:]

    @exclusivity(unchecked) var compositesByDescriptor = IntegerMap<CompositeID>()
    /// The mangled name of each view's `Body`.
    var bodyTypes: [CompositeID: UInt64] = [:]
    @exclusivity(unchecked) var descriptorsByAccessor = IntegerMap<UInt64>()
    @exclusivity(unchecked) var layouts = [Layout.unknown]
    var layoutsByAddress = IntegerMap<LayoutID>()
    var namesByReference = IntegerMap<SwiftTypeName>()
    /// How many layouts are being worked out, one inside the other.
    var nesting = 0

    init(_ image: Image) {
        self.image = image
        let classes = image.objCClasses + image.stubbedSwiftClasses
        methods = MethodIndex(image, classes: classes)
        // Classes may share a list of ivars, but no real binary has more than this.
        for definition in classes where fields.count < image.bytes.count / 32 { add(definition) }
        for (definition, id) in zip(classes, composites.indices) {
            switch image.superclass(of: definition) {
            case .address(let address): composites[id].superclass = classesByAddress[address]
            case let pointer: composites[id].foreignSuperclass = image.objCClassName(pointer)
            }
            if let superclass = composites[id].superclass { composites[Int(superclass)].subclasses.append(Int32(id)) }
        }
        readVirtualMethods()
        readSwiftTypes()
    }

    private func add(_ definition: ObjCClass) {
        let id = CompositeID(composites.count)
        var composite = Composite(name: definition.name, address: definition.address)
        composite.descriptor = definition.isSwift ? image.target(at: definition.address &+ Self.descriptorOffset) : nil
        let records = composite.descriptor.map(image.swiftFields) ?? []
        let first = FieldID(fields.count)
        for (index, ivar) in image.ivars(of: definition).enumerated() {
            let offset = image.memory(at: ivar.offsetSlot).peek(Int32.self, at: 0).flatMap { $0 > 0 ? Int64($0) : nil }
            var field = Field(owner: id, name: ivar.name, offset: offset, size: Int64(max(ivar.size, 1)))
            field.offsetSlot = ivar.offsetSlot
            field.encoding = ivar.type
            field.swiftType = index < records.count ? records[index].type : nil
            fieldsBySlot.insert(FieldID(fields.count), for: ivar.offsetSlot)
            fields.append(field)
        }
        composite.fields = first..<FieldID(fields.count)
        composites.append(composite)
        classesByAddress.insert(id, for: definition.address)
        if let descriptor = composite.descriptor { compositesByDescriptor.insert(id, for: descriptor) }
    }

    /// A method that the linker shares among unrelated classes says nothing of its `self`.
    private func readVirtualMethods() {
        var owners: [UInt64: CompositeID?] = [:]
        for (id, composite) in composites.enumerated() where composite.descriptor != nil {
            let header = image.memory(at: composite.address)
            let size = Int(header.peek(UInt32.self, at: 0x38) ?? 0) - Int(header.peek(UInt32.self, at: 0x3c) ?? 0)
            let root = ancestors(of: CompositeID(id)).last
            for offset in stride(from: Self.firstMethodOffset, to: UInt64(min(max(size, 0), 1 << 13)), by: 8) {
                guard let method = image.target(at: composite.address &+ offset) else { continue }
                let isInherited = ancestors(of: CompositeID(id)).dropFirst().contains {
                    image.target(at: composites[Int($0)].address &+ offset) == method
                }
                guard !isInherited else { continue }
                let isShared = owners[method].map { owner in owner.flatMap { ancestors(of: $0).last } != root } ?? false
                owners[method] = .some(isShared ? nil : CompositeID(id))
            }
        }
        receivers = owners.compactMapValues { $0.map { [$0] } }
    }

    func addView(named name: ByteView, descriptor: UInt64, fields members: [(ByteView, Int64, Int64, UInt64?)]) {
        let (id, first) = (CompositeID(composites.count), FieldID(fields.count))
        fields += members.map { Field(owner: id, name: $0, offset: $1, size: $2, swiftType: $3) }
        composites.append(Composite(name: name, descriptor: descriptor, fields: first..<FieldID(fields.count)))
        compositesByDescriptor.insert(id, for: descriptor)
    }

    func addReceiver(_ type: CompositeID, of method: UInt64) {
        if receivers[method, default: []].count < Bounds.callTargets { receivers[method, default: []].append(type) }
    }

    subscript(composite id: CompositeID) -> Composite { composites[Int(id)] }

    func field(_ id: FieldID) -> Field? { fields.indices.contains(Int(id)) ? fields[Int(id)] : nil }
    func field(withOffsetAt slot: UInt64) -> FieldID? { fieldsBySlot[slot] }
    func title(of id: FieldID) -> String { field(id).map { self[composite: $0.owner].title + "." + $0.title } ?? "" }

    func classObject(at address: UInt64) -> CompositeID? { classesByAddress[address] }

    func localClass(named name: String) -> CompositeID? {
        if classesByName.isEmpty {
            for (id, composite) in composites.enumerated() where composite.isClass {
                classesByName[composite.name.string] = CompositeID(id)
            }
        }
        return classesByName[name]
    }

    func owner(of method: MethodIndex.Method) -> CompositeID? {
        method.classAddress == 0 ? localClass(named: method.className.string) : classesByAddress[method.classAddress]
    }

    func implementers(ofSelectorAt address: UInt64) -> Implementers {
        if let known = knownImplementers[address] { return known }
        let found = Implementers(methods.implementations(ofSelectorAt: address), owner: owner(of:))
        knownImplementers.insert(found, for: address)
        return found
    }

    /// The addresses of the functions that get an instance of a class as `self`.
    func methods(of id: CompositeID) -> [UInt64] {
        if methodsByClass.isEmpty {
            for method in methods.all {
                owner(of: method).map { methodsByClass[$0, default: []].append(method.address) }
            }
            for (method, owners) in receivers { methodsByClass[owners[0], default: []].append(method) }
        }
        return methodsByClass[id]?.sorted() ?? []
    }

    /// For a class method.
    func classObject(receivedBy function: UInt64) -> UInt64? {
        let found = methods.methods(at: function)
        guard found.count == 1, let method = found.first, method.isClassMethod else { return nil }
        return owner(of: method).map { self[composite: $0].address }
    }

    /// The types of a function's `self`, if this port holds it.
    func receivers(of function: UInt64, port: Int) -> [CompositeID] {
        if port == Port.context { return receivers[function] ?? [] }
        return port == 0 ? methods.methods(at: function).filter { !$0.isClassMethod }.compactMap(owner) : []
    }

    /// The class itself comes first.
    func ancestors(of id: CompositeID) -> [CompositeID] {
        Array(sequence(first: id) { self.composites[Int($0)].superclass }.prefix(Self.deepestHierarchy))
    }

    /// The class itself comes first.
    func descendants(of id: CompositeID) -> [CompositeID] {
        var found = [id]
        var next = 0
        while next < found.count, found.count <= Bounds.callTargets {
            found += composites[Int(found[next])].subclasses
            next += 1
        }
        return found
    }

    /// Its own name, and those of all the classes above it that are known.
    func classNames(of id: CompositeID) -> [String] {
        let chain = ancestors(of: id).map { self[composite: $0] }
        return chain.map(\.title) + chain.suffix(1).map(\.foreignSuperclass.string).filter { !$0.isEmpty }
    }

    func forEachField(of id: CompositeID, in range: Range<Int64>, _ body: (FieldID, _ offset: Int64) -> Void) {
        var (current, depth): (CompositeID?, Int) = (id, 0)
        while let type = current, depth < Self.deepestHierarchy {
            for field in composites[Int(type)].fields {
                guard let offset = fields[Int(field)].offset else { continue }
                if offset < range.upperBound, range.lowerBound < offset + fields[Int(field)].size {
                    body(field, offset)
                }
            }
            current = composites[Int(type)].superclass
            depth += 1
        }
    }

    func declaredType(of id: FieldID) -> DeclaredType {
        if let known = declaredTypes[id] { return known }
        var declared = DeclaredType()
        if let type = field(id)?.swiftType.flatMap(typeName(at:)) {
            declared = declaredType(type)
        } else if let encoding = field(id)?.encoding, encoding.matches("@\"") {
            let name = encoding.clamped(from: 2, to: encoding.endOfRun(from: 2) { !$0.isOne(of: "\"<") }).string
            if !name.isEmpty { declared.object = localClass(named: name).map { .local($0) } ?? .foreign(name) }
            declared.mayBeText = ["NSString", "NSMutableString", "NSData"].contains(name)
        }
        declaredTypes.insert(declared, for: id)
        return declared
    }

    private static let wrappers: Set = [
        "SwiftUI.State", "SwiftUI.Binding", "SwiftUI.AppStorage", "SwiftUI.SceneStorage",
    ]
    private static let holders: Set = [
        "Swift.Optional", "SwiftUI.ObservedObject", "SwiftUI.StateObject", "SwiftUI.EnvironmentObject",
        "SwiftUI.Environment", "SwiftUI.Bindable", "Combine.Published",
    ]

    private func declaredType(_ type: SwiftTypeName) -> DeclaredType {
        if type.kind == .class {
            let local = type.descriptor.flatMap { compositesByDescriptor[$0] }
            let isForeign = type.descriptor == nil
            return DeclaredType(
                object: local.map { .local($0) } ?? (isForeign ? .foreign(type.name.withoutModule) : nil))
        }
        guard let argument = type.arguments.last else {
            return DeclaredType(mayBeText: type.name == "Swift.String" || type.name == "Foundation.Data")
        }
        var inner = declaredType(argument)
        inner.isWrapper = Self.wrappers.contains(type.name)
        inner.isBinding = type.name == "SwiftUI.Binding"
        if inner.isWrapper || Self.holders.contains(type.name) { return inner }
        guard let depth = ["Swift.Array": 1, "Swift.Dictionary": 2][type.name] else { return DeclaredType() }
        return DeclaredType(object: inner.object, depth: inner.depth + depth)
    }
}

import Bytes

/// A class, or a category on one, that a slice defines.
package struct ObjCClass {
    package struct Method {
        package let selector: ByteView
        package let address: UInt64
    }

    package struct Ivar {
        package let name: ByteView
        /// As `@encode` gives it. Empty for a Swift property.
        package let type: ByteView
        /// The address of the variable that holds its offset.
        package let offsetSlot: UInt64
        package let size: Int
    }

    package let name: ByteView
    /// Of the class object; 0 for a category.
    package let address: UInt64
    package let isSwift: Bool
    package let isCompiledWithARC: Bool
    package let instanceMethods: ObjCMethodList
    package let classMethods: ObjCMethodList
}

package struct ObjCMethodList: RandomAccessCollection {
    private let image: Image
    private var first: UInt64 = 0
    private var entrySize: UInt64 = 0
    private var isRelative = false
    package private(set) var endIndex = 0

    init(at address: UInt64?, in image: Image) {
        self.image = image
        guard let address else { return }
        let list = image.memory(at: address)
        guard let flags = list.peek(UInt32.self, at: 0), let count = list.peek(UInt32.self, at: 4),
            flags & 0xfffc >= 12,
            list.holds(Int(flags & 0xfffc) * Int(count), at: 8)
        else { return }
        (first, entrySize, isRelative, endIndex) = (address &+ 8, UInt64(flags & 0xfffc), flags >> 31 != 0, Int(count))
    }

    package var startIndex: Int { 0 }

    package subscript(index: Int) -> ObjCClass.Method {
        let entry = first &+ UInt64(index) &* entrySize
        let selector = isRelative ? image.relativeTarget(at: entry).flatMap(image.target) : image.target(at: entry)
        let code =
            isRelative ? image.relativeTarget(at: entry &+ 8) : image.target(at: entry &+ UInt64(2 * image.pointerSize))
        return ObjCClass.Method(selector: image.cString(at: selector), address: code ?? 0)
    }
}

extension Image {
    package var objCClasses: [ObjCClass] {
        pointerList("__objc_classlist").compactMap(objCClass(at:))
    }

    package func objCClass(at address: UInt64) -> ObjCClass? {
        guard let data = target(at: field(4, of: address)) else { return nil }
        let description = data & ~UInt64(pointerSize - 1)
        let metaclass = target(at: address).flatMap { target(at: field(4, of: $0)) }
        return ObjCClass(
            name: cString(at: descriptionField(1, of: description)), address: address, isSwift: data & 3 != 0,
            isCompiledWithARC: memory(at: description).peek(0) & 0x80 != 0,
            instanceMethods: ObjCMethodList(at: descriptionField(2, of: description), in: self),
            classMethods: ObjCMethodList(at: metaclass.flatMap { descriptionField(2, of: $0) }, in: self))
    }

    /// Each under the name of the class that it extends.
    package var objCCategories: [ObjCClass] {
        pointerList("__objc_catlist").map { address in
            ObjCClass(
                name: objCClassName(pointer(at: field(1, of: address))), address: 0, isSwift: false,
                isCompiledWithARC: false,
                instanceMethods: ObjCMethodList(at: target(at: field(2, of: address)), in: self),
                classMethods: ObjCMethodList(at: target(at: field(3, of: address)), in: self))
        }
    }

    package func superclass(of objCClass: ObjCClass) -> Pointer? { pointer(at: field(1, of: objCClass.address)) }

    package func ivars(of objCClass: ObjCClass) -> [ObjCClass.Ivar] {
        guard header.is64Bit, let data = target(at: field(4, of: objCClass.address)),
            let list = descriptionField(4, of: data & ~7), let count = memory(at: list).peek(UInt32.self, at: 4),
            memory(at: list).holds(32 * Int(count), at: 8)
        else { return [] }
        return (0..<UInt64(count)).compactMap { index in
            let entry = list &+ 8 &+ 32 &* index
            return target(at: entry).map {
                ObjCClass.Ivar(
                    name: cString(at: target(at: entry &+ 8)), type: cString(at: target(at: entry &+ 16)),
                    offsetSlot: $0, size: Int(memory(at: entry).peek(UInt32.self, at: 28) ?? 0))
            }
        }
    }

    package func objCClassName(_ pointer: Pointer?) -> ByteView {
        switch pointer {
        case .symbol(let name): name.matches("_OBJC_CLASS_$_") ? name.clamped(from: 14) : name
        case .address(let address):
            cString(
                at: target(at: field(4, of: address)).flatMap { descriptionField(1, of: $0 & ~UInt64(pointerSize - 1)) }
            )
        case nil: ByteView()
        }
    }

    private func pointerList(_ name: String) -> [UInt64] {
        guard let section = section(named: name) else { return [] }
        let slots = 0..<contents(of: section).count / pointerSize
        return slots.compactMap { target(at: field($0, of: section.address)) }.uniqued()
    }

    private func field(_ index: Int, of record: UInt64) -> UInt64 { record &+ UInt64(index * pointerSize) }

    /// The pointers of a `class_ro_t` follow three 32-bit fields and their padding.
    private func descriptionField(_ index: Int, of description: UInt64) -> UInt64? {
        target(at: field(index, of: description &+ (header.is64Bit ? 16 : 12)))
    }
}

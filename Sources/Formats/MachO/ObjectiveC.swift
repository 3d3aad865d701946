import Bytes

/// A class, or a category on one, that a slice defines.
package struct ObjCClass {
    package struct Method {
        package let selector: ByteView
        package let address: UInt64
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
        pointerList("__objc_classlist").compactMap { address in
            guard let data = target(at: field(4, of: address)) else { return nil }
            let description = data & ~UInt64(pointerSize - 1)
            let metaclass = target(at: address).flatMap { target(at: field(4, of: $0)) }
            return ObjCClass(
                name: cString(at: descriptionField(1, of: description)), address: address, isSwift: data & 3 != 0,
                isCompiledWithARC: memory(at: description).peek(0) & 0x80 != 0,
                instanceMethods: ObjCMethodList(at: descriptionField(2, of: description), in: self),
                classMethods: ObjCMethodList(at: metaclass.flatMap { descriptionField(2, of: $0) }, in: self))
        }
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

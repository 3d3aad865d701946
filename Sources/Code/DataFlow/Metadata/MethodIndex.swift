import Bytes
import MachO

/// The Objective-C methods of a slice.
struct MethodIndex {
    struct Method {
        let className: ByteView
        /// Of the class object; 0 for a method of a category.
        let classAddress: UInt64
        let selector: ByteView
        let address: UInt64
        let isClassMethod: Bool

        /// Such a method is neither a delegate's nor an action, so only a selector in the app's code can reach it.
        var extendsValueClass: Bool {
            ["NSData", "NSMutableData", "NSString", "NSMutableString"].contains(className.string)
        }

        var name: String { "\(isClassMethod ? "+" : "-")[\(className.classNameParts.last ?? "") \(selector.string)]" }
    }

    /// In order of address.
    let all: [Method]
    private let addresses: [UInt64]
    /// By the offset of the selector's text, which the linker keeps once: the last method that has it.
    private var lastBySelector = IntegerMap<Int32>()
    private var previousWithSelector: [Int32] = []
    private let image: Image

    init(_ image: Image, classes: [ObjCClass]) {
        self.image = image
        var methods: [Method] = []
        // Classes may share a method list, but no real binary has more methods than this.
        let most = image.bytes.count / 12
        for definition in classes + image.objCCategories {
            for (list, isClassMethod) in [(definition.instanceMethods, false), (definition.classMethods, true)] {
                for method in list.prefix(most - methods.count) {
                    methods.append(
                        Method(
                            className: definition.name, classAddress: definition.address, selector: method.selector,
                            address: method.address, isClassMethod: isClassMethod))
                }
            }
        }
        all = methods.sorted { $0.address < $1.address }
        addresses = all.map(\.address)
        for (index, method) in all.enumerated() {
            let key = UInt64(truncatingIfNeeded: image.offset(of: method.selector))
            previousWithSelector.append(lastBySelector[key] ?? -1)
            lastBySelector.insert(Int32(index), for: key)
        }
    }

    /// The linker folds methods with the same code into one.
    func methods(at address: UInt64) -> ArraySlice<Method> {
        guard let last = addresses.lastIndex(atMost: address), addresses[last] == address else { return [] }
        let first = addresses[..<last].suffix(Bounds.callTargets).lastIndex { $0 != address }
        return all[(first.map { $0 + 1 } ?? max(0, last - Bounds.callTargets))...last]
    }

    func method(at address: UInt64) -> Method? { methods(at: address).last }

    func implementations(ofSelectorAt address: UInt64) -> [Method] {
        var found: [Method] = []
        var index = lastBySelector[UInt64(truncatingIfNeeded: image.offset(of: image.memory(at: address)))] ?? -1
        while index >= 0 {
            found.append(all[Int(index)])
            index = previousWithSelector[Int(index)]
        }
        return found.reversed()
    }

    func selectorAddress(of method: Method) -> UInt64? { image.address(atOffset: image.offset(of: method.selector)) }

    /// A block or helper between two methods of one class was compiled with them.
    func surroundingClass(of address: UInt64) -> ByteView? {
        guard let before = addresses.lastIndex(atMost: address), before + 1 < all.count,
            all[before].className.elementsEqual(all[before + 1].className)
        else { return nil }
        return all[before].className
    }
}

extension ByteView {
    /// A Swift class is known to Objective-C as `_TtC` and its module and name, each after its length.
    var classNameParts: [String] {
        guard matches("_TtC") else { return [string] }
        var parts: [String] = []
        var position = endOfRun(from: 3, while: \.isLetter)
        while true {
            let end = endOfRun(from: position, limit: 3, while: \.isDigit)
            guard let length = Int(clamped(from: position, to: end).string), length > 0 else { break }
            if !peek(end).is("_") || length != 33 { parts.append(clamped(from: end, to: end + length).string) }
            position = endOfRun(from: end + length, while: \.isLetter)
        }
        return parts.isEmpty ? [string] : parts
    }
}

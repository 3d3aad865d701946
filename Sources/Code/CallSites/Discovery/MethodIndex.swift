import Bytes
import MachO

/// The Objective-C methods of a slice.
struct MethodIndex {
    struct Method {
        let className: ByteView
        let selector: ByteView
        let address: UInt64
        let isClassMethod: Bool

        /// Such a method is neither a delegate's nor an action, so only a selector in the app's code can reach it.
        var extendsValueClass: Bool {
            ["NSData", "NSMutableData", "NSString", "NSMutableString"].contains(className.string)
        }

        var name: String {
            "\(isClassMethod ? "+" : "-")[\(SwiftName.readable(objCClass: className)) \(selector.string)]"
        }
    }

    /// In order of address.
    let all: [Method]
    let addresses: [UInt64]
    let watched: [Method]
    /// By the offset of the selector's text, which the linker keeps once. Zero where several classes implement it.
    private var bySelector: [Int: UInt64] = [:]

    init(_ image: Image, watch: CodeWatch) {
        var methods: [Method] = []
        // Classes may share a method list, but no real binary has more methods than this.
        let most = image.bytes.count / 12
        for definition in image.objCClasses + image.objCCategories {
            for (list, isClassMethod) in [(definition.instanceMethods, false), (definition.classMethods, true)] {
                for method in list.prefix(most - methods.count) {
                    methods.append(
                        Method(
                            className: definition.name, selector: method.selector, address: method.address,
                            isClassMethod: isClassMethod))
                }
            }
        }
        all = methods.sorted { $0.address < $1.address }
        addresses = all.map(\.address)
        watched = all.filter { watch.implementations[$0.selector] != nil }
        bySelector = Dictionary(all.lazy.map { (image.offset(of: $0.selector), $0.address) }) { _, _ in 0 }
    }

    func method(at address: UInt64) -> Method? {
        addresses.lastIndex(atMost: address).flatMap { addresses[$0] == address ? all[$0] : nil }
    }

    /// The one method that a selector can mean in this binary. One without arguments is too often Apple's as well.
    func soleImplementation(of selector: ByteView, in image: Image) -> UInt64? {
        guard selector.peek(selector.count - 1).is(":") else { return nil }
        return bySelector[image.offset(of: selector)].flatMap { $0 == 0 ? nil : $0 }
    }

    /// A block or helper between two methods of one class was compiled with them.
    func surroundingClass(of address: UInt64) -> ByteView? {
        guard let before = addresses.lastIndex(atMost: address), before + 1 < all.count,
            all[before].className.elementsEqual(all[before + 1].className)
        else { return nil }
        return all[before].className
    }
}

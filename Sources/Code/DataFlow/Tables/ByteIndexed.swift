/// 256 values, so that every byte is an index. The lifter writes its registers and micro-operations for each
/// instruction, and an array would check each time that it is not shared.
final class ByteIndexed<Element: BitwiseCopyable> {
    private let storage = UnsafeMutableBufferPointer<Element>.allocate(capacity: 256)

    init(repeating value: Element) { storage.initialize(repeating: value) }

    deinit { storage.deallocate() }

    subscript(index: UInt8) -> Element {
        @inline(__always) get { storage[Int(index)] }
        @inline(__always) set { storage[Int(index)] = newValue }
    }

    subscript(index: Int) -> Element {
        @inline(__always) get { self[UInt8(index)] }
        @inline(__always) set { self[UInt8(index)] = newValue }
    }

    func prefix(_ count: UInt8) -> [Element] { Array(UnsafeBufferPointer(rebasing: storage[..<Int(count)])) }

    func replacePrefix(with values: [Element]) { _ = storage.update(fromContentsOf: values) }
}

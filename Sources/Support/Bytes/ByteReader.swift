/// A cursor that consumes a `ByteView` and throws instead of leaving it.
@usableFromInline
package struct ByteReader {
    @usableFromInline package let bytes: ByteView
    @usableFromInline package var offset: Int

    @inlinable package init(_ bytes: ByteView, at offset: Int = 0) {
        self.bytes = bytes
        self.offset = offset
    }

    @inlinable package var isAtEnd: Bool { offset >= bytes.count }

    @inlinable package mutating func read<T: FixedWidthInteger & BitwiseCopyable>(_ type: T.Type) throws -> T {
        let value = try bytes.load(type, at: offset)
        offset &+= MemoryLayout<T>.size
        return value
    }

    @inlinable package mutating func byte() throws -> UInt8 { try read(UInt8.self) }
    @inlinable package mutating func uint16() throws -> Int { Int(try read(UInt16.self)) }
    @inlinable package mutating func uint32() throws -> Int { Int(try read(UInt32.self)) }

    /// A field that is 64 bits wide in 64-bit files and 32 otherwise.
    @inlinable package mutating func word(is64Bit: Bool) throws -> UInt64 {
        is64Bit ? try read(UInt64.self) : UInt64(try read(UInt32.self))
    }

    @inlinable package mutating func slice(count: Int) throws -> ByteView {
        let view = try bytes.slice(at: offset, count: count)
        offset &+= count
        return view
    }

    package mutating func cString() throws -> ByteView {
        let text = bytes.cString(at: offset, limit: .max)
        _ = try slice(count: text.count + 1)
        return text
    }

    @inlinable package mutating func uleb128() throws -> UInt64 {
        var value: UInt64 = 0
        var shift: UInt64 = 0
        while true {
            let next = try byte()
            value |= UInt64(next & 0x7f) << shift
            if next < 0x80 { return value }
            shift &+= 7
        }
    }
}

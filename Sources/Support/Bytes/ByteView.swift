import CPlatform

/// A bounded view of bytes that something else owns. Offsets from input go through its throwing accessors.
@usableFromInline
package struct ByteView: RandomAccessCollection, @unchecked Sendable {
    @usableFromInline package let buffer: UnsafeRawBufferPointer

    @inlinable package init(_ buffer: UnsafeRawBufferPointer) { self.buffer = buffer }
    @inlinable package init() { buffer = UnsafeRawBufferPointer(start: nil, count: 0) }
    @inlinable package init(_ text: StaticString) {
        buffer = UnsafeRawBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount)
    }

    @inlinable package var startIndex: Int { 0 }
    @inlinable package var endIndex: Int { buffer.count }
    @inlinable package var count: Int { buffer.count }
    @inlinable package var isEmpty: Bool { buffer.count == 0 }

    @inlinable package subscript(index: Int) -> UInt8 {
        precondition(index >= 0 && index < buffer.count)
        return buffer[index]
    }

    @inlinable
    package func withContiguousStorageIfAvailable<R>(_ body: (UnsafeBufferPointer<UInt8>) throws -> R) rethrows -> R? {
        try buffer.withMemoryRebound(to: UInt8.self, body)
    }

    /// The byte at `index`, or 0 outside the view, which ends any run of text.
    @inlinable package func peek(_ index: Int) -> UInt8 { index >= 0 && index < count ? buffer[index] : 0 }

    @inlinable package func holds(_ length: Int, at offset: Int) -> Bool {
        offset >= 0 && length >= 0 && length <= count &- offset
    }

    @inlinable package func slice(at offset: Int, count length: Int) throws -> ByteView {
        guard holds(length, at: offset) else { throw overrun(at: offset, length: length) }
        return ByteView(UnsafeRawBufferPointer(start: buffer.baseAddress?.advanced(by: offset), count: length))
    }

    /// The part of `start..<end` that lies inside the view.
    @inlinable package func clamped(from start: Int, to end: Int = .max) -> ByteView {
        let lower = Swift.min(Swift.max(start, 0), count)
        let upper = Swift.min(Swift.max(end, lower), count)
        return ByteView(UnsafeRawBufferPointer(start: buffer.baseAddress?.advanced(by: lower), count: upper &- lower))
    }

    /// The little-endian integer at `offset`, or nil outside the view.
    @inlinable
    package func peek<T: FixedWidthInteger & BitwiseCopyable>(_: T.Type, at offset: Int) -> T? {
        guard holds(MemoryLayout<T>.size, at: offset) else { return nil }
        return T(littleEndian: buffer.loadUnaligned(fromByteOffset: offset, as: T.self))
    }

    @inlinable
    package func load<T: FixedWidthInteger & BitwiseCopyable>(_ type: T.Type, at offset: Int) throws -> T {
        guard let value = peek(type, at: offset) else { throw overrun(at: offset, length: MemoryLayout<T>.size) }
        return value
    }

    @inlinable package func uint16(at offset: Int) throws -> Int { Int(try load(UInt16.self, at: offset)) }
    @inlinable package func uint32(at offset: Int) throws -> Int { Int(try load(UInt32.self, at: offset)) }

    /// An unsigned big-endian integer of any width, of which the low 64 bits are kept.
    @inlinable package func bigEndian(at offset: Int, width: Int) throws -> UInt64 {
        try slice(at: offset, count: width).reduce(0) { $0 << 8 | UInt64($1) }
    }

    @inlinable package func bigEndian32(at offset: Int) throws -> Int {
        Int(try load(UInt32.self, at: offset).byteSwapped)
    }

    /// The bytes from `offset` up to the next NUL, but no more than `limit`.
    package func cString(at offset: Int, limit: Int = 4096) -> ByteView {
        let rest = clamped(from: offset).clamped(from: 0, to: limit)
        return rest.clamped(from: 0, to: rest.offset(of: 0) ?? rest.count)
    }

    package func offset(of byte: UInt8, from start: Int = 0) -> Int? {
        let rest = clamped(from: start)
        guard let base = rest.buffer.baseAddress, let found = memchr(base, Int32(byte), rest.count) else { return nil }
        return count - rest.count + base.distance(to: UnsafeRawPointer(found))
    }

    package func offset(of needle: ByteView, from start: Int = 0) -> Int? {
        // memmem keeps a long needle linear, but is slow to start and slow to skip.
        if (1...32).contains(needle.count) {
            var position = start
            while let found = offset(of: needle[0], from: position) {
                if holds(needle, at: found) { return found }
                position = found + 1
            }
            return nil
        }
        let rest = clamped(from: start)
        guard let base = rest.buffer.baseAddress, let sought = needle.buffer.baseAddress,
            let found = ipascan_find(base, rest.count, sought, needle.count)
        else { return nil }
        return count - rest.count + base.distance(to: found)
    }

    package func holds(_ part: ByteView, at offset: Int) -> Bool {
        guard holds(part.count, at: offset) else { return false }
        guard let base = buffer.baseAddress, let sought = part.buffer.baseAddress, !part.isEmpty else { return true }
        return peek(offset + part.count - 1) == part[part.count - 1] && memcmp(base + offset, sought, part.count) == 0
    }

    package func offset(ofText text: StaticString, from start: Int = 0) -> Int? {
        offset(of: ByteView(text), from: start)
    }

    @inlinable package func matches(_ text: StaticString, at offset: Int = 0) -> Bool {
        let expected = ByteView(text)
        guard holds(expected.count, at: offset) else { return false }
        for index in 0..<expected.count where buffer[offset &+ index] != expected.buffer[index] { return false }
        return true
    }

    /// Where the run of bytes that satisfy `belongs` ends, looking at no more than `limit` of them.
    @inlinable package func endOfRun(from start: Int, limit: Int = .max, while belongs: (UInt8) -> Bool) -> Int {
        var index = start
        while index >= 0, index < count, index &- start < limit, belongs(buffer[index]) { index &+= 1 }
        return index
    }

    @inlinable package func startOfRun(before end: Int, limit: Int = .max, while belongs: (UInt8) -> Bool) -> Int {
        var index = end
        while index > 0, index <= count, end &- index < limit, belongs(buffer[index &- 1]) { index &-= 1 }
        return index
    }

    /// The bytes as text, with whatever is not UTF-8 repaired.
    package var string: String { String(decoding: buffer, as: UTF8.self) }
    package var array: [UInt8] { Array(buffer) }

    @usableFromInline func overrun(at offset: Int, length: Int) -> any Error {
        ReadError(.truncated, "\(length) bytes at offset \(offset) lie outside the \(count) available")
    }
}

extension Array where Element == UInt8 {
    @inlinable package func withView<R>(_ body: (ByteView) throws -> R) rethrows -> R {
        try withUnsafeBytes { try body(ByteView($0)) }
    }
}

extension String {
    @inlinable package func withView<R>(_ body: (ByteView) throws -> R) rethrows -> R {
        var copy = self
        return try copy.withUTF8 { try body(ByteView(UnsafeRawBufferPointer($0))) }
    }
}

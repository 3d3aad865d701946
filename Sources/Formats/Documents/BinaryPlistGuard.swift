import Bytes

/// Measures what a binary property list expands to before libplist, which copies every shared object, sees it.
struct BinaryPlistGuard {
    /// libplist gives up on a null object, cuts a string at a NUL, and aborts the process when a key holds one.
    private struct Zeros {
        let range: Range<Int>
        var unitWidth = 1
        var replacement = UInt8.substitute
    }

    private static let trailerSize = 32
    private static let emptyData: UInt8 = 0x40

    private let bytes: ByteView
    private let limits: Limits
    private let offsets: ByteView
    private let offsetWidth: Int
    private let referenceWidth: Int
    private let depthLimit: Int
    private let sizeLimit: Int
    /// For each object that has been measured: its expanded size, and how deep it goes.
    private var measured: [(size: Int, height: Int)?]
    private var zeros: [Zeros] = []

    /// The list as libplist can safely take it.
    static func admit(_ bytes: ByteView, limits: Limits) throws -> [UInt8] {
        // Padding after the trailer is harmless; the table's offset, with which it ends, has one zero byte at most.
        let paddingStart = bytes.startOfRun(before: bytes.count) { $0 == 0 }
        for end in [bytes.count, paddingStart, paddingStart + 1].uniqued() {
            let list = bytes.clamped(from: 0, to: end)
            do {
                let found = try zeros(in: list, limits: limits)
                var admitted = list.array
                for zeros in found {
                    for unit in stride(from: zeros.range.lowerBound, to: zeros.range.upperBound, by: zeros.unitWidth)
                    where list[unit] | list[unit + zeros.unitWidth - 1] == 0 {
                        admitted[unit + zeros.unitWidth - 1] = zeros.replacement
                    }
                }
                // Those bytes may also have served as references or offsets, so the result is measured too.
                if try found.isEmpty || admitted.withView({ try zeros(in: $0, limits: limits) }).isEmpty {
                    return admitted
                }
            } catch let error as ReadError where error.code == .limitExceeded {
                throw error
            } catch {}
        }
        throw ReadError(.malformed, "it is a damaged or cut-off binary property list")
    }

    /// Throws unless the list is within the limits.
    private static func zeros(in list: ByteView, limits: Limits) throws -> [Zeros] {
        var walk = try BinaryPlistGuard(list, limits: limits)
        _ = try walk.measure(Int(clamping: list.bigEndian(at: list.count - 16, width: 8)), depth: 0)
        return walk.zeros
    }

    private init(_ bytes: ByteView, limits: Limits) throws {
        let trailer = try bytes.slice(at: bytes.count - Self.trailerSize, count: Self.trailerSize)
        self.bytes = bytes
        self.limits = limits
        (depthLimit, sizeLimit) = (limits[.documentDepth], limits[.documentSize])
        (offsetWidth, referenceWidth) = (Int(trailer[6]), Int(trailer[7]))
        let count = try trailer.bigEndian(at: 8, width: 8)
        guard offsetWidth > 0, referenceWidth > 0, count <= bytes.count else { throw ReadError(.malformed, "") }
        offsets = try bytes.slice(
            at: Int(clamping: trailer.bigEndian(at: 24, width: 8)), count: Int(count) * offsetWidth)
        measured = Array(repeating: nil, count: Int(count))
    }

    /// A cycle ends at the depth limit.
    private mutating func measure(_ object: Int, depth: Int) throws -> (size: Int, height: Int) {
        guard measured.indices.contains(object) else { throw ReadError(.malformed, "") }
        guard depth + (measured[object]?.height ?? 0) <= depthLimit else {
            throw limits.exceeded(.documentDepth, by: "the property list's nesting")
        }
        if let known = measured[object] { return known }
        var reader = ByteReader(
            bytes, at: Int(clamping: try offsets.bigEndian(at: object * offsetWidth, width: offsetWidth)))
        let marker = try reader.byte()
        var result = (size: PlistValue.nodeCost, height: 0)
        switch marker >> 4 {
        case 0 where marker == 0:
            zeros.append(Zeros(range: reader.offset - 1..<reader.offset, replacement: Self.emptyData))
        case 4: result.size += try length(marker, &reader)
        case 5, 6:
            let (count, width) = (try length(marker, &reader), marker >> 4 == 6 ? 2 : 1)
            let text = try reader.slice(count: count * width)
            let hasNUL =
                width == 1
                ? text.offset(of: 0) != nil : (0..<count).contains { text.peek(UInt16.self, at: 2 * $0) == 0 }
            if hasNUL { zeros.append(Zeros(range: reader.offset - text.count..<reader.offset, unitWidth: width)) }
            result.size += count * (width == 2 ? 3 : 1)
        case 0xa, 0xb, 0xc, 0xd:
            let count = try length(marker, &reader) * (marker >> 4 == 0xd ? 2 : 1)
            let references = try reader.slice(count: count * referenceWidth)
            for index in 0..<count where result.size <= sizeLimit {
                let reference = try references.bigEndian(at: index * referenceWidth, width: referenceWidth)
                let child = try measure(Int(clamping: reference), depth: depth + 1)
                result = (result.size + child.size, max(result.height, child.height + 1))
            }
        default: break
        }
        guard result.size <= sizeLimit else { throw limits.exceeded(.documentSize, by: "the expanded property list") }
        measured[object] = result
        return result
    }

    private func length(_ marker: UInt8, _ reader: inout ByteReader) throws -> Int {
        guard marker & 15 == 15 else { return Int(marker & 15) }
        let field = try reader.slice(count: 1 << (reader.byte() & 15))
        let length = try field.bigEndian(at: 0, width: field.count)
        guard length <= bytes.count else { throw ReadError(.malformed, "") }
        return Int(length)
    }
}

import Bytes

/// A thin or fat Mach-O file. It copies nothing, so it must not outlive its bytes.
package enum MachOFile {
    private static let fatMagic = 0xcafe_babe
    private static let wideFatMagic = 0xcafe_babf

    /// The slices in file order.
    package static func slices(of bytes: ByteView) throws -> [Image] {
        let ranges = try sliceRanges(of: bytes)
        return try ranges.map { try Image(bytes.slice(at: $0.lowerBound, count: $0.count), fileOffset: $0.lowerBound) }
    }

    /// A static library, thin or fat, is a collection of object files that nothing loads.
    package static func isStaticLibrary(_ bytes: ByteView) -> Bool {
        (try? sliceRanges(of: bytes))?.first.map { bytes.matches("!<arch>\n", at: $0.lowerBound) } ?? false
    }

    private static func sliceRanges(of bytes: ByteView) throws -> [Range<Int>] {
        let magic = try bytes.bigEndian32(at: 0)
        guard magic == fatMagic || magic == wideFatMagic else { return [0..<bytes.count] }
        let (recordSize, width) = magic == fatMagic ? (20, 4) : (32, 8)
        let records = try bytes.slice(at: 8, count: bytes.bigEndian32(at: 4) * recordSize)
        let ranges = try stride(from: 0, to: records.count, by: recordSize).map { record in
            let offset = Int(clamping: try records.bigEndian(at: record + 8, width: width))
            let size = Int(clamping: try records.bigEndian(at: record + 8 + width, width: width))
            guard bytes.holds(size, at: offset) else {
                throw ReadError(.truncated, "a slice lies beyond the file's end")
            }
            return offset..<offset + size
        }
        let ordered = ranges.sorted { $0.lowerBound < $1.lowerBound }
        guard !ranges.isEmpty, zip(ordered, ordered.dropFirst()).allSatisfy({ $0.upperBound <= $1.lowerBound }) else {
            throw ReadError(.malformed, "its slices overlap")
        }
        return ranges
    }
}

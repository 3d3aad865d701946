import Bytes

/// Where a zip's central directory lies, by the records at the end of the file.
struct ZipEndRecord {
    private static let size = 22
    private static let zip64Size = 56
    private static let locatorSize = 20
    /// Room for the longest comment, and for padding that a transfer may add.
    private static let searchLength = 1 << 20

    let entryCount: Int
    let directoryStart: Int
    let directorySize: Int
    let prefixLength: Int
    /// Finder and ditto may write an archive of over 4 GiB without ZIP64, and keep only the low 32 bits of offsets.
    let hasWrappedOffsets: Bool

    init?(searching source: ByteSource) throws {
        for length in [4096, Self.searchLength] {
            let start = max(0, source.count - length)
            let found: ZipEndRecord? = try source.bytes(at: start, upTo: length).withView { window in
                for offset in stride(from: window.count - Self.size, through: 0, by: -1)
                where window.matches("PK\u{5}\u{6}", at: offset) {
                    if let record = try ZipEndRecord(window, at: offset, windowStart: start, source) { return record }
                }
                return nil
            }
            if let found {
                self = found
                return
            }
        }
        return nil
    }

    private init?(_ window: ByteView, at offset: Int, windowStart: Int, _ source: ByteSource) throws {
        let wide = offset - Self.locatorSize - Self.zip64Size
        let isWide = window.matches("PK\u{6}\u{6}", at: wide)
        func field(_ narrowOffset: Int, _ wideOffset: Int) throws -> Int {
            isWide
                ? Int(clamping: try window.load(UInt64.self, at: wide + wideOffset))
                : try window.uint32(at: offset + narrowOffset)
        }
        entryCount = isWide ? try field(0, 32) : try window.uint16(at: offset + 10)
        directorySize = try field(12, 40)
        let declaredStart = try field(16, 48)
        let directoryEnd = windowStart + (isWide ? wide : offset)
        guard directorySize <= directoryEnd, declaredStart <= directoryEnd - directorySize else { return nil }
        directoryStart = directoryEnd - directorySize
        let gap = directoryStart - declaredStart
        hasWrappedOffsets = !isWide && gap > 0 && gap.isMultiple(of: 1 << 32)
        prefixLength = hasWrappedOffsets ? 0 : gap

        guard directorySize > 0 || directoryEnd == 0 else { return nil }
        guard try directorySize == 0 || source.bytes(at: directoryStart, upTo: 4) == [0x50, 0x4b, 1, 2] else {
            return nil
        }
        // A stored zip inside a cut-off one is not the outer archive with a prefix.
        if prefixLength > 0, try source.bytes(at: 0, upTo: 4) == [0x50, 0x4b, 3, 4] { return nil }
    }
}

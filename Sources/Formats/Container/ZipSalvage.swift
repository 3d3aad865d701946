import Bytes

extension ZipDirectory {
    /// Rebuilds the directory of a cut-off archive from the headers of the entries that arrived whole.
    init(salvaging source: ByteSource, limits: Limits) throws {
        var directory: [UInt8] = []
        var offset = 0
        var count = 0
        while offset < UInt32.max, count < limits[.entries],
            let next = try? Self.salvageEntry(at: offset, in: source, into: &directory)
        {
            offset = next
            count += 1
        }
        try self.init(directory, prefixLength: 0, dataEnd: offset, limits: limits)
    }

    /// Returns where the next entry begins.
    private static func salvageEntry(at offset: Int, in source: ByteSource, into directory: inout [UInt8]) throws
        -> Int?
    {
        try source.bytes(at: offset, upTo: localHeaderSize).withView { header in
            guard try header.load(UInt32.self, at: 0) == localSignature else { return nil }
            let name = try source.bytes(at: offset + localHeaderSize, upTo: header.uint16(at: 26))
            let dataStart = try offset + localHeaderSize + name.count + header.uint16(at: 28)
            var checksumAndSizes = try header.slice(at: 14, count: 12).array
            var end = try dataStart + header.uint32(at: 18)
            if try header.uint16(at: 6) & 8 != 0 {
                guard let descriptor = try descriptorOffset(after: dataStart, in: source) else { return nil }
                checksumAndSizes = try source.bytes(at: descriptor + 4, upTo: 12)
                end = descriptor + 16
            }
            guard end <= source.count else { return nil }
            directory.appendFields((Int(recordSignature), 4), (20, 2))
            directory += try header.slice(at: 4, count: 10).array + checksumAndSizes
            directory.appendFields((name.count, 2), (0, 8), (0, 4), (offset, 4))
            directory += name
            return end
        }
    }

    /// The first data descriptor whose packed size is its distance from the data's start.
    private static func descriptorOffset(after dataStart: Int, in source: ByteSource) throws -> Int? {
        let step = 16 << 10
        for start in stride(from: dataStart, to: source.count, by: step) {
            let found: Int? = try source.bytes(at: start, upTo: step + 16).withView { window in
                var position = 0
                while let hit = window.offset(ofText: "PK\u{7}\u{8}", from: position) {
                    if (try? window.uint32(at: hit + 8)) == start + hit - dataStart { return start + hit }
                    position = hit + 1
                }
                return nil
            }
            if let found { return found }
        }
        return nil
    }
}

import Bytes
import CDeflate

/// Inflates whole entries with libdeflate. One thread uses it at a time.
package final class Inflater {
    private let decompressor = libdeflate_alloc_decompressor()

    package init() {}

    deinit { libdeflate_free_decompressor(decompressor) }

    /// Throws unless `packed` expands to exactly the size of `output`.
    package func inflate(_ packed: ByteView, into output: UnsafeMutableRawBufferPointer) throws {
        let result = libdeflate_deflate_decompress(
            decompressor, packed.buffer.baseAddress, packed.count, output.baseAddress, output.count, nil)
        switch result {
        case LIBDEFLATE_SUCCESS: return
        case LIBDEFLATE_INSUFFICIENT_SPACE: throw ReadError.longerThanDeclared
        case LIBDEFLATE_SHORT_OUTPUT: throw ReadError.shorterThanDeclared
        default: throw ReadError.damagedData
        }
    }

    /// The content of all the members of a gzip file, or nil if it is longer than `limit`.
    package func inflate(gzip file: ByteView, limit: Int) throws -> [UInt8]? {
        var fits = true
        let content = try [UInt8](unsafeUninitializedCapacity: limit) { output, count in
            var rest = file
            // Tape archivers pad a file with zeros.
            while fits, rest.contains(where: { $0 != 0 }) {
                var (used, written) = (0, 0)
                let result = libdeflate_gzip_decompress_ex(
                    decompressor, rest.buffer.baseAddress, rest.count, output.baseAddress?.advanced(by: count),
                    limit - count, &used, &written)
                fits = result != LIBDEFLATE_INSUFFICIENT_SPACE
                guard result == LIBDEFLATE_SUCCESS || !fits else { throw ReadError.damagedData }
                count += written
                rest = rest.clamped(from: used)
            }
        }
        return fits ? content : nil
    }
}

package enum Checksum {
    package static func crc32(_ bytes: ByteView, continuing previous: UInt32 = 0) -> UInt32 {
        bytes.isEmpty ? previous : libdeflate_crc32(previous, bytes.buffer.baseAddress, bytes.count)
    }

    package static func crc32(_ bytes: [UInt8]) -> UInt32 { bytes.withView { crc32($0) } }
}

extension ReadError {
    package static let longerThanDeclared = ReadError(.malformed, "its data is longer than the archive declares")
    package static let shorterThanDeclared = ReadError(.malformed, "its data is shorter than the archive declares")
    package static let damagedData = ReadError(.malformed, "its compressed data is damaged")
}

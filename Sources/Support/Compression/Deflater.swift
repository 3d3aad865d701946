import Bytes
import CDeflate

package enum Deflater {
    /// A zlib stream, made for speed rather than size.
    package static func zlibStream(of bytes: [UInt8]) throws -> [UInt8] {
        guard let compressor = libdeflate_alloc_compressor(1) else { throw ReadError(.system, "out of memory") }
        defer { libdeflate_free_compressor(compressor) }
        let capacity = libdeflate_zlib_compress_bound(compressor, bytes.count)
        return [UInt8](unsafeUninitializedCapacity: capacity) { output, count in
            count = libdeflate_zlib_compress(compressor, bytes, bytes.count, output.baseAddress, capacity)
        }
    }
}

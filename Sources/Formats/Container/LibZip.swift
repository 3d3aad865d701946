import Bytes
import CZip

/// A libzip handle over an archive's data and its repaired directory. Not thread-safe.
final class LibZip {
    /// The file as libzip sees it.
    private final class View {
        let source: ByteSource
        let start: Int
        let dataLength: Int
        let tail: ByteSource
        var position = 0

        init(_ source: ByteSource, _ directory: ZipDirectory) {
            self.source = source
            start = directory.prefixLength
            dataLength = directory.dataEnd - directory.prefixLength
            tail = .memory(directory.tail)
        }

        var length: Int { dataLength + tail.count }

        func answer(_ command: zip_source_cmd_t, _ data: UnsafeMutableRawPointer?, _ size: Int) -> Int {
            switch command {
            case ZIP_SOURCE_SUPPORTS:
                let commands = [
                    ZIP_SOURCE_OPEN, ZIP_SOURCE_READ, ZIP_SOURCE_CLOSE, ZIP_SOURCE_STAT, ZIP_SOURCE_ERROR,
                    ZIP_SOURCE_FREE, ZIP_SOURCE_SEEK, ZIP_SOURCE_TELL, ZIP_SOURCE_SUPPORTS,
                ]
                return commands.reduce(0) { $0 | 1 << $1.rawValue }
            case ZIP_SOURCE_OPEN: position = 0
            case ZIP_SOURCE_READ: return (try? read(UnsafeMutableRawBufferPointer(start: data, count: size))) ?? -1
            case ZIP_SOURCE_TELL: return position
            case ZIP_SOURCE_SEEK:
                let target = zip_source_seek_compute_offset(UInt64(position), UInt64(length), data, UInt64(size), nil)
                guard target >= 0 else { return -1 }
                position = Int(target)
            case ZIP_SOURCE_STAT:
                let status = data?.assumingMemoryBound(to: zip_stat_t.self)
                zip_stat_init(status)
                status?.pointee.size = UInt64(length)
                status?.pointee.valid = UInt64(ZIP_STAT_SIZE)
                return MemoryLayout<zip_stat_t>.size
            case ZIP_SOURCE_ERROR:
                data?.storeBytes(of: (ZIP_ER_READ, 0), as: (Int32, Int32).self)
                return 8
            default: break
            }
            return 0
        }

        private func read(_ buffer: UnsafeMutableRawBufferPointer) throws -> Int {
            let isInData = position < dataLength
            let part = UnsafeMutableRawBufferPointer(
                rebasing: buffer.prefix((isInData ? dataLength : length) - position))
            try (isInData ? source : tail).read(into: part, at: isInData ? start + position : position - dataLength)
            position += part.count
            return part.count
        }
    }

    private let view: View
    private let handle: OpaquePointer

    init(_ source: ByteSource, directory: ZipDirectory) throws {
        view = View(source, directory)
        var error = zip_error_t()
        zip_error_init(&error)
        defer { zip_error_fini(&error) }
        let callback: zip_source_callback = { context, data, size, command in
            guard let context else { return -1 }
            return Int64(
                Unmanaged<View>.fromOpaque(context).takeUnretainedValue().answer(command, data, Int(clamping: size)))
        }
        let zipSource = zip_source_function_create(callback, Unmanaged.passUnretained(view).toOpaque(), &error)
        guard let handle = zip_open_from_source(zipSource, ZIP_RDONLY, &error) else {
            zip_source_free(zipSource)
            throw ReadError(.malformed, "the zip directory is damaged: \(String(cString: zip_error_strerror(&error)))")
        }
        self.handle = handle
    }

    deinit { zip_discard(handle) }

    /// The name as read in code page 437, which is what the zip format prescribes.
    func legacyName(ofEntry index: Int) -> String? {
        zip_get_name(handle, UInt64(index), UInt32(ZIP_FL_ENC_STRICT)).map { String(cString: $0) }
    }

    static func canDecode(method: Int) -> Bool { zip_compression_method_supported(Int32(method), 0) != 0 }

    func decode(entry index: Int, through window: UnsafeMutableRawBufferPointer, _ emit: (ByteView) throws -> Void)
        throws
    {
        let damaged = ReadError(.malformed, "its compressed data is damaged")
        guard let file = zip_fopen_index(handle, UInt64(index), 0) else { throw damaged }
        defer { zip_fclose(file) }
        while true {
            let count = Int(zip_fread(file, window.baseAddress, UInt64(window.count)))
            if count == 0 { return }
            guard count > 0 else { throw damaged }
            try emit(ByteView(UnsafeRawBufferPointer(window)).clamped(from: 0, to: count))
        }
    }
}

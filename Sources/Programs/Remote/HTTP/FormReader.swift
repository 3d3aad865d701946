import Bytes
import CHTTPServer

/// Reads a URL-encoded or multipart body with libmicrohttpd's post processor.
final class FormReader {
    /// For all that is not the file: fields, boundaries and the headers of parts.
    private static let overheadLimit = 1 << 20
    private static let malformed = Response.failure(400, "The form is malformed or cut short.")
    private static let tooLarge = Response.failure(413, "The form is too large.")

    private let file: IncomingFile?
    private var processor: OpaquePointer?
    private var fields: [String: [UInt8]] = [:]
    private var bodySize = 0
    private var failure: (any Error)?

    /// A body of any other type counts as an empty form.
    init(_ connection: OpaquePointer?, declaredSize: Int?, file: IncomingFile?) throws {
        self.file = file
        try requireFitting(declaredSize ?? 0)
        processor = MHD_create_post_processor(
            connection, 64 << 10,
            { context, _, field, fileName, _, _, data, offset, count in
                guard let context else { return ipascan_http_no }
                let reader = Unmanaged<FormReader>.fromOpaque(context).takeUnretainedValue()
                do {
                    try reader.take(
                        ByteView(UnsafeRawBufferPointer(start: data, count: count)), at: offset,
                        of: field.map { String(cString: $0) }, fileName: fileName.map { String(cString: $0) })
                    return ipascan_http_yes
                } catch {
                    reader.failure = error
                    return ipascan_http_no
                }
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    /// The processor may call back as it ends, which would be too late in `deinit`.
    @discardableResult func close() -> Bool {
        defer { processor = nil }
        return processor.map { MHD_destroy_post_processor($0) == ipascan_http_yes } ?? true
    }

    func read(_ data: UnsafePointer<CChar>?, count: Int) throws {
        bodySize += count
        try requireFitting(bodySize)
        guard let processor else { return }
        guard MHD_post_process(processor, data, count) == ipascan_http_yes, failure == nil else {
            throw failure ?? Self.malformed
        }
    }

    func finish() throws -> [String: String] {
        guard close() || bodySize == 0, failure == nil else { throw failure ?? Self.malformed }
        return fields.mapValues { String(decoding: $0, as: UTF8.self) }
    }

    private func requireFitting(_ size: Int) throws {
        guard size - Self.overheadLimit <= file?.sizeLimit ?? 0 else { throw file?.tooLarge ?? Self.tooLarge }
    }

    private func take(_ bytes: ByteView, at offset: UInt64, of field: String?, fileName: String?) throws {
        guard let file else {
            guard let field else { return }
            if offset == 0 { fields[field] = [] }
            fields[field, default: []] += bytes.buffer
            return
        }
        // The processor sees no name that is unquoted, as .NET writes it.
        guard field == nil || field == "file" && fileName != nil else { return }
        guard offset == file.size else { throw Response.failure(400, "Send one file in each request.") }
        file.name = fileName ?? ""
        try file.append(bytes)
    }
}

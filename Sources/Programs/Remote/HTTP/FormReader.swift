import Bytes
import CHTTPServer
import Text

/// Reads a URL-encoded or multipart body. The file streams to the disk.
final class FormReader {
    private enum Body {
        case multipart(MultipartParser)
        case urlEncoded
        /// It counts as an empty form.
        case other
    }

    private enum Destination {
        case field(String)
        case file(IncomingFile)
        case nowhere
    }

    static let malformed = Response.failure(400, "The form is malformed or cut short.")
    /// For all that is not the file: fields, boundaries and the headers of parts.
    private static let overheadLimit = 1 << 20
    private static let tooLarge = Response.failure(413, "The form is too large.")

    private let file: IncomingFile?
    private var body = Body.other
    private var bodySize = 0
    private var urlEncodedText: [UInt8] = []
    private var destination = Destination.nowhere
    private var fields: [String: [UInt8]] = [:]
    private var fieldsSize = 0

    init(contentType: String, declaredSize: Int?, file: IncomingFile?) throws {
        self.file = file
        try requireFitting(declaredSize ?? 0)
        let type = HeaderValue(contentType)
        if type.token == "multipart/form-data", let boundary = type.parameters["boundary"], !boundary.isEmpty {
            body = .multipart(MultipartParser(boundary: boundary))
        } else if type.token == "application/x-www-form-urlencoded", file == nil {
            body = .urlEncoded
        }
    }

    func read(_ bytes: ByteView) throws {
        bodySize += bytes.count
        try requireFitting(bodySize)
        switch body {
        case .multipart(var parser):
            try parser.read(bytes, into: take)
            body = .multipart(parser)
        case .urlEncoded:
            urlEncodedText += bytes.buffer
        case .other:
            break
        }
    }

    func finish() throws -> [String: String] {
        switch body {
        case .multipart(let parser):
            guard parser.hasEnded || bodySize == 0 else { throw Self.malformed }
            return fields.mapValues { $0.withView(\.string) }
        case .urlEncoded:
            let text = urlEncodedText.withView(\.string).trimmed.substituting("+", with: " ")
            let pairs = text.pieces(separatedBy: "&").map { pair in
                let name = pair.unicodeScalars.prefix { $0 != "=" }
                let value = pair.unicodeScalars.dropFirst(name.count + 1)
                return (String(name).formUnescaped, String(value).formUnescaped)
            }
            return Dictionary(pairs) { _, last in last }
        case .other:
            return [:]
        }
    }

    private func requireFitting(_ size: Int) throws {
        guard size - Self.overheadLimit <= file?.sizeLimit ?? 0 else { throw file?.tooLarge ?? Self.tooLarge }
    }

    private func take(_ event: MultipartParser.Event) throws {
        switch (event, destination) {
        case (.part(let name, let fileName), _): destination = try begin(partNamed: name, fileName: fileName)
        case (.content(let bytes), .field(let name)):
            fieldsSize += bytes.count
            guard fieldsSize <= Self.overheadLimit else { throw Self.tooLarge }
            fields[name, default: []] += bytes.buffer
        case (.content(let bytes), .file(let file)): try file.append(bytes)
        case (.content, .nowhere): break
        }
    }

    private func begin(partNamed name: String?, fileName: String?) throws -> Destination {
        guard let name else { return .nowhere }
        // Of a form that may have a file, only the team is kept besides.
        guard let file, name != "team" else {
            fields[name] = []
            return .field(name)
        }
        guard name == "file", let fileName else { return .nowhere }
        guard file.name == nil else { throw Response.failure(400, "Send one file in each request.") }
        file.name = fileName
        return .file(file)
    }
}

extension String {
    /// With each `%XX` as the byte that it stands for.
    var formUnescaped: String {
        var text = Array(utf8CString)
        let length = MHD_http_unescape(&text)
        return String(decoding: text.prefix(length).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }
}

import Bytes
import Text

/// Splits a `multipart/form-data` body into its parts as it arrives. libmicrohttpd's own parser refuses what Java
/// and .NET send: a charset after the boundary, and names without quotes.
package struct MultipartParser {
    package enum Event {
        case part(name: String?, fileName: String?)
        /// The next piece of the last part.
        case content(ByteView)
    }

    private enum State {
        case preamble, headers, content, end
    }

    private static let longestHeaders = 16 << 10

    private let delimiter: [UInt8]
    private var state = State.preamble
    /// What may be the start of a delimiter, or of headers. The first delimiter needs no line break of its own.
    private var pending = Array("\r\n".utf8)

    var hasEnded: Bool { state == .end }

    package init(boundary: String) { delimiter = Array(("\r\n--" + boundary).utf8) }

    package mutating func read(_ bytes: ByteView, into receive: (Event) throws -> Void) throws {
        let input = pending + bytes.buffer
        pending = try input.withView { input in
            var position = 0
            while let count = try step(input.clamped(from: position), receive) { position += count }
            return input.clamped(from: position).array
        }
    }

    /// - Returns: How many bytes it has used, or nil if it needs more.
    private mutating func step(_ input: ByteView, _ receive: (Event) throws -> Void) throws -> Int? {
        switch state {
        case .preamble, .content:
            let found = delimiter.withView { input.offset(of: $0) }
            let length = found ?? max(0, input.count - delimiter.count + 1)
            if state == .content, length > 0 { try receive(.content(input.clamped(from: 0, to: length))) }
            guard found != nil else { return length > 0 ? length : nil }
            state = .headers
            return length + delimiter.count
        case .headers:
            if input.matches("--") {
                state = .end
                return 2
            }
            guard let length = input.clamped(from: 0, to: Self.longestHeaders).offset(ofText: "\r\n\r\n") else {
                guard input.count < Self.longestHeaders else { throw FormReader.malformed }
                return nil
            }
            try receive(Self.part(withHeaders: input.clamped(from: 0, to: length).string))
            state = .content
            return length + 4
        case .end:
            return input.isEmpty ? nil : input.count
        }
    }

    private static func part(withHeaders headers: String) -> Event {
        let label = "content-disposition:"
        let line = headers.pieces(separatedBy: "\n").first { $0.asciiLowercased.begins(with: label) } ?? ""
        let parameters = HeaderValue(line).parameters
        // As in `filename*=utf-8''Caf%C3%A9.ipa`, which .NET sends beside a name in MIME's encoding.
        let encodedName = parameters["filename*"]?.pieces(separatedBy: "'").last?.formUnescaped
        return .part(name: parameters["name"], fileName: encodedName ?? parameters["filename"])
    }
}

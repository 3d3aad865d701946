import Bytes
import Remote

// What a client sends to the server.
extension FuzzTarget {
    private static let forms = [
        "--b\r\nContent-Disposition: form-data; name=\"hash\"\r\n\r\n00\r\n--b--\r\n",
        "before\r\n--b\r\ncontent-disposition: form-data; name=file; filename=\"a;\\\".ipa\"; filename*=utf-8''%C3%A9\r\n"
            + "Content-Type: text/plain\r\n\r\nPK\r\n--\r\n--b\r\n\r\n\r\n--b--after",
    ]

    /// A body must read the same wherever the network cuts it.
    static let multipart = FuzzTarget(name: "multipart") { _ in
        forms.map { Array($0.utf8) }
    } run: { bytes in
        let whole = try? parts(of: bytes, inPiecesOf: max(1, bytes.count))
        precondition(whole == (try? parts(of: bytes, inPiecesOf: bytes.count % 7 + 1)))
    }

    /// The names and the content of each part.
    private static func parts(of body: ByteView, inPiecesOf size: Int) throws -> [[UInt8]] {
        var parser = MultipartParser(boundary: "b")
        var parts: [[UInt8]] = []
        for start in stride(from: 0, to: body.count, by: size) {
            try parser.read(body.clamped(from: start, to: start + size)) { event in
                switch event {
                case .part(let name, let fileName): parts.append(Array("\([name, fileName])".utf8))
                case .content(let bytes): parts[parts.count - 1] += bytes.buffer
                }
            }
        }
        return parts
    }
}

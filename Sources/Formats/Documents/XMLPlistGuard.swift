import Bytes

/// Rewrites an XML property list as bare tags and text, so that libplist sees just the nesting that was counted.
struct XMLPlistGuard {
    /// The two containers come first.
    private static let tags: [StaticString] = [
        "dict", "array", "key", "data", "string", "true", "false", "integer", "real", "date",
    ]
    private static let entities: [StaticString] = ["&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;"]

    private let text: ByteView
    private var output: [UInt8] = []
    private var position = 0
    /// Indices into `tags`.
    private var open: [Int?] = []
    private var oddity: ReadError?
    private var size = 0
    private var entityCount = 0

    /// libplist gives no reason when it refuses a document, so the likeliest one comes with it.
    static func admit(_ text: ByteView, limits: Limits) throws -> (document: [UInt8], oddity: ReadError?) {
        var rewriter = XMLPlistGuard(text: text)
        rewriter.output.reserveCapacity(text.count + 1)
        let (depthLimit, sizeLimit) = (limits[.documentDepth], limits[.documentSize])
        while let start = text.offset(of: UInt8(ascii: "<"), from: rewriter.position) {
            rewriter.copyText(upTo: start)
            guard try rewriter.rewriteMarkup() else { break }
            if rewriter.open.count > depthLimit {
                throw limits.exceeded(.documentDepth, by: "the property list's nesting")
            }
            if rewriter.size > sizeLimit { throw limits.exceeded(.documentSize, by: "the expanded property list") }
        }
        guard rewriter.open.isEmpty else { throw rewriter.malformed("it ends before its last tag is closed") }
        if rewriter.output.withView({ $0.offset(of: 0) }) != nil {
            rewriter.output = rewriter.output.map { $0 == 0 ? .substitute : $0 }
        }
        return (rewriter.output, rewriter.oddity)
    }

    private init(text: ByteView) { self.text = text }

    private mutating func copyText(upTo end: Int) {
        let run = text.clamped(from: position, to: end)
        let indent = run.endOfRun(from: 0, while: \.isWhitespace)
        if indent < run.count, isInContainer { suspect("text stands outside any value", at: position + indent) }
        defer { position = end }
        if isInContainer, run.allSatisfy({ $0.isOne(of: " \t\r\n") }) { return }
        guard run.offset(of: 0x0d) != nil || run.offset(of: UInt8(ascii: "&")) != nil else {
            output += run.buffer
            return
        }
        for (index, byte) in run.enumerated() where !(byte == 0x0d && run.peek(index + 1) == 0x0a) {
            if byte.is("&"), !Self.entities.contains(where: { run.matches($0, at: index) }) {
                suspect("an & is not written as &amp;", at: position + index)
            }
            if byte.is("&") { beginEntity() } else { output.append(byte == 0x0d ? 0x0a : byte) }
        }
    }

    /// For each entity, libplist moves all the text up to the next comment. Comments keep that work linear.
    private mutating func beginEntity(_ name: String = "") {
        entityCount += 1
        if entityCount.isMultiple(of: 256) { output += "<!---->".utf8 }
        output.append(UInt8(ascii: "&"))
        output += name.utf8
    }

    /// False once the document's root has ended.
    private mutating func rewriteMarkup() throws -> Bool {
        if text.matches("<!--", at: position) {
            try skip(past: "-->")
        } else if text.matches("<?", at: position) {
            try skip(past: "?>")
        } else if text.matches("<![CDATA[", at: position) {
            let start = position + 9
            try skip(past: "]]>")
            for byte in text.clamped(from: start, to: position - 3) {
                if byte.isOne(of: "<&") { beginEntity(byte.is("<") ? "lt;" : "amp;") } else { output.append(byte) }
            }
        } else if text.matches("<!", at: position) {
            let end = text.endOfRun(from: position) { !$0.isOne(of: "[>") }
            if text.peek(end).is("[") { try skip(past: "]") }
            try skip(past: ">")
        } else {
            return try rewriteTag()
        }
        return true
    }

    private mutating func rewriteTag() throws -> Bool {
        let isClosing = text.peek(position + 1).is("/")
        let nameStart = position + (isClosing ? 2 : 1)
        let name = text.clamped(from: nameStart, to: text.endOfRun(from: nameStart, while: \.isLetter))
        guard !name.isEmpty else { throw malformed("a tag has no name") }
        try skip(past: ">")
        let isEmpty = !isClosing && text.peek(position - 2).is("/")
        if name.count == 5, name.matches("plist") { return !isClosing }
        let tag = Self.tags.firstIndex { $0.utf8CodeUnitCount == name.count && name.matches($0) }
        if tag == nil { suspect("it has an unknown tag", at: nameStart) }
        if !isClosing {
            appendTag(name, isClosing: false)
            open.append(tag)
            size += PlistValue.nodeCost
        }
        // An empty tag is spelt out, because libplist rejects `<key/>`.
        if isClosing || isEmpty {
            guard let opened = open.popLast() else { throw malformed("a tag is closed that was never opened") }
            if opened != tag { suspect("a closing tag does not match the open one", at: nameStart) }
            appendTag(name, isClosing: true)
        }
        return !open.isEmpty
    }

    private mutating func appendTag(_ name: ByteView, isClosing: Bool) {
        output.append(UInt8(ascii: "<"))
        if isClosing { output.append(UInt8(ascii: "/")) }
        output += name.buffer
        output.append(UInt8(ascii: ">"))
    }

    private mutating func skip(past end: StaticString) throws {
        guard let found = text.offset(ofText: end, from: position) else { throw malformed("it ends inside a tag") }
        position = found + end.utf8CodeUnitCount
    }

    private var isInContainer: Bool { (open.last ?? 0).map { $0 < 2 } ?? false }

    private mutating func suspect(_ cause: String, at offset: Int) {
        if oddity == nil { oddity = malformed(cause, at: offset) }
    }

    private func malformed(_ cause: String, at offset: Int? = nil) -> ReadError {
        let line = text.line(at: offset ?? position)
        return ReadError(.malformed, "it is not a valid XML property list: \(cause) (line \(line))")
    }
}

extension UInt8 {
    /// ASCII's SUB stands in for a NUL, at which libplist would end a string.
    static let substitute: UInt8 = 0x1a
}

extension ByteView {
    /// Without the NULs that pad a file, or the Ctrl-Z with which old Windows tools end one.
    var withoutEndMarks: ByteView { clamped(from: 0, to: startOfRun(before: count) { $0 == 0 || $0 == 0x1a }) }

    func line(at offset: Int) -> Int { clamped(from: 0, to: offset).count { $0 == 0x0a } + 1 }
}

import Bytes

/// Secrets of no known format, which their name and their look give away.
package enum GenericSecret {
    private static let lengths = 8...256
    private static let labels: Set = ["secret", "token", "key", "live"]

    /// A test cheap enough to run on every string.
    package static func couldBe(_ value: ByteView) -> Bool {
        lengths.contains(value.count) && value.allSatisfy { $0.isPrintable && !$0.is(" ") }
    }

    package static func judge(_ value: ByteView, named name: ByteView, context: @autoclosure () -> String = "")
        -> Secret?
    {
        guard couldBe(value), let meaning = SecretName(name, context: context()), !isReference(value),
            looksRandom(value) || (meaning == .password && looksChosen(value)), !Placeholder.isStandIn(value)
        else { return nil }
        let isPublic = meaning == .clientKey
        return Secret(
            kind: isPublic ? .publicIdentifier : .generic,
            label: isPublic ? "client key of an SDK" : "secret-like value",
            value: value.string, name: name.string, isGuessable: true)
    }

    /// For a constant of compiled code.
    package static func judge(constant value: ByteView, named name: ByteView) -> Secret? {
        guard SecretName(name) == nil else { return judge(value, named: name) }
        guard let meaning = SecretName(inCode: name), looksRandom(value), !Placeholder.isStandIn(value) else {
            return nil
        }
        return Secret(
            kind: meaning == .clientKey ? .publicIdentifier : .generic,
            label: meaning == .clientKey ? "client key of an SDK" : "secret-like value", value: value.string,
            name: name.string, isGuessable: true)
    }

    /// Reads `name = "value"` in its many spellings; without quotes, only a line of its own or a query parameter.
    static func readAssignment(_ bytes: ByteView, valueAt afterOperator: Int) -> Match? {
        let opening = bytes.endOfRun(from: endOfOperator(in: bytes, at: afterOperator), limit: 6) {
            $0.isOne(of: " \t\\@")
        }
        let quote = bytes.peek(opening)
        let isQuoted = quote.isOne(of: "\"'`")
        let nameEnd = bytes.startOfRun(before: afterOperator - 1, limit: 6) { $0.isOne(of: " \t\\\"'") }
        let nameStart = bytes.startOfRun(before: nameEnd, limit: 80) { $0.isAlphanumeric || $0.isOne(of: "_-.") }
        let isParameter =
            !isQuoted && bytes.peek(nameStart - 1).isOne(of: "?&;") && bytes.peek(afterOperator - 1).is("=")
        let start = isQuoted ? opening + 1 : opening
        let end = bytes.endOfRun(from: start, limit: lengths.upperBound + 1) { byte in
            byte.isPrintable && !byte.isOne(of: " \"'`\\") && !(isParameter && byte.isOne(of: "&;#"))
        }
        guard lengths.contains(end - start) else { return nil }
        if isQuoted {
            guard bytes.peek(bytes.peek(end).is("\\") ? end + 1 : end) == quote else { return nil }
        } else if !isParameter {
            guard standsAlone(nameStart..<end, in: bytes), !isCode(bytes.clamped(from: start, to: end)) else {
                return nil
            }
        }
        let name = bytes.clamped(from: nameStart, to: nameEnd)
        return judge(bytes.clamped(from: start, to: end), named: name).map {
            Match(range: start..<end, discovery: .secret($0))
        }
    }

    /// Reads a whole literal such as `api_secret_8fK2…`, whose own prefix says what it is.
    static func readSelfLabelled(_ bytes: ByteView, near offset: Int, reach: inout Int) -> Match? {
        let bodyStart = offset - 16
        let start = bytes.startOfRun(before: bodyStart, limit: 32) { $0.isLetter || $0.isOne(of: "_-") }
        let end = bytes.endOfRun(from: offset, limit: 200) { $0.isAlphanumeric || $0.isOne(of: "_-") }
        reach = end
        func isEdge(_ byte: UInt8) -> Bool { !byte.isPrintable || byte.isOne(of: "\"'` ") }
        let prefix = bytes.clamped(from: start, to: bodyStart)
        let value = bytes.clamped(from: start, to: end)
        guard isEdge(bytes.peek(start - 1)) || bytes.peek(start - 1).is("="), isEdge(bytes.peek(end)),
            prefix.peek(0).isLetter,
            looksRandom(bytes.clamped(from: bodyStart, to: end)), !Placeholder.isStandIn(value)
        else { return nil }
        let words = SecretName.words(in: prefix)
        guard words.count <= 3, labels.contains(words.last ?? ""), !["pk", "pub", "public", "cache"].contains(words[0])
        else {
            return nil
        }
        let secret = Secret(
            kind: .generic,
            label: "literal that calls itself a \(words.last == "live" ? "live key" : words.last ?? "")",
            value: value.string, isGuessable: true)
        return Match(range: start..<end, discovery: .secret(secret))
    }

    /// Takes in the rest of `=>`, and of a declared type as in `key: String =`.
    private static func endOfOperator(in bytes: ByteView, at offset: Int) -> Int {
        if bytes.matches("=>", at: offset - 1) { return offset + 1 }
        let type = bytes.endOfRun(from: offset, limit: 2) { $0.is(" ") }
        let isString = bytes.peek(type).isOne(of: "Ss") && bytes.matches("tring", at: type + 1)
        let end = bytes.endOfRun(from: type + 6, limit: 3) { $0.isOne(of: "?! ") }
        return isString && bytes.peek(end).is("=") ? end + 1 : offset
    }

    private static func standsAlone(_ range: Range<Int>, in bytes: ByteView) -> Bool {
        var start = bytes.startOfRun(before: range.lowerBound, limit: 40) { $0.isOne(of: " \t") }
        if bytes.matches("export", at: start - 6) { start -= 6 }
        let end = bytes.endOfRun(from: range.upperBound, limit: 40) { $0.isOne(of: " \t") }
        let beginsLine = start == 0 || bytes.peek(start - 1).isOne(of: "\r\n") || bytes.peek(start - 1) == 0xbf
        return beginsLine && (end == bytes.count || bytes.peek(end).isOne(of: "\r\n#"))
    }

    private static func isCode(_ value: ByteView) -> Bool {
        value.contains { $0.isOne(of: "()[]{}") } || value.peek(value.count - 1).isOne(of: ",;")
    }

    /// A URL, a path, a pattern, a template or a dotted name: it points at a secret at most.
    private static func isReference(_ value: ByteView) -> Bool {
        let isDottedName =
            value.contains { $0.is(".") } && value.allSatisfy { $0.isAlphanumeric || $0.isOne(of: "._-/") }
            && !looksRandom(value)
        return Placeholder.isTemplate(value) || value.offset(ofText: "://") != nil || value.peek(0).isOne(of: "^.(")
            || (value.peek(0).is("/") && !looksRandom(value)) || isDottedName || value.matches("eyJ")
    }

    /// Identifiers are made of words; random text changes between digits and cases every two or three characters.
    package static func looksRandom(_ value: ByteView) -> Bool {
        guard value.count >= 16, value.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: "+/=_-.~:") }),
            Set(value).count >= 9
        else { return false }
        let hasDigit = value.contains(where: \.isDigit)
        if value.allSatisfy({ $0.isHexDigit || $0.is("-") }) { return hasDigit && value.contains(where: \.isLetter) }
        let runs = SecretName.runs(in: value)
        let length = runs.reduce(0) { $0 + $1.count }
        let wordLength = runs.filter(isPronounceable).reduce(0) { $0 + $1.count }
        return wordLength * 2 < length && length * 10 <= runs.count * (hasDigit ? 45 : 24)
    }

    private static func isPronounceable(_ run: ByteView) -> Bool {
        let vowels = run.count { $0.lowercased.isOne(of: "aeiouy") }
        return run.count >= 4 && vowels * 4 >= run.count
    }

    /// Letters with digits or symbols, as in a password, but not a mere name such as `oauth2_secret`.
    private static func looksChosen(_ value: ByteView) -> Bool {
        let digits = value.count(where: \.isDigit)
        let hasSymbol = value.contains { $0.isOne(of: "!@#$%^&*") }
        let isName =
            value.allSatisfy { $0.isLowercase || $0.isDigit || $0.isOne(of: "_-") }
            || value.allSatisfy { !$0.isLowercase }
        guard value.contains(where: \.isLetter), digits > 0, !value.contains(where: { $0.isOne(of: "<>{}[]()|,;") })
        else { return false }
        return hasSymbol || digits >= (isName && value.contains { $0.isOne(of: "_-") } ? 3 : 2)
    }
}

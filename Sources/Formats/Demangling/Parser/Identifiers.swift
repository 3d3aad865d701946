// Identifiers, and the substitutions that repeat earlier words and nodes.
extension Demangler {
    private static let mostWords = 26
    /// Word substitutions let a few bytes spell a long name.
    private static let longestText = 4 * longestInput
    /// The operator characters that the letters from `a` stand for.
    private static let operatorCharacters = Array("& @/= >    <*!|+?%-~   ^ .".utf8)

    func string(of name: Node.Index) -> String { String(decoding: bytes(of: name), as: UTF8.self) }

    func bytes(of name: Node.Index) -> ArraySlice<UInt8> {
        let node = self[name]
        return text[Int(node.start)..<Int(node.start + node.count)]
    }

    mutating func parseIdentifier() throws(Malformed) {
        let range: Range<Int>
        if !skip("0") {
            range = try readRun()
            noteWords(in: range)
        } else if skip("0") {
            range = try readPunycode()
        } else {
            range = try readWords()
        }
        guard !range.isEmpty, text.count <= Self.longestText else { throw Malformed() }
        try pushSubstitutable(Node(kind: .identifier, start: Int32(range.lowerBound), count: Int32(range.count)))
    }

    /// A length, and that many bytes.
    mutating func readRun(skippingUnderscore: Bool = false) throws(Malformed) -> Range<Int> {
        let length = try readNatural()
        if skippingUnderscore { skip("_") }
        guard length <= end - position else { throw Malformed() }
        position += length
        return position - length..<position
    }

    private mutating func readPunycode() throws(Malformed) -> Range<Int> {
        let encoded = try readRun(skippingUnderscore: true)
        guard let decoded = Punycode.decode(text[encoded]) else { throw Malformed() }
        text += decoded
        return text.count - decoded.count..<text.count
    }

    private mutating func readWords() throws(Malformed) -> Range<Int> {
        let start = text.count
        var expectsWords = true
        repeat {
            while expectsWords, peek().isLowercase || peek().isUppercase {
                let letter = try next()
                let index = Int(letter.value | 0x20) - 0x61
                guard index < words.count else { throw Malformed() }
                try copy(words[index])
                expectsWords = letter.isLowercase
            }
            if skip("0") { break }
            let run = try readRun()
            noteWords(in: run)
            try copy(run)
        } while expectsWords
        return start..<text.count
    }

    private mutating func copy(_ range: Range<Int>) throws(Malformed) {
        guard text.count + range.count <= Self.longestText else { throw Malformed() }
        for offset in range { text.append(text[offset]) }
    }

    private mutating func noteWords(in range: Range<Int>) {
        var start: Int?
        var previous: Unicode.Scalar = "_"
        for offset in range.lowerBound...range.upperBound where words.count < Self.mostWords {
            let letter = offset < range.upperBound ? Unicode.Scalar(text[offset]) : "_"
            if let first = start, letter == "_" || (letter.isUppercase && !previous.isUppercase) {
                if offset - first >= 2 { words.append(first..<offset) }
                start = nil
            }
            if start == nil, letter != "_", !letter.isDigit { start = offset }
            previous = letter
        }
    }

    mutating func parseOperatorName() throws(Malformed) {
        let letters = Array(bytes(of: try require { $0 == .identifier }))
        guard try next().isOne(of: "ipP"), text.count + letters.count <= Self.longestText else { throw Malformed() }
        let start = text.count
        for letter in letters {
            text.append(Unicode.Scalar(letter).isLowercase ? Self.operatorCharacters[Int(letter) - 0x61] : letter)
        }
        try push(Node(kind: .declarationName, start: Int32(start), count: Int32(letters.count)))
    }

    /// Private, local and related declarations keep only their plain name.
    mutating func parseDiscriminatedName() throws(Malformed) {
        if skip("l") {
            try popName()
            return try push(Node(kind: .fileDiscriminator))
        }
        if skip("L") {
            try popName()
        } else if peek().isLowercase || peek().isUppercase {
            position += 1
        } else {
            try readIndex()
        }
        var name = self[try popName()]
        name.kind = .declarationName
        try push(name)
    }

    mutating func parseSubstitutions() throws(Malformed) {
        while true {
            let number = peek().isDigit ? try readNatural() : nil
            let letter = try next()
            if letter == "_" { return try pushSubstitution(number.map { $0 + 27 } ?? 26, times: 1) }
            guard letter.isLowercase || letter.isUppercase else { throw Malformed() }
            try pushSubstitution(Int(letter.value | 0x20) - 0x61, times: number ?? 1)
            if letter.isUppercase { return }
        }
    }

    private mutating func pushSubstitution(_ index: Int, times: Int) throws(Malformed) {
        guard index < substitutions.count else { throw Malformed() }
        for _ in 0..<times { try push(substitutions[index]) }
    }

    mutating func parseStandardSubstitution() throws(Malformed) {
        if skip("o") { return try push(Node(kind: .importedModule)) }
        if skip("C") { return try push(Node(kind: .synthesizedModule)) }
        if skip("g") { return try pushSubstitutable(Node(kind: .optional, parent: popType())) }
        let times = peek().isDigit ? try readNatural() : 1
        let isConcurrency = skip("c")
        guard let place = StandardType.place(of: try next(), isConcurrency: isConcurrency) else { throw Malformed() }
        let type = add(Node(kind: .standardType, start: Int32(place)))
        for _ in 0..<times { try push(type) }
    }
}

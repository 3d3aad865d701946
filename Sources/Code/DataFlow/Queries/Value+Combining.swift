import Bytes
import Text

// How values are made of other values.
extension Value {
    private static let mostSources = 32
    private static let mostJoinedTexts = 24

    init(text: String) {
        self.init(form: .text(text))
        literals = text.isEmpty ? [] : [text]
    }

    init(bytes: [UInt8]) {
        let isText = bytes.withView { $0.isUTF8 && !$0.contains { $0 < 9 } }
        self = isText ? Value(text: bytes.withView(\.string)) : Value(form: .bytes(bytes))
    }

    /// It keeps only where its parts came from.
    init(unknownFrom parts: [Value]) {
        self.init(form: .unknown)
        for part in parts {
            if !part.sources.isEmpty { sources.add(part.sources, upTo: Self.mostSources) }
            if !part.literals.isEmpty { literals.add(part.literals, upTo: Self.mostSources) }
            dependsOnParameter = dependsOnParameter || part.dependsOnParameter
        }
    }

    init(either options: [Value]) {
        guard options.count > 1 else {
            self = options.first ?? .unknown
            return
        }
        self.init(unknownFrom: options)
        var forms: [Form] = []
        for option in options { option.form.forEachAlternative { if !forms.contains($0) { forms.append($0) } } }
        form = forms.count == 1 ? forms[0] : .either(forms.map { Value(form: $0) })
        className = options.lazy.compactMap(\.className).first
    }

    init(collection items: [Value]) {
        self.init(unknownFrom: items)
        form = .collection(items.map { Value(form: $0.form) })
    }

    /// Known only if every input is a number or comes from a literal, and one does the latter.
    init(derivedFrom inputs: [Value]) {
        self.init(unknownFrom: inputs)
        guard inputs.allSatisfy({ $0.isInteger || $0.isConstantData }),
            let first = inputs.first(where: { !$0.isInteger })
        else { return }
        form = if case .derived = first.form { first.form } else { .derived(Value(form: first.form)) }
    }

    init(joining parts: [Value]) {
        self.init(unknownFrom: parts.reversed())
        var choices: [[Form]] = [[]]
        for part in parts {
            if case .either(let options) = part.form, options.count * choices.count <= Self.mostJoinedTexts,
                !part.texts.isEmpty
            {
                choices = choices.flatMap { earlier in options.map { earlier + [$0.form] } }
            } else {
                for index in choices.indices { choices[index].append(part.form) }
            }
        }
        form = Value(either: choices.map { Value(form: Self.joined($0)) }).form
    }

    /// With one slash between each two components.
    init(path components: [Value]) {
        let parts = components.indices.flatMap { index -> [Value] in
            let hasSlash =
                index == 0 || components[index].texts.first?.begins(with: "/") == true
                || components[index - 1].texts.first?.ends(with: "/") == true
            return (hasSlash ? [] : [Value(form: .text("/"))]) + [components[index]]
        }
        self.init(joining: parts)
        if !components.contains(where: { !$0.texts.isEmpty }) { form = .unknown }
    }

    private static func joined(_ parts: [Form]) -> Form {
        var pieces: [String?] = []
        for part in parts {
            let more: [String?] =
                switch part {
                case .text(let text): [text]
                case .template(let inner): inner
                default: [nil]
                }
            for piece in more where piece != "" {
                if let last = pieces.last, (last == nil) == (piece == nil) {
                    pieces[pieces.count - 1] = last.map { ($0 + (piece ?? "")).shortened(to: Bounds.literalLength) }
                } else {
                    pieces.append(piece)
                }
            }
        }
        return
            pieces == [nil]
            ? .unknown : pieces.contains(nil) ? .template(pieces) : .text(pieces.first.flatMap { $0 } ?? "")
    }

    /// A number as an argument of this width holds it.
    func keeping(bits: Int) -> Value {
        var value = self
        if bits < 64 { value.form = form.masked(by: 1 << bits &- 1) }
        return value
    }

    /// Of an array of bytes, which the compiler may store eight at a time.
    static func bytes(in items: [Value]) -> [UInt8]? {
        let numbers = items.compactMap(\.integer)
        guard numbers.count == items.count, !numbers.isEmpty else { return nil }
        return numbers.flatMap { number in
            (0..<256).contains(number) ? [UInt8(number)] : (0..<8).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
        }
    }
}

extension Value.Form {
    fileprivate func masked(by mask: Int) -> Self {
        switch self {
        case .integer(let number): .integer(number & mask)
        case .either(let values): Value(either: values.map { Value(form: $0.form.masked(by: mask)) }).form
        default: self
        }
    }

    fileprivate func forEachAlternative(_ body: (Self) -> Void) {
        guard case .either(let values) = self else { return body(self) }
        for value in values { value.form.forEachAlternative(body) }
    }
}

extension Array where Element: Equatable {
    /// These lists are too short for a set to pay.
    fileprivate mutating func add(_ others: [Element], upTo limit: Int) {
        guard !isEmpty || others.count > limit else {
            self = others
            return
        }
        for index in others.indices where count < limit && !contains(others[index]) { append(others[index]) }
    }
}

import Bytes
import Scanning
import Text

/// The words after a command's name, checked against its usage.
package struct Arguments: Sendable {
    package private(set) var operands: [String] = []
    private var values: [String: [String]] = [:]

    package init(_ words: [String], for usage: Usage) throws {
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            guard word.begins(with: "-"), word != "-" else {
                operands.append(word)
                continue
            }
            let (name, attached) = word.splitAtEquals
            guard let option = usage.options.first(where: { $0.name == name }) else {
                throw UsageError(unknown: "option", name, among: usage.options.map(\.name) + ["--help"])
            }
            try add(
                option,
                value: option.value == .none || rest.first?.begins(with: "--") == true
                    ? attached : attached ?? rest.popFirst())
        }
        guard usage.operandCount.contains(operands.count) else {
            let problem = operands.count < usage.operandCount.lowerBound ? "too few" : "too many"
            throw UsageError("\(problem) arguments; usage: \(usage.synopsis)")
        }
    }

    private mutating func add(_ option: Option, value: String?) throws {
        guard (value == nil) == (option.value == .none), value != "" else {
            throw UsageError(
                option.value == .none
                    ? "\(option.name) takes no value" : "\(option.name) needs a value: \(option.synopsis)")
        }
        if let value, !option.choices.isEmpty, !option.choices.contains(value) {
            throw UsageError(unknown: "value of \(option.name)", value, among: option.choices)
        }
        guard option.isRepeatable || self[option] == nil || self[option] == value ?? "" else {
            throw UsageError("\(option.name) is given twice")
        }
        values[option.name, default: []].append(value ?? "")
    }

    package subscript(option: Option) -> String? { values[option.name]?.last }

    package func all(_ option: Option) -> [String] { values[option.name] ?? [] }

    package func has(_ option: Option) -> Bool { self[option] != nil }

    package func number(_ option: Option, in range: ClosedRange<Int>) throws -> Int? {
        try self[option].map { text in
            guard let number = Int(text), range.contains(number) else {
                throw UsageError(
                    "\(option.name) takes a whole number from \(range.lowerBound) to \(range.upperBound), not '\(text)'"
                )
            }
            return number
        }
    }

    package func limits() throws -> Limits {
        var limits = Limits()
        for setting in all(.limit) {
            let (word, amount) = setting.splitAtEquals
            guard let name = Limits.Name(rawValue: word) else {
                throw UsageError(unknown: "limit", word, among: Limits.Name.allCases.map(\.rawValue))
            }
            guard let number = amount.flatMap(Int.init(quantity:)), (1...name.maximum).contains(number) else {
                throw UsageError(
                    "--limit \(word) takes a number from 1 to \(name.maximum), as in \(word)=\(name.defaultValue)")
            }
            limits[name] = number
        }
        return limits
    }
}

extension String {
    var splitAtEquals: (name: String, value: String?) {
        guard let index = firstIndex(of: "=") else { return (self, nil) }
        return (String(self[..<index]), String(self[index...].dropFirst()))
    }
}

extension Int {
    /// A number, which may end in K, M or G for powers of 1024.
    package init?(quantity text: String) {
        let shift = text.last.flatMap { ["K": 10, "M": 20, "G": 30][$0.uppercased()] }
        guard let number = Int(shift == nil ? text[...] : text.dropLast()),
            (0...Int.max >> (shift ?? 0)).contains(number)
        else { return nil }
        self = number << (shift ?? 0)
    }
}

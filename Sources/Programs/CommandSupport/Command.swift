package protocol Command {
    static var usage: Usage { get }

    init(_ arguments: Arguments) throws
    func run() throws -> ExitStatus
}

package struct Usage: Sendable {
    package let name: String
    package let operands: String
    package let operandCount: ClosedRange<Int>
    package let summary: String
    package let details: String
    package let options: [Option]
    package let examples: [String]
    /// The words that the first operand can be.
    package let subjects: [String]

    package init(
        name: String, operands: String, operandCount: ClosedRange<Int>, summary: String, details: String = "",
        options: [Option], examples: [String], subjects: [String] = []
    ) {
        (self.name, self.operands, self.operandCount, self.summary) = (name, operands, operandCount, summary)
        (self.details, self.options, self.examples, self.subjects) = (details, options, examples, subjects)
    }

    package var synopsis: String {
        ["ipascan", name, operands, options.isEmpty ? "" : "[OPTION...]"].filter { !$0.isEmpty }.joined(separator: " ")
    }
}

/// Ordered so that the greater status wins.
package enum ExitStatus: Int32, CaseIterable, Comparable, Sendable {
    case success = 0
    case gateFailed = 1
    case usage = 2
    case unreadable = 3

    package var meaning: String {
        switch self {
        case .success: "Scanned; the gate, if any, holds"
        case .gateFailed: "The gate fails"
        case .usage: "Wrong usage or configuration"
        case .unreadable: "An input could not be read completely, or a result could not be written"
        }
    }

    package static func < (left: ExitStatus, right: ExitStatus) -> Bool { left.rawValue < right.rawValue }
}

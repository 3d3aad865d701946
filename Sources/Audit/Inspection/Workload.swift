import Bytes
import Documents
import Platform
import Secrets
import Text

/// The work that all of an app's files may cause together, in proportion to the size of the input. Limits on one
/// file do not stop a small archive from holding a thousand files that each stay just within them.
///
/// A step is about what one node of a property list costs. The total does not depend on the order of the files.
final class Workload: Sendable {
    private static let freeSteps = 2_000_000
    /// Parsing this many bytes counts as a step.
    private static let bytesPerStep = 16

    private let stepsLeft: Monitor<Int>
    private let error: ReadError

    init(inputSize: Int, limits: Limits) {
        stepsLeft = Monitor(Self.freeSteps + min(inputSize, 1 << 40) * limits[.expansion] / 25)
        error = limits.exceeded(.expansion, by: "the work that \(inputSize.byteSize) of input asks for")
    }

    func check() throws { try spend(0) }

    func spend(_ steps: Int) throws {
        try stepsLeft.update { left in
            if left >= 0 { left -= steps }
            if left < 0 { throw error }
        }
    }

    func spend(parsing bytes: ByteView) throws { try spend(bytes.count / Self.bytesPerStep) }

    /// Inflating and searching are far quicker than parsing.
    func spend(unpacking count: Int) throws { try spend(count / (16 * Self.bytesPerStep)) }

    func spend(files count: Int) throws { try spend(32 * count) }

    /// A binary property list can share one object among any number of places.
    func spend(expanding document: PlistValue) throws { try spend(Self.steps(in: document)) }

    private static func steps(in value: PlistValue) -> Int {
        switch value {
        case .string(let text): 1 + text.utf8.count / bytesPerStep
        case .data(let bytes):
            1 + bytes.count / bytesPerStep + (bytes.withView(KeyReader.couldBeWhole) ? KeyReader.steps : 0)
        case .date: 8
        case .array(let items): items.reduce(1) { $0 + steps(in: $1) }
        case .dictionary(let entries):
            entries.reduce(1) { $0 + 1 + $1.key.utf8.count / bytesPerStep + steps(in: $1.value) }
        default: 1
        }
    }
}

import Bytes
import MachO

extension Image {
    /// The short Swift strings that exist only as the immediates of instructions, in order of address.
    package var inlineStrings: [(address: UInt64, text: String)] {
        guard let code = CodeMap(self), code.isSwift else { return [] }
        var found: [(address: UInt64, text: String)] = []
        var decoder = Decoder()
        for function in 0..<FunctionID(code.starts.count) {
            var tracker = ConstantTracker(code: code)
            let range = code.range(of: function)
            tracker.run(over: range, with: &decoder)
            for (index, step) in tracker.steps.enumerated() {
                guard case .constant(.text(let text)) = step.reference, text.utf8.count > 1 else { continue }
                found.append((range.lowerBound + 4 * UInt64(index), text))
            }
        }
        return found
    }
}

import Bytes
import MachO

extension Image {
    /// Why some of its arm64 code is out of the analysis's sight, which follows the table of function starts.
    var coverageGap: String? {
        guard header.isARM64, header.fileType != .object, encryptedRange == nil else { return nil }
        if command(.lazyLoadDylibInfo) != nil { return "it loads a library lazily, and calls into that are not read" }
        let starts = functionStarts
        if let text = section(named: "__text"), let first = starts.first(where: text.contains),
            let last = starts.last(where: text.contains)
        {
            let code = contents(of: text)
            let head = code.clamped(from: 0, to: Int(first - text.address))
            let tail = code.clamped(from: Int(last - text.address))
            if Self.functionCount(in: head) > 0 || Self.functionCount(in: tail) > 1 {
                return "its table of function starts is cut short, so some of its calls cannot be read"
            }
        }
        return nil
    }

    /// Counts the instructions that save a frame record, `stp x29, x30, [sp, …]`. A function has one at most.
    private static func functionCount(in code: ByteView) -> Int {
        stride(from: 0, to: code.count, by: 4).count { offset in
            code.peek(UInt32.self, at: offset).map { $0 & 0xff40_7fff == 0xa900_7bfd } ?? false
        }
    }
}

import Bytes
import CCapstone
import Platform
import Text

/// The text of arm64 instructions, from Capstone. The library is loaded on first use.
package enum Disassembler {
    private static let longestText = 256

    private static let capstone = Monitor(
        Result { () -> ipascan_capstone in
            var capstone = ipascan_capstone()
            if let problem = ipascan_capstone_open(&capstone) {
                throw ReadError(.system, "the Capstone library cannot be loaded: " + String(cString: problem))
            }
            return capstone
        })

    /// Throws if Capstone is not installed.
    package static func require() throws { _ = try capstone.update { try $0.get() } }

    /// Such as "ldr     x0, [x8, #0x10]". A word that cannot be decoded is shown as an assembler would take it.
    package static func text(of word: UInt32, at address: UInt64) -> String {
        let text = capstone.update { loaded -> String in
            guard var capstone = try? loaded.get() else { return "" }
            var bytes = [CChar](repeating: 0, count: longestText)
            guard ipascan_capstone_text(&capstone, word, address, &bytes, bytes.count) else { return "" }
            return bytes.withUnsafeBytes { ByteView($0).cString(at: 0).string }
        }
        let parts = (text.isEmpty ? ".inst " + UInt64(word).hexAddress : text).pieces(separatedBy: " ")
        let mnemonic = parts.first ?? ""
        let gap = String(repeating: " ", count: max(1, 8 - mnemonic.utf8.count))
        return (mnemonic + gap + parts.dropFirst().joined(separator: " ")).trimmed
    }
}

import Bytes
import Text

/// What the first bytes of a file say that it is.
package enum FileSignature {
    package static func isMachO(_ head: ByteView) -> Bool {
        switch head.peek(UInt32.self, at: 0) {
        case 0xfeed_face, 0xfeed_facf: return true
        // A Java class has the same magic, then a version of 45 or more where the number of slices would be.
        case 0xbeba_feca, 0xbfba_feca: return (try? head.bigEndian32(at: 4)).map { (1..<45).contains($0) } ?? false
        default: return false
        }
    }

    package static func isZip(_ head: ByteView) -> Bool { head.matches("PK\u{3}\u{4}") }

    /// What Git checks out in place of a large file when its LFS extension is missing.
    package static func isLFSPointer(_ head: ByteView) -> Bool { head.matches("version https://git-lfs") }

    /// Why a file that is neither a zip nor a Mach-O is no app, with what to do about it.
    package static func diagnose(_ head: ByteView) -> String {
        let text = String(decoding: head.decodedText, as: UTF8.self).trimmed.asciiLowercased
        let unpack = "; unpack it and scan the app inside"
        if head.isEmpty { return "the file is empty" }
        if text.begins(with: "version https://git-lfs") { return "it is a Git LFS pointer; run git lfs pull" }
        if text.includes("<!doctype html") || text.includes("<html") {
            return "it is an HTML page; the download probably needed a login or gave an error"
        }
        if head.matches("bplist") || text.includes("<plist") {
            return "it is a property list, perhaps an install manifest; download the IPA that it names"
        }
        if text.begins(with: "{") || text.begins(with: "<") {
            return "it is JSON or XML, perhaps a server's error message saved in place of the download"
        }
        if head.starts(with: [0x1f, 0x8b]) { return "it is a gzip file" + unpack }
        if head.matches("ustar", at: 257) { return "it is a tar archive" + unpack }
        if head.matches("7z") || head.matches("Rar!") { return "it is a 7-Zip or RAR archive" + unpack }
        if head.matches("AA01") || head.matches("pbz") { return "it is an Apple Archive" + unpack }
        if head.matches("xar!") { return "it is a macOS installer package" }
        if head.matches("!<arch>") { return "it is a static library; scan the app that links it" }
        if head.matches("\u{7f}ELF") { return "it is an ELF program for Linux or Android" }
        if head.matches("MZ") { return "it is a Windows program" }
        if head.allSatisfy({ $0 == 0 }) { return "it begins with zeros; the download probably did not finish" }
        return "it is neither a zip archive nor a Mach-O file"
    }
}

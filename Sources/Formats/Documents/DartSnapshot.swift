import Bytes
import Text

/// The data of compiled Dart code. Its clusters change with every release, so only its header and strings are read.
package struct DartSnapshot {
    /// Where the class number lies in an object's tags: the higher place is the older.
    private struct StringTag: Hashable {
        let shift: UInt32
        let classNumber: UInt32
    }

    private static let hashOffset = 20
    private static let hashLength = 32
    private static let alignment = 16

    package let versionHash: String
    /// A profile or debug build has the VM's service in it.
    package let isProduct: Bool
    /// Only without these do strings lie as finished objects after the snapshot. iOS builds never have them.
    private let compressesPointers: Bool
    private let objects: ByteView

    /// `bytes` begins with the snapshot, and may go on past it.
    package init?(_ bytes: ByteView) {
        guard bytes.peek(UInt32.self, at: 0) == 0xdcdc_f5f5, let length = bytes.peek(UInt64.self, at: 4) else {
            return nil
        }
        let hash = bytes.clamped(from: Self.hashOffset, to: Self.hashOffset + Self.hashLength)
        guard hash.count == Self.hashLength, hash.allSatisfy(\.isHexDigit) else { return nil }
        let features = bytes.cString(at: Self.hashOffset + Self.hashLength).string.pieces(separatedBy: " ")
        versionHash = hash.string
        isProduct = features.first == "product"
        compressesPointers = features.contains("compressed-pointers")
        let end = Int(min(length, UInt64(bytes.count))) + 4
        objects = bytes.clamped(from: (end + Self.alignment - 1) / Self.alignment * Self.alignment)
    }

    package static func first(in file: ByteView) -> DartSnapshot? {
        var position = 0
        while let found = [0xf5, 0xf5, 0xdc, 0xdc].withView({ file.offset(of: $0, from: position) }) {
            if let snapshot = DartSnapshot(file.clamped(from: found)) { return snapshot }
            position = found + 1
        }
        return nil
    }

    /// Hands over each string as UTF-8, with its bytes in the snapshot. Returns the part that they fill.
    package func forEachString(_ body: (_ text: ByteView, _ source: ByteView) -> Void) -> ByteView? {
        guard !compressesPointers, let narrow = narrowStringTag() else { return nil }
        var filled: Range<Int>?
        var offset = 0
        while let tags = objects.peek(UInt32.self, at: offset) {
            let classNumber = tags >> narrow.shift
            let width = classNumber == narrow.classNumber ? 1 : classNumber == narrow.classNumber + 1 ? 2 : 0
            guard width > 0, let text = text(at: offset, width: width, shift: narrow.shift) else {
                offset += Self.alignment
                continue
            }
            if width == 1 {
                body(text, text)
            } else {
                TextEncoding.utf16(bigEndian: false).decode(text).withView { body($0, text) }
            }
            let end = offset + Self.objectSize(holding: text.count)
            filled = (filled?.lowerBound ?? offset)..<end
            offset = end
        }
        return filled.map { objects.clamped(from: $0.lowerBound, to: $0.upperBound) }
    }

    /// The class number of strings varies by release, so the objects that look like one vote.
    private func narrowStringTag() -> StringTag? {
        var votes: [StringTag: Int] = [:]
        var offset = 0
        var voters = 0
        while voters < 4000, let tags = objects.peek(UInt32.self, at: offset) {
            for shift: UInt32 in [16, 12] {
                guard let text = text(at: offset, width: 1, shift: shift), text.count >= 4,
                    text.clamped(from: 0, to: 64).allSatisfy(\.isPrintable)
                else { continue }
                votes[StringTag(shift: shift, classNumber: tags >> shift), default: 0] += 1
                voters += 1
                break
            }
            offset += Self.alignment
        }
        let winner = votes.max {
            ($0.value, $0.key.shift, $0.key.classNumber) < ($1.value, $1.key.shift, $1.key.classNumber)
        }
        return winner.flatMap { $0.value >= 8 ? $0.key : nil }
    }

    /// After 8 bytes of tags and hash come the length times two, and the characters.
    private func text(at offset: Int, width: Int, shift: UInt32) -> ByteView? {
        guard let tags = objects.peek(UInt32.self, at: offset), let doubled = objects.peek(UInt64.self, at: offset + 8),
            doubled % 2 == 0, doubled < UInt64(objects.count) * 2,
            let text = try? objects.slice(at: offset + 16, count: Int(doubled / 2) * width)
        else { return nil }
        // The tags repeat the object's size, where it fits.
        let sizeMask = 1 << (Int(shift) - 8) - 1
        let units = Self.objectSize(holding: text.count) / Self.alignment
        return Int(tags >> 8) & sizeMask == (units <= sizeMask ? units : 0) ? text : nil
    }

    private static func objectSize(holding count: Int) -> Int { (16 + count + alignment - 1) / alignment * alignment }
}

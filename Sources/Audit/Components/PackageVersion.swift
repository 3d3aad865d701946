import Bytes
import Text

/// A version as packages write it: semantic, or with letters after it as in OpenSSL's 1.1.1k and Unity's 2021.3.5f1.
package struct PackageVersion: Comparable, Sendable {
    /// In the order in which they sort.
    private enum Token: Comparable {
        case number(UInt64)
        case word(String)
    }

    private var release: [UInt64] = []
    private let isPrerelease: Bool
    private var suffix: [Token] = []

    package init?(_ text: String) {
        var rest = Array(text.trimmed.utf8.prefix { !$0.is("+") }.drop { $0.is("v") })[...]
        func take(while belongs: (UInt8) -> Bool) -> String {
            let run = rest.prefix(while: belongs)
            rest.removeFirst(run.count)
            return String(decoding: run, as: UTF8.self)
        }
        while true {
            guard let number = UInt64(take(while: \.isDigit)) else { return nil }
            release.append(number)
            guard rest.first?.is(".") == true, rest.dropFirst().first?.isDigit == true else { break }
            rest.removeFirst()
        }
        while release.last == 0 { release.removeLast() }
        guard rest.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: ".-") }) else { return nil }
        isPrerelease = rest.first?.isOne(of: "-.") == true
        while let next = rest.first {
            if next.isDigit {
                suffix.append(.number(UInt64(take(while: \.isDigit)) ?? .max))
            } else if next.isLetter {
                suffix.append(.word(take(while: \.isLetter)))
            } else {
                rest.removeFirst()
            }
        }
    }

    /// The version in a Git tag such as `curl-8_4_0` or `v1.2`.
    init?(tag: String) {
        let version = tag.withView { tag in
            let start = tag.indices.first { tag[$0].isDigit && ($0 == 0 || tag[$0 - 1].isOne(of: "-_/vn")) }
            return tag.clamped(from: start ?? tag.count).string
        }
        self.init(version.substituting("_", with: "."))
    }

    package static func < (left: Self, right: Self) -> Bool {
        if left.release != right.release { return left.release.lexicographicallyPrecedes(right.release) }
        if left.isPrerelease != right.isPrerelease { return left.isPrerelease }
        return left.suffix.lexicographicallyPrecedes(right.suffix)
    }

    /// Whether they agree in what an Info.plist can hold: three numbers.
    package static func areSameRelease(_ left: String, _ right: String) -> Bool {
        guard let first = PackageVersion(left), let second = PackageVersion(right) else { return left == right }
        return (first.release + [0, 0, 0]).prefix(3) == (second.release + [0, 0, 0]).prefix(3)
    }

    /// The version that begins at `start`, if one does.
    static func text(in bytes: ByteView, at start: Int) -> String? {
        let end = bytes.endOfRun(from: start, limit: 32) { $0.isAlphanumeric || $0.isOne(of: ".-") }
        let text = bytes.clamped(from: start, to: bytes.startOfRun(before: end, limit: 32) { $0.isOne(of: ".-") })
            .string
        return bytes.peek(start).isDigit && isMeaningful(text) ? text : nil
    }

    /// What a project template leaves behind says nothing about the code.
    package static func isMeaningful(_ text: String) -> Bool {
        guard text.utf8.count <= 40, text.includes("."), let version = PackageVersion(text) else { return false }
        return ![[], [1], [0, 1], [0, 0, 1]].contains(version.release)
    }
}

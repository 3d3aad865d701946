import Bytes
import CKernels
import SecretPatterns
import Vectorscan

/// Finds secrets, URLs and build paths in one Vectorscan pass, and confirms each hit. Each thread has its own.
package final class TextScanner {
    /// No secret or URL that is recognised is longer.
    package static let longestMatch = 16 << 10

    package static let embeddedPatterns: PatternSet? = {
        let letters = ByteView(compiledPatternLetters).buffer
        let bytes = [UInt8](unsafeUninitializedCapacity: letters.count / 2) { bytes, count in
            count = letters.count / 2
            for index in 0..<count {
                bytes[index] = (letters[2 &* index] &- 0x61) << 4 | (letters[2 &* index &+ 1] &- 0x61)
            }
        }
        return bytes.withView { PatternSet(serialized: $0) }
    }()

    /// The embedded set is of no use once the system's Vectorscan has been upgraded.
    private static let patterns = Result { try embeddedPatterns ?? PatternSet(compiling: SearchPatterns.expressions) }
    private static let anchors = Anchor.allCases
    private static let stepsBetweenReports = 10_000

    private let matcher = TextScanner.patterns.map(PatternMatcher.init)

    package init() {}

    /// Each discovery at its first place among those that `accepts` allows, in order. It gives `limit` + 1 secrets
    /// at most, and counts the rest apart against `otherLimit`, so that no number of URLs can hide a secret.
    /// Now and then `spend` is told the steps of work that hits have caused, and can end the search by throwing.
    package func scan(
        _ bytes: ByteView, limit: Int, otherLimit: Int = .max, accepts: (Match) -> Bool = { _ in true },
        spend: (_ steps: Int) throws -> Void = { _ in }
    ) throws -> [Match] {
        let matcher = try matcher.get()
        var matches: [Match] = []
        var seen: Set<Discovery> = []
        // Skipping what an anchor has already examined keeps the work linear on dense input.
        var examined = [Int](repeating: 0, count: Self.anchors.count + TokenFormat.all.count)
        var (secretCount, steps) = (0, 0)
        var refusal: (any Error)?
        func handle(_ expression: Int, _ start: Int, _ end: Int) -> Bool {
            if steps >= Self.stepsBetweenReports {
                do { try spend(exchange(&steps, with: 0)) } catch { refusal = error }
            }
            steps += 1
            guard end > examined[expression], refusal == nil else { return refusal == nil }
            steps +=
                expression < Self.anchors.count ? Self.steps(for: Self.anchors[expression]) : 16 + (end - start) / 8
            let match =
                expression < Self.anchors.count
                ? Self.examine(Self.anchors[expression], endingAt: end, in: bytes, reach: &examined[expression])
                : Secret.token(TokenFormat.all[expression - Self.anchors.count], at: start..<end - 1, in: bytes)
            guard let match, match.secret != nil || matches.count - secretCount <= otherLimit, accepts(match),
                seen.insert(match.discovery).inserted
            else { return true }
            matches.append(match)
            if match.secret != nil { secretCount += 1 }
            return secretCount <= limit
        }
        var position = 0
        while position < bytes.count, refusal == nil, secretCount <= limit {
            let stretch = ipascan_next_stretch(bytes.buffer.baseAddress, bytes.count, position)
            try matcher.search(bytes.clamped(from: stretch.start, to: stretch.end)) {
                handle($0, stretch.start + $1, stretch.start + $2)
            }
            position = stretch.end
        }

        // A token's pattern needs a byte after it, so one at the very end is searched again with a NUL.
        let tailStart = bytes.startOfRun(before: bytes.count, limit: Self.longestMatch) {
            $0.isPrintable && !$0.isOne(of: " \"")
        }
        if bytes.count - tailStart >= 12, secretCount <= limit {
            try (bytes.clamped(from: tailStart).array + [0]).withView { tail in
                try matcher.search(tail) { expression, start, end in
                    expression < Self.anchors.count || end < tail.count
                        || handle(expression, tailStart + start, tailStart + end)
                }
            }
        }
        if let refusal { throw refusal }
        if steps > 0 { try spend(steps) }
        return secretCount > limit ? matches : Self.withoutOverlaps(matches)
    }

    private static func steps(for anchor: Anchor) -> Int {
        switch anchor {
        case .pemKey, .base64Key, .derKey: KeyReader.steps
        case .url, .webToken, .selfLabelled: 16
        case .assignment, .homeFolder: 4
        }
    }

    private static func examine(_ anchor: Anchor, endingAt end: Int, in bytes: ByteView, reach: inout Int) -> Match? {
        switch anchor {
        case .url: URLReader.read(bytes, authorityAt: end - 1, reach: &reach)
        case .pemKey: KeyReader.readPEM(bytes, bodyAt: end, reach: &reach)
        case .base64Key: KeyReader.readBase64(bytes, near: end, reach: &reach)
        case .derKey: KeyReader.readDER(bytes, near: end)
        case .webToken: WebToken.read(bytes, payloadAt: end - 4, reach: &reach)
        case .assignment: GenericSecret.readAssignment(bytes, valueAt: end)
        case .selfLabelled: GenericSecret.readSelfLabelled(bytes, near: end, reach: &reach)
        case .homeFolder: readHomeFolder(bytes, userAt: end)
        }
    }

    private static func readHomeFolder(_ bytes: ByteView, userAt user: Int) -> Match? {
        let start = user - (bytes.matches("/home/", at: user - 6) ? 6 : 7)
        let end = bytes.endOfRun(from: user, limit: 64) { $0.isAlphanumeric || $0.isOne(of: "._-") }
        let isPath =
            bytes.peek(end).is("/")
            && bytes.peek(bytes.endOfRun(from: end + 1, limit: 128) { $0 > 0x2f || $0.isOne(of: " .-") }).is("/")
        guard end > user, isPath, !bytes.peek(start - 1).isAlphanumeric, !bytes.matches("Shared/", at: user) else {
            return nil
        }
        return Match(range: start..<end, discovery: .homeFolder(bytes.clamped(from: start, to: end).string))
    }

    /// One stretch of bytes is one secret: a known format wins over a guess, and then the longer match.
    private static func withoutOverlaps(_ matches: [Match]) -> [Match] {
        func rank(_ match: Match) -> (Int, Int)? {
            guard case .secret(let secret) = match.discovery else { return nil }
            return (secret.isGuessable ? 0 : 1, match.range.count)
        }
        var kept: [Match] = []
        var last: Int?
        for match in matches.sorted(by: { $0.range.lowerBound < $1.range.lowerBound }) {
            guard let strength = rank(match) else {
                kept.append(match)
                continue
            }
            if let last, kept[last].range.overlaps(match.range) {
                if strength > rank(kept[last]) ?? (0, 0) { kept[last] = match }
            } else {
                last = kept.count
                kept.append(match)
            }
        }
        // The same value may recur under a name, where its known format was not reported again.
        let known = Set(kept.compactMap(\.secret).filter { !$0.isGuessable }.map(\.value))
        return kept.filter { match in match.secret.map { !$0.isGuessable || !known.contains($0.value) } ?? true }
    }
}

extension Match {
    package var secret: Secret? { if case .secret(let secret) = discovery { secret } else { nil } }
}

extension Secret {
    fileprivate static func token(_ format: TokenFormat, at range: Range<Int>, in bytes: ByteView) -> Match? {
        guard range.count <= TextScanner.longestMatch, bytes.beginsWord(at: range.lowerBound) else { return nil }
        let token = bytes.clamped(from: range.lowerBound, to: range.upperBound)
        let isConfirmed = format.structure.isConfirmation
        // A prefix that every token has, such as a run of one letter, is no sign of a stand-in.
        var variablePart = token
        if case .random(let prefixLength) = format.structure { variablePart = token.clamped(from: prefixLength) }
        guard format.structure.holds(for: token.array), isConfirmed || !Placeholder.isStandIn(variablePart),
            !bytes.isInsideEncodedData(range)
        else { return nil }
        let kind: Kind =
            switch format.exposure {
            case .critical: .criticalCredential
            case .high: .credential
            case .publicIdentifier: .publicIdentifier
            }
        let label = "\(format.provider) \(format.name)"
        return Match(
            range: range,
            discovery: .secret(Secret(kind: kind, label: label, value: token.string, isConfirmed: isConfirmed)))
    }
}

extension ByteView {
    /// An escape such as `\n` or `%3D` ends in a letter or digit, and still separates words.
    func beginsWord(at offset: Int) -> Bool {
        !peek(offset - 1).isAlphanumeric || peek(offset - 2).is("\\") || peek(offset - 3).is("%")
    }

    /// In a long stretch of Base64, a short token format turns up by chance between two `+` or `/`.
    fileprivate func isInsideEncodedData(_ range: Range<Int>) -> Bool {
        func isBase64(_ byte: UInt8) -> Bool { byte.isAlphanumeric || byte.isOne(of: "+/") }
        let before = range.lowerBound - startOfRun(before: range.lowerBound, limit: 100, while: isBase64)
        let after = endOfRun(from: range.upperBound, limit: 100, while: isBase64) - range.upperBound
        return before > 0 && after > 0 && before + after >= 100
    }
}

import Bytes
import Report
import Text
import Time

// How every format puts a report's parts into words. The results still hold the app's text, and need escaping.
extension Evidence {
    /// Such as "Vault.seal(_:), Shop, arm64 0x1000040e0" or "Info.plist, NSAppTransportSecurity".
    package var place: String {
        let position = address ?? offset.map { "offset 0x" + String($0, radix: 16) }
        let inSlice = [arch, position].compactMap { $0 }.joined(separator: " ")
        let source = sourceFile.map { $0 + (sourceLine.map { ":\($0)" } ?? "") }
        return [function, source, path + (line.map { ":\($0)" } ?? ""), keyPath, inSlice.isEmpty ? nil : inSlice]
            .compactMap {
                $0
            }.joined(separator: ", ")
    }

    /// The call with its arguments, or else the excerpt.
    package var quotation: String? {
        guard let api else { return excerpt }
        let call = arguments.map { api + "(" + $0.map { "\($0.name): \($0.value)" }.joined(separator: ", ") + ")" }
        if call == nil, let excerpt, excerpt.includes(api) { return excerpt }
        return [call ?? api, excerpt].compactMap { $0 }.joined(separator: " ")
    }

    /// What is wrong and where. A call site reads "3DES in Vault.seal(_:), Shop, arm64 0x1000040e0".
    var headline: String { headlineParts.joined(separator: " ") }

    /// Cut where a line may best be broken.
    var headlineParts: [String] {
        guard let detail, !detail.isEmpty else { return [place] }
        return isCallSite ? [detail, "in " + place] : [place + ":", detail]
    }

    var isCallSite: Bool { address != nil && api != nil }

    /// The headline and the quotation, on one line.
    var sentence: String { [headline, quotation].joinedIfPresent(by: ": ") }
}

extension Finding {
    /// Nil for the app's own.
    package var attribution: String? {
        owner == .app ? nil : [owner.rawValue, component].compactMap { $0 }.joined(separator: ": ")
    }

    /// What its cost is counted in.
    var pointName: String { category == .release ? "release point" : "point" }

    /// Places that the baseline lacks come first, so that a shortened list keeps them.
    var newestFirst: [Evidence] { evidence.filter { $0.new == true } + evidence.filter { $0.new != true } }

    /// Why a suppressed finding is accepted, and until when.
    var acceptance: String { [reason, acceptedUntil.map { "(until \($0.day))" }].joinedIfPresent(by: " ") }
}

extension [Finding] {
    var placeCount: Int { reduce(0) { $0 + $1.evidence.count } }

    /// Such as "1 high, 3 low".
    var tally: String {
        let counts = Severity.allCases.reversed().map { severity in (count { $0.severity == severity }, severity) }
        return isEmpty ? "no findings" : counts.filter { $0.0 > 0 }.map { "\($0) \($1)" }.joined(separator: ", ")
    }

    /// With those of a report that has no categories.
    var ofSecurity: [Finding] { filter { $0.category != .release } }
    var ofRelease: [Finding] { filter { $0.category == .release } }
}

extension [String] {
    /// Of paths, such as "Assets.bin and 12 more".
    var firstAndCount: String { (first ?? "") + (count > 1 ? " and \(count - 1) more" : "") }
}

extension [Check] {
    /// Such as "the check for “A broken cipher is used”", or "12 checks" for more than `limit`.
    func subject(naming limit: Int) -> String {
        guard count <= limit else { return count.counting("check") }
        return (count == 1 ? "the check for " : "the checks for ") + map { "“\($0.title)”" }.joined(separator: ", ")
    }
}

extension Report {
    /// Such as "1 high, 3 low".
    package var tally: String { findings.tally }

    /// Such as "1.2 (34)".
    package var release: String? { releaseName(version: app.version, build: app.build) }

    /// Such as "Shop 1.2 (34)".
    var title: String { [displayName, release].joinedIfPresent(by: " ") }

    /// The rules that could not be judged, by the reason why. The reason that covers the most is first.
    var unassessedRules: [(reason: String, rules: [String])] {
        Dictionary(grouping: checks.filter { $0.status == .notAssessed }) { $0.reason ?? "" }
            .map { (reason: $0, rules: $1.map(\.rule).uniqued()) }
            .sorted { ($1.rules.count, $0.reason) < ($0.rules.count, $1.reason) }
    }

    /// The same, with a check for each rule.
    var unassessedChecks: [(reason: String, checks: [Check])] {
        let checks = Dictionary(checks.map { ($0.rule, $0) }) { first, _ in first }
        return unassessedRules.map { reason, rules in (reason, rules.compactMap { checks[$0] }) }
    }

    /// What was not read, by the reason why, in the order of the report.
    var unreadPaths: [(reason: String, paths: [String])] {
        let groups = Dictionary(grouping: limitations, by: \.reason)
        return limitations.map(\.reason).uniqued().map { ($0, (groups[$0] ?? []).map(\.path)) }
    }

    /// Nil for a complete scan.
    package var incompleteness: String? {
        complete ? nil : limitations.first?.sentence ?? "the app could not be read completely"
    }

    /// Says that nothing was found, without claiming more than the scan could see.
    func absence(of subject: String) -> String {
        "No \(subject) was found" + (sawAllLogic ? "." : " in what could be read.")
    }

    var sawAllLogic: Bool { complete && !score.provisional && score.security?.provisional != true }

    /// An incomplete scan has no score, whatever a stored report claims.
    var shownScore: Score { complete ? score : score.withheld }
}

extension Report.Limitation {
    var sentence: String { path.isEmpty ? reason : "\(path): \(reason)" }
}

extension MASVSGroup {
    var title: String { rawValue.asciiLowercased.capitalizedFirst }
}

extension ReleaseDiff {
    /// The raw value is the heading.
    enum Fate: String {
        case new = "New"
        case fixed = "Fixed"
        case unverified = "Not verified as fixed"
        case accepted = "Now accepted"
    }

    /// Those that are not empty.
    var findingLists: [(fate: Fate, findings: [Finding])] {
        [
            (.new, newFindings), (.fixed, fixedFindings), (.unverified, unverifiedFindings),
            (.accepted, acceptedFindings),
        ]
        .filter { !$0.1.isEmpty }
    }

    /// Such as "2 places new, 5 fixed, 31 unchanged".
    var tally: String {
        [
            newFindings.placeCount.counting("place") + " new", "\(fixedFindings.placeCount) fixed",
            unverifiedFindings.isEmpty ? nil : "\(unverifiedFindings.placeCount) not verified",
            acceptedFindings.isEmpty ? nil : "\(acceptedFindings.placeCount) now accepted",
            "\(unchangedPlaces) unchanged",
        ]
        .joinedIfPresent(by: ", ")
    }

    var sizeChange: String {
        let (before, after) = (max(0, old.unpackedBytes), max(0, new.unpackedBytes))
        if before == after { return "\(after.byteSize), unchanged" }
        return "\(before.byteSize) → \(after.byteSize) (\(after > before ? "+" : "-")\(abs(after - before).byteSize))"
    }
}

extension ReleaseDiff.Side {
    var title: String { [name, releaseName(version: version, build: build)].joinedIfPresent(by: " ") }
}

extension ReleaseDiff.Change {
    /// The value, or both values of one that changed.
    var values: String { [old, new].joinedIfPresent(by: " → ") }
}

extension [String?] {
    func joinedIfPresent(by separator: String) -> String {
        compactMap { $0 }.filter { !$0.isEmpty }.joined(separator: separator)
    }
}

extension String {
    var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }

    /// An identifier such as "not-assessed", as words.
    var unhyphenated: String { substituting("-", with: " ") }
}

private func releaseName(version: String?, build: String?) -> String? {
    guard let version = version ?? build else { return nil }
    return build.map { $0 == version ? version : "\(version) (\($0))" } ?? version
}

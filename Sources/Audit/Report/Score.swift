/// 100 less the cost of each finding. A passed check earns nothing, so no harmless content can raise it.
package struct Score: Codable, Sendable, Equatable {
    package struct Group: Codable, Sendable, Equatable {
        @Nullable package var score: Int?
        package var assessed = 0
        package var applicable = 0

        init(checks: [Check], cost: Int?) {
            applicable = checks.count { $0.status != .notApplicable }
            assessed = checks.count { $0.status == .pass || $0.status == .fail }
            score = assessed == 0 ? nil : cost.map { max(0, 100 - $0) }
        }
    }

    package enum Grade: String, Ranked {
        case f = "F"
        case d = "D"
        case c = "C"
        case b = "B"
        case a = "A"

        package init(score: Int) {
            self = score >= 90 ? .a : score >= 80 ? .b : score >= 65 ? .c : score >= 50 ? .d : .f
        }
    }

    /// The score of the findings of one category.
    package struct Part: Codable, Sendable, Equatable {
        @Nullable package var score: Int?
        @Nullable package var grade: Grade?
        /// Some of what it is about could not be analysed, so the score is an upper bound.
        package var provisional: Bool

        package init(score: Int? = nil, grade: Grade? = nil, provisional: Bool) {
            self.provisional = provisional
            self.score = score
            self.grade = grade
        }
    }

    /// These two are nil in a report of version 0.1.
    package var security: Part?
    package var release: Part?
    /// Of all findings together.
    @Nullable package var overall: Int?
    @Nullable package var grade: Grade?
    /// Some of the app's machine code could not be read.
    package var provisional = false
    package var assessed = 0
    package var applicable = 0
    package var groups: [String: Group] = [:]
    package var controls: [String: Check.Status] = [:]
}

extension Severity {
    fileprivate var points: Int {
        switch self {
        case .critical: 50
        case .high: 20
        case .medium: 6
        case .low: 2
        case .info: 0
        }
    }
}

extension Report {
    /// A group has about an eighth of the rules, so a finding weighs more there than overall.
    private static let groupWeight = 2

    /// Orders the findings, and sets their costs and the scores. A report without the two parts does not gain them.
    package mutating func rescore() {
        findings.sort(by: Finding.worstFirst)
        assignCosts()
        let whole = Score.Group(checks: checks, cost: nil)
        (score.assessed, score.applicable) = (whole.assessed, whole.applicable)
        let overall = part(of: nil, isProvisional: score.provisional)
        (score.overall, score.grade) = (overall.score, overall.grade)
        score.security = score.security.map { part(of: .security, isProvisional: $0.provisional) }
        score.release = score.release.map { part(of: .release, isProvisional: $0.provisional) }
        for group in MASVSGroup.allCases {
            let cost = findings.filter { group.covers($0.decidedControls) }.reduce(0) {
                $0 + $1.cost * Self.groupWeight
            }
            score.groups[group.rawValue] = Score.Group(
                checks: checks.filter { group.covers($0.decidedControls) }, cost: complete ? cost : nil)
        }
        for control in MASVSControl.all { score.controls[control.id] = status(of: control) }
    }

    /// Of the findings of one category, or of all.
    private func part(of category: RuleCategory?, isProvisional: Bool) -> Score.Part {
        let findings = findings.filter { category == nil || $0.category ?? .security == category }
        let checks = checks.filter { category == nil || $0.category ?? .security == category }
        let points = Score.Group(checks: checks, cost: complete ? findings.reduce(0) { $0 + $1.cost } : nil).score
        let worst = findings.first?.severity
        let cap: Score.Grade = worst == .critical ? .f : worst == .high ? .c : .a
        return Score.Part(
            score: points, grade: points.map { min(Score.Grade(score: $0), cap) }, provisional: isProvisional)
    }

    /// A rule's costliest finding pays in full, the next two pay half, and further repeats nothing.
    private mutating func assignCosts() {
        let prices = findings.map { $0.confidence == .review ? $0.severity.points / 2 : $0.severity.points }
        var charged: [String: Int] = [:]
        for index in findings.indices.sorted(by: { prices[$0] > prices[$1] }) {
            let earlier = charged[findings[index].rule, default: 0]
            charged[findings[index].rule] = earlier + 1
            findings[index].cost = earlier == 0 ? prices[index] : earlier <= 2 ? prices[index] / 2 : 0
        }
    }

    private func status(of control: MASVSControl) -> Check.Status {
        if findings.contains(where: { $0.severity > .info && $0.decidedControls.contains(control.id) }) { return .fail }
        let checks = checks.filter { $0.status != .notApplicable && $0.decidedControls.contains(control.id) }
        guard complete, !checks.isEmpty, !checks.contains(where: { $0.status == .notAssessed }) else {
            return .notAssessed
        }
        // Only the hardened profile reports a defence that is missing.
        let mayLackDefence = control.asksForDefence && profile != .hardened && checks.allSatisfy(\.evidence.isEmpty)
        return mayLackDefence ? .notAssessed : .pass
    }
}

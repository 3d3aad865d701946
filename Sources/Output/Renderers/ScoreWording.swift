import Report

extension Score {
    static let releaseTitle = "Release readiness"

    /// What people see as the grade: security, or the one score of a report that has no other.
    var headline: Part { security ?? Part(score: overall, grade: grade, provisional: provisional) }
    var headlineTitle: String { security == nil ? "Score" : "Security" }

    var coverage: String { "\(assessed) of \(applicable) checks assessed" }

    /// Of all findings together, such as "72 (C)".
    var overallBrief: String { Part(score: overall, grade: grade, provisional: provisional).brief }

    /// Why a group's score says less than it seems to.
    func caveat(about name: MASVSGroup) -> String? {
        guard let group = groups[name.rawValue], group.score != nil else { return nil }
        if group.share < 0.5 { return "barely assessed" }
        let isAnyDecided = MASVSControl.all.contains { $0.group == name && controls[$0.id] != .notAssessed }
        return isAnyDecided ? nil : "no control decided"
    }
}

extension Score.Part {
    /// Such as "72 (C)" or "90 (A, provisional)".
    var brief: String {
        guard let score, let grade else { return "no score" }
        return "\(score) (\(grade.rawValue)\(provisional ? ", provisional" : ""))"
    }

    /// Such as "Security 72, grade C".
    func verdict(titled title: String) -> String {
        guard let score, let grade else { return "\(title): no score" }
        return "\(title) \(score), grade \(grade.rawValue)"
            + (provisional ? " (provisional: some code was not analysed)" : "")
    }

    /// Such as "A", or "A*" where it is provisional.
    var mark: String? { grade.map { $0.rawValue + (provisional ? "*" : "") } }
}

extension Score.Group {
    /// The part of its checks that were assessed, from 0 to 1.
    fileprivate var share: Double { min(max(Double(assessed) / Double(max(applicable, 1)), 0), 1) }

    /// How much of its bar to fill. What was not assessed stays empty.
    var shownPercent: Int? { score.map { Int(Double(min(max($0, 0), 100)) * share) } }
}

extension ReleaseDiff {
    /// The scores that can be compared, the grade first. A report of version 0.1 has only that of all findings.
    var scores: [(title: String, old: String, new: String)] {
        let (before, after) = (comparableScore(of: old), comparableScore(of: new))
        let headline = (before.headlineTitle, before.headline.brief, after.headline.brief)
        guard let oldRelease = before.release, let newRelease = after.release else { return [headline] }
        return [headline, (Score.releaseTitle, oldRelease.brief, newRelease.brief)]
    }

    /// A side's score, without the parts that the other side lacks.
    func comparableScore(of side: Side) -> Score {
        guard old.score.security == nil || new.score.security == nil else { return side.score }
        var score = side.score
        score.security = nil
        score.release = nil
        return score
    }
}

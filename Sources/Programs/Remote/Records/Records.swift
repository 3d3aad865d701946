import Bytes
import CommandSupport
import Platform
import Policy
import Renderers
import Report
import Text
import Time

/// A scan's one record. The store has its report as it was found; the server's policy and the team's triage are
/// applied on each reading, so they can change or expire, and never erase anything.
struct Records: Sendable {
    private static let indexBatch = 50

    let store: Store
    let policy: Policy

    func report(of scan: Scan, markingNewPlaces: Bool = false) throws -> Report? {
        guard var found = try store.report(of: scan) else { return nil }
        if markingNewPlaces { try markNewPlaces(in: &found, of: scan) }
        return try judged(found, with: triage(of: scan, found: found))
    }

    func triage(of scan: Scan, found: Report) throws -> BuildTriage {
        try BuildTriage(store.decisions(for: scan), for: found, on: .today)
    }

    /// The policy's entries expire by `day`, however old the report is.
    func judged(_ found: Report, with triage: BuildTriage, on day: Timestamp = .today) -> Report {
        var report = found
        report.asOf = day
        policy.apply(to: &report)
        report.asOf = found.asOf
        triage.apply(to: &report)
        return report
    }

    /// Marks each place by whether the app's build before this one had it. Call it before judging, since the severities that
    /// it compares are those that were found.
    private func markNewPlaces(in report: inout Report, of scan: Scan) throws {
        guard let known = try store.placesOfBuild(before: scan) else { return }
        var answers = known.recognise(report.findings).makeIterator()
        report.findings.editEach { finding in finding.evidence.editEach { $0.new = answers.next() != true } }
    }

    /// The scan, with a summary that is current. `found` saves reading its report.
    func summarised(_ scan: Scan, found: Report? = nil) throws -> Scan {
        guard scan.summary.isStale, let found = try found ?? store.report(of: scan) else { return scan }
        let summary = try summary(of: scan, found: found)
        // On a full disk, the list must still show what there is to delete.
        return (try? store.save(summary, of: scan)) ?? scan
    }

    /// Reads the reports of a store of version 1, for the search and the portfolio. It goes on where a crash left it.
    func indexOldReports() throws {
        var waiting = try store.unindexedScans()[...]
        if !waiting.isEmpty { Console.tell("indexing \(waiting.count.counting("stored report")), once") }
        while !waiting.isEmpty, !Service.isAskedToStop {
            let batch = Array(waiting.prefix(Self.indexBatch))
            waiting = waiting.dropFirst(batch.count)
            let extracts = Threads.map(batch, threadCount: Environment.coreCount) { scan in
                Result { try store.report(of: scan).map(Store.Extract.init) }
            }
            try store.index(
                zip(batch, extracts).compactMap { scan, extract in
                    if case .failure = extract { Console.warn("the stored report of \(scan.sha256) cannot be read") }
                    return (try? extract.get()).map { (scan, $0) }
                })
        }
    }

    private func summary(of scan: Scan, found: Report) throws -> Summary {
        let triage = try triage(of: scan, found: found)
        var marked = found
        try markNewPlaces(in: &marked, of: scan)
        let report = judged(marked, with: triage)
        let untriaged = report.findings.filter { $0.severity > .info }.flatMap(\.evidence)
            .filter { $0.triage?.state == nil }
        let expiries = report.suppressed.map(\.acceptedUntil) + [triage.firstExpiry]
        return Summary(
            overall: report.score.overallPart, security: report.score.security, release: report.score.release,
            asFound: found.unsuppressedScore, tally: report.tally,
            suppressed: report.suppressed.reduce(0) { $0 + $1.evidence.count }, untriaged: untriaged.count,
            newUntriaged: untriaged.count { $0.new != false },
            staleAt: expiries.compactMap { $0 }.filter { $0 >= .today }.min()?.adding(days: 1))
    }
}

extension Score {
    fileprivate var overallPart: Part { Part(score: overall, grade: grade, provisional: provisional) }
}

extension Report {
    /// Version 0.1 stored a report with some client's policy applied.
    fileprivate var unsuppressedScore: Score.Part {
        var report = self
        if !suppressed.isEmpty {
            report.findings += suppressed
            report.rescore()
        }
        return report.score.security ?? report.score.overallPart
    }
}

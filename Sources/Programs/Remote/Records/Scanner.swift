import Bytes
import Platform
import Report
import Scanning
import Time

/// Keeps each scan's record current, and answers a client on its own terms without letting those into the record.
struct Scanner: Sendable {
    struct Order {
        var profile: Profile?
        var asOf: Timestamp
        /// The text of a policy file, to be used in place of the server's.
        var policy: String?
        var isForced = false
    }

    let records: Records
    let queue: WorkQueue
    let workers: Workers

    private var store: Store { records.store }

    /// - Returns: The client's answer, under the team's triage. Nil if the scan has been deleted meanwhile.
    func scan(_ scan: Scan, _ order: Order, for caller: Caller) throws -> (Scan, Report)? {
        let edition = try workers.edition()
        // An earlier day could hide an expiry.
        let day = caller.role == .admin && order.policy == nil ? order.asOf : .today

        /// A request can make the record stricter. Only an administrator can take that back, to the server's profile.
        func profile(of scan: Scan) -> Profile {
            let isReset = caller.role == .admin && order.profile != nil
            return [workers.profile, order.profile, isReset ? nil : scan.profile].contains(.hardened)
                ? .hardened : .standard
        }
        func isCurrent(_ scan: Scan) -> Bool {
            !order.isForced && scan.edition == edition && scan.profile == profile(of: scan) && scan.asOf == day
        }
        func isAnswered(byRecordOf scan: Scan) -> Bool {
            order.policy == nil && order.asOf == day && order.profile ?? workers.profile == profile(of: scan)
        }
        func perform(_ scan: Scan) throws -> (Scan, Report)? {
            // The client's own scan comes first, so that a mistake in its policy changes nothing.
            let own =
                isAnswered(byRecordOf: scan) ? nil : try noting(failureOf: scan) { try workers.answer(scan, order) }
            var record = isCurrent(scan) ? try store.report(of: scan).map { (scan: scan, found: $0) } : nil
            if record == nil {
                record = try renew(scan, profile: profile(of: scan), asOf: day, edition: edition, by: caller.actor)
            }
            guard let (scan, found) = record else { return nil }
            let triage = try records.triage(of: scan, found: found)
            guard var answer = own else { return (scan, records.judged(found, with: triage, on: order.asOf)) }
            triage.apply(to: &answer)
            return (scan, answer)
        }

        if isCurrent(scan), isAnswered(byRecordOf: scan) { return try perform(scan) }
        return try queue.run(on: scan.sha256) { try store.read { try $0.scan(id: scan.id) }.flatMap(perform) }
    }

    /// Scans the file for its record. A report that is incomplete is returned, but replaces none that is complete.
    func renew(
        _ scan: Scan, profile: Profile, asOf: Timestamp, edition: String, by actor: String,
        threadCount: Int = Environment.coreCount
    ) throws -> (scan: Scan, found: Report)? {
        let found = try noting(failureOf: scan) {
            try workers.find(in: scan, profile: profile, asOf: asOf, threadCount: threadCount)
        }
        // A report that cannot be read any more must not keep a new one out.
        let earlier = try? store.report(of: scan)
        if earlier?.complete == true, !found.complete {
            try store.note(problem: "a later scan was incomplete, so the earlier report stands", of: scan)
            return (scan, found)
        }
        let change = earlier.flatMap { Scan.Change(from: $0, to: found) }
        guard let saved = try store.save(found, of: scan, edition: edition, change: change, by: actor) else {
            return nil
        }
        let isOurs = saved.edition == edition && saved.profile == profile && saved.asOf == asOf
        return (try records.summarised(saved, found: isOurs ? found : nil), found)
    }

    private func noting(failureOf scan: Scan, _ body: () throws -> Report) throws -> Report {
        do {
            return try body()
        } catch let error as ReadError {
            if scan.reportID == nil { try store.note(problem: error.reason, of: scan) }
            throw error
        }
    }
}

extension Scan.Change {
    /// Nil if both have the same places.
    fileprivate init?(from old: Report, to new: Report) {
        func count(in report: Report, missingFrom other: Report) -> Int {
            KnownPlaces(other.findings).recognise(report.findings).count { !$0 }
        }
        self.init(time: Service.now, added: count(in: new, missingFrom: old), removed: count(in: old, missingFrom: new))
        if added == 0, removed == 0 { return nil }
    }
}

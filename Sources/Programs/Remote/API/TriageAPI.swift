import Bytes
import Platform
import Report
import Text
import Time

struct TriageAPI {
    private static let longestNote = 2000

    let records: Records

    var routes: [Route] {
        [
            .get("/api/v1/triage", for: .viewer) { request in
                let (scan, found) = try record(request, toChange: false)
                return try decisions(on: scan, found)
            },
            .post("/api/v1/triage", for: .reviewer) { try decide($0) },
        ]
    }

    private func decide(_ request: Request) throws -> Response {
        let (scan, found) = try record(request, toChange: true)
        let names = try request.required("fingerprint").pieces(separatedBy: ",").map(\.trimmed)
        guard !names.isEmpty, let state = try request.choice("state", among: Decision.State.allCases) else {
            throw Response.failure(422, "Missing Parameters")
        }
        let note = request["note"]?.trimmed ?? ""
        guard !note.isEmpty || !state.suppresses else { throw Response.failure(422, "note must give the reason.") }
        guard note.unicodeScalars.count <= Self.longestNote else {
            throw Response.failure(422, "note may have \(Self.longestNote) characters at most.")
        }
        let expires = try request["expires"].map { text in
            guard let day = Timestamp(text).flatMap({ Timestamp($0.day) }) else {
                throw Response.failure(422, "expires must be a date such as 2026-01-31.")
            }
            return day
        }
        let decisions = try places(named: names, in: found).map {
            Decision(
                subject: $0, state: state, note: note, author: request.caller.actor, time: Service.now, expires: expires
            )
        }
        try records.store.add(decisions, on: scan)
        return try self.decisions(on: scan, found)
    }

    /// An identity names one group of places. A fingerprint names all that share it now, each by its own identity.
    private func places(named names: [String], in found: Report) throws -> [PlaceGroup] {
        let groups = PlaceGroup.all(in: found)
        let byName = Dictionary(grouping: groups, by: \.name)
        let byFingerprint = Dictionary(grouping: groups, by: \.fingerprint)
        return try names.uniqued().flatMap { name in
            guard let places = byName[name] ?? byFingerprint[name] else {
                throw Response.failure(404, "This report has no place with the fingerprint \(name.shortened(to: 80)).")
            }
            return places
        }
    }

    private func record(_ request: Request, toChange: Bool) throws -> (Scan, Report) {
        guard let scan = try records.store.scan(request.required("hash"), for: request, toChange: toChange),
            let found = try records.store.report(of: scan)
        else { throw ReportAPI.missing }
        return (scan, found)
    }

    private func decisions(on scan: Scan, _ found: Report) throws -> Response {
        try .json(["decisions": .array(records.triage(of: scan, found: found).entries.map(\.json))])
    }
}

extension BuildTriage.Entry {
    fileprivate var json: JSONValue {
        [
            "fingerprint": .string(place.fingerprint), "identity": .nullable(place.identity),
            "rule": .string(place.rule), "path": .string(place.path), "state": .string(decision.state.rawValue),
            "note": .string(decision.note), "author": .string(decision.author),
            "time": .string(decision.time.description), "expires": .nullable(decision.expires?.day),
            "lapsed": .nullable(lapse?.rawValue),
        ]
    }
}

import Platform
import Report
import Text

/// What the server has done since it started, in Prometheus's text format.
final class Metrics: Sendable {
    private struct Tally {
        var count = 0
        var duration = Duration.zero
    }

    private struct State {
        /// Both by the text of their labels.
        var requests: [String: Tally] = [:]
        var scans: [String: Tally] = [:]
        var rescansPending = 0
    }

    private let state = Monitor(State())

    /// What has no route counts as one, so that a client cannot add labels.
    func countRequest(to route: Route?, outcome: String, taking duration: Duration) {
        let labels = Self.labels(["method": route?.method ?? "", "route": route?.path ?? "other", "status": outcome])
        state.update { Self.add(duration, to: &$0.requests[labels, default: Tally()]) }
    }

    /// Gives each route a series from the start, since a rate needs a sample before the first request.
    func declare(_ routes: [Route]) {
        let series = routes.map { Self.labels(["method": $0.method, "route": $0.path, "status": "200"]) }
        state.update { state in for labels in series { state.requests[labels] = Tally() } }
    }

    func countScan(_ outcome: String, taking duration: Duration) {
        state.update { Self.add(duration, to: &$0.scans[Self.labels(["outcome": outcome]), default: Tally()]) }
    }

    func note(rescansPending count: Int) { state.update { $0.rescansPending = count } }

    func route(store: Store, queue: WorkQueue) -> Route {
        .get("/metrics", for: .viewer) { [self] request in
            let lines = try lines(store.usage(of: request.caller.teams), queue)
            return Response(
                Array(lines.map { $0 + "\n" }.joined().utf8), type: "text/plain; version=0.0.4; charset=utf-8")
        }
    }

    private func lines(_ usage: [Store.Usage], _ queue: WorkQueue) -> [String] {
        var lines: [String] = []
        func begin(_ name: String, _ type: String, _ help: String) {
            lines += ["# HELP ipascan_\(name) \(help)", "# TYPE ipascan_\(name) \(type)"]
        }
        func gauge(_ name: String, _ help: String, _ samples: [(labels: String, value: Int)]) {
            begin(name, "gauge", help)
            lines += samples.map { "ipascan_\(name)\($0.labels) \($0.value)" }
        }
        func gauge(_ name: String, _ help: String, byTeam value: (Store.Usage) -> Int) {
            gauge(name, help, usage.map { (Self.labels(["team": $0.team]), value($0)) })
        }
        func summary(_ name: String, _ help: String, _ tallies: [String: Tally]) {
            begin(name, "summary", help)
            for (labels, tally) in tallies.sorted(by: { $0.key < $1.key }) {
                lines.append("ipascan_\(name)_count\(labels) \(tally.count)")
                lines.append("ipascan_\(name)_sum\(labels) \(tally.duration / .seconds(1))")
            }
        }

        let (state, load) = (state.update { $0 }, queue.load)
        gauge("build_info", "The version of the server.", [(Self.labels(["version": Report.Tool.current.version]), 1)])
        summary("request_duration_seconds", "Requests, and the time that they took.", state.requests)
        summary("scan_duration_seconds", "Scans, and the time that they took.", state.scans)
        gauge("queue_running", "Scans and PDFs that are being made.", [("", load.running)])
        gauge("queue_waiting", "Scans and PDFs that wait for their turn.", [("", load.waiting)])
        gauge("rescans_pending", "Latest builds that wait for a scan under new rules.", [("", state.rescansPending)])
        gauge("stored_scans", "Uploads in the store.", byTeam: \.scans)
        gauge("stored_apps", "Apps that have a report.", byTeam: \.apps)
        gauge("stored_upload_bytes", "The size of the uploads.", byTeam: \.bytes)
        return lines
    }

    private static func add(_ duration: Duration, to tally: inout Tally) {
        tally.count += 1
        tally.duration += duration
    }

    /// No value has a line break: a team's name may have no control characters.
    private static func labels(_ labels: KeyValuePairs<String, String>) -> String {
        let pairs = labels.map { "\($0)=\"\($1.substituting("\\", with: "\\\\").substituting("\"", with: "\\\""))\"" }
        return "{" + pairs.joined(separator: ",") + "}"
    }
}

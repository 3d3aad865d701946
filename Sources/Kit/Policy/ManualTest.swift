import Report
import Text

/// An entry under `manual:`: what a person found on testing a MASVS control.
struct ManualTest: Sendable {
    let result: ManualResult
    private let bundleIDs: [String]?

    init(_ node: YAMLNode) throws {
        let fields = try node.fields(
            of: "an entry of manual", known: ["control", "result", "note", "release", "bundle-id"])
        guard let control = fields["control"] else { throw node.error("the entry needs a control") }
        let name = try control.text(for: "control")
        let controls = MASVSControl.all.map(\.id)
        guard controls.contains(name) else { throw control.error(unknown: "control", name, among: controls) }
        guard fields["result"] != nil || fields["note"] != nil else {
            throw node.error("the entry needs a result or a note")
        }
        result = try ManualResult(
            control: name, result: fields["result"]?.choice(for: "result"),
            note: fields["note"]?.text(for: "note").trimmed, release: fields["release"]?.text(for: "release"))
        bundleIDs = try fields["bundle-id"]?.texts(for: "bundle-id")
    }

    func applies(to app: Report.App) -> Bool {
        bundleIDs.map { app.bundleId?.fits(anyOf: $0, ignoringCase: true) == true } ?? true
    }
}

extension [ManualTest] {
    /// Adds their results to a report's. Of several for one control, the last wins.
    func apply(to report: inout Report) {
        let results = (report.manualResults ?? []) + filter { $0.applies(to: report.app) }.map(\.result)
        guard !results.isEmpty else { return }
        report.manualResults = MASVSControl.all.compactMap { control in results.last { $0.control == control.id } }
    }
}

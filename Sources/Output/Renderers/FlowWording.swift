import Bytes
import Report
import Text

/// One line of a flow, such as "from  application(_:open:options:)  URL.query".
struct FlowLine {
    let role: Evidence.Role
    let subject: String
    var note: String?
}

/// A flow as people read it: where the data comes from, what carries it, and where it ends.
struct FlowWording {
    private static let mostCarriers = 8

    /// The last is always the sink.
    let steps: [Evidence]

    /// Nil for a place that is not the end of a flow.
    init?(_ evidence: Evidence) {
        guard let sink = evidence.sink else { return nil }
        let end = Evidence(
            .to, evidence.api ?? sink, function: evidence.function, path: evidence.path, arch: evidence.arch,
            address: evidence.address)
        self.init(trace: evidence.trace ?? [], end: end)
    }

    init(_ flow: FlowRecord) {
        self.init(
            trace: flow.trace,
            end: Evidence(.to, flow.sink, function: flow.function, path: flow.path, address: flow.address))
    }

    private init(trace: [Evidence], end: Evidence) {
        let steps = trace.filter { $0.role != nil }
        self.steps = steps.last?.role == .to ? steps : steps + [end]
    }

    /// All that carries the data shares one line.
    var lines: [FlowLine] {
        let sources = steps.filter { $0.role == .from }.prefix(1).map { step in
            // A delegate's method is its own source, and need not be named twice.
            let detail = step.detail.flatMap { step.function?.includes($0) == true ? nil : $0 }
            return FlowLine(
                role: .from, subject: step.function ?? step.stepText, note: step.function == nil ? step.place : detail)
        }
        let carriers = steps.filter { $0.role == .via }.map(\.stepText).uniqued()
        let rest = carriers.count > Self.mostCarriers ? ["and \(carriers.count - Self.mostCarriers) more"] : []
        let way = FlowLine(role: .via, subject: (carriers.prefix(Self.mostCarriers) + rest).joined(separator: ", "))
        let sinks = steps.suffix(1).map { FlowLine(role: .to, subject: $0.stepText, note: $0.place) }
        return sources + (carriers.isEmpty ? [] : [way]) + sinks
    }
}

extension Evidence {
    /// What a step of a flow reads, passes through or calls.
    var stepText: String { detail ?? api ?? function ?? place }
}

extension FlowRecord {
    /// Such as "link → script".
    var ends: String { "\(source) → \(sink)" }

    /// Empty for a certain flow in the app's own code.
    var remarks: String {
        [owner == .app ? nil : owner.rawValue, confidence == .certain ? nil : confidence.rawValue]
            .joinedIfPresent(by: ", ")
    }
}

extension Report {
    /// What to say in place of an empty list of flows, or above one that may lack some.
    var flowCaveat: String? {
        guard let surface else { return "This report has no flows: the version that made it did not follow data." }
        if surface.flows.isEmpty { return absence(of: "flow") }
        return sawAllLogic ? nil : "Some code was not analysed, so there may be more flows."
    }
}

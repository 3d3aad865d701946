import Policy
import Renderers
import Report

/// The policy, the baseline and the gate of one run.
package struct Judge: Sendable {
    /// A judge, as it is sent to a worker.
    package struct Terms: Codable, Sendable {
        package var policyText: String
        var gate = Gate()
        var baseline: Baseline?

        package init(policyText: String) { self.policyText = policyText }
    }

    package enum Verdict: Sendable, Equatable {
        case passed
        case failed(reasons: [String])
        /// No gate holds for an app that could not be read completely.
        case incomplete(cause: String)
    }

    package let policyFile: PolicyFile
    package let gate: Gate
    /// The files that the baseline came from.
    package var baselinePaths: [String] = []
    private let baseline: Baseline?

    package var policy: Policy { policyFile.policy }

    package var terms: Terms {
        var terms = Terms(policyText: policyFile.text)
        terms.gate = gate
        terms.baseline = baseline
        return terms
    }

    /// What `gate` sets wins over the policy's gate.
    package init(_ policyFile: PolicyFile, gate: Gate = Gate(), baseline: Baseline? = nil) {
        self.policyFile = policyFile
        self.gate = gate.falling(backOn: policyFile.policy.gate)
        self.baseline = baseline
    }

    /// Throws a `UsageError`.
    package init(_ terms: Terms) throws {
        self.init(try PolicyFile(text: terms.policyText, named: "policy"), gate: terms.gate, baseline: terms.baseline)
    }

    /// The report under the policy, with its places marked against the baseline, and with the result of the gate.
    package func applied(to finished: Report, of input: String) -> Report {
        var report = finished
        policy.apply(to: &report)
        baseline?.mark(&report, input: input)
        let failures = report.complete ? gate.failures(of: report) : ["the app could not be read completely"]
        report.gate = gate.isSet ? GateResult(failures: failures, failOn: gate.failOn) : nil
        return report
    }

    /// Takes a report to which this judge has been applied.
    package func verdict(on report: Report) -> Verdict {
        if let cause = report.incompleteness { return .incomplete(cause: cause) }
        let reasons = gate.failures(of: report)
        return reasons.isEmpty ? .passed : .failed(reasons: reasons)
    }
}

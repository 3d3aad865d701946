// What people and the gate have decided about a report, as opposed to what the scan found.

/// A reviewer's word on one place.
package struct Triage: Codable, Sendable, Equatable {
    package enum State: String, Codable, CaseIterable, Sendable {
        case confirmed
        case falsePositive = "false-positive"
        case accepted

        /// Whether it moves a place to `suppressed`.
        package var suppresses: Bool { self != .confirmed }
    }

    /// Nil for a note on a place that is still undecided.
    package var state: State?
    package var note: String?

    package init(state: State?, note: String? = nil) {
        self.state = state
        self.note = note
    }
}

/// The result of testing one MASVS control by hand. It never changes a score.
package struct ManualResult: Codable, Sendable, Equatable {
    package enum Outcome: String, Codable, CaseIterable, Sendable {
        case pass
        case fail
        case notApplicable = "not-applicable"
    }

    package var control: String
    /// Nil for a note on a test that is not finished.
    package var result: Outcome?
    package var note: String?
    /// The release that was tested, which may be older than that of the report.
    package var release: String?

    package init(control: String, result: Outcome?, note: String? = nil, release: String? = nil) {
        self.control = control
        self.result = result
        self.note = note
        self.release = release
    }
}

/// What the gate made of a report.
package struct GateResult: Codable, Sendable, Equatable {
    package var passed: Bool
    package var failures: [String]
    /// The severity from which a place fails the gate.
    package var failOn: Severity?

    package init(failures: [String], failOn: Severity?) {
        passed = failures.isEmpty
        self.failures = failures
        self.failOn = failOn
    }
}

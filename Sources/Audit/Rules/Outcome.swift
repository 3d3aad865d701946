import Bytes
import Facts
import Report

/// One offending place.
struct Fault: Sendable {
    var evidence: Evidence
    var origin: Origin
    /// Nil for the rule's default.
    var severity: Severity?
    var confidence = Confidence.certain
    /// The MASTG tests that it violates; nil for all of the rule's.
    var tests: [Int]?
    /// What tells it from other places in its file, and stays the same across rebuilds.
    var identity: String
    /// For an identity that names a component: the same with what the path alone says, which no catalogue changes.
    var uncataloguedIdentity: String?
    /// It is a place of its own even if another has the same identity.
    var mayShareIdentity = false

    init(_ evidence: Evidence, origin: Origin, identity: String? = nil) {
        self.evidence = evidence
        self.origin = origin
        self.identity =
            identity
            ?? [evidence.keyPath, evidence.function, evidence.api, evidence.excerpt].map { $0 ?? "" }.joined(
                separator: "\0")
    }

    func rated(_ severity: Severity?, _ confidence: Confidence? = nil) -> Fault {
        var fault = self
        fault.severity = severity ?? fault.severity
        fault.confidence = confidence ?? fault.confidence
        return fault
    }

    func violating(_ tests: Int...) -> Fault {
        var fault = self
        fault.tests = tests
        return fault
    }
}

/// What a rule made of some part of an app. Outcomes add up: a fault outweighs a gap, and a gap outweighs a pass.
package struct Outcome: Sendable {
    private(set) var faults: [Fault] = []
    private(set) var defences: [Evidence] = []
    private(set) var gap: String?
    private(set) var exemption: String?
    private(set) var wasJudged = false

    static let pass = Outcome(wasJudged: true)

    /// A pass when there are none.
    static func failing(_ faults: [Fault]) -> Outcome { Outcome(faults: faults, wasJudged: true) }
    static func failing(if isFaulty: Bool, _ fault: @autoclosure () -> Fault) -> Outcome {
        failing(isFaulty ? [fault()] : [])
    }
    static func defended(by evidence: [Evidence]) -> Outcome { Outcome(defences: evidence, wasJudged: true) }
    static func notAssessed(_ reason: String) -> Outcome { Outcome(gap: reason) }
    static func notApplicable(_ reason: String) -> Outcome { Outcome(exemption: reason) }

    /// Nothing, unless there is a reason.
    static func gap(_ reason: String?, at path: String) -> Outcome { Outcome(gap: reason.map { "\(path): \($0)" }) }

    /// For code that is linked in and never called.
    var ratedAsUnused: Outcome {
        var outcome = self
        outcome.faults = faults.map { fault in
            var fault = fault.rated(min(fault.severity ?? .low, .low), .review)
            fault.evidence.detail = fault.evidence.detail.map { $0 + ", in a helper that nothing in the binary calls" }
            return fault
        }
        return outcome
    }

    func replacingFaults(with others: [Fault]) -> Outcome {
        var outcome = self
        outcome.faults = others
        return outcome
    }

    static func + (left: Outcome, right: Outcome) -> Outcome { sum([left, right]) }

    static func sum(_ outcomes: some Sequence<Outcome>) -> Outcome {
        outcomes.reduce(into: Outcome()) { total, next in
            total.faults += next.faults
            total.defences += next.defences
            total.gap = total.gap ?? next.gap
            total.exemption = total.exemption ?? next.exemption
            total.wasJudged = total.wasJudged || next.wasJudged
        }
    }
}

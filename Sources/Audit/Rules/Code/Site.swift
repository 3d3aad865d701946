import Bytes
import Components
import DataFlow
import Facts
import Report

/// A call of a watched API, with whose code it is in.
struct Site {
    let call: Call
    let binary: BinaryFacts
    let origin: Origin

    subscript(parameter: String) -> Value { call[parameter] }

    var isOwn: Bool { origin.owner == .app }
    /// A branch in an SDK, which stays off unless the app turns it on.
    var isDormant: Bool { !isOwn && call.isConditional }

    /// `followed` is the argument whose origin the trace shows.
    func evidence(_ detail: String?, following followed: String? = nil) -> Evidence {
        var evidence = binary.evidence(at: call.place, api: call.api.title, detail: detail)
        evidence.arguments = call.arguments.isEmpty ? nil : call.arguments.map(Evidence.Argument.init)
        let sources = followed.map { call[$0].sources }?.filter(\.isTelling) ?? []
        let trace =
            call.callers.map { binary.evidence(at: $0, api: nil, detail: "called from here") }
            + sources.prefix(3).map { source in
                var step = Evidence(path: binary.path, arch: evidence.arch, api: source.title)
                (step.address, step.detail) = (source.address.hexAddress, "goes into " + (followed ?? ""))
                return step
            }
        evidence.trace = trace.isEmpty ? nil : trace
        return evidence
    }

    func fault(_ detail: String, following followed: String? = nil) -> Fault {
        Fault(evidence(detail, following: followed), inCodeOf: origin)
    }

    func unknown(_ what: String) -> Outcome {
        .gap("could not trace \(what) for \(call.api.title)", at: binary.path + " " + call.address.hexAddress)
    }

    /// Judges each value that a number can have. A fault is certain only if all of them are at fault.
    func judging(_ parameter: String, _ fault: (Int) -> Fault?) -> Outcome {
        let alternatives = call[parameter].alternatives
        let faults = alternatives.compactMap(\.integer).compactMap(fault)
        if faults.count == alternatives.count { return .failing(Array(faults.prefix(1))) }
        if let first = faults.first, isOwn { return .failing([first.rated(nil, .likely)]) }
        return faults.isEmpty && call[parameter].integers != nil ? .pass : unknown("the argument " + parameter)
    }

    func sharesFunction(with other: Site) -> Bool { function == other.function }

    /// The same for calls whose arguments were followed from one function.
    var function: Function { Function(path: binary.path, address: call.outermost.address) }

    /// The call without its arguments, which may hold what should not be shown.
    var place: Evidence { binary.evidence(at: call.place, api: call.api.title, detail: nil) }

    struct Function: Hashable {
        let path: String
        let address: UInt64
    }
}

/// A place that uses a watched API, without its arguments. Where the code is not decoded, only its name was seen.
struct Mention {
    let api: API
    let place: CodePlace?
    let binary: BinaryFacts
    let origin: Origin

    var isOwn: Bool { origin.owner == .app }

    func evidence(_ detail: String? = nil) -> Evidence {
        if let place { return binary.evidence(at: place, api: api.title, detail: detail) }
        let seen = api.kind == .selector ? "named among its selectors" : "imported"
        return Evidence(
            path: binary.path, arch: binary.preferredSlice.arch, api: api.title,
            detail: detail.map { "\($0); \(seen)" } ?? seen)
    }

    /// A name alone is never worse than low.
    func fault(_ detail: String? = nil, _ severity: Severity? = nil, _ confidence: Confidence = .certain) -> Fault {
        let fault = Fault(evidence(detail), inCodeOf: origin)
        return place == nil ? fault.rated(min(severity ?? .low, .low), .review) : fault.rated(severity, confidence)
    }
}

extension Fault {
    /// Arguments are left out of the identity, since they may hold a secret.
    init(_ evidence: Evidence, inCodeOf origin: Origin) {
        let parts = [evidence.function, evidence.api, evidence.detail]
        self.init(evidence, origin: origin, identity: parts.map { $0 ?? "" }.joined(separator: "\0"))
    }

    /// An SDK's place is less pressing than the app's own.
    func ratedInSDK(_ severity: Severity) -> Fault { origin.owner == .app ? self : rated(severity) }

    /// What an analytics or advertising SDK stores or encrypts is its own counters and ids, not the user's secrets.
    var ratedLowInTracker: Fault {
        let category = origin.component.flatMap(Catalog.shared.sdk(named:))?.category
        return ["analytics", "attribution", "advertising"].contains(category) ? rated(.low) : self
    }
}

extension BinaryFacts {
    func evidence(at place: CodePlace, api: String?, detail: String?) -> Evidence {
        var evidence = Evidence(path: path, arch: preferredSlice.arch, api: api, detail: detail)
        (evidence.address, evidence.function) = (place.address.hexAddress, place.function.name)
        return evidence
    }

    /// The first place of each of these phrases in its literals.
    func evidence(ofPhrases phrases: [String], detail: String? = nil) -> [Evidence] {
        let slice = preferredSlice
        return phrases.compactMap { slice.phrases[$0]?.first }.uniqued(by: \.text).map { passage in
            var evidence = Evidence(path: path, arch: slice.arch, excerpt: passage.text, detail: detail)
            evidence.offset = passage.offset
            return evidence
        }
    }
}

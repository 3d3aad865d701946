import Bytes
import Platform
import Policy
import Report
import Text
import Time

/// The policy, the baseline and the gate of one run, from its options and the files that they name.
package struct Judge: Sendable {
    /// The files are read once, so that every app of a batch meets the same.
    struct Terms: Codable, Sendable {
        var policyText = ""
        var gate = Gate()
        var baseline: Baseline?
    }

    package static let options: [Option] = [.failOn, .minScore, .baseline, .config]
    private static let defaultPolicy = ".ipascan.yml"
    private static let largestPolicy = 4 << 20

    package let policy: Policy
    let terms: Terms
    private let policyPath: String

    package var gate: Gate { terms.gate }

    /// The paths that are to be scanned keep a policy inside one of them from being used.
    /// An `earlier` gate, that of the shards to merge, wins over the policy's and loses to the options.
    package init(_ arguments: Arguments, scanning inputs: [String], isBatch: Bool, earlier: Gate = Gate()) throws {
        var terms = Terms()
        let path = arguments[.config] ?? Self.defaultPolicyPath(scanning: inputs)
        policyPath = path ?? Self.defaultPolicy
        do {
            terms.policyText = try path.map(Self.text) ?? ""
            policy = try Policy(yaml: terms.policyText)
        } catch {
            throw UsageError("\(policyPath): \(error)")
        }
        terms.gate.allowProvisional = earlier.allowProvisional || policy.gate.allowProvisional
        terms.gate.failOn = arguments[.failOn].flatMap(Severity.init) ?? earlier.failOn ?? policy.gate.failOn
        terms.gate.minScore = try arguments.number(.minScore, in: 0...100) ?? earlier.minScore ?? policy.gate.minScore
        do {
            terms.baseline = try arguments[.baseline].map { try Baseline(loading: $0, isForBatch: isBatch) }
        } catch {
            throw UsageError("--baseline: \(error)")
        }
        self.terms = terms
    }

    init(_ terms: Terms) throws {
        (self.terms, policy, policyPath) = (terms, try Policy(yaml: terms.policyText), Self.defaultPolicy)
    }

    /// The report under the policy, with its places marked against the baseline.
    package func applied(to finished: Report, of input: String) -> Report {
        var report = finished
        policy.apply(to: &report)
        terms.baseline?.mark(&report, input: input)
        return report
    }

    func warn(on day: Timestamp, usedEntries: Set<Int>?) {
        for warning in policy.warnings(on: day, used: usedEntries) {
            Console.tell("warning: \(policyPath): \(warning)")
        }
    }

    private static func defaultPolicyPath(scanning inputs: [String]) -> String? {
        guard FileStatus(of: defaultPolicy, followingLinks: false) != nil else {
            if FileStatus(of: ".ipascan.yaml") != nil {
                Console.tell("warning: .ipascan.yaml is not read; call it \(defaultPolicy)")
            }
            return nil
        }
        let here = Set((Environment.absolutePath(".") ?? "").lineage)
        guard inputs.contains(where: { here.contains(Environment.absolutePath($0) ?? ".") }) else {
            return defaultPolicy
        }
        Console.tell("warning: \(defaultPolicy) lies inside the app and is not read; name a policy with --config")
        return nil
    }

    private static func text(of path: String) throws -> String {
        var bytes: [UInt8] = []
        try File(reading: path).forEachChunk { chunk in
            bytes += chunk.buffer
            guard bytes.count <= largestPolicy else {
                throw ReadError(.limitExceeded, "it is too large to be a policy")
            }
        }
        return String(decoding: bytes.withView(\.decodedText), as: UTF8.self)
    }
}

extension Baseline {
    fileprivate init(loading path: String, isForBatch: Bool) throws {
        self.init()
        switch try StoredResult(loading: path) {
        case .report(let report):
            if isForBatch { add(report, input: nil) } else { self = Baseline(forAnyApp: report) }
        case .summary(let summary):
            guard !summary.apps.contains(where: { $0.report == nil && $0.status != .error }) else {
                throw ReadError(.unsupported, "\(path): this summary names no reports; make it with --output-dir")
            }
            let batch = Batch(summary: summary, storedAt: path)
            for (index, app) in summary.apps.enumerated() {
                if let report = try batch.report(index) { add(report, input: app.input) }
            }
        }
    }
}

import Bytes
import DataFlow
import Facts
import Report
import ScriptFlow
import Secrets
import Text

/// A flow, with whose code its sink is in.
struct FlowSite {
    let flow: Flow
    let source: SourceKind
    let sink: SinkKind
    let file: any CodeFile
    let origin: Origin

    var isOwn: Bool { origin.owner == .app }
    var isInScript: Bool { file is ScriptFile }
    var confidence: Confidence { flow.isCertain && source != .secret ? .certain : .likely }

    var trace: [Evidence] {
        flow.steps.enumerated().map { index, step in
            file.evidence(of: step, as: index == 0 ? .from : index == flow.steps.count - 1 ? .to : .via)
        }
    }

    /// `what` is said of the source: "is run as JavaScript". An SDK's place is less pressing than the app's own.
    func fault(_ what: String, _ severity: Severity? = nil) -> Fault {
        var evidence = file.evidence(at: flow.place, api: flow.api, detail: source.phrase + " " + what)
        evidence.source = source.rawValue
        evidence.sink = sink.rawValue
        evidence.trace = trace
        var fault = Fault(evidence, inCodeOf: origin).rated(severity, confidence)
        // A script's functions often have no names to tell places apart.
        fault.mayShareIdentity = isInScript
        // The libraries of a script are not followed, so a flow of unknown ownership is more likely the app's.
        return isInScript && origin.owner == .unknown ? fault : fault.ratedInSDK(min(severity ?? .low, .low))
    }
}

extension Evidence {
    /// The same for two pieces of evidence about one instruction, or one expression of a script.
    var position: [String?] { [path, address ?? offset?.description] }
}

extension Set<SourceKind> {
    /// What a stranger chooses.
    static let outside: Self = [.link, .page, .socket, .document]
    /// The same, but most apps trust their own server, and the user does the pasting.
    static let halfTrusted: Self = [.network, .pasteboard]
    static let secret: Self = [.password, .keychain, .secret]
    static let personal: Self = [.location, .contacts, .health, .deviceID]
}

extension SourceKind {
    var phrase: String {
        switch self {
        case .link: "data from a link"
        case .page: "data from a web page"
        case .socket: "data from a socket"
        case .network: "data from a response"
        case .input: "text that the user types"
        case .password: "a password"
        case .document: "a document that is handed in"
        case .pasteboard: "what is on the pasteboard"
        case .keychain: "a keychain item"
        case .secret: "a credential"
        case .location: "the user's location"
        case .contacts: "a contact"
        case .health: "health data"
        case .deviceID: "the device's identifier"
        case .constant: "a constant"
        }
    }

    /// Where several sources reach one place, the finding names the first of these.
    fileprivate var rank: Int {
        [.password, .secret, .keychain, .link, .page, .socket, .document, .health].firstIndex(of: self) ?? 8
    }
}

// The ways to go through an app's flows. Here, once for all rules, a sink that was not followed becomes `not-assessed`.
extension AppFacts {
    func flows(from sources: Set<SourceKind> = Set(SourceKind.allCases), to sinks: Set<SinkKind>) -> [FlowSite] {
        // By index, since a flow is slow to copy and most are passed over.
        func sites(of flows: [Flow], in file: any CodeFile, origin: (CodePlace) -> Origin) -> [FlowSite] {
            flows.indices.compactMap { index in
                guard let source = flows[index].source, let sink = flows[index].sink, sinks.contains(sink),
                    sources.contains(source)
                else { return nil }
                let flow = flows[index]
                return FlowSite(flow: flow, source: source, sink: sink, file: file, origin: origin(flow.place))
            }
        }
        return scripts.flatMap { sites(of: $0.facts.flows, in: $0, origin: $0.origin(at:)) }
            + auditedBinaries.filter { !$0.code.flows.isEmpty }.flatMap { binary in
                sites(of: binary.code.flows, in: binary) { origin(of: $0.function, in: binary) }
            }
    }

    /// One fault for each sink: the worst that `judge` finds among the flows to it.
    func eachFlow(from sources: Set<SourceKind>, to sinks: Set<SinkKind>, _ judge: (FlowSite) -> Fault?) -> Outcome {
        let sites = flows(from: sources, to: sinks).sorted { $0.source.rank < $1.source.rank }
        let faults = sites.compactMap(judge).sorted { $0.severity ?? .critical > $1.severity ?? .critical }
        return .failing(faults.uniqued(by: \.evidence.position)) + coverage(of: sinks, from: sources)
    }

    /// With no such source in the app, no such flow can be missed. A credential can be any field's name.
    private func coverage(of sinks: Set<SinkKind>, from sources: Set<SourceKind>) -> Outcome {
        let hasSource =
            sources.contains(.secret) || auditedBinaries.contains { !$0.code.sources.isDisjoint(with: sources) }
        let counts = auditedBinaries.flatMap { binary in
            SinkKind.allCases.filter(sinks.contains).compactMap { kind in
                binary.code.coverage[kind].map { (binary.path, $0) }
            }
        }
        let (total, followed) = (counts.reduce(0) { $0 + $1.1.sinkCount }, counts.reduce(0) { $0 + $1.1.followedCount })
        let cut = auditedBinaries.first(where: \.code.isCut)
        var outcome = undecodedCode + scriptedCode
        if hasSource, let (path, first) = counts.first(where: { $0.1.gap != nil }) {
            let tally = "\(followed) of \(total.counting("call")) could be traced to their inputs"
            outcome = outcome + .notAssessed("\(tally); in \(path), \(first.gap ?? "")")
        }
        return outcome + .gap(cut.map { _ in "some of its code is too large to analyse" }, at: cut?.path ?? "")
    }
}

extension Outcome {
    /// A place that an earlier release found keeps its fingerprint, and gains the flow's trace and rating.
    func tracing(_ flows: Outcome) -> Outcome {
        func place(_ fault: Fault) -> [String?] { fault.evidence.position }
        let traced = Dictionary(flows.faults.map { (place($0), $0) }) { first, _ in first }
        let merged = faults.map { fault in
            guard var flow = traced[place(fault)] else { return fault }
            flow.identity = fault.identity
            flow.tests = fault.tests
            flow.evidence.arguments = fault.evidence.arguments
            return flow
        }
        let known = Set(faults.map(place))
        return replacingFaults(with: merged)
            + flows.replacingFaults(with: flows.faults.filter { !known.contains(place($0)) })
    }
}

extension FlowSite {
    /// Whether its sink takes a page's markup, where other sinks of web content take a URL.
    var endsInHTML: Bool {
        guard isInScript else { return flow.api.begins(with: "loadHTMLString") || flow.api.begins(with: "loadData") }
        return sink == .webContent && !flow.api.begins(with: "location.") && !flow.api.ends(with: ".uri")
    }

    /// What an app keeps in the keychain is not always a secret: a field on the way may say that it is something else.
    var carriesSecret: Bool {
        guard source == .keychain else { return Set.secret.contains(source) }
        let fields = flow.steps.filter { $0.place == nil }.compactMap { $0.title.pieces(separatedBy: ".").last }
        return fields.isEmpty || fields.contains(where: \.namesStoredCredential)
            || !fields.contains(where: \.namesPublicData)
    }
}

import Bytes
import Container
import DataFlow
import Facts
import Report

// Adds instructions and source lines to places. Fingerprints are made before this, so a dSYM changes none of them.
extension Auditor {
    /// How many places of one finding, and how many of the app's own flows, show their code.
    private static let mostQuotedPlaces = 12
    private static let mostQuotedFlows = 100

    func addCode(to report: inout Report, of app: AppFacts, in tree: AppTree, secrets: SecretMask) {
        let excerpts = Dictionary(app.binaries.map { ($0.path, $0.code.excerpts) }) { first, _ in first }
        func excerpt(at place: Evidence) -> AnnotatedCode? {
            place.instructionAddress.flatMap { excerpts[place.path]?[$0] }
        }

        let files = debugSymbols.adding(thoseOf: tree)
        var addresses: [String: Set<UInt64>] = [:]
        if !files.isEmpty {
            report.editPlaces { place in
                guard let address = place.instructionAddress else { return }
                addresses[place.path, default: []].formUnion([address] + (excerpt(at: place)?.namelessFunctions ?? []))
            }
        }
        let sources = sourceMap(of: addresses, in: app, from: files)
        report.limitations += sources.limitations + mismatch(of: app, with: sources)
        if !files.isEmpty {
            report.addSourceLines { sources.fill(&$0, at: $1, functionStart: excerpt(at: $0)?.function) }
        }

        let quoter = CodeQuoter(mask: showsSecrets ? nil : ConstantMask(secrets), sources: sources)
        func quote(_ place: inout Evidence) {
            // A flow's last step is the place itself.
            let isRepeated = place.trace?.contains { ($0.path, $0.address) == (place.path, place.address) } ?? false
            if !isRepeated { place.code = excerpt(at: place).map { CodeExcerpt(quoter.lines(of: $0, in: place.path)) } }
            place.trace?.editEach(quote)
        }
        report.findings.editEach { finding in
            for index in finding.evidence.indices.prefix(Self.mostQuotedPlaces) { quote(&finding.evidence[index]) }
        }
        var quotedFlows = 0
        report.surface?.flows.editEach { flow in
            guard flow.owner == .app, quotedFlows < Self.mostQuotedFlows else { return }
            quotedFlows += 1
            flow.trace.editEach(quote)
        }
    }

    private func sourceMap(of addresses: [String: Set<UInt64>], in app: AppFacts, from files: DebugSymbolFiles)
        -> SourceMap
    {
        // Whether a dSYM that was given fits the app is worth knowing even where no place needs it.
        let wanted = app.binaries.filter { addresses[$0.path] != nil || !debugSymbols.isEmpty }
        let requests = wanted.compactMap { binary in
            binary.preferredSlice.uuid.map {
                SourceMap.Request(path: binary.path, uuid: $0, addresses: addresses[binary.path] ?? [])
            }
        }
        return SourceMap(requests, from: files, sourceRoot: sourceRoot, limits: limits)
    }

    private func mismatch(of app: AppFacts, with sources: SourceMap) -> [Report.Limitation] {
        let own = app.binaries.filter { $0.role == .main || $0.role == .debugDylib || app.binaries.count == 1 }
        guard !debugSymbols.isEmpty, let binary = own.last, !own.contains(where: { sources.covers($0.path) }) else {
            return []
        }
        return [Report.Limitation(path: binary.path, reason: Self.mismatch(uuid: binary.preferredSlice.uuid))]
    }

    static func mismatch(uuid: String?) -> String {
        "no usable dSYM has its UUID (\(uuid ?? "it has none")), so it has no source lines; give the dSYM of this build"
    }
}

extension Evidence {
    /// Nil for a place that is not in machine code.
    var instructionAddress: UInt64? { address.flatMap(UInt64.init(hexAddress:)) }
}

extension Report {
    fileprivate mutating func addSourceLines(_ fill: (inout Evidence, UInt64) -> Void) {
        editPlaces { place in
            if let address = place.instructionAddress { fill(&place, address) }
        }
        surface?.flows.editEach { flow in
            guard let sink = flow.trace.last, (sink.path, sink.address) == (flow.path, flow.address) else { return }
            flow.function = sink.function
            flow.sourceFile = sink.sourceFile
            flow.sourceLine = sink.sourceLine
        }
    }
}

import Bytes
import DataFlow
import Facts
import Report
import ScriptFlow
import Text

/// What a flow ends in: a binary or a script.
protocol CodeFile {
    var path: String { get }

    func names(anyOf apis: [API]) -> Bool
    func evidence(at place: CodePlace, api: String?, detail: String?) -> Evidence
    /// Where a step of a flow is. It may lie in another binary than the sink.
    func evidence(of step: Flow.Step, as role: Evidence.Role) -> Evidence
}

extension BinaryFacts: CodeFile {
    func evidence(of step: Flow.Step, as role: Evidence.Role) -> Evidence {
        Evidence(
            role, step.title, function: step.place?.function.name, path: step.path, arch: preferredSlice.arch,
            address: step.place?.address.hexAddress)
    }
}

struct ScriptFile: CodeFile {
    let path: String
    let facts: ScriptFacts
    /// Of the file, which may lie in an SDK's bundle.
    let origin: Origin

    func names(anyOf apis: [API]) -> Bool { false }

    func origin(at place: CodePlace) -> Origin {
        origin.owner == .app ? Origin(inScript: facts.locations[place.address]?.owner ?? .unknown) : origin
    }

    func evidence(at place: CodePlace, api: String?, detail: String?) -> Evidence {
        let location = facts.locations[place.address]
        var evidence = Evidence(path: path, line: location?.line, api: api, excerpt: location?.excerpt, detail: detail)
        (evidence.offset, evidence.function) = (Int(place.address), place.function.name)
        return evidence
    }

    func evidence(of step: Flow.Step, as role: Evidence.Role) -> Evidence {
        var evidence = Evidence(role, step.title, function: step.place?.function.name, path: path)
        evidence.line = step.place.flatMap { facts.locations[$0.address]?.line }
        evidence.offset = step.place.map { Int($0.address) }
        return evidence
    }
}

/// A script's call of a modelled API.
struct ScriptSite {
    let use: ScriptUse
    let script: ScriptFile

    /// Nil for what the call does not pass.
    subscript(name: String) -> Value? { use.values[name] }

    var origin: Origin { script.origin(at: use.place) }
    var place: Evidence { script.evidence(at: use.place, api: use.api, detail: nil) }

    /// The "AES" of `AES.encrypt`, or the "MD5" of `MD5` and `md5`.
    var algorithm: String {
        let name = use.api.pieces(separatedBy: ".").first ?? ""
        return name.asciiLowercased.includes("md5") && use.topic != .mac ? "MD5" : name
    }

    func fault(_ detail: String?) -> Fault {
        Fault(script.evidence(at: use.place, api: use.api, detail: detail), inCodeOf: origin)
    }
}

extension AppFacts {
    var scripts: [ScriptFile] {
        notableFiles.compactMap { file in
            file.script.map { ScriptFile(path: file.path, facts: $0, origin: file.origin) }
        }
    }

    func scriptSites(of topics: ScriptUse.Topic...) -> [ScriptSite] {
        scripts.flatMap { script in
            let uses = script.facts.uses
            return uses.indices.filter { topics.contains(uses[$0].topic) }.map {
                ScriptSite(use: uses[$0], script: script)
            }
        }
    }

    /// Only faults. That there are none proves nothing, which `scriptedCode` says for the rules that it concerns.
    func scriptFaults(in topic: ScriptUse.Topic, _ judge: (ScriptSite) -> Fault?) -> Outcome {
        let faults = scriptSites(of: topic).compactMap(judge)
        return faults.isEmpty ? Outcome() : .failing(faults)
    }
}

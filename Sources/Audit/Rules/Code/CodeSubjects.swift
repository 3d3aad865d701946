import Bytes
import DataFlow
import Facts
import Report

// The ways to go through an app's code. Here, once for all rules, code that was not read becomes `not-assessed`.
extension AppFacts {
    func sites(of apis: [API]) -> [Site] { auditedBinaries.flatMap { sites(of: apis, in: $0) } }

    func sites(of apis: [API], in binary: BinaryFacts) -> [Site] {
        let code = binary.code
        guard !code.calls.isEmpty else { return [] }
        return apis.flatMap { code.calls[$0] ?? [] }.sorted { $0.address < $1.address }.map {
            // A nameless caller of a library's function says nothing about whose call it is.
            let caller = origin(of: $0.outermost, in: binary)
            let isNameless = $0.outermost.scope == nil && caller == binary.origin
            return Site(
                call: $0, binary: binary, origin: isNameless ? origin(ofScope: $0.function.scope, in: binary) : caller)
        }
    }

    func mentions(of apis: [API]) -> [Mention] { auditedBinaries.flatMap { mentions(of: apis, in: $0) } }

    func mentions(of apis: [API], in binary: BinaryFacts) -> [Mention] {
        let code = binary.code
        return apis.filter(code.mentions.contains).flatMap { api -> [Mention] in
            // Another rule may watch it more closely.
            let isPassive = code.mentions.firstIndex(of: api).map { code.mentions[$0].isPassive } == true
            let calls = isPassive ? [] : code.calls[api]?.map(\.place) ?? []
            let places = (calls.isEmpty ? code.references[api] ?? [] : calls).uniqued(by: \.address)
            guard !places.isEmpty else { return [Mention(api: api, place: nil, binary: binary, origin: binary.origin)] }
            return places.map {
                Mention(api: api, place: $0, binary: binary, origin: origin(of: $0.function, in: binary))
            }
        }
    }

    func names(anyOf apis: [API]) -> Bool { auditedBinaries.contains { $0.names(anyOf: apis) } }

    /// For rules that need a call's arguments. `undecoded` judges a name that is all there is to go by.
    func eachCall(to apis: [API], undecoded: (Mention) -> Fault? = { _ in nil }, judge: (Site) -> Outcome) -> Outcome {
        eachBinary(naming: apis) { binary in
            let code = binary.code
            guard code.isDecoded else {
                let mentions = mentions(of: apis, in: binary)
                let gap =
                    mentions.contains { !$0.api.isPassive } ? binary.codeGap ?? binary.preferredSlice.decodingGap : nil
                return .failing(mentions.compactMap(undecoded)) + .gap(gap, at: binary.path)
            }
            let unread = apis.first { code.unfinished.contains($0) || code.passesOn($0) }
            return .sum(
                sites(of: apis, in: binary).map { $0.call.outermost.isUncalled ? judge($0).ratedAsUnused : judge($0) })
                + .gap(unread.map { "some calls of \($0.title) could not be followed" }, at: binary.path)
        }
    }

    /// For rules to which any use of an API is a fault.
    func eachMention(of apis: [API], _ judge: (Mention) -> Fault?) -> Outcome {
        eachBinary(naming: apis) { .failing(mentions(of: apis, in: $0).compactMap(judge)) }
    }

    /// Imports can be read in an encrypted binary, while selectors cannot.
    private func eachBinary(naming apis: [API], _ judge: (BinaryFacts) -> Outcome) -> Outcome {
        let needsSelectors =
            apis.contains { $0.kind == .selector && !$0.isPassive } || apis.allSatisfy { $0.kind == .selector }
        return eachBinary(reading: needsSelectors ? .contents : .imports) { .pass + judge($0) }
    }

    /// Not assessed, if some code could not be decoded.
    var undecodedCode: Outcome {
        eachBinary(reading: .contents) { .gap($0.preferredSlice.decodingGap, at: $0.path) }
    }

    /// Passes with the evidence of a defence. Its absence is a fault only if all the code was read.
    func defence(_ evidence: [Evidence], else absence: String) -> Outcome {
        guard evidence.isEmpty else { return .defended(by: Array(evidence.prefix(10))) }
        guard undecodedCode.gap == nil, let binary = mainBinary else { return undecodedCode }
        return .failing([binary.fault(absence).rated(nil, scriptedCode.gap == nil ? .likely : .review)])
    }

    /// Not assessed, if the app's logic is in a language with libraries of its own, whose calls are not read.
    var scriptedCode: Outcome {
        guard let script else { return Outcome() }
        let reason =
            hasAnalysedScripts
            ? "nothing was found in the app's JavaScript, but its libraries and computed calls are not followed"
            : "calls within \(script.language) code are not read"
        return .gap(reason, at: script.path)
    }

    func implementations(of selectors: [String]) -> [(
        method: CodeFacts.Implementation, evidence: Evidence, origin: Origin
    )] {
        auditedBinaries.flatMap { binary in
            binary.code.implementations.filter { selectors.contains($0.selector) }.map { method in
                var evidence = Evidence(path: binary.path, arch: binary.preferredSlice.arch, api: method.selector)
                (evidence.address, evidence.function) = (method.function.address.hexAddress, method.function.name)
                return (method, evidence, origin(of: method.function, in: binary))
            }
        }
    }
}

extension BinaryFacts {
    func names(anyOf apis: [API]) -> Bool { apis.contains(where: code.mentions.contains) }
}

extension CodeFacts {
    /// Whether a function's address is taken somewhere, and no call of it was found there.
    fileprivate func passesOn(_ api: API) -> Bool {
        guard api.isFunction, !api.isPassive, let takers = references[api] else { return false }
        let callers = Set((calls[api] ?? []).flatMap { [$0.place] + $0.callers }.map(\.function.address))
        return takers.contains { !callers.contains($0.function.address) }
    }
}

extension CodeFunction {
    func isReached(from selectors: [String]) -> Bool { selectors.contains(where: reachedFrom.contains) }
}

import Bytes
import DataFlow
import Text

/// Judges one place that makes a credential of a server's trust object.
struct TrustDecision {
    static let webViewDelegate = "webView:didReceiveAuthenticationChallenge:completionHandler:"
    static let delegates = [
        webViewDelegate, "URLSession:didReceiveChallenge:completionHandler:",
        "URLSession:task:didReceiveChallenge:completionHandler:",
        "connection:willSendRequestForAuthenticationChallenge:", "connection:didReceiveAuthenticationChallenge:",
    ]
    static let credentials = ["credentialForTrust:", "initWithTrust:"].map {
        API.method($0, Parameter("trust", 0)).trackingGuards
    }

    /// What a delegate asks of a challenge before it judges it, and the comparisons with which it asks.
    private static let aboutChallenge = [
        "protectionSpace", "authenticationMethod", "serverTrust", "previousFailureCount", "host", "sender", "isEqual",
        "stringCompare", "String.==", "WithTrust:", "ForTrust:", "ridge",
    ]

    let site: Site

    var outcome: Outcome {
        if site.call.approaches.contains(where: { $0.isGuarded(by: .trust) }) { return .pass }
        let handOvers = site.call.uses.filter { $0.isIndirect || $0.name.begins(with: "useCredential:") }
        guard !handOvers.isEmpty else { return judge(approaches: site.call.approaches, handOver: nil) }
        return .sum(handOvers.map { judge(approaches: site.call.approaches + $0.approaches, handOver: $0) })
    }

    private func judge(approaches: [Approach], handOver: Call.Use?) -> Outcome {
        if approaches.contains(where: { $0.isGuarded(by: .trust) }) { return .pass }
        // A block has itself for its first argument, and a Swift closure has not.
        let dispositions = handOver.flatMap {
            $0.isIndirect ? $0.arguments.prefix(2).lazy.compactMap(\.integers).first : nil
        }
        if let dispositions, dispositions.allSatisfy((1...3).contains) { return .pass }
        let isOpen = approaches.allSatisfy { $0.isSurelyReachable(taking: isUnderstood) }
        // An evaluation may decide what is handed over, where it does not decide whether it is.
        let isChosen = dispositions?.count ?? 0 > 1 || handOver == nil
        let isEvaluated = site.binary.preferredSlice.imports.contains(where: TrustAll.evaluations.contains)
        let isInverted = approaches.contains { $0.followsFailure(of: .trust) }
        guard isOpen, site["trust"].source(naming: ["serverTrust"]) != nil, !isChosen || !isEvaluated || isInverted
        else {
            return site.unknown("how the certificate is checked")
        }
        var fault = site.fault("the server is accepted with no successful evaluation", following: "trust")
            .rated(nil, dispositions?.contains(0) == true ? .certain : .likely)
        if let handOver {
            // The fault is in handing the credential over. Its identity stays that of the call that makes it.
            var making = site.place
            making.detail = "the credential is made here"
            fault.evidence.trace = [making] + (fault.evidence.trace ?? [])
            fault.evidence.address = handOver.address.hexAddress
            fault.evidence.api = handOver.isIndirect ? "completionHandler" : handOver.name
            fault.evidence.arguments = nil
        }
        return .failing([fault.violating(site.call.outermost.isReached(from: [Self.webViewDelegate]) ? 397 : 396)])
    }

    /// A failed evaluation, or a test that is no check of the server.
    private func isUnderstood(_ branch: Approach.Branch) -> Bool {
        if branch.refutes.contains(.trust) { return true }
        if branch.establishes.contains(.trust) { return false }
        let tested = branch.tested
        guard tested.sources.isEmpty else {
            return tested.source(naming: ["protectionSpace", "previousFailureCount"]) != nil
                && tested.sources.allSatisfy { Self.aboutChallenge.contains(where: $0.name.includes) }
        }
        // A delegate's test that it was given a completion handler.
        return tested.identity ?? -1 >= 0 && tested.dependsOnParameter
            && site.call.outermost.isReached(from: Self.delegates)
    }
}

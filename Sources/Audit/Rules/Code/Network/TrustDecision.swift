import CallSites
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
        API.method($0, Parameter("trust", 2)).trackingUses
    }
    static let trust = API.method("serverTrust").trackingUses

    /// What a delegate asks of a challenge before it judges it, and the comparisons with which it asks.
    private static let harmless = [
        "protectionSpace", "authenticationMethod", "serverTrust", "previousFailureCount", "host", "sender", "isEqual",
        "stringCompare",
        "$sSS2ee", "WithTrust:", "ForTrust:", "alloc",
    ]

    let site: Site
    /// The calls that fetch the trust object in the same function.
    let fetches: [Site]

    var outcome: Outcome {
        let checks = fetches.flatMap(\.call.uses).filter { $0.isResultTested && !Self.isHarmless($0.name) }
        if checks.contains(where: { $0.name.includes("valuate") }) { return .pass }
        let handOver = site.call.uses.first { $0.isIndirect || $0.name.begins(with: "useCredential:") }
        // A block has itself for its first argument, and a Swift closure has not.
        let disposition = handOver.flatMap { $0.isIndirect ? $0.arguments.prefix(2).compactMap(\.integer).first : nil }
        if let disposition, (1...3).contains(disposition) { return .pass }
        let conditions = site.call.conditions + (handOver?.conditions ?? [])
        guard checks.isEmpty, site["trust"].source(naming: [Self.trust.name]) != nil,
            conditions.allSatisfy(isAboutChallenge)
        else {
            return site.unknown("the check before it")
        }
        let fault = site.fault(
            "the server is accepted with no successful evaluation", following: "trust", at: handOver?.address
        )
        .rated(nil, disposition == 0 ? .certain : .likely)
        return .failing([fault.violating(site.call.outermost.isReached(from: [Self.webViewDelegate]) ? 397 : 396)])
    }

    private static func isHarmless(_ name: String) -> Bool {
        name.includes("ridge") || harmless.contains(where: name.includes)
    }

    private func isAboutChallenge(_ tested: Value) -> Bool {
        guard tested.sources.isEmpty else {
            return tested.source(naming: ["protectionSpace", "previousFailureCount"]) != nil
                && tested.sources.allSatisfy { Self.isHarmless($0.name) }
        }
        // A delegate's test that it was given a completion handler.
        return tested.identity != nil && tested.dependsOnParameter
            && site.call.outermost.isReached(from: Self.delegates)
    }
}

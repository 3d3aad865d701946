import Facts
import Report

struct OAuthWithoutPKCE: Rule {
    private static let request = "response_type=code"
    private static let challenge = "code_challenge"

    let description = RuleDescription(
        id: "auth.oauth-without-pkce", title: "OAuth sign-in is built without PKCE", severity: .low,
        why: """
            Another app that claims the same URL scheme can catch the authorization code and swap it for tokens.
            """,
        remedy: "Send code_challenge with S256 and the matching code_verifier, or use a library such as AppAuth.",
        standards: Standards(.auth1, maswe: 18, cwe: 287, risk: .authentication),
        triggering: [.code(#"puts("https://id.shop.dev/authorize?response_type=code&client_id=ios");"#)],
        nearMiss: [.code(#"puts("https://id.shop.dev/authorize?response_type=code&code_challenge=%s");"#)])

    var watchlist: Watchlist { Watchlist(phrases: [Self.request, Self.challenge]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .contents) { binary in
            guard binary.preferredSlice.phrases[Self.challenge] == nil else { return .pass }
            let requests = binary.evidence(ofPhrases: [Self.request], detail: "the binary has no code_challenge")
            return .failing(requests.map { Fault($0, inCodeOf: binary.origin).rated(nil, .review) })
        } + app.scriptedCode
    }
}

import DataFlow
import Facts
import Report
import Text

struct HardcodedCredential: Rule {
    let description = RuleDescription(
        id: "auth.hardcoded-credential", title: "A password is hard-coded", severity: .high,
        why: "Everyone who downloads the app can read it, and it is the same for all users.",
        remedy: "Let your server check passwords, and remove test accounts from release builds with #if DEBUG.",
        standards: Standards(.auth1, .storage1, maswe: 4, cwe: 259, 798, risk: .credentials),
        triggering: .signingIn(#"if typed == "Backroom-2019!" { print("Welcome") }"#),
        nearMiss: .signingIn(#"if typed == name { print("Choose another") }"#))

    private static let account = API.method("initWithUser:password:persistence:", Parameter("password", 1))
    private static let accounts = [
        account, .method("credentialWithUser:password:persistence:", Parameter("password", 1)),
    ]

    var watchlist: Watchlist { Watchlist(apis: Self.accounts) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let comparisons = app.eachFlow(from: [.password], to: [.comparison]) { site in
            guard Self.isLogin(site) else { return nil }
            let what =
                site.flow.treatments.contains(.hashed)
                ? "is hashed and compared with a constant" : "is compared with a constant"
            var fault = site.fault(what, .high)
            // The constant is masked in all of a report's text, and is often the word "password".
            fault.evidence.detail = "the text of a secure field " + what
            fault.evidence.sink = nil
            fault.evidence.excerpt = site.flow.label.text
            return fault
        }
        return comparisons
            + app.eachCall(to: Self.accounts) { site in
                .failing(
                    if: site["password"].text?.isEmpty == false,
                    site.fault("an account is made with a constant password"))
            }
    }

    /// A test for a prefix or for one character is a rule about passwords, and no login.
    private static func isLogin(_ site: FlowSite) -> Bool {
        let isWhole = !["Prefix", "Suffix", "ontains", "starts"].contains(where: site.flow.api.includes)
        return isWhole && site.flow.label.text?.utf8.count ?? 0 >= 4
    }

    func secrets(in app: AppFacts) -> [String] {
        app.flows(from: [.password], to: [.comparison]).filter(Self.isLogin).compactMap(\.flow.label.text)
            + app.sites(of: Self.accounts).compactMap { $0["password"].text }
    }
}

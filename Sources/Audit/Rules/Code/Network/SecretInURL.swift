import DataFlow
import Facts
import Report
import Text

struct SecretInURL: Rule {
    private static func requesting(_ statement: String) -> Example {
        .signingIn(
            """
            \(statement)
                            URLSession.shared.dataTask(with: request).resume()
            """)
    }

    let description = RuleDescription(
        id: "network.secret-in-url", title: "A secret is part of a URL", severity: .medium,
        why: "URLs are kept in the logs of servers and proxies, in caches and in browsers' histories.",
        remedy: "Send it in a header with setValue(_:forHTTPHeaderField:), or in the body of a POST.",
        standards: Standards(.network1, .storage2, maswe: 26, cwe: 598, risk: .communication),
        triggering: requesting(
            #"let request = URLRequest(url: URL(string: "https://api.shop.dev/in?word=\(typed)")!)"#),
        nearMiss: requesting(
            #"""
            var request = URLRequest(url: URL(string: "https://api.shop.dev/in")!)
                            request.setValue(typed, forHTTPHeaderField: "X-Word")
            """#))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: .secret, to: [.url, .openURL, .webContent]) { site in
            guard site.carriesSecret, site.flow.api != WebViewAPIs.htmlLoad.name, !(site.isInScript && site.endsInHTML)
            else { return nil }
            let isCleartext = (site.flow.content.texts + site.flow.content.literals).contains {
                $0.begins(with: "http://")
            }
            return site.fault(
                isCleartext ? "is part of a URL without TLS" : "is part of a URL", isCleartext ? .high : .medium)
        }
    }
}

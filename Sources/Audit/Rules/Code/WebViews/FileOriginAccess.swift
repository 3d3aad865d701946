import DataFlow
import Facts
import Report
import ScriptFlow
import Text

struct FileOriginAccess: Rule {
    private static let keys = ["allowFileAccessFromFileURLs", "allowUniversalAccessFromFileURLs"]
    private static let setter = API.method("setValue:forKey:", Parameter("value", 0), Parameter("key", 1)).onlyBeside(
        keys)

    let description = RuleDescription(
        id: "webview.file-origin-access", title: "Local pages may read other files and sites", severity: .high,
        why: "Script that gets into a local page can then read the app's files and send them anywhere.",
        remedy: "Remove the setting, and serve local content through a WKURLSchemeHandler.",
        standards: Standards(.platform2, .storage2, maswe: 34, mastg: 335, cwe: 942, risk: .misconfiguration),
        triggering: [
            .code(
                """
                [[WKWebViewConfiguration new] setValue:@YES forKey:@"allowUniversalAccessFromFileURLs"];
                """)
        ],
        nearMiss: [.code(#"[[WKWebViewConfiguration new] setValue:@NO forKey:@"allowUniversalAccessFromFileURLs"];"#)])

    var watchlist: Watchlist { Watchlist(apis: [Self.setter], phrases: Self.keys) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let scripted = Self.keys.map { key in
            app.scriptFaults(in: .webView) { $0[key]?.integer == 1 ? $0.fault(key + " is on") : nil }
        }
        return .sum(scripted)
            + app.eachBinary(reading: .contents) { binary in
                let named = binary.evidence(ofPhrases: Self.keys, detail: "named among its strings")
                guard !named.isEmpty else { return .pass }
                guard binary.code.isDecoded else {
                    return .failing(named.map { Fault($0, inCodeOf: binary.origin).rated(.low, .review) })
                }
                let outcomes = app.sites(of: [Self.setter], in: binary).compactMap { site -> Outcome? in
                    guard let key = site["key"].texts.first(where: { Self.keys.contains(where: $0.ends) }) else {
                        return nil
                    }
                    return site.isDormant
                        ? site.unknown("the condition")
                        : site.judging("value") { $0 == 1 ? site.fault(key + " is on") : nil }
                }
                return outcomes.isEmpty
                    ? .gap("could not trace how it uses \(named[0].excerpt ?? "")", at: binary.path)
                    : .sum(outcomes)
            }
    }
}

import Bytes
import Facts
import Report
import Text

struct SensitiveLog: Rule {
    private static let failures = [
        "fail", "error", "unable", "could", "cannot", "invalid", "unexpected", "unknown", "missing", "status",
    ]

    let description = RuleDescription(
        id: "logging.sensitive", title: "A secret is written to the log", severity: .medium,
        why: """
            Logs can be read from a connected computer, and are gathered in diagnostics and by crash reporters.
            """,
        remedy: "Remove the value from the message, or log it with Logger and leave its privacy at private.",
        standards: Standards(.storage2, maswe: 5, mastg: 297, cwe: 532, risk: .dataStorage),
        triggering: [
            .signingIn(#"print("Trying \(typed)")"#), [.code(#"NSLog(@"Signing in with password %@", input);"#)],
        ],
        nearMisses: [
            .signingIn(#"print("Trying \(name), \(typed.count) letters")"#),
            [.code(#"NSLog(@"Could not change the password: %@", input);"#)],
        ])

    var watchlist: Watchlist { Watchlist(apis: LogAPIs.all) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let flows = app.eachFlow(from: Set.secret.union(Set.personal), to: [.log]) { site in
            // The unified log hides a value unless its format makes it public.
            let isRedacted = site.flow.api.includes("os_log") && site.flow.label.text?.includes("%{public") != true
            guard !isRedacted, site.carriesSecret || Set.personal.contains(site.source) else { return nil }
            return site.fault("is written to the log", site.carriesSecret ? .medium : .low)
        }
        return namedValues(in: app).tracing(flows)
    }

    /// A message that calls its value a credential is a hint, where the value's own origin is not known.
    private func namedValues(in app: AppFacts) -> Outcome {
        app.eachCall(to: LogAPIs.all) { site in
            guard let messages = LogAPIs.messages(of: site) else { return .pass }
            guard !messages.isEmpty else { return site.unknown("the text") }
            let redacts = LogAPIs.redacts(site)
            let showsValues = !redacts || messages.contains { $0.includes("%{public") }
            let leaks =
                messages.contains { Self.leaks($0, redacting: redacts) }
                || (showsValues && site["values"].literals.contains { Self.leaks($0, redacting: true) })
            return .failing(if: leaks, site.fault("the message holds a secret").rated(nil, .likely).ratedInSDK(.low))
        }
    }

    /// Whether a value follows the name of a secret. After a word of failure, the value is usually an error.
    private static func leaks(_ message: String, redacting: Bool) -> Bool {
        let text = Array(message.utf8.prefix(1000))
        let slots = redacting ? ["%{public}@", "%{public}s"] : ["%@", "%s", "…"]
        return text.indices.contains { index in
            guard text[index].isOne(of: "=%…") else { return false }
            let rest = text[index...]
            let isAssigned = text[index].is("=") && rest.dropFirst().first?.isAlphanumeric == true
            guard isAssigned || slots.contains(where: { rest.starts(with: $0.utf8) }) else { return false }
            let before = String(decoding: text[..<index], as: UTF8.self)
            let gap = before.utf8.reversed().prefix { !$0.isAlphanumeric }
            guard gap.count <= 4, !gap.contains(where: { $0.isOne(of: ".,;") }) else { return false }
            var words = before.words
            if words.last == "is" { words.removeLast() }
            guard !words.contains(where: { word in failures.contains(where: word.begins) }) else { return false }
            let isBareToken = words.last == "token" && (words.count == 1 || isAssigned || gap.contains { $0.is("=") })
            return isBareToken && !words.contains(where: ["device", "push", "apns", "fcm"].contains)
                || words.suffix(2).joined(separator: " ").endsInCredential
        }
    }
}

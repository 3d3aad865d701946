import DataFlow
import Facts
import Report

struct SQLInjection: Rule {
    let description = RuleDescription(
        id: "input.sql-injection", title: "Untrusted input is used in an SQL statement", severity: .high,
        why: "A quote in the text changes the statement, which can then read or delete any row.",
        remedy: """
            Put ? in the statement and bind the value with sqlite3_bind_text. In an NSPredicate, write %@ and pass the \
            value as an argument.
            """,
        standards: Standards(.code4, maswe: 29, cwe: 89, risk: .validation),
        triggering: [.signingIn(#"sqlite3_exec(nil, "DELETE FROM users WHERE name = '\(name)'", nil, nil, nil)"#)],
        nearMisses: [
            .signingIn(
                """
                var statement: OpaquePointer?
                                sqlite3_prepare_v2(nil, "DELETE FROM users WHERE name = ?", -1, &statement, nil)
                                sqlite3_bind_text(statement, 1, name, -1, nil)
                """)
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachFlow(from: Set.outside.union(Set.halfTrusted).union([.input, .password]), to: [.sql]) { site in
            guard !site.flow.treatments.contains(.escaped) else { return nil }
            return site.fault("becomes part of a query's text", Set.halfTrusted.contains(site.source) ? .low : .high)
        }
    }
}

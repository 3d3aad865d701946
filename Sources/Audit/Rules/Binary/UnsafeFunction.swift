import DataFlow
import Facts
import Report

struct UnsafeFunction: Rule {
    private static let functions = [
        "gets", "strcpy", "stpcpy", "strcat", "wcscpy", "wcscat", "sprintf", "vsprintf", "system", "popen", "mktemp",
        "tmpnam", "tempnam", "getwd",
    ].map(API.passive)

    let description = RuleDescription(
        id: "binary.unsafe-function", title: "Unsafe C functions are used", severity: .low,
        why: """
            They write without knowing the buffer's size, or hand text to a shell, so input that is too long or \
            crafted takes control.
            """,
        remedy: "Use strlcpy, strlcat, snprintf and fgets instead, and mkstemp for temporary files.",
        standards: Standards(.code4, maswe: 46, 50, cwe: 676, 120, risk: .validation),
        triggering: [.code("char name[32]; strcpy(name, input.UTF8String); puts(name);")],
        nearMiss: [.code("char name[32]; strlcpy(name, input.UTF8String, 32); puts(name);")])

    var watchlist: Watchlist { Watchlist(apis: Self.functions) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachMention(of: Self.functions) { $0.fault(nil, nil, .likely) }
    }
}

import DataFlow
import Facts
import Report

struct UnmaskedInput: Rule {
    private static let plain = API.swift("SwiftUI.TextField.init(_:*", as: "TextField", Parameter("label", 0))
    private static let secure = API.swift("SwiftUI.SecureField.init(_:*", as: "SecureField", Parameter("label", 0))

    let description = RuleDescription(
        id: "input.unmasked", title: "A secret is shown as it is typed", severity: .low,
        why: "It can be read over a shoulder, in screenshots and in screen recordings.",
        remedy: "Set isSecureTextEntry on the field, or use SecureField in SwiftUI.",
        standards: Standards(.platform3, .storage2, maswe: 36, mastg: 346, cwe: 549, risk: .dataStorage),
        triggering: [
            .code(
                """
                UITextField *field = [UITextField new];
                field.placeholder = @"Password";
                """)
        ],
        nearMiss: [
            .code(
                """
                UITextField *field = [UITextField new];
                field.placeholder = @"Password";
                field.secureTextEntry = YES;
                """)
        ])

    var watchlist: Watchlist {
        Watchlist(apis: TextField.apis + [Self.plain, Self.secure], phrases: [AppFacts.fieldInNib])
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let fields = TextField.each(in: app) { field in
            guard field.label.asksForCredential else { return .pass }
            let detail = "the field \"\(field.label)\" is not masked"
            if let setter = field[TextField.secureEntry] {
                return setter.judging("value") { $0 == 0 ? setter.fault(detail) : nil }
            }
            return field.isSetUpHere
                ? .failing([field.site.fault(detail).rated(nil, .likely)]) : field.site.unknown("the field's set-up")
        }
        // A "show password" button swaps the two kinds of field.
        let masked = Set(app.sites(of: [Self.secure]).flatMap { $0["label"].texts })
        return fields
            + app.eachCall(to: [Self.plain]) { site in
                let label = site["label"].texts.first { $0.asksForCredential && !masked.contains($0) }
                return .failing(
                    label.map { [site.fault("the field \"\($0)\" is not masked").rated(nil, .likely)] } ?? [])
            }
    }
}

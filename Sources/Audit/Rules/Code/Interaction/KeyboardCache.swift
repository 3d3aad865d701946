import Facts
import Report

struct KeyboardCache: Rule {
    let description = RuleDescription(
        id: "input.keyboard-cache", title: "The keyboard may learn private input", severity: .low,
        why: "What it learns is stored on the device and offered as a suggestion in other apps.",
        remedy: "Set autocorrectionType and spellCheckingType to .no on the field.",
        standards: Standards(.storage2, .platform3, maswe: 36, mastg: 313, cwe: 524, risk: .dataStorage),
        triggering: [
            .code(
                """
                UITextField *field = [UITextField new];
                field.placeholder = @"Card number";
                """)
        ],
        nearMiss: [
            .code(
                """
                UITextField *field = [UITextField new];
                field.placeholder = @"Card number";
                field.autocorrectionType = UITextAutocorrectionTypeNo;
                field.spellCheckingType = UITextSpellCheckingTypeNo;
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: TextField.apis, phrases: [AppFacts.fieldInNib]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        TextField.each(in: app) { field in
            guard field.label.asksForPrivateData, field[TextField.secureEntry]?["value"].integer ?? 0 == 0 else {
                return .pass
            }
            let detail = "the keyboard may learn from the field \"\(field.label)\""
            let outcomes = TextField.learning.map { api -> Outcome in
                if let setter = field[api] {
                    return setter.judging("value") { $0 == 1 ? nil : setter.fault(detail).rated(nil, .likely) }
                }
                return field.isSetUpHere
                    ? .failing([field.site.fault(detail).rated(nil, .review)])
                    : field.site.unknown("the field's set-up")
            }
            return .sum(outcomes)
        }
    }
}

import Facts

struct InvalidPin: Rule {
    let description = RuleDescription(
        id: "pinning.invalid", title: "A certificate pin is invalid", severity: .medium,
        why: """
            The app looks pinned, but either accepts any certificate that the system trusts, or can reach the host \
            with none.
            """,
        remedy: """
            Under NSPinnedDomains, give each host an array NSPinnedCAIdentities or NSPinnedLeafIdentities of \
            dictionaries, each with SPKI-SHA256-BASE64 set to the Base64 of a 32-byte hash.
            """,
        standards: Standards(.network2, maswe: 28, cwe: 295, risk: .communication),
        triggering: .ats([
            "NSPinnedDomains": [
                "api.shop.dev": [
                    "NSPinnedCAIdentity": [["SPKI-SHA256-BASE64": "r/mIkG3eEpVdm+u/ko/cwxzOMo1bk4TyHIlByibiA5E="]]
                ]
            ]
        ]),
        nearMiss: .ats([
            "NSPinnedDomains": [
                "api.shop.dev": [
                    "NSPinnedCAIdentities": [["SPKI-SHA256-BASE64": "r/mIkG3eEpVdm+u/ko/cwxzOMo1bk4TyHIlByibiA5E="]]
                ]
            ]
        ]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachPinnedDomain { bundle, domain in .failing(domain.mistakes.map { bundle.fault($0.setting, $0.cause) }) }
    }
}

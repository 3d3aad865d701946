import Facts

struct NoBackupPin: Rule {
    let description = RuleDescription(
        id: "pinning.no-backup", title: "A pinned host has no backup pin", severity: .low,
        why: """
            When that key has to be replaced, every installed copy of the app loses its connection until it is \
            updated.
            """,
        remedy: "Add the hash of a spare key, or of a second certificate authority, to the same array.",
        standards: Standards(.network2, maswe: 28, cwe: 295, risk: .communication).decidingNoControl,
        triggering: .ats([
            "NSPinnedDomains": [
                "api.shop.dev": [
                    "NSPinnedCAIdentities": [["SPKI-SHA256-BASE64": "r/mIkG3eEpVdm+u/ko/cwxzOMo1bk4TyHIlByibiA5E="]]
                ]
            ]
        ]),
        nearMiss: .ats([
            "NSPinnedDomains": [
                "api.shop.dev": [
                    "NSPinnedCAIdentities": [
                        ["SPKI-SHA256-BASE64": "r/mIkG3eEpVdm+u/ko/cwxzOMo1bk4TyHIlByibiA5E="],
                        ["SPKI-SHA256-BASE64": "i7WTqTvh0OioIruIfFR4kMPnBqrS2rdiVPl/s2uC/CY="],
                    ]
                ]
            ]
        ]))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachPinnedDomain { bundle, domain in
            .failing(
                domain.pinSets.filter { $0.pins.count == 1 }.map {
                    bundle.fault(key: $0.keyPath, nil, "it has one pin")
                })
        }
    }
}

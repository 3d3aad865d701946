import Facts

struct KeyboardFullAccess: Rule {
    let description = RuleDescription(
        id: "platform.keyboard-full-access", title: "A keyboard extension asks for full access", severity: .low,
        why: "With full access, a keyboard can send all that is typed on it to a server or to its app.",
        remedy: """
            Set RequestsOpenAccess to NO in the extension's Info.plist, unless a feature cannot do without the \
            network.
            """,
        standards: Standards(.platform1, maswe: 31, mastg: 390, cwe: 250, risk: .privacy),
        triggering: [
            .extensionInfo([
                "NSExtension": [
                    "NSExtensionPointIdentifier": "com.apple.keyboard-service",
                    "NSExtensionAttributes": ["RequestsOpenAccess": true],
                ]
            ])
        ],
        nearMiss: [
            .extensionInfo([
                "NSExtension": [
                    "NSExtensionPointIdentifier": "com.apple.keyboard-service",
                    "NSExtensionAttributes": ["RequestsOpenAccess": false],
                ]
            ])
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachInfo { bundle, info in
            guard info["NSExtension"]?["NSExtensionPointIdentifier"] == "com.apple.keyboard-service" else {
                return .notApplicable("there is no keyboard extension")
            }
            return .failing(
                if: info["NSExtension"]?["NSExtensionAttributes"]?["RequestsOpenAccess"]?.looseBoolean == true,
                bundle.fault(key: "NSExtension.NSExtensionAttributes.RequestsOpenAccess", true))
        }
    }
}

import Documents
import Facts

struct UnusedEntitlement: Rule {
    private static let developer = "com.apple.developer."
    private static let capabilities: [(key: String, usage: Usage)] = [
        (developer + "healthkit", Usage(classes: "HK", modules: "HealthKit")),
        (developer + "homekit", Usage(classes: "HM", modules: "HomeKit")),
        (developer + "siri", Usage(classes: "IN", modules: "AppIntents", "Intents")),
        (developer + "nfc.readersession.formats", Usage(classes: "NFC", modules: "CoreNFC")),
        (developer + "networking.networkextension", Usage(classes: "NE", modules: "NetworkExtension")),
        (developer + "networking.vpn.api", Usage(classes: "NEVPN", "NETunnel")),
        (developer + "networking.HotspotConfiguration", Usage(classes: "NEHotspot")),
        (developer + "networking.wifi-info", Usage(classes: "NEHotspot", symbols: "CNCopy")),
        (developer + "applesignin", Usage(classes: "ASAuthorization", "WKWebView", modules: "AuthenticationServices")),
        (developer + "in-app-payments", Usage(classes: "PKPayment", modules: "PassKit")),
        (developer + "pass-type-identifiers", Usage(classes: "PKPass", "PKAddPass", modules: "PassKit")),
        (developer + "family-controls", Usage(modules: "FamilyControls", "ManagedSettings", "DeviceActivity")),
        (developer + "weatherkit", Usage(modules: "WeatherKit")),
        (developer + "ClassKit-environment", Usage(classes: "CLS")),
    ]

    let description = RuleDescription(
        id: "entitlement.unused", title: "An entitlement has no matching code", severity: .low,
        category: .release,
        why: "A capability that the app does not use only widens what injected or compromised code can reach.",
        remedy:
            "Remove the capability under Signing & Capabilities, unless the code reaches its API by name at run time.",
        standards: Standards(.privacy1, maswe: 66, mastg: 362, cwe: 250, risk: .privacy),
        triggering: [.entitlements(["com.apple.developer.healthkit": true])],
        nearMiss: [.entitlements(["com.apple.developer.healthkit": true]), .code("[HKHealthStore new];")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachEntitlementSet { binary, entitlements in
            let claimed = Self.capabilities.filter { key, _ in
                entitlements[key].map { $0 != false && $0 != [] } ?? false
            }
            let outcomes = claimed.map { key, usage in
                app.requiring(usage) { binary.fault(entitlement: key, entitlements[key], "no binary imports its API") }
            }
            return .sum(outcomes) + .pass
        }
    }
}

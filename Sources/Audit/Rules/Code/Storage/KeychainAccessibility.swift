import Bytes
import DataFlow
import Facts
import Report
import Text

struct KeychainAccessibility: Rule {
    private static let prefix = "kSecAttrAccessible"
    private static let classes = [
        "Always", "AlwaysThisDeviceOnly", "AfterFirstUnlock", "AfterFirstUnlockThisDeviceOnly", "WhenUnlocked",
        "WhenUnlockedThisDeviceOnly", "WhenPasscodeSetThisDeviceOnly",
    ].map { API.symbol(prefix + $0) }
    private static let stores: [API] = [
        API.function("SecItemAdd", Parameter("item", 0)), .function("SecItemUpdate", Parameter("item", 1)),
        AuthAPIs.accessControl,
    ]

    let description = RuleDescription(
        id: "keychain.weak-accessibility", title: "A keychain item can be read while the device is locked",
        severity: .high,
        why: """
            An item of an Always class is not protected by the passcode, so it can be taken from a stolen device. One \
            without ThisDeviceOnly also travels in backups.
            """,
        remedy: """
            Set kSecAttrAccessible to kSecAttrAccessibleWhenUnlockedThisDeviceOnly, or to \
            AfterFirstUnlockThisDeviceOnly for background work.
            """,
        standards: Standards(.storage1, .crypto2, maswe: 16, cwe: 922, risk: .dataStorage),
        triggering: [
            .code(
                """
                SecItemAdd((__bridge CFDictionaryRef)@{
                    (__bridge id)kSecAttrAccessible: (__bridge id)kSecAttrAccessibleAlways,
                    (__bridge id)kSecAttrAccount: input}, NULL);
                """)
        ],
        nearMiss: [
            .code(
                """
                SecItemAdd((__bridge CFDictionaryRef)@{
                    (__bridge id)kSecAttrAccessible: (__bridge id)kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
                    (__bridge id)kSecAttrAccount: input}, NULL);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.classes + Self.stores) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        func severity(of name: String) -> Severity? {
            guard let kind = name.removing(prefix: Self.prefix) else { return nil }
            if kind.begins(with: "Always") { return .high }
            return context.isHardened && (kind.begins(with: "AfterFirstUnlock") || kind == "WhenUnlocked") ? .low : nil
        }
        func rated(_ fault: Fault, _ severity: Severity) -> Fault {
            fault.rated(severity).ratedInSDK(min(severity, .medium)).ratedLowInTracker
        }

        let stored = app.sites(of: Self.stores).compactMap { site -> (site: Site, name: String)? in
            let names = (site["item"].symbols + site["accessibility"].symbols).filter {
                $0.begins(with: Self.prefix) && $0 != Self.prefix
            }.uniqued()
            return names.count == 1 ? (site, names[0]) : nil
        }
        let faults = stored.compactMap { site, name -> Fault? in
            guard let severity = severity(of: name) else { return nil }
            // SDKs add an item with no value, to learn the app's access group from it.
            let keys = site["item"].symbols
            let isProbe = !site.isOwn && keys.contains("kSecReturnAttributes") && !keys.contains("kSecValueData")
            return rated(site.fault(name), isProbe ? .low : severity)
        }
        let mentions = app.mentions(of: Self.classes)
        return .failing(faults)
            + app.eachMention(of: Self.classes) { mention in
                guard let severity = severity(of: mention.api.name) else { return nil }
                let function = mention.place?.function.address
                // A keychain wrapper lists every class, for the app to choose from.
                let neighbours = mentions.filter {
                    $0.binary.path == mention.binary.path && $0.place?.function.address == function
                }
                let isCited = stored.contains { site, name in
                    name == mention.api.name && site.binary.path == mention.binary.path
                        && ([site.call.place] + site.call.callers).contains { $0.function.address == function }
                }
                guard !isCited, Set(neighbours.map(\.api)).count < 4 else { return nil }
                return mention.place == nil ? mention.fault() : rated(mention.fault(nil, nil, .likely), severity)
            }
    }
}

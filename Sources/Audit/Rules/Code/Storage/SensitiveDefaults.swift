import CallSites
import Facts
import Report

struct SensitiveDefaults: Rule {
    private static let stores: [API] = [.method("standardUserDefaults"), .method("initWithSuiteName:")]
    private static let setters = ["setObject:forKey:", "setValue:forKey:"].map {
        API.method($0, Parameter("value", 2), Parameter("key", 3)).passive
    }
    private static let appStorage = API.function(
        "$s7SwiftUI10AppStorageV12wrappedValue_5storeACySSG*", as: "AppStorage", Parameter("key", 2, .swiftPair))
    private static let apis = stores + setters + [appStorage]

    let description = RuleDescription(
        id: "storage.sensitive-defaults", title: "A secret is stored in UserDefaults", severity: .medium,
        why: "UserDefaults is a plain file that goes into backups, and that every app of an app group can read.",
        remedy: """
            Keep passwords and tokens in the keychain, and remove the old key from UserDefaults at the next launch.
            """,
        standards: Standards(.storage1, maswe: 1, mastg: 300, 388, cwe: 312, risk: .dataStorage),
        triggering: [.code(#"[NSUserDefaults.standardUserDefaults setObject:input forKey:@"accessToken"];"#)],
        nearMiss: [.code(#"[NSUserDefaults.standardUserDefaults setObject:input forKey:@"hasAccessToken"];"#)])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachCall(to: Self.apis) { site in
            let store = site.call.receiver.source(naming: Self.stores.map(\.name))
            guard site.call.api == Self.appStorage || (Self.setters.contains(site.call.api) && store != nil) else {
                return .pass
            }
            let keys = site["key"].texts + site["key"].symbols
            guard !keys.isEmpty else { return site.unknown("the key") }
            let isConstant =
                site["value"].integer != nil || (site["value"].text != nil && site.call.api != Self.appStorage)
            guard let key = keys.first(where: \.namesStoredCredential), !isConstant else { return .pass }
            let fault = site.fault("stored under \(key)", following: "value").rated(nil, .likely).ratedInSDK(.low)
            return .failing([store?.name == "initWithSuiteName:" ? fault : fault.violating(300)])
        } + app.scriptedCode
    }
}

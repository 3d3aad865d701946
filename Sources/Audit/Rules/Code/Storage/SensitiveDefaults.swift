import DataFlow
import Facts
import Report

struct SensitiveDefaults: Rule {
    private static let stores: [API] = [.method("standardUserDefaults"), .method("initWithSuiteName:")]
    private static let setters = ["setObject:forKey:", "setValue:forKey:"].map {
        API.method($0, Parameter("value", 0), Parameter("key", 1)).passive
    }
    static let appStorage: [API] = [
        .swift("SwiftUI.AppStorage.init(wrappedValue:_:store:)", as: "AppStorage", Parameter("key", 1)),
        .swift("SwiftUI.AppStorage.init(_:store:)", as: "AppStorage", Parameter("key", 0)),
    ]
    private static let apis = stores + setters + appStorage

    let description = RuleDescription(
        id: "storage.sensitive-defaults", title: "A secret is stored in UserDefaults or web storage", severity: .medium,
        why: "UserDefaults, AsyncStorage and localStorage are plain files that go into backups.",
        remedy: """
            Keep passwords and tokens in the keychain, from JavaScript through a secure storage plug-in. Remove the \
            old value at the next launch.
            """,
        standards: Standards(.storage1, maswe: 1, mastg: 300, 388, cwe: 312, risk: .dataStorage),
        triggering: [
            .signingIn(#"UserDefaults.standard.set(typed, forKey: "lastEntry")"#),
            [.code(#"[NSUserDefaults.standardUserDefaults setObject:input forKey:@"accessToken"];"#)],
        ],
        nearMisses: [
            .signingIn(#"UserDefaults.standard.set(name, forKey: "lastEntry")"#),
            [.code(#"[NSUserDefaults.standardUserDefaults setObject:input forKey:@"hasAccessToken"];"#)],
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let flows = app.eachFlow(from: Set.secret.union(Set.personal), to: [.defaults]) { site in
            guard site.carriesSecret || Set.personal.contains(site.source) else { return nil }
            let key = site.flow.label.texts.first.map { " under \($0)" } ?? ""
            return site.fault("is stored" + key, site.carriesSecret ? .medium : .low).violating(300)
        }
        return namedKeys(in: app).tracing(flows)
    }

    /// A key that is named like a credential is a hint, where the value's own origin is not known.
    private func namedKeys(in app: AppFacts) -> Outcome {
        app.eachCall(to: Self.apis) { site in
            let isText = site.call.parameterTypes.first.map(["Swift.String", "Foundation.Data"].contains) ?? true
            guard isText else { return .pass }
            let store = site.call.receiver.sources.prefix(2).first { Self.stores.map(\.name).contains($0.name) }
            let isProperty = Self.appStorage.contains(site.call.api)
            guard isProperty || (Self.setters.contains(site.call.api) && store != nil) else {
                return .pass
            }
            let keys = site["key"].texts + site["key"].symbols
            guard !keys.isEmpty else { return site.unknown("the key") }
            let isConstant =
                site["value"].integer != nil || (site["value"].text != nil && !isProperty)
            guard let key = keys.first(where: \.namesStoredCredential), !isConstant else { return .pass }
            let fault = site.fault("stored under \(key)", following: "value").rated(nil, .likely).ratedInSDK(.low)
            return .failing([store?.name == "initWithSuiteName:" ? fault : fault.violating(300)])
        }
    }
}

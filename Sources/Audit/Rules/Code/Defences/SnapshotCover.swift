import DataFlow
import Facts

struct SnapshotCover: Rule {
    private static let callbacks = [
        "applicationWillResignActive:", "applicationDidEnterBackground:", "sceneWillResignActive:",
        "sceneDidEnterBackground:",
    ]
    private static let covers = [
        "addSubview:", "setHidden:", "makeKeyAndVisible", "presentViewController:animated:completion:",
    ].map { API.method($0).passive }
    private static let redaction = API.swift("SwiftUI.View.privacySensitive(_:)", as: "privacySensitive")
        .passive

    let description = RuleDescription(
        id: "platform.no-snapshot-cover", title: "The screen is not covered in the app switcher", severity: .low,
        isHardenedOnly: true,
        why: """
            iOS saves a picture of the last screen to disk and shows it in the switcher, with whatever was on it.
            """,
        remedy: "Put a plain view over the window in sceneWillResignActive, and remove it in sceneDidBecomeActive.",
        standards: Standards(.platform3, .storage2, maswe: 38, cwe: 200, risk: .dataStorage),
        triggering: [
            .declarations(
                """
                @interface Delegate : NSObject
                @property UIWindow *window;
                @end
                @implementation Delegate
                - (void)applicationWillResignActive:(id)app { NSLog(@"Pausing"); }
                @end
                """)
        ],
        nearMiss: [
            .declarations(
                """
                @interface Delegate : NSObject
                @property UIWindow *window;
                @end
                @implementation Delegate
                - (void)applicationWillResignActive:(id)app { [self.window addSubview:[UIView new]]; }
                @end
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.covers + [Self.redaction], implementations: Self.callbacks) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let covers = app.mentions(of: Self.covers).filter { $0.place?.function.isReached(from: Self.callbacks) == true }
        let evidence =
            covers.map { $0.evidence("the screen changes as the app leaves the foreground") }
            + app.mentions(of: [Self.redaction]).map { $0.evidence() }
        return app.defence(evidence, else: "nothing covers the screen as the app leaves the foreground")
    }
}

import DataFlow
import Facts

struct Attestation: Rule {
    private static let apis = [
        "attestKey:clientDataHash:completionHandler:", "generateAssertion:clientDataHash:completionHandler:",
        "generateTokenWithCompletionHandler:",
    ].map { API.method($0).passive }

    let description = RuleDescription(
        id: "resilience.no-attestation", title: "No use of App Attest was found", severity: .low,
        isHardenedOnly: true,
        why: "The server cannot tell the real app from a script or a changed copy.",
        remedy: """
            Attest a key with DCAppAttestService, and have the server verify an assertion on the requests that matter.
            """,
        standards: Standards(.resilience1, .resilience2, maswe: 54, 56, cwe: 345, risk: .binaryProtection),
        triggering: [.code(#"NSLog(@"%d", DCAppAttestService.sharedService.supported);"#)],
        nearMiss: [
            .code(
                """
                [DCAppAttestService.sharedService attestKey:input clientDataHash:[NSData data]
                    completionHandler:^(NSData *statement, NSError *error) {}];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.apis) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.defence(
            app.mentions(of: Self.apis).map { $0.evidence() }, else: "neither App Attest nor DeviceCheck is used")
    }
}

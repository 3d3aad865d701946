import Components
import DataFlow
import Facts
import Report
import Text

struct UndeclaredCollection: Rule {
    /// The types in a privacy manifest, any of which covers a source.
    private static let declarations: [SourceKind: [String]] = [
        .location: ["PreciseLocation", "CoarseLocation"], .contacts: ["Contacts"], .health: ["Health", "Fitness"],
        .deviceID: ["DeviceID"],
    ]
    private static let sending = Example.Part.code(
        """
        NSMutableURLRequest *request = [NSMutableURLRequest requestWithURL:[NSURL URLWithString:input]];
        [request setValue:UIDevice.currentDevice.identifierForVendor.UUIDString forHTTPHeaderField:@"X-Device"];
        """)

    let description = RuleDescription(
        id: "privacy.undeclared-collection", title: "Personal data is sent, and no manifest declares it",
        severity: .low,
        why: "The store's privacy label is made from the manifests, so users are not told.",
        remedy: "Add the type to NSPrivacyCollectedDataTypes in PrivacyInfo.xcprivacy, or stop sending it.",
        standards: Standards(.privacy3, .privacy1, maswe: 74, cwe: 359, risk: .privacy), triggering: [sending],
        nearMiss: [
            sending,
            .plist(
                PrivacyManifest.fileName,
                ["NSPrivacyCollectedDataTypes": [["NSPrivacyCollectedDataType": "NSPrivacyCollectedDataTypeDeviceID"]]]),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let declared = Set(app.privacySummary.collectedData.map(\.type))
        return app.eachFlow(from: .personal, to: [.request, .url]) { site in
            guard declared.isDisjoint(with: Self.declarations[site.source] ?? []) else { return nil }
            let texts = site.flow.content.texts + site.flow.content.literals
            let hosts = texts.compactMap { URLAPIs.host(of: $0, scheme: "https") }
            guard let host = hosts.first(where: { Catalog.shared.tracker(serving: $0) != nil }) else {
                return site.fault("is sent in a request", .low)
            }
            return site.fault("is sent to \(host), which is another company's", .medium)
        }
    }
}

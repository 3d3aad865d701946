import Bytes
import DataFlow
import Facts
import Report
import Text

struct GeneralPasteboard: Rule {
    private static let limits = "localOnly:expirationDate:"
    private static let general = API.method("generalPasteboard")
    private static let writes: [API] =
        ([.method("setItems:options:", Parameter("value", 0), Parameter("options", 1))]
        + ["setItemProviders:", "setObjects:"].map {
            API.method($0 + limits, Parameter("value", 0), .boolean("localOnly", 1), Parameter("expirationDate", 2))
        }
        + [
            "setString:", "setStrings:", "setURL:", "setImage:", "setItems:", "addItems:", "setData:forPasteboardType:",
            "setValue:forPasteboardType:",
        ].map { API.method($0, Parameter("value", 0)) }).map(\.passive)

    let description = RuleDescription(
        id: "pasteboard.general", title: "Data is put on the general pasteboard with no expiry", severity: .low,
        why: "It stays there for any app to paste, and travels to the user's other devices.",
        remedy: "Use setItems(_:options:) with localOnly and an expirationDate for anything private.",
        standards: Standards(.platform3, .storage2, maswe: 30, mastg: 276, 278, 279, 280, cwe: 200, risk: .dataStorage),
        triggering: [.code("UIPasteboard.generalPasteboard.string = input;")],
        nearMiss: [
            .code(
                """
                [UIPasteboard.generalPasteboard setItems:@[@{@"public.text": input}] options:@{
                    UIPasteboardOptionLocalOnly: @YES, UIPasteboardOptionExpirationDate: [NSDate date]}];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: [Self.general] + Self.writes) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        func isWrite(_ site: Site) -> Bool {
            Self.writes.contains(site.call.api) && site.call.receiver.sources.first?.name == Self.general.name
        }
        func clears(_ site: Site) -> Bool {
            let value = site["value"]
            return value.text == "" || value.integer == 0 || value.form == .collection([])
                || value.symbols.contains { $0.includes("NSArray0") || $0.includes("EmptyArray") }
        }
        let isEverCleared = app.sites(of: Self.writes).contains { isWrite($0) && clears($0) }
        let writes = app.eachCall(
            to: [Self.general] + Self.writes
        ) {
            $0.api == Self.general && $0.isOwn ? $0.fault().violating(276) : nil
        } judge: { site in
            guard isWrite(site), !clears(site) else { return .pass }
            let options = site["options"]
            if site.call.api == Self.writes[0], options.form == .unknown { return site.unknown("the options") }
            let takesLimits = site.call.name.ends(with: Self.limits)
            let expires =
                takesLimits
                ? site["expirationDate"].integer != 0 : options.symbols.contains("UIPasteboardOptionExpirationDate")
            let isLocal =
                takesLimits
                ? site["localOnly"].integer != 0
                : options.values(forKey: "UIPasteboardOptionLocalOnly").contains { $0.integer != 0 }
            guard !expires || !isLocal else { return .pass }
            let lacks = (expires ? [] : ["an expiry"]) + (isLocal ? [] : ["local-only"])
            var fault = site.fault("written without " + lacks.joined(separator: " or ")).ratedInSDK(.info)
            fault.tests =
                [276] + (expires || isEverCleared ? [] : [278]) + (expires ? [] : [279]) + (isLocal ? [] : [280])
            return .failing([fault])
        }
        let open = Set(writes.faults.map(\.evidence.address))
        let leaks = app.eachFlow(from: Set.secret.union(Set.personal), to: [.pasteboard]) { site in
            guard open.contains(site.flow.place.address.hexAddress) else { return nil }
            return site.fault("is put on the shared pasteboard with no limits", site.carriesSecret ? .medium : .low)
        }
        return writes.tracing(.failing(leaks.faults))
    }
}

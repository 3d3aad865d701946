import Components
import DataFlow
import Documents
import Facts
import MachO
import Report
import Secrets
import Text

struct Tracker: Rule {
    private static let categories = [
        "advertising": "an advertising", "analytics": "an analytics", "attribution": "an attribution",
    ]
    private static let manager = API.objCClass("ASIdentifierManager")
    private static let advertisingID = API.method("advertisingIdentifier").passive
    private static let beacon = Example.Part.code(#"NSLog(@"https://app.adjust.com/session");"#)

    let description = RuleDescription(
        id: "privacy.tracker", title: "The app has analytics, advertising or tracking code", severity: .info,
        why: """
            It sends data about users to other companies, which the privacy policy and the store label must disclose. \
            iOS blocks a tracking domain for users who refuse tracking only if a manifest lists it.
            """,
        remedy: """
            Check each against your disclosures. Where the app tracks, ask with App Tracking Transparency, set \
            NSPrivacyTracking, and list the domains in NSPrivacyTrackingDomains.
            """,
        standards: Standards(.privacy3, .privacy2, maswe: 74, 68, mastg: 281, cwe: 359, risk: .privacy),
        triggering: [beacon],
        nearMiss: [
            beacon,
            .plist(
                PrivacyManifest.fileName, ["NSPrivacyTracking": true, "NSPrivacyTrackingDomains": ["app.adjust.com"]]),
        ])

    var watchlist: Watchlist { Watchlist(apis: [Self.manager, Self.advertisingID]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let present = app.components.compactMap { component -> Fault? in
            guard let kind = component.sdk.flatMap({ Self.categories[$0.category] }) else { return nil }
            let hosts = component.sdk?.hosts.prefix(4).joined(separator: ", ") ?? ""
            let evidence = component.evidence("\(kind) SDK" + (hosts.isEmpty ? "" : ", known to contact " + hosts))
            return Fault(evidence, origin: component.origin, identity: component.name).violating()
        }
        let declared = app.privacySummary
        let identifier = app.builtWith(sdk: Version(14, 5)) { _ in
            let asks = app.mainBundle?.info?["NSUserTrackingUsageDescription"] != nil
            return declared.tracking || asks ? .pass : readsOfAdvertisingID(in: app)
        }
        let hosts = app.builtWith(sdk: Version(17)) { _ in undeclaredHosts(in: app, declared: declared.trackingDomains)
        }
        return (present.isEmpty ? Outcome() : .failing(present)) + identifier + hosts
    }

    /// An SDK reads it wherever it can, and gets zeros from an app that never asks.
    private func readsOfAdvertisingID(in app: AppFacts) -> Outcome {
        app.eachMention(of: [Self.advertisingID]) { mention in
            guard mention.binary.names(anyOf: [Self.manager]) else { return nil }
            let what = "it reads the advertising id, but the app declares no tracking"
            return mention.fault(what, mention.isOwn ? .medium : .low, .likely).violating()
        }
    }

    private func undeclaredHosts(in app: AppFacts, declared: [String]) -> Outcome {
        let declared = declared.map(\.asciiLowercased)
        return app.eachSighting { file, sighting in
            guard let endpoint = sighting.endpoint, let (sdk, domain) = Catalog.shared.tracker(serving: endpoint.host),
                // An SDK that lists one of its hosts keeps the others for users who refuse.
                !declared.contains(where: {
                    $0 == domain || $0.ends(with: "." + domain) || endpoint.host.ends(with: "." + $0)
                }),
                !Self.isForReaders(endpoint)
            else { return nil }
            let what = "it is a tracking host of \(sdk.name), and no manifest lists it in NSPrivacyTrackingDomains"
            var fault = file.fault(at: sighting, excerpt: endpoint.host, detail: what, identity: domain)
            if file.origin.owner == .app, let user = Self.sdk(using: domain, linkedInto: file, of: app) {
                fault.origin = user.origin
            }
            // An SDK holds its hosts whether or not it is set to track.
            return fault.origin.owner == .app ? fault.rated(.medium, .likely) : fault.rated(.low, .review)
        }
    }

    private static func sdk(using domain: String, linkedInto file: FileFacts, of app: AppFacts) -> Component? {
        app.components.first { component in
            let hosts = component.sdk.map { $0.hosts + $0.trackingHosts } ?? []
            return hosts.contains { $0 == domain || $0.ends(with: "." + domain) }
                && component.marks.contains { $0.kind == .linked && $0.path == file.path }
        }
    }

    /// An SDK's messages link to its maker's site, and a consent screen to its terms.
    private static func isForReaders(_ endpoint: Endpoint) -> Bool {
        let sites = ["help", "support", "docs", "dev", "developer", "developers", "dash", "dashboard"]
        let route = endpoint.url.asciiLowercased.pathComponents.dropFirst(2)
        return sites.contains(endpoint.host.pieces(separatedBy: ".").first ?? "")
            || route.contains { ["privacy", "legal", "terms", "policies"].contains(where: $0.includes) }
    }
}

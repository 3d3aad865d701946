import Components
import Facts
import MachO
import Report

struct SDKWithoutManifest: Rule {
    private static let framework = Example.Part.plist(
        "Frameworks/Alamofire.framework/Info.plist", ["CFBundleIdentifier": "org.cocoapods.Alamofire"])

    let description = RuleDescription(
        id: "privacy.sdk-without-manifest", title: "An SDK on Apple's list has no privacy manifest", severity: .medium,
        category: .release,
        why: """
            What this SDK collects is missing from the app's privacy report, and App Store Connect refuses a new app, or \
            an update that adds the SDK, without its manifest (ITMS-91061).
            """,
        remedy:
            "Update the SDK to a version that ships PrivacyInfo.xcprivacy, and check that its resources are copied.",
        standards: Standards(.privacy3, maswe: 73, cwe: 1059, risk: .supplyChain),
        triggering: [framework],
        nearMiss: [
            framework, .plist("Frameworks/Alamofire.framework/PrivacyInfo.xcprivacy", ["NSPrivacyTracking": false]),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.builtWith(sdk: Version(17)) { _ in
            let bundles = CodeBundles(of: app)
            let manifests = ManifestIndex(of: app, bundles)
            let listed = app.components.filter(\.needsPrivacyManifest)
            let faults = listed.compactMap { component -> Fault? in
                guard manifests.of(component: component.name).isEmpty,
                    let mark = component.marks.first(where: { [.library, .linked].contains($0.kind) }),
                    !bundles.isTestCode(mark.path)
                else { return nil }
                let home = bundles.holding(mark.path + "/.").first
                // A framework's manifest speaks for whatever is linked into it.
                if let home, home.kind == .framework, !manifests.speaking(for: home).isEmpty { return nil }
                let what =
                    mark.kind == .library
                    ? "\(component.name) has no PrivacyInfo.xcprivacy (ITMS-91061)"
                    : "\(component.name) is linked in, and no resource bundle has its manifest"
                let fault = Fault(
                    Evidence(path: mark.path, detail: what), origin: component.origin, identity: component.name)
                // A static SDK's declarations may have been merged into the app's own.
                return mark.kind == .library ? fault : fault.rated(.low, .review)
            }
            return .failing(faults) + app.eachBinary(reading: .contents) { _ in Outcome() }
        }
    }
}

import Bytes
import DataFlow
import Facts
import MachO
import Report
import Text

struct UndeclaredAPI: Rule {
    private static let use = Example.Part.code(
        #"[NSUserDefaults.standardUserDefaults setObject:input forKey:@"theme"];"#)

    let description = RuleDescription(
        id: "privacy.undeclared-api", title: "A required-reason API is not declared", severity: .medium,
        category: .release,
        why: """
            These APIs can be used to fingerprint a device, so Apple wants a reason for each in the privacy manifest of \
            the bundle that uses it, and refuses the upload without one (ITMS-91053).
            """,
        remedy: """
            Paste the entry shown into NSPrivacyAccessedAPITypes in that target's PrivacyInfo.xcprivacy (File > New > \
            App Privacy), with the reason that is true. For an SDK, update it to a version that has a manifest.
            """,
        standards: Standards(.privacy3, maswe: 73, cwe: 1059, risk: .privacy),
        triggering: [use],
        nearMiss: [use, .privacyManifest(declaring: "UserDefaults", reason: "CA92.1")])

    var watchlist: Watchlist { Watchlist(apis: ReasonCategory.all.flatMap(\.apis)) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.builtWith(sdk: Version(17)) { _ in
            let bundles = CodeBundles(of: app)
            let manifests = ManifestIndex(of: app, bundles)
            return app.eachBinary(reading: .contents) { binary in
                guard let bundle = bundles.holding(binary.path).first, !bundles.isTestCode(binary.path) else {
                    return Outcome()
                }
                let declared = Set(manifests.speaking(for: bundle).flatMap(\.declaredCategories))
                // A few functions belong to two categories, of which either may be the true one.
                let covered = Set(ReasonCategory.all.filter { declared.contains($0.name) }.flatMap(\.apis))
                let faults = ReasonCategory.all.flatMap { category in
                    let mentions = app.mentions(of: category.apis.filter { !covered.contains($0) }, in: binary)
                    return mentions.uniqued(by: \.origin).map { first in
                        let fault = fault(category, at: first, among: mentions)
                        // A static SDK may keep its manifest in a framework without code, which Apple may or may not heed.
                        let own = first.origin.component.map(manifests.of(component:)) ?? []
                        return own.contains { $0.declaredCategories.contains(category.name) }
                            ? fault.rated(.low, .review) : fault
                    }
                }
                return .failing(faults)
            }
        }
    }

    private func fault(_ category: ReasonCategory, at first: Mention, among all: [Mention]) -> Fault {
        let reasons = category.reasons.map { "\($0) for \($1)" }.joined(separator: "; ")
        var evidence = first.evidence("\(category.name) is not declared (ITMS-91053). Reasons: \(reasons)")
        evidence.excerpt = category.manifestEntry
        let others = all.filter { $0.origin == first.origin }.uniqued(by: \.api).dropFirst()
        evidence.trace = others.isEmpty ? nil : others.map { $0.evidence("also in this category") }
        var fault = Fault(
            evidence, origin: first.origin, identity: category.name + "\0" + (first.origin.component ?? ""))
        let holder = first.binary.origin.component == nil ? "" : first.binary.path.fileStem
        fault.uncataloguedIdentity = category.name + "\0" + holder
        return fault
    }
}

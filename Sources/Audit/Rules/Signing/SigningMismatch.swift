import Bytes
import Documents
import Facts
import Report
import Signing

struct SigningMismatch: Rule {
    let description = RuleDescription(
        id: "signing.mismatch", title: "The signatures, entitlements and profile disagree", severity: .medium,
        category: .release,
        why: """
            iOS refuses to install or load code whose team, entitlements and profile do not agree. It is the usual \
            trace of an app that was signed again by hand, or by someone else.
            """,
        remedy: """
            Export the app again from Xcode, with Embed & Sign for each framework and a profile that has every \
            capability that the target uses.
            """,
        standards: Standards(.resilience2, maswe: 56, cwe: 347, risk: .misconfiguration).decidingNoControl,
        triggering: [
            .entitlements(["keychain-access-groups": ["OTHERTEAM1.shared"]]),
            .profile(["Entitlements": ["keychain-access-groups": ["TEAM123456.*"]]]),
        ],
        nearMiss: [
            .entitlements(["keychain-access-groups": ["TEAM123456.shared"]]),
            .profile(["Entitlements": ["keychain-access-groups": ["TEAM123456.*"]]]),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard app.signature.status != .unsigned else { return .notAssessed("the app is not signed") }
        let forms = app.eachEntitlementSet { binary, _ in
            let keys = binary.slices.flatMap { $0.signature?.conflictingEntitlements ?? [] }
            return .failing(keys.map { binary.fault(entitlement: $0, nil, "the XML and DER entitlements differ") })
        }
        guard !app.bundles.isEmpty, app.mainBinary?.preferredSlice.isSimulator == false else { return forms }
        let profiles = app.eachProfile { bundle, profile in
            app.executable(of: bundle).map { .failing(faults(of: $0, under: profile)) } ?? Outcome()
        }
        return forms + profiles
            + .failing(foreignCode(in: app) + app.auditedBinaries.flatMap { untrueSignatures(of: $0, in: app) })
    }

    private func faults(of binary: BinaryFacts, under profile: ProvisioningProfile) -> [Fault] {
        binary.slicesByPreference.flatMap { slice in
            let claimed = slice.entitlements ?? [:]
            var faults = profile.ungranted(among: claimed).map {
                binary.fault(entitlement: $0, claimed[$0], "the profile does not grant it (ITMS-90046)")
            }
            if let signer = slice.signature?.signer, profile.lists(signer) == false {
                faults.append(binary.fault("the profile does not list its signer", in: slice, excerpt: signer.name))
            }
            return faults
        }
    }

    private func untrueSignatures(of binary: BinaryFacts, in app: AppFacts) -> [Fault] {
        let isStale = binary.role == .library && app.signature.stale.contains(binary.path)
        return (isStale ? [binary.fault("its own signature did not hold when the app was signed")] : [])
            + binary.slices.compactMap { $0.signature?.falseTeam }.map {
                binary.fault("it names a team that is not its signer's", excerpt: $0)
            }
    }

    /// A binary that is a mere resource is never loaded, and needs no team.
    private func foreignCode(in app: AppFacts) -> [Fault] {
        guard let team = app.signature.team else { return [] }
        return app.auditedBinaries.compactMap { binary in
            let signature = binary.preferredSlice.signature
            guard binary.role != .other, signature?.team != team, signature?.changes.isEmpty != false else {
                return nil
            }
            let other =
                signature == nil ? "not signed" : signature?.team.map { "signed by team \($0)" } ?? "signed ad hoc"
            let evidence = Evidence(path: binary.path, detail: "it is \(other), while the app's team is \(team)")
            return Fault(evidence, origin: .app, identity: "team")
        }
    }
}

import Bytes
import Facts
import Signing

struct OldSignatureFormat: Rule {
    private static let currentVersion = 0x20400

    let description = RuleDescription(
        id: "signing.old-format", title: "The signature has an old format", severity: .low,
        category: .release,
        why: "Older formats bind less of the app, some with SHA-1 alone, and iOS 15 and later refuse to launch them.",
        remedy: "Sign or export the app again with a current Xcode.",
        standards: Standards(.resilience2, maswe: 56, mastg: 220, cwe: 347, risk: .binaryProtection),
        triggering: Modified.sealedFramework(holding: "Welcome", isFirstVersion: true),
        nearMiss: Modified.sealedFramework(holding: "Welcome"))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard app.signature.status != .unsigned else { return .notAssessed("the app is not signed") }
        let directories = app.eachBinary(reading: .headers) { binary in
            let outcomes = binary.slicesByPreference.map { slice -> Outcome in
                guard let signature = slice.signature else { return Outcome() }
                guard let version = signature.version else {
                    return .gap("its signature cannot be read", at: binary.path)
                }
                let what = "its code directory is older than version 0x20400"
                return .failing(
                    if: version < Self.currentVersion,
                    binary.fault(what, in: slice, excerpt: UInt64(version).hexAddress))
            }
            return .sum(outcomes)
        }
        let seals = app.notableFiles.filter { $0.sealVersion == 1 && $0.origin.owner != .apple }
        // One signer made them all, so one export fixes them all.
        let faults = directories.faults + seals.map { $0.fault("it is a version 1 seal") }
        guard !faults.isEmpty else { return directories }
        return .failing(faults.map { Fault($0.evidence, origin: .app, identity: $0.identity) })
    }
}

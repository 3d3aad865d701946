import Bytes
import Cryptography
import Documents
import Facts
import Report

struct Modified: Rule {
    /// A framework of resources, sealed while its page said "Welcome".
    static func sealedFramework(holding page: String, isFirstVersion: Bool = false) -> Example {
        let hash = PlistValue.data((isFirstVersion ? Digest.sha1 : .sha256).hash(Array("Welcome".utf8)))
        let rules: PlistValue = [#"^.*\.html$"#: true]
        let seal: PlistValue =
            isFirstVersion
            ? ["files": ["help.html": hash], "rules": rules]
            : ["files2": ["help.html": ["hash2": hash]], "rules2": rules]
        return [
            .plist("Frameworks/Help.framework/Info.plist", ["CFBundleIdentifier": "dev.shop.help"]),
            .plist("Frameworks/Help.framework/_CodeSignature/CodeResources", seal),
            .file("Frameworks/Help.framework/help.html", page),
        ]
    }

    let description = RuleDescription(
        id: "signing.modified", title: "The app was changed after it was signed", severity: .high,
        category: .release,
        why: """
            These files are not what the signer vouched for. Either a build step ran after signing, and iOS will refuse \
            the app, or someone has tampered with it.
            """,
        remedy: """
            Export the app again from a trusted build. Move any script that edits the bundle to before the Code Sign \
            step, or sign again after it.
            """,
        standards: Standards(.resilience2, maswe: 57, cwe: 354, risk: .binaryProtection).decidingNoControl,
        triggering: sealedFramework(holding: "Changed"),
        nearMiss: sealedFramework(holding: "Welcome"))

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let signature = app.signature
        switch signature.status {
        case .unsigned: return .notAssessed("the app is not signed, so there is nothing to compare it with")
        case .notAssessed: return .notAssessed(signature.gap ?? "the signature could not be verified")
        case .intact, .modified:
            // Whoever wrote a file, it is the app that was changed.
            let faults = signature.changes.map { change in
                var evidence = Evidence(path: change.path, arch: change.arch, detail: change.what)
                evidence.offset = change.offset
                return Fault(evidence, origin: .app, identity: change.what)
            }
            return .failing(faults)
        }
    }
}

import Bytes
import DataFlow
import Facts
import Report
import Text

struct PinningAbsent: Rule {
    private static let pinning: [API] =
        [
            "SecTrustCopyCertificateChain", "SecTrustGetCertificateAtIndex", "SecTrustSetAnchorCertificates",
            "SecTrustCopyKey", "SecTrustCopyPublicKey",
        ].map(API.passive)
        + [
            .swift("Alamofire.PinnedCertificatesTrustEvaluator.*", as: "PinnedCertificatesTrustEvaluator")
                .passive, .swift("Alamofire.PublicKeysTrustEvaluator.*", as: "PublicKeysTrustEvaluator").passive,
        ]
    private static let libraries = ["TSKPublicKeyHashes"]

    let description = RuleDescription(
        id: "pinning.absent", title: "The app's own server is not pinned", severity: .medium, isHardenedOnly: true,
        why: """
            Any certificate authority that the device trusts, or one that its user was talked into adding, can vouch \
            for a false server.
            """,
        remedy: "List the host under NSPinnedDomains in Info.plist, with the hashes of two keys.",
        standards: Standards(.network2, maswe: 28, mastg: 385, cwe: 295, risk: .communication),
        triggering: [.code(#"[NSURL URLWithString:@"https://api.shop.dev/cart"];"#)],
        nearMiss: [
            .code(#"[NSURL URLWithString:@"https://api.shop.dev/cart"];"#),
            .info([
                "NSAppTransportSecurity": [
                    "NSPinnedDomains": [
                        "api.shop.dev": [
                            "NSPinnedCAIdentities": [
                                ["SPKI-SHA256-BASE64": "r/mIkG3eEpVdm+u/ko/cwxzOMo1bk4TyHIlByibiA5E="]
                            ]
                        ]
                    ]
                ]
            ]),
        ])

    var watchlist: Watchlist { Watchlist(apis: URLAPIs.initialisers + Self.pinning, phrases: Self.libraries) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.inBundle { bundle in
            let examinations = app.mentions(of: Self.pinning).filter(\.isOwn)
            // In a nameless function, it may be a linked SDK's code that the app never turns on.
            let inCode =
                examinations.filter { $0.place?.function.name != nil || $0.api.kind == .swift }.map {
                    $0.evidence("the app's code examines certificates")
                }
                + app.auditedBinaries.flatMap { $0.evidence(ofPhrases: Self.libraries, detail: "a pinning library") }
            guard inCode.isEmpty else { return .defended(by: Array(inCode.prefix(10))) }
            guard app.undecodedCode.gap == nil else { return app.undecodedCode }
            let doubt = examinations.first.map { "\($0.binary.path): it examines certificates, perhaps to pin them" }
            let pins = app.transportPolicy(of: bundle)?.pinnedDomains ?? []
            let outcomes = ownHosts(of: app).map { host, fault -> Outcome in
                guard let pin = pins.first(where: { $0.covers(host) }) else {
                    return doubt.map(Outcome.notAssessed) ?? .failing([fault])
                }
                return .defended(by: [
                    Evidence(path: bundle.infoPath, keyPath: "NSAppTransportSecurity.NSPinnedDomains." + pin.host)
                ])
            }
            return outcomes.isEmpty ? .notAssessed("no host of the app's own was recognised") : .sum(outcomes)
        }
    }

    /// Those that share a name with the bundle identifier; failing that, those of which its own code makes a URL.
    private func ownHosts(of app: AppFacts) -> [(host: String, fault: Fault)] {
        let names = Set(
            (app.mainBundle?.identifier ?? "").asciiLowercased.pieces(separatedBy: ".").dropFirst().filter {
                $0.count > 3
            })
        func isNamesake(_ host: String) -> Bool {
            host.pieces(separatedBy: ".").dropLast().contains(where: names.contains)
        }
        let called = app.sites(of: URLAPIs.initialisers).filter(\.isOwn).flatMap { site in
            site["string"].texts.compactMap { URLAPIs.host(of: $0, scheme: "https") }.filter {
                !$0.ends(with: ".apple.com")
            }.map { host in
                let fault = site.fault("no pin covers " + host)
                return (host: host, fault: fault.rated(nil, isNamesake(host) ? .likely : .review))
            }
        }
        let named = app.notableFiles.filter { $0.origin.owner == .app }.flatMap { file in
            file.sightings.compactMap { sighting -> (host: String, fault: Fault)? in
                guard let endpoint = sighting.endpoint, endpoint.scheme == "https", isNamesake(endpoint.host) else {
                    return nil
                }
                let fault = file.fault(
                    at: sighting, excerpt: endpoint.url, detail: "no pin covers " + endpoint.host,
                    identity: endpoint.host)
                return (endpoint.host, fault.rated(nil, .likely))
            }
        }
        return (called.filter { named.isEmpty || isNamesake($0.host) } + named).uniqued(by: \.host)
    }
}

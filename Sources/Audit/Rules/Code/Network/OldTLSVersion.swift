import DataFlow
import Facts

struct OldTLSVersion: Rule {
    private static let versions = [0x300: "SSL 3", 0x301: "TLS 1.0", 0x302: "TLS 1.1", 0xfeff: "DTLS 1.0"]
    /// The numbers of Secure Transport.
    private static let protocols = [
        1: "SSL 2", 2: "SSL 3", 3: "SSL 3", 4: "TLS 1.0", 5: "TLS 1.0", 6: "any version", 7: "TLS 1.1",
    ]
    private static let openSSL = API.function(
        "SSL_CTX_ctrl", .integer("command", 1), .integer("version", 2, names: versions))
    private static let setters: [(api: API, old: [Int: String], test: Int)] = [("Minimum", "min"), ("Maximum", "max")]
        .flatMap { long, short in
            [
                (
                    .method(
                        "setTLS\(long)SupportedProtocolVersion:", .integer("version", 0, bits: 16, names: versions)),
                    versions, 343
                ),
                (.method("setTLS\(long)SupportedProtocol:", .integer("version", 0, names: protocols)), protocols, 343),
                (
                    .function(
                        "sec_protocol_options_set_\(short)_tls_protocol_version",
                        .integer("version", 1, bits: 16, names: versions)), versions, 344
                ),
                (
                    .function(
                        "sec_protocol_options_set_tls_\(short)_version", .integer("version", 1, names: protocols)),
                    protocols, 344
                ),
                (
                    .function("SSLSetProtocolVersion" + long.prefix(3), .integer("version", 1, names: protocols)),
                    protocols, 344
                ),
            ]
        }

    let description = RuleDescription(
        id: "tls.old-version", title: "Code allows TLS below 1.2", severity: .medium,
        why: """
            The old versions have known attacks, and someone on the network can steer a connection towards them.
            """,
        remedy: "Remove the call, or set the minimum to TLS 1.2 or 1.3.",
        standards: Standards(.network1, maswe: 26, mastg: 343, 344, 345, cwe: 326, risk: .communication),
        triggering: [
            .code(
                """
                NSURLSessionConfiguration *settings = NSURLSessionConfiguration.defaultSessionConfiguration;
                settings.TLSMinimumSupportedProtocolVersion = tls_protocol_version_TLSv10;
                """)
        ],
        nearMiss: [
            .code(
                """
                NSURLSessionConfiguration *settings = NSURLSessionConfiguration.defaultSessionConfiguration;
                settings.TLSMinimumSupportedProtocolVersion = tls_protocol_version_TLSv12;
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.setters.map(\.api) + [Self.openSSL, TrustAll.curl]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let setters = Self.setters.map { api, names, test in
            app.eachCall(to: [api]) { site in
                // Secure Transport allows TLS 1.0 unless told otherwise, so no condition makes its only setter safe.
                let isOnlySetter = api.name == "SSLSetProtocolVersionMin" && site.binary.code.calls[api]?.count == 1
                return Self.judge(site, "version", names, test, whateverTheCondition: isOnlySetter)
            }
        }
        let libraries = app.eachCall(to: [Self.openSSL, TrustAll.curl]) { site in
            if site["command"].integer == 123 { return Self.judge(site, "version", Self.versions, 345) }
            return site["option"].integer == 32
                ? Self.judge(site, "value", [2: "SSL 2", 3: "SSL 3", 4: "TLS 1.0", 5: "TLS 1.1"], 345) : .pass
        }
        return .sum(setters) + libraries
    }

    private static func judge(
        _ site: Site, _ parameter: String, _ old: [Int: String], _ test: Int, whateverTheCondition: Bool = false
    ) -> Outcome {
        let outcome = site.judging(parameter) { old[$0].map { site.fault($0).violating(test) } }
        return site.isDormant && !whateverTheCondition && !outcome.faults.isEmpty
            ? site.unknown("the condition") : outcome
    }
}

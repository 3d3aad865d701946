import DataFlow
import Facts

struct TrustAll: Rule {
    static let curl = API.function(
        "curl_easy_setopt",
        .integer("option", 1, names: [32: "SSLVERSION", 64: "SSL_VERIFYPEER", 81: "SSL_VERIFYHOST"]),
        Parameter("value", .firstVariadic))
    static let evaluations: Set = [
        "_SecTrustEvaluate", "_SecTrustEvaluateWithError", "_SecTrustEvaluateAsyncWithError",
    ]
    /// Each with the value that turns a check off.
    private static let switches: [(api: API, off: Int)] = [
        (.method("setAllowInvalidCertificates:", .boolean("value", 0)), 1),
        (.method("setValidatesDomainName:", .boolean("value", 0)), 0),
        (.method("setValidatesSecureCertificate:", .boolean("value", 0)), 0),
        (.method("setAllowsAnyHTTPSCertificate:forHost:", .boolean("value", 0)), 1),
        (.method("setAllowsUntrustedSSLCertificates:", .boolean("value", 0)), 1),
        (.function("SSL_CTX_set_verify", .integer("value", 1, names: [0: "SSL_VERIFY_NONE"])), 0),
        (.function("SSL_set_verify", .integer("value", 1, names: [0: "SSL_VERIFY_NONE"])), 0),
    ]

    let description = RuleDescription(
        id: "tls.trust-all", title: "Any server certificate is accepted", severity: .high,
        why: """
            Anyone on the network can pose as the server with a certificate of their own, and read and change all \
            traffic.
            """,
        remedy: """
            Call the completion handler with performDefaultHandling, or use the credential only after \
            SecTrustEvaluateWithError returns true. Leave the certificate checks of libraries on.
            """,
        standards: Standards(.network1, maswe: 27, mastg: 396, 397, 345, cwe: 295, risk: .communication),
        triggering: [
            .declarations(
                """
                @interface Client : NSObject @end
                @implementation Client
                - (void)URLSession:(id)session didReceiveChallenge:(NSURLAuthenticationChallenge *)challenge
                    completionHandler:(void (^)(NSInteger, NSURLCredential *))done {
                    SecTrustRef trust = challenge.protectionSpace.serverTrust;
                    done(0, [NSURLCredential credentialForTrust:trust]);
                }
                @end
                """)
        ],
        nearMiss: [
            .declarations(
                """
                @interface Client : NSObject @end
                @implementation Client
                - (void)URLSession:(id)session didReceiveChallenge:(NSURLAuthenticationChallenge *)challenge
                    completionHandler:(void (^)(NSInteger, NSURLCredential *))done {
                    SecTrustRef trust = challenge.protectionSpace.serverTrust;
                    if (SecTrustEvaluateWithError(trust, NULL))
                        done(0, [NSURLCredential credentialForTrust:trust]);
                }
                @end
                """)
        ])

    var watchlist: Watchlist {
        Watchlist(
            apis: TrustDecision.credentials + [Self.curl] + Self.switches.map(\.api),
            implementations: TrustDecision.delegates)
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let evaluates = app.auditedBinaries.contains {
            $0.preferredSlice.imports.contains(where: Self.evaluations.contains)
        }
        let delegates = app.eachCall(
            to: TrustDecision.credentials
        ) {
            evaluates ? nil : $0.fault("nothing evaluates a trust").violating(396)
        } judge: { site in
            TrustDecision(site: site).outcome
        }
        let switches = Self.switches.map { api, off in
            app.eachCall(to: [api]) { site in
                site.isDormant
                    ? site.unknown("the condition")
                    : site.judging("value") { $0 == off ? site.fault("a check is switched off").violating(345) : nil }
            }
        }
        let curl = app.eachCall(to: [Self.curl]) { site in
            guard [64, 81].contains(site["option"].integer) else { return .pass }
            return site.isDormant
                ? site.unknown("the condition")
                : site.judging("value") { $0 == 0 ? site.fault("a check is switched off").violating(345) : nil }
        }
        return delegates + .sum(switches) + curl + app.scriptedCode
    }
}

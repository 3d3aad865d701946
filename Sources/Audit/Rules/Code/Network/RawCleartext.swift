import DataFlow
import Facts
import Report
import Text

struct RawCleartext: Rule {
    static let listener = API.swift(
        "Network.NWListener.init(using:on:)", as: "NWListener(using:on:)", Parameter("parameters", 0))
    /// The ways to keep a listener on the device.
    private static let bindings = ["requiredLocalEndpoint", "requiredInterfaceType", "acceptLocalOnly"].map {
        API.swift("Network.NWParameters.\($0).set", as: "NWParameters." + $0).passive
    }
    private static let connections: [API] = [
        .swift(
            "Network.NWConnection.init(host:port:using:)", as: "NWConnection(host:port:using:)",
            Parameter("parameters", 2)),
        .swift("Network.NWConnection.init(to:using:)", as: "NWConnection(to:using:)", Parameter("parameters", 1)),
        listener,
        .function("nw_parameters_create_secure_tcp", Parameter("parameters", 0)),
        .function("nw_parameters_create_secure_udp", Parameter("parameters", 0)),
    ]
    private static let sockets: [API] = [
        .passive("connect"), .passive("CFStreamCreatePairWithSocketToHost"),
        .method("getStreamsToHostWithName:port:inputStream:outputStream:").passive,
    ]
    private static let resolvers = ["getaddrinfo", "gethostbyname", "inet_addr", "inet_pton", "inet_aton"].map(
        API.passive)
    private static let tls: [API] =
        ["SSLHandshake", "SSL_connect", "SSL_do_handshake"].map(API.passive)
        + ["kCFStreamPropertySSLSettings", "kCFStreamPropertySocketSecurityLevel", "NSStreamSocketSecurityLevelKey"].map
    { .symbol($0) }
    private static let tlsLibraries = ["TLSv1.2", "SSL routines"]

    let description = RuleDescription(
        id: "network.raw-cleartext", title: "A socket is opened without TLS", severity: .low,
        why: """
            App Transport Security does not cover sockets or the Network framework, so this traffic can be read and \
            changed on the way.
            """,
        remedy: "Connect with NWParameters.tls, or use URLSession.",
        standards: Standards(.network1, maswe: 26, mastg: 323, cwe: 319, risk: .communication),
        triggering: [
            .code(
                """
                nw_parameters_create_secure_tcp(NW_PARAMETERS_DISABLE_PROTOCOL,
                    NW_PARAMETERS_DEFAULT_CONFIGURATION);
                """)
        ],
        nearMiss: [
            .code(
                """
                nw_parameters_create_secure_tcp(NW_PARAMETERS_DEFAULT_CONFIGURATION,
                    NW_PARAMETERS_DEFAULT_CONFIGURATION);
                """)
        ])

    var watchlist: Watchlist {
        Watchlist(
            apis: Self.connections + Self.bindings + Self.sockets + Self.resolvers + Self.tls,
            phrases: Self.tlsLibraries)
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let connections = app.eachCall(to: Self.connections) { site in
            let parameters = site["parameters"]
            if parameters.symbol == "_nw_parameters_configure_protocol_disable"
                || parameters.source(naming: ["NWParameters.tcp", "NWParameters.udp"]) != nil
            {
                guard site.call.api == Self.listener else {
                    return .failing([site.fault("plain TCP or UDP", following: "parameters")])
                }
                let isOpen = !site.binary.names(anyOf: Self.bindings)
                let detail = isOpen ? "it listens to the whole network, with no TLS" : "it listens with no TLS"
                return .failing([
                    site.fault(detail, following: "parameters").rated(isOpen ? .medium : nil).ratedInSDK(.low)
                ])
            }
            let isSecure =
                site.call.api.name.begins(with: "nw_")
                || parameters.source(naming: ["NWParameters.tls", "NWParameters.dtls", "NWParameters.quic"]) != nil
            return isSecure ? .pass : site.unknown("the protocol")
        }
        let sockets = app.mentions(of: Self.sockets).map { mention -> Outcome in
            let binary = mention.binary
            // With no way to find a host's address, a socket stays on the device.
            if mention.api.name == "connect", !binary.names(anyOf: Self.resolvers) { return .pass }
            guard !binary.names(anyOf: Self.tls), binary.evidence(ofPhrases: Self.tlsLibraries).isEmpty,
                binary.codeGap == nil
            else {
                return .gap("could not trace whether its sockets use TLS", at: binary.path)
            }
            return .failing([mention.fault("the binary sets up no TLS", nil, .review).ratedInSDK(.info)])
        }
        return connections + .sum(sockets)
    }
}

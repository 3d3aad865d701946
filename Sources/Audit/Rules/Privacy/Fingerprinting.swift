import Bytes
import DataFlow
import Documents
import Facts
import Report

struct Fingerprinting: Rule {
    /// Each has an everyday use, so only several together say anything.
    private static let fewestSignals = 4
    private static let mostSchemes = 24
    private static let signals: [(name: String, apis: [API])] = [
        ("the vendor id", [API.method("identifierForVendor").passive]),
        ("the advertising id", [API.method("advertisingIdentifier").passive]),
        ("the uptime", [API.method("systemUptime").passive]),
        ("the keyboards", [API.method("activeInputModes").passive]),
        ("the battery level", [API.method("batteryLevel").passive]),
        (
            "the disk space",
            ["NSFileSystemFreeSize", "NSFileSystemSize", "NSURLVolumeTotalCapacityKey"].map { .symbol($0) }
        ),
        (
            "the carrier",
            ["subscriberCellularProvider", "serviceSubscriberCellularProviders"].map { API.method($0).passive }
        ),
        ("the network interfaces", [API.passive("getifaddrs")]),
        ("the Wi-Fi network", [API.passive("CNCopyCurrentNetworkInfo")]),
    ]

    let description = RuleDescription(
        id: "privacy.fingerprinting", title: "The app reads enough to fingerprint a device", severity: .info,
        why: """
            Together, such signals can recognise a device without its user's consent, which Apple forbids. Crash \
            reporters and fraud checks read them too, so what matters is where they are sent.
            """,
        remedy: "Check who receives these values. Drop those that no feature needs, and any scheme that is not opened.",
        standards: Standards(.privacy2, maswe: 68, cwe: 359, risk: .privacy),
        triggering: [
            .code(
                """
                NSLog(@"%@ %@ %f %@", UIDevice.currentDevice.identifierForVendor, UITextInputMode.activeInputModes,
                      NSProcessInfo.processInfo.systemUptime, NSFileSystemFreeSize);
                """)
        ],
        nearMiss: [.code(#"NSLog(@"%@", UIDevice.currentDevice.identifierForVendor);"#)])

    var watchlist: Watchlist { Watchlist(apis: Self.signals.flatMap(\.apis)) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let code = app.eachBinary(reading: .contents) { binary in
            let read = Self.signals.filter { binary.names(anyOf: $0.apis) }
            guard read.count >= Self.fewestSignals else { return .pass }
            let places = read.compactMap { app.mentions(of: $0.apis, in: binary).first }
            var evidence = Evidence(path: binary.path, detail: "it reads " + read.map(\.name).joined(separator: ", "))
            evidence.trace = places.map { $0.evidence() }
            let origins = places.map(\.origin).uniqued()
            let origin = origins.count == 1 ? origins[0] : binary.origin
            return .failing([Fault(evidence, origin: origin, identity: "signals").rated(nil, .review)])
        }
        let key = "LSApplicationQueriesSchemes"
        let probes = app.programs.compactMap { bundle -> Fault? in
            guard let count = bundle.info?[key]?.array?.count, count > Self.mostSchemes else { return nil }
            return bundle.fault(key: key, nil, "it can test for \(count) other apps").rated(nil, .review)
        }
        return probes.isEmpty ? code : code + .failing(probes)
    }
}

import DataFlow
import Facts
import Report

struct UnsafeUnarchiving: Rule {
    private static let legacy: [API] =
        [
            "unarchiveObjectWithData:", "unarchiveObjectWithFile:", "unarchiveTopLevelObjectWithData:error:",
            "initForReadingWithData:",
        ].map { .method($0, Parameter("data", 0)) }
        + [
            .swift(
                "__C.NSKeyedUnarchiver.unarchiveTopLevelObjectWithData(_:)",
                as: "NSKeyedUnarchiver.unarchiveTopLevelObjectWithData", Parameter("data", 0))
        ]
    private static let setter = API.method("setRequiresSecureCoding:", .boolean("value", 0))
    private static let decode = API.method("decodeObjectForKey:", Parameter("key", 0)).passive

    let description = RuleDescription(
        id: "code.unsafe-unarchiving", title: "An archive is decoded without secure coding", severity: .low,
        why: """
            The data decides which classes are made. If someone else can change it, they can run any class's decoding \
            code.
            """,
        remedy: "Use unarchivedObject(ofClass:from:), adopt NSSecureCoding, and leave requiresSecureCoding on.",
        standards: Standards(.code4, maswe: 50, mastg: 386, cwe: 502, risk: .validation),
        triggering: [.code("[NSKeyedUnarchiver unarchiveObjectWithData:(id)input];")],
        nearMiss: [
            .code(
                """
                [NSKeyedUnarchiver unarchivedObjectOfClasses:[NSSet new] fromData:(id)input error:NULL];
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: Self.legacy + [Self.setter, Self.decode]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let legacy = app.eachCall(to: Self.legacy) {
            $0.fault().ratedInSDK(.info)
        } judge: { site in
            let isFromOutside = site["data"].outsideSource != nil
            let fault = site.fault(
                isFromOutside ? "the data comes from outside" : "any class may be decoded", following: "data")
            return .failing([fault.rated(isFromOutside ? .medium : nil).ratedInSDK(.low)])
        }
        let decodes = app.sites(of: [Self.decode])
        let foreign = app.eachFlow(from: .outside, to: [.unarchive]) {
            $0.fault("is decoded into objects of any class", .high)
        }
        return legacy.tracing(.failing(foreign.faults))
            + app.eachCall(to: [Self.setter]) { site in
                guard site.call.receiver.className != "NSKeyedArchiver" else { return .pass }
                let outcome = site.judging("value") {
                    $0 == 0 ? site.fault("secure coding is switched off").rated(.medium).ratedInSDK(.low) : nil
                }
                let reads = outcome.faults.isEmpty ? [] : decodes.filter(site.sharesFunction)
                return outcome
                    + .failing(reads.map { $0.fault("any class may be decoded").rated(.medium).ratedInSDK(.low) })
            }
    }
}

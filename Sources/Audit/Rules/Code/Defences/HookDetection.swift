import DataFlow
import Facts

struct HookDetection: Rule {
    private static let tools = [
        "FridaGadget", "frida-agent", "frida-server", "cynject", "libcycript", "libhooker", "SubstrateLoader",
        "SSLKillSwitch", "libsubstitute", "libellekit",
    ]
    private static let walks = ["_dyld_get_image_name", "_dyld_register_func_for_add_image", "objc_copyImageNames"].map(
        API.passive)

    let description = RuleDescription(
        id: "resilience.no-hook-detection", title: "No detection of hooking tools was found", severity: .low,
        isHardenedOnly: true,
        why: """
            Tools such as Frida replace the app's functions while it runs, which defeats every other check in it.
            """,
        remedy: """
            Walk the loaded images for hooking libraries, and check that your key functions still begin as they were \
            built.
            """,
        standards: Standards(.resilience2, .resilience4, maswe: 58, 65, cwe: 693, risk: .binaryProtection),
        triggering: [.code("puts(_dyld_get_image_name(0));")],
        nearMiss: [.code(#"if (strstr(_dyld_get_image_name(0), "FridaGadget")) abort();"#)])

    var watchlist: Watchlist { Watchlist(apis: Self.walks, phrases: Self.tools) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let evidence = app.auditedBinaries.filter { $0.names(anyOf: Self.walks) }.flatMap {
            $0.evidence(ofPhrases: Self.tools, detail: "a hooking tool that it looks for among its images")
        }
        return app.defence(evidence, else: "no code looks for hooking tools")
    }
}

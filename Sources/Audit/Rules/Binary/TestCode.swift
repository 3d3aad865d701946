import Facts
import Text

struct TestCode: Rule {
    private static let libraries: Set = [
        "XCTest", "XCTestCore", "XCUIAutomation", "XCTAutomationSupport", "IDEBundleInjection", "libXCTestBundleInject",
        "libXCTestSwiftSupport", "calabash", "libCalabashDyn", "libCalabashFAT", "FLEX", "RevealServer", "libReveal",
        "LookinServer",
        "KIF", "EarlGrey", "Detox", "FlipperKit", "DoraemonKit", "netfox", "Wormholy", "CocoaDebug", "DebugSwift",
        "DBDebugToolkit",
        "SBTUITestTunnelServer", "InjectionNext", "HotReloading",
    ]
    /// Anyone might choose these, so the tool must also show by one of its classes.
    private static let everydayNames: Set = ["calabash", "FLEX", "KIF", "EarlGrey", "Detox"]
    private static let classes = [
        "FLEXManager": "FLEX", "CalabashServer": "Calabash", "IBARevealLoader": "Reveal",
        "LKS_ConnectionManager": "Lookin",
        "FlipperClient": "Flipper", "DoraemonManager": "DoraemonKit", "KIFTestActor": "KIF", "EarlGreyImpl": "EarlGrey",
        "PDDebugger": "PonyDebugger", "FrankServer": "Frank", "DetoxManager": "Detox",
        "SBTUITestTunnelServer": "SBTUITestTunnel",
    ]

    let description = RuleDescription(
        id: "binary.test-code", title: "Test or inspection tools are shipped", severity: .medium,
        category: .release,
        why: """
            These tools let whoever holds the device, or reaches it over the network, drive the app and read its \
            memory, files and traffic.
            """,
        remedy: """
            Link them in the Debug configuration only, for example with :configurations => ['Debug'] in the Podfile.
            """,
        standards: Standards(.resilience4, maswe: 63, 61, cwe: 489, risk: .misconfiguration),
        triggering: [.declarations("@interface FLEXManager : NSObject @end\n@implementation FLEXManager @end")],
        nearMiss: [.declarations("@interface FlexLayout : NSObject @end\n@implementation FlexLayout @end")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let bundled = app.binaries.compactMap { binary -> Fault? in
            let isTool = binary.role == .tests || Self.isTool(binary)
            return isTool
                ? binary.fault(binary.role == .tests ? "it is a test bundle" : "it is \(binary.path.fileStem)") : nil
        }
        let named = Set(bundled.map(\.evidence.path))
        let linked = app.eachBinary(reading: .contents) { binary in
            guard !named.contains(binary.path) else { return .pass }
            let ownModule = binary.path.fileName.removing(suffix: ".debug.dylib") ?? binary.path.fileName
            return binary.eachSlice { slice in
                let tools =
                    slice.objCClassNames.compactMap { Self.classes[$0] }
                    + slice.swiftModules.intersection(Self.libraries).subtracting(Self.everydayNames)
                    .filter { $0 != ownModule }.sorted()
                return tools.map { binary.fault("\($0) is linked into it", in: slice) }
                    + slice.libraries.map(\.fileStem).filter { $0 == "XCTest" }.map {
                        binary.fault("it loads \($0)", in: slice)
                    }
            }
        }
        // Whoever wrote the tool, it is the app that ships it.
        return .failing(bundled.map { Fault($0.evidence, origin: .app, identity: $0.identity) }) + linked
    }

    private static func isTool(_ binary: BinaryFacts) -> Bool {
        let name = binary.path.fileStem
        let slice = binary.preferredSlice
        guard libraries.contains(name), slice.header.fileType != .executable else { return false }
        return !everydayNames.contains(name) || slice.objCClassNames.contains { classes[$0] != nil }
    }
}

import Documents
import Report
import Rules
import Testing

/// A name alone is no evidence.
@Suite struct NamesakeTests {
    private func library(_ source: String = "") throws -> [UInt8] {
        try AppFiles(building: [.unsigned, .declarations(source), .linkerFlags("-dylib")])["Shop"]
    }

    @Test(arguments: ["Blackjack", "Substitute", "Cycript", "Detox", "FLEX", "Wormholy"])
    func anAppMayHaveTheNameOfATool(name: String) throws {
        let app = try AppFiles.minimal
        let report = try app.setting(name, to: app["Shop"]).setting("Shop", to: nil)
            .settingInfo("CFBundleExecutable", to: .string(name)).audit()
        #expect(report.status(of: "binary.injected-library") == .pass && report.status(of: "binary.test-code") == .pass)
    }

    @Test func anEverydayNameNeedsMoreEvidence() throws {
        let plain = try library()
        let flex = try library("@interface FLEXManager : NSObject @end\n@implementation FLEXManager @end")
        let cases: [(path: String, code: [UInt8], rule: String, status: Check.Status)] = [
            ("Substrate.framework/Substrate", plain, "binary.injected-library", .pass),
            ("libblackjack.dylib", plain, "binary.injected-library", .pass),
            ("libsubstrate.dylib", plain, "binary.injected-library", .fail),
            ("CydiaSubstrate.framework/CydiaSubstrate", plain, "binary.injected-library", .fail),
            ("FLEX.framework/FLEX", plain, "binary.test-code", .pass),
            ("FLEX.framework/FLEX", flex, "binary.test-code", .fail),
        ]
        for (path, code, rule, status) in cases {
            #expect(
                try AppFiles.minimal.setting("Frameworks/" + path, to: code).audit().status(of: rule) == status,
                "\(path)")
        }
    }

    @Test(arguments: [("public-cellular-plan", Check.Status.pass), ("spi", .fail)])
    func onlyThePublicCarrierValuesAreAllowed(value: String, status: Check.Status) throws {
        let claimed: PlistValue = ["com.apple.CommCenter.fine-grained": ["public-subscriber-info", .string(value)]]
        #expect(try ExampleApp([.entitlements(claimed)]).audit().status(of: "entitlement.private") == status)
    }
}

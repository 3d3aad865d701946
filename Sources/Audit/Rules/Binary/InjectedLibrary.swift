import Facts
import Secrets
import Text

struct InjectedLibrary: Rule {
    private static let hookLibraries: Set = [
        "frida-agent", "cydiasubstrate", "mobilesubstrate", "substrateloader", "ellekit", "cycript", "cynject",
        "sslkillswitch", "sslkillswitch2", "sslkillswitch3", "tweakinject",
    ]
    /// These are everyday words too, so only the tool's own file name counts.
    private static let hookFiles: Set = [
        "libsubstrate.dylib", "libsubstitute.dylib", "libsubstitute.0.dylib", "libhooker.dylib",
    ]
    private static let hookFunctions = [
        "_MSHookFunction", "_MSHookMessageEx", "_substitute_hook_functions", "_LHHookFunctions", "_LBHookMessage",
    ]
    private static let xcodeGhostHosts: Set = [
        "init.icloud-analysis.com", "init.icloud-diagnostics.com", "init.crash-analytics.com",
    ]

    let watchlist = Watchlist(exportEndings: hookFunctions)

    let description = RuleDescription(
        id: "binary.injected-library", title: "A hooking library or known malware is in the app", severity: .critical,
        why: """
            Such a library can read and change all that the app does. In a release it means that the app was \
            repackaged, or that the build was compromised.
            """,
        remedy: """
            Do not ship this build. Rebuild from trusted source with an Xcode from Apple, and find out how the \
            library got in.
            """,
        standards: Standards(.resilience2, .code3, maswe: 48, cwe: 506, risk: .supplyChain)
            .deciding(only: .code3),
        triggering: [.declarations("void MSHookFunction(void *symbol, void *hook, void **original) {}")],
        nearMiss: [.code(#"puts("FridaGadget.dylib");"#)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let hooks = app.eachBinary(reading: .headers) { binary in
            binary.eachSlice { slice in
                var signs = slice.libraries.filter(Self.isHookLibrary).map { "it loads \($0)" }
                // A program may be called anything, and cannot be injected.
                let names = slice.header.fileType == .executable ? [] : [binary.path, slice.installName ?? ""]
                if let name = names.first(where: Self.isHookLibrary) {
                    signs.append("it is \(name.fileName)")
                }
                signs += Self.hookFunctions.filter(slice.imports.contains).map { "it imports \($0)" }
                signs += Self.hookFunctions.filter(slice.watchedExports.contains).map { "it defines \($0)" }
                return signs.map { binary.fault($0, in: slice) }
            }
        }
        // A detection list names the host; the malware holds a URL that it posts to.
        let ghosts = app.notableFiles.filter { $0.binary != nil }.flatMap { file in
            file.sightings.compactMap { sighting -> Fault? in
                guard let endpoint = sighting.endpoint, Self.xcodeGhostHosts.contains(endpoint.host) else { return nil }
                return file.fault(
                    at: sighting, excerpt: endpoint.url, detail: "XcodeGhost reports to this server",
                    identity: endpoint.host
                ).rated(nil, .likely)
            }
        }
        return hooks + .failing(ghosts)
    }

    private static func isHookLibrary(_ path: String) -> Bool {
        let name = path.fileStem.asciiLowercased
        return hookLibraries.contains(name.removing(prefix: "lib") ?? name) || name.begins(with: "frida-gadget")
            || name.begins(with: "fridagadget") || path.includes("/MobileSubstrate/")
            || hookFiles.contains(path.fileName.asciiLowercased) || path.ends(with: "/usr/lib/libblackjack.dylib")
    }
}

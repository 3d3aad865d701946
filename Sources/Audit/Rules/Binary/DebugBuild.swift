import Documents
import Facts
import Text

struct DebugBuild: Rule {
    /// The entry point that `@main` generates is internal, so only a testable build exports it.
    private static let entryPoints = ["$mainyyFZ", "$mainyyKFZ"]

    let watchlist = Watchlist(exportEndings: entryPoints)

    let description = RuleDescription(
        id: "binary.debug-build", title: "This is a debug build", severity: .medium,
        category: .release,
        why: """
            A debug build keeps its assertions, its names and whatever sits behind #if DEBUG, which often includes \
            ways around security checks.
            """,
        remedy: """
            Archive with the Release configuration, with Enable Testability, code coverage and the sanitizers \
            switched off. For Flutter, use flutter build ipa.
            """,
        standards: Standards(.resilience4, maswe: 63, cwe: 489, risk: .misconfiguration),
        triggering: [
            [.linkerFlags("-sectcreate __DATA __llvm_prf_cnts /dev/null")],
            [.file("flutter_assets/kernel_blob.bin", "void main() {}")],
        ],
        nearMisses: [[.compilerFlags("-O2")], [.file("flutter_assets/AssetManifest.json", "{}")]])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .headers) { binary in
            // A debug dylib's stub speaks for it, and a test bundle is a finding of its own.
            guard binary.role != .debugDylib, binary.role != .tests else { return .pass }
            return binary.eachSlice { slice in Self.signs(in: slice).map { binary.fault($0, in: slice) } }
        } + Self.flutterModes(of: app)
    }

    /// Flutter has a build mode of its own, whatever Xcode's configuration is.
    private static func flutterModes(of app: AppFacts) -> Outcome {
        let kernels = app.files(endingIn: "flutter_assets/kernel_blob.bin").map {
            $0.fault("it is the Dart code of a Flutter debug build, with its source")
        }
        let engines = app.bundles.compactMap { bundle -> Fault? in
            guard bundle.info?["FlutterEngine"] != nil, let mode = bundle.info?["BuildMode"],
                mode == "debug" || mode == "profile"
            else { return nil }
            var fault = bundle.fault(key: "BuildMode", mode, "this Flutter engine opens the Dart VM service")
            // The mode is the app's choice.
            fault.origin = .app
            return fault
        }
        return (kernels + engines).isEmpty ? Outcome() : .failing(kernels + engines)
    }

    private static func signs(in slice: SliceFacts) -> [String] {
        var signs = slice.libraries.map(\.fileName).filter { $0.begins(with: "libclang_rt.") && $0.includes("san_") }
            .map { "it links the sanitizer runtime \($0)" }
        if slice.section("__debug_dylib") != nil { signs.append("it is the stub of a debug dylib") }
        if slice.hasDartService { signs.append("it is the Dart code of a Flutter profile build") }
        if slice.section("__llvm_prf_cnts") != nil || slice.section("__llvm_covmap") != nil {
            signs.append("it counts code coverage")
        }
        if slice.watchedExports.contains(where: { name in entryPoints.contains(where: name.ends) }) {
            signs.append("it exports its internal Swift symbols, as Enable Testability does")
        }
        return signs
    }
}

import Facts
import MachO
import Report
import Text
import Time

struct UploadRejection: Rule {
    /// From which day uploads needed which iOS SDK.
    private static let requiredSDKs = [
        ("2020-06-30", Version(13)), ("2021-04-26", Version(14)), ("2022-04-25", Version(15)),
        ("2023-04-25", Version(16, 1)), ("2024-04-29", Version(17)), ("2025-04-24", Version(18)),
        ("2026-04-28", Version(26)),
    ]

    /// From which day uploads needed which deployment target.
    private static let requiredTargets = [("2026-09-09", Version(13))]

    let description = RuleDescription(
        id: "store.upload-rejection", title: "App Store Connect would refuse this build", severity: .low,
        category: .release,
        why: "Each of these stops an upload, and so delays a release, or a security fix, until a new build is made.",
        remedy: """
            Fix the cause that each place names. Most come from an old Xcode, or from a framework that was built for \
            the simulator or embedded in the wrong target: only the app should use Embed & Sign.
            """,
        standards: Standards(.code1, cwe: 710, risk: .misconfiguration).decidingNoControl,
        triggering: [.extensionInfo(["CFBundleIdentifier": "dev.shop"])],
        nearMiss: [
            .extensionInfo([
                "CFBundleIdentifier": "dev.shop.extra", "CFBundleDisplayName": "Extra", "CFBundleVersion": "3",
                "CFBundleShortVersionString": "1.2",
            ])
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.forAppStore { _ in
            let bundles = CodeBundles(of: app)
            let binaries = app.auditedBinaries.filter { !bundles.isTestCode($0.path) }
            let archives = app.notableFiles.filter { if case .staticLibrary = $0.content { true } else { false } }
            let objects = app.notableFiles.filter { $0.binary?.preferredSlice.header.fileType == .object }
            let screens = app.screensWithUIWebView.map { fault(90809, "it holds a UIWebView", at: $0.path, $0.origin) }
            let faults =
                oldSDK(of: app, on: context.asOf) + oldTarget(of: app, on: context.asOf)
                + binaries.flatMap { self.faults(in: $0, of: app) }
                + (archives + objects).map {
                    fault(90171, "an object file or static library is shipped", at: $0.path, $0.origin)
                }
                + misplacedBundles(in: app, bundles) + sharedIdentifiers(in: app, bundles)
                + minimumSystems(in: app, bundles) + screens
            let checked = app.bundles.filter { $0.origin.owner != .apple && !bundles.isTestCode($0.infoPath) }
            let paths = Set(app.binaries.map(\.path))
            let keys = checked.flatMap { InfoRequirements(of: $0, in: bundles, binaryPaths: paths)?.faults ?? [] }
            return .failing(faults + keys) + app.eachBinary(reading: .imports) { _ in .pass }
        }
    }

    private func fault(_ code: Int, _ what: String, at path: String, _ origin: Origin) -> Fault {
        Fault(Evidence(path: path, detail: "ITMS-\(code): \(what)"), origin: origin, identity: String(code))
    }

    private func oldSDK(of app: AppFacts, on day: Timestamp) -> [Fault] {
        guard let main = app.mainBinary, let built = main.preferredSlice.target?.iOSSDKVersion,
            let (since, required) = Self.requiredSDKs.last(where: { $0.0 <= day.day }), built < required
        else { return [] }
        let what = "it was built with the \(built) SDK, and uploads have needed \(required) or later since \(since)"
        return [fault(90725, what, at: main.path, .app)]
    }

    private func oldTarget(of app: AppFacts, on day: Timestamp) -> [Fault] {
        guard let bundle = app.mainBundle, app.mainBinary?.preferredSlice.target?.system == .iOS,
            let minimum = bundle.info?["MinimumOSVersion"]?.text.flatMap({ Version($0) }),
            let (since, required) = Self.requiredTargets.last(where: { $0.0 <= day.day }), minimum < required
        else { return [] }
        let what = "it runs on iOS \(minimum), and uploads have needed a target of \(required) or later since \(since)"
        return [fault(90068, what, at: bundle.infoPath, .app)]
    }

    private func faults(in binary: BinaryFacts, of app: AppFacts) -> [Fault] {
        let slices = binary.slices
        let sdk = app.mainBinary?.preferredSlice.target?.iOSSDKVersion ?? Version(0)
        // An export strips bitcode from an archive, and Xcode 14 was the first to refuse it.
        let refusesBitcode = app.packaging != .xcodeArchive && sdk >= Version(16)
        let isLoose = [.library, .other].contains(binary.role)
        let causes: [(code: Int, what: String, holds: Bool)] = [
            (90809, "it refers to UIWebView", slices.contains { $0.imports.contains("_OBJC_CLASS_$_UIWebView") }),
            (90087, "it has a slice for the simulator", slices.contains(where: \.isSimulator)),
            (90171, "it is a loose binary, outside any framework", isLoose),
            (
                90482, "it contains bitcode",
                refusesBitcode && slices.contains { $0.segments.contains { $0.name == "__LLVM" } }
            ),
            (
                90125, "it has no encryption load command",
                !isLoose && slices.contains { !$0.isSimulator && !$0.isBitcodeOnly && !$0.hasEncryptionCommand }
            ),
        ]
        return causes.filter(\.holds).map { fault($0.code, $0.what, at: binary.path, binary.origin) }
    }

    /// A Watch app's extension is the one nested bundle that carries frameworks of its own.
    private func misplacedBundles(in app: AppFacts, _ bundles: CodeBundles) -> [Fault] {
        app.bundles.dropFirst().filter { $0.kind != .resources }.compactMap { bundle in
            let holders = bundles.holding(bundle.path)
            guard let holder = holders.first, !holders.contains(where: { $0.kind == .tests }),
                holder.kind == .framework
                    || (holder.kind == .appExtension && holders.dropFirst().first?.kind != .watchApp)
            else { return nil }
            return bundle.path.parentPath.fileName == "Frameworks"
                ? fault(90206, "only the app itself may have a Frameworks folder", at: bundle.path, holder.origin)
                : fault(90205, "it is a bundle nested in \(holder.path.fileName)", at: bundle.path, holder.origin)
        }
    }

    /// A Watch app and an App Clip may each have their own copy of a framework.
    private func sharedIdentifiers(in app: AppFacts, _ bundles: CodeBundles) -> [Fault] {
        var first: [[String]: String] = [:]
        return app.bundles.filter { $0.kind.isProgram || $0.kind == .framework }.compactMap { bundle in
            guard let identifier = bundle.identifier, !bundles.isTestCode(bundle.path) else { return nil }
            let product = bundles.holding(bundle.path).first { [.watchApp, .appClip].contains($0.kind) }
            let key = [bundle.kind == .framework ? product?.path ?? "" : "", identifier]
            guard let other = first[key] else {
                first[key] = bundle.infoPath
                return nil
            }
            return fault(90685, "\(other) also has the identifier \(identifier)", at: bundle.infoPath, bundle.origin)
        }
    }

    private func minimumSystems(in app: AppFacts, _ bundles: CodeBundles) -> [Fault] {
        app.bundles.filter { $0.kind == .framework && $0.origin.owner != .apple }.compactMap { bundle in
            // The oldest slice decides, since each architecture has a floor of its own.
            guard let needed = app.executable(of: bundle)?.slices.compactMap(\.target?.minimumVersion).min(),
                let declared = bundle.info?["MinimumOSVersion"]?.text.flatMap({ Version($0) }), needed > declared,
                !bundles.isTestCode(bundle.path)
            else { return nil }
            let what = "its code needs \(needed), but its MinimumOSVersion is \(declared)"
            return fault(90208, what, at: bundle.infoPath, bundle.origin)
        }
    }
}

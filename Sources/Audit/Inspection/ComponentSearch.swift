import Bytes
import Components
import Facts
import Text

/// Puts all signs of third-party code together, into one component for each SDK and version.
struct ComponentSearch {
    private let app: AppFacts
    private let binaries: [String: BinaryFacts]
    private let bundlesByFolder: [String: [BundleFacts]]
    /// The packages in Flutter's list of licences.
    private let notices: [Component]
    private let licensed: Set<String>

    init(in app: AppFacts) {
        self.app = app
        binaries = Dictionary(app.binaries.map { ($0.path, $0) }) { first, _ in first }
        bundlesByFolder = Dictionary(grouping: app.bundles, by: \.path.parentPath)
        notices = app.files.indices.filter { app.files[$0].path.includes("flutter_assets/NOTICES") }.flatMap {
            app.files[$0].components
        }
        licensed = Set(notices.map(\.name))
    }

    /// By name. One that is there in two versions is listed twice.
    var components: [Component] {
        let bundled = app.bundles.dropFirst().compactMap(component(of:))
        let frameworks = Dictionary(bundled.filter { $0.marks[0].kind == .library }.map { ($0.marks[0].path, $0) }) {
            first, _ in first
        }
        let inFiles = app.files.indices.filter { app.files[$0].origin.owner != .apple }.flatMap {
            app.files[$0].components + components(named: app.files[$0].path)
        }
        let seen = bundled + app.binaries.compactMap(component(of:)) + app.bundles.compactMap(flutterEngine) + inFiles
        let found = withDartPackagesChecked(seen).map { joined($0, toOneOf: frameworks) }
        let digests = Dictionary(app.notableFiles.filter { $0.binary != nil }.map { ($0.path, $0.digests[.sha256]) }) {
            first, _ in first
        }
        let executables = Dictionary(app.bundles.map { ($0.path, $0.executablePath) }) { first, _ in first }
        return Dictionary(grouping: found, by: \.name)
            .sorted { ($0.key.asciiLowercased, $0.key) < ($1.key.asciiLowercased, $1.key) }
            .flatMap { Self.merged($0.value) }
            .map { component in
                var component = component
                let libraries = component.marks.filter { $0.kind == .library }.map { executables[$0.path] ?? $0.path }
                if libraries.count == 1, let path = libraries[0] { component.sha256 = digests[path]??.hex }
                return component
            }
    }

    private static func merged(_ sightings: [Component]) -> [Component] {
        // A Flutter plug-in is a pod too, but it is the package that has a version and advisories.
        let best =
            sightings.first { $0.sdk != nil } ?? sightings.first { $0.isIn(registry: "pub") }
            ?? sightings.first { $0.purl != nil }
        guard var base = best ?? sightings.first else { return [] }
        base.pod = sightings.lazy.compactMap(\.pod).first
        let stated = base.isIn(registry: "pub") ? [] : sightings.compactMap(\.version).uniqued()
        // An Info.plist has 2.1.0 for 2.1.0-beta.
        let shortened = Set(stated.filter { $0.includes("-") }.compactMap { $0.pieces(separatedBy: "-").first })
        let versions = stated.filter { !shortened.contains($0) }
        let known = Set(versions)
        let byVersion = Dictionary(grouping: sightings) { sighting in
            sighting.version.flatMap { known.contains($0) ? $0 : nil } ?? versions.first
        }
        let listed: [String?] = versions.isEmpty ? [nil] : versions
        return listed.map { version in
            var component = base
            component.version = version
            component.marks = byVersion[version, default: []].flatMap(\.marks).uniqued { [$0.path, $0.detail] }
            return component
        }
    }

    /// The classes and resources inside a framework may go by another name than the framework does.
    private func joined(_ sighting: Component, toOneOf frameworks: [String: Component]) -> Component {
        guard let framework = sighting.marks[0].path.parentPath.lineage.lazy.compactMap({ frameworks[$0] }).first,
            let sdk = framework.sdk, sighting.sdk?.name == sdk.name || sighting.name == framework.name
        else { return sighting }
        var sighting = sighting
        sighting.name = framework.name
        sighting.identify(as: sdk)
        return sighting
    }

    /// Every published package has a licence, so one that the list lacks is the team's own. The list stands in for a
    /// snapshot that is obfuscated or absent.
    private func withDartPackagesChecked(_ sightings: [Component]) -> [Component] {
        func isInSnapshot(_ component: Component) -> Bool {
            component.isIn(registry: "pub") && component.marks[0].kind == .trace
                && component.marks[0].path.fileName == "App"
        }
        let seen = sightings.filter { $0.marks[0].kind != .notice }
        guard !notices.isEmpty else { return seen }
        let checked = seen.filter { !isInSnapshot($0) || licensed.contains($0.name) }.map { component in
            guard component.sdk == nil, licensed.contains(component.name) else { return component }
            var plugin = component
            plugin.purl = Component.purl(of: component.name, in: "pub")
            return plugin
        }
        let names = Set(checked.map(\.name))
        let unseen = notices.filter { FlutterClues.isShipped($0.name) && !names.contains($0.name) }
        return checked + (seen.contains(where: isInSnapshot) ? [] : unseen)
    }

    private func component(of bundle: BundleFacts) -> Component? {
        guard [.framework, .resources].contains(bundle.kind), [.thirdParty, .unknown].contains(bundle.origin.owner)
        else { return nil }
        let name = bundle.productName
        let isFramework = bundle.kind == .framework
        let executable = bundle.executablePath.flatMap { binaries[$0] }
        let isPod = bundle.identifier?.begins(with: "org.cocoapods.") == true || executable?.pod != nil
        let mark = Component.Mark(
            isFramework ? .library : .resourceBundle, at: bundle.path, isFramework ? "a framework" : "a resource bundle"
        )
        let version = isFramework || isPod ? ownVersion(of: bundle) : nil
        var component = Component(name: name, registry: nil, version: version, mark)
        if let plugin = RuntimeClues.capacitorPlugin(pod: name, version: version, mark) {
            component = plugin
        } else if let named = Catalog.shared.sdk(withBundle: name) {
            component.name = named.name
            component.identify(as: namesake(of: named, in: bundle, executable) ?? named)
        } else if let sdk = executable?.pod.flatMap(Catalog.shared.sdk(withPod:)) {
            component.identify(as: sdk)
        } else if !isFramework {
            // Resources inside a framework are that framework's.
            guard !bundle.path.includes(".framework/"), !bundle.path.includes(".bundle/") else { return nil }
            component.name = AppFacts.packageName(ofResources: name)
        } else if FlutterClues.couldBePlugin(name), executable?.preferredSlice.linksFlutter == true {
            component.purl = Component.purl(of: name, in: "pub")
        } else if isPod {
            // A pod's module has another name where the pod's has hyphens.
            let pod = executable?.pod.flatMap { $0 == name ? nil : $0.substituting("_", with: "-") }
            component.purl = Component.purl(of: pod ?? name, in: "cocoapods")
        }
        if component.sdk?.hasVersionInInfoPlist(madeByCocoaPods: isPod) == false { component.version = nil }
        component.pod = executable?.pod
        return component
    }

    /// Two projects may call their frameworks the same, as Reachability and ReachabilitySwift do.
    private func namesake(of sdk: SDK, in framework: BundleFacts, _ executable: BinaryFacts?) -> SDK? {
        let siblings = bundlesByFolder[framework.path.parentPath] ?? []
        if sdk.name == "Cordova", siblings.contains(where: { $0.productName == "Capacitor" }) {
            return Catalog.shared.sdk(named: "CapacitorCordova")
        }
        if executable?.preferredSlice.swiftModules.contains(framework.productName) == true,
            let byModule = Catalog.shared.sdk(withModule: framework.productName)
        {
            return byModule
        }
        let resources = (bundlesByFolder[framework.path] ?? []).compactMap {
            Catalog.shared.sdk(withBundle: $0.productName)
        }
        return resources.first { $0.name == sdk.name + "Swift" }
    }

    private func ownVersion(of bundle: BundleFacts) -> String? {
        let keys = ["CFBundleShortVersionString", "CFBundleVersion"]
        // Xcode can overwrite every framework's version with the app's when it exports.
        if keys.allSatisfy({ bundle.info?[$0] == app.mainBundle?.info?[$0] }) { return nil }
        if let version = bundle.info?[keys[0]]?.text?.trimmed, PackageVersion.isMeaningful(version) { return version }
        // Meta's frameworks keep the template's 1.0, and have the version as their build number.
        guard let build = bundle.info?[keys[1]], build != app.mainBundle?.info?[keys[1]], let text = build.text?.trimmed
        else { return nil }
        return text.pieces(separatedBy: ".").count == 3 && PackageVersion.isMeaningful(text) ? text : nil
    }

    private func flutterEngine(_ bundle: BundleFacts) -> Component? {
        bundle.info?["FlutterEngine"]?.string.flatMap { FlutterClues.flutter(engine: $0, at: bundle.infoPath) }
    }

    private func component(of binary: BinaryFacts) -> Component? {
        guard binary.role == .library, [.thirdParty, .unknown].contains(binary.origin.owner) else { return nil }
        let mark = Component.Mark(.library, at: binary.path, "a library")
        return Catalog.shared.sdk(withBundle: binary.path.fileStem).map { Component($0, mark) }
            ?? Component(name: binary.path.fileStem, registry: nil, mark)
    }

    /// Those that a file's path gives away.
    private func components(named path: String) -> [Component] {
        if path.includes("node_modules/") { return RuntimeClues.package(withFileAt: path).map { [$0] } ?? [] }
        guard path.includes("flutter_assets/"), let flutter = Catalog.shared.sdk(named: "Flutter") else { return [] }
        let parts = path.pathComponents
        guard let index = parts.firstIndex(of: "flutter_assets"), index + 1 < parts.count else { return [] }
        if parts[index + 1].begins(with: "AssetManifest") {
            return [Component(flutter, .init(.trace, at: path, "a file of this runtime"))]
        }
        guard parts[index + 1] == "packages", index + 3 < parts.count else { return [] }
        let folder = parts[...(index + 2)].joined(separator: "/")
        return [Component(name: parts[index + 2], registry: "pub", .init(.trace, at: folder, "the package's assets"))]
    }
}

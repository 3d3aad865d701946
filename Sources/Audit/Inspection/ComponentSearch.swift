import Bytes
import Components
import Facts
import MachO
import Text

extension Watchlist {
    /// With each first digit, so that a mere mention of a library does not use up a phrase's few places.
    static var versionMarkers: Watchlist {
        Watchlist(phrases: markedSDKs.flatMap(\.versionPhrases))
    }

    fileprivate static let markedSDKs = Catalog.shared.withVersionMarker
}

extension SDK {
    fileprivate var versionPhrases: [String] { versionMarker.map { marker in (0...9).map { "\(marker)\($0)" } } ?? [] }
}

extension BinaryFacts {
    /// The SDKs whose classes, modules or version strings are in this binary.
    func linkedComponents(in image: Image) -> [Component] {
        let slice = preferredSlice
        guard slice.header.fileType != .debugSymbols else { return [] }
        if slice.languages.contains(.dart) { return RuntimeClues.dartPackages(in: image.bytes, at: path) }
        // An app may happen to have the name of an SDK.
        let ownModule =
            slice.header.fileType == .executable ? path.fileName : path.fileName.removing(suffix: ".debug.dylib")
        let byClass = slice.objCClassNames.compactMap { name in
            Catalog.shared.sdk(definingClass: name).map { Component($0, .init(.linked, at: path, "the class \(name)")) }
        }
        let byModule = slice.swiftModules.sorted().filter { $0 != ownModule }.compactMap { name in
            Catalog.shared.sdk(withModule: name).map {
                Component($0, .init(.linked, at: path, "the Swift module \(name)"))
            }
        }
        return (byClass + byModule + linkedPods(in: slice)).uniqued(by: \.name) + versionStrings(in: slice)
    }

    /// CocoaPods gives each pod an empty class, with `_` for any other punctuation in its name.
    private func linkedPods(in slice: SliceFacts) -> [Component] {
        let names = slice.objCClassNames.compactMap { $0.removing(prefix: "PodsDummy_") }
        // Each target has one too, whose name old versions put before those of its pods.
        let targets = Set(names.filter { $0.begins(with: "Pods") })
        return names.compactMap { fullName in
            let pod = fullName.begins(with: "Pods_") ? Self.pod(in: fullName, after: targets) : fullName
            guard let pod, !pod.isEmpty, pod != "Pods", pod != path.fileName else { return nil }
            let mark = Component.Mark(.linked, at: path, "the class PodsDummy_\(fullName)")
            let isPartOfReact = ["React_", "ReactCo", "ReactApp", "RCT"].contains(where: pod.begins)
            let sdk =
                Catalog.shared.sdk(withBundle: pod) ?? Catalog.shared.sdk(named: pod)
                ?? Catalog.shared.sdk(named: pod.substituting("_", with: "-"))
            if sdk == nil, isPartOfReact { return nil }
            return sdk.map { Component($0, mark) } ?? RuntimeClues.capacitorPlugin(pod: pod, version: nil, mark)
                ?? Component(name: pod, registry: pod.includes("_") ? nil : "cocoapods", mark)
        }
    }

    private static func pod(in name: String, after targets: Set<String>) -> String? {
        let underscores = name.utf8.indices.filter { name.utf8[$0].is("_") }.prefix(16)
        let target = underscores.lazy.map { String(name[..<$0]) }.first(where: targets.contains)
        return target.flatMap { name.removing(prefix: $0 + "_") }
    }

    private func versionStrings(in slice: SliceFacts) -> [Component] {
        guard !slice.phrases.isEmpty else { return [] }
        return Watchlist.markedSDKs.compactMap { sdk in
            let passages = slice.phrases.filter { sdk.versionMarker.map($0.key.begins) == true }.flatMap(\.value)
            let versions = passages.sorted { $0.offset < $1.offset }.compactMap { sdk.version(inText: $0.text) }
            // Hermes is released with React Native, and names that release.
            let subject = sdk.name == "hermes" ? Catalog.shared.sdk(named: "React Native") ?? sdk : sdk
            return versions.first.map { Component(subject, version: $0, .init(.trace, at: path, "a version string")) }
        }
    }
}

extension AppFacts {
    /// Their Info.plist has a constant, or the version of whatever wraps them.
    private static let misleadingVersions: Set = ["Cordova", "Flutter", "Unity"]

    /// By name. One that is there in two versions is listed twice.
    func findComponents() -> [Component] {
        let found =
            bundles.dropFirst().compactMap(component(of:)) + binaries.compactMap(component(of:))
            + files.filter { $0.origin.owner != .apple }.flatMap { $0.components + flutterComponents(of: $0) }
        return Dictionary(grouping: found, by: \.name).sorted {
            ($0.key.asciiLowercased, $0.key) < ($1.key.asciiLowercased, $1.key)
        }
        .flatMap { Self.merged($0.value) }
    }

    private static func merged(_ sightings: [Component]) -> [Component] {
        // A Flutter plug-in is a pod too, but it is the package that has a version and advisories.
        let best = sightings.first { $0.sdk != nil } ?? sightings.first { $0.purl?.begins(with: "pkg:pub/") == true }
        guard let base = best ?? sightings.first else { return [] }
        let isPub = base.purl?.begins(with: "pkg:pub/") == true
        let versions = isPub ? [] : sightings.compactMap(\.version).uniqued()
        let listed: [String?] = versions.isEmpty ? [nil] : versions
        return listed.map { version in
            var component = base
            component.version = version
            component.marks = sightings.filter { isPub || ($0.version ?? versions.first) == version }.flatMap(\.marks)
                .uniqued { [$0.path, $0.detail] }
            return component
        }
    }

    private func component(of bundle: BundleFacts) -> Component? {
        guard [.framework, .resources].contains(bundle.kind), [.thirdParty, .unknown].contains(bundle.origin.owner)
        else { return nil }
        let (name, isFramework) = (bundle.productName, bundle.kind == .framework)
        let isPod = bundle.identifier?.begins(with: "org.cocoapods.") == true
        let mark = Component.Mark(
            isFramework ? .library : .resourceBundle, at: bundle.path, isFramework ? "a framework" : "a resource bundle"
        )
        let version = isFramework || isPod ? ownVersion(of: bundle) : nil
        if let plugin = RuntimeClues.capacitorPlugin(pod: name, version: version, mark) { return plugin }
        if let sdk = Catalog.shared.sdk(withBundle: name).map({ namesake(of: $0, in: bundle) ?? $0 }) {
            let isTrusted = sdk.versionMarker == nil && !Self.misleadingVersions.contains(sdk.name)
            return Component(sdk, version: isTrusted ? version : nil, mark)
        }
        if isFramework { return Component(name: name, registry: isPod ? "cocoapods" : nil, version: version, mark) }
        // Resources inside a framework are that framework's.
        guard !bundle.path.includes(".framework/"), !bundle.path.includes(".bundle/") else { return nil }
        return Component(name: Self.packageName(ofResources: name), registry: nil, version: version, mark)
    }

    /// Two projects may call their frameworks the same, as Reachability and ReachabilitySwift do. Resources tell.
    private func namesake(of sdk: SDK, in framework: BundleFacts) -> SDK? {
        bundles.lazy.filter { $0.path.begins(with: framework.path + "/" + sdk.name) }
            .compactMap { Catalog.shared.sdk(withBundle: $0.productName) }.first { $0.name == sdk.name + "Swift" }
    }

    /// Xcode can overwrite every framework's version with the app's when it exports.
    private func ownVersion(of bundle: BundleFacts) -> String? {
        let keys = ["CFBundleShortVersionString", "CFBundleVersion"]
        guard let version = bundle.info?[keys[0]]?.text?.trimmed, PackageVersion.isMeaningful(version) else {
            return nil
        }
        return keys.allSatisfy { bundle.info?[$0] == mainBundle?.info?[$0] } ? nil : version
    }

    private func component(of binary: BinaryFacts) -> Component? {
        guard binary.role == .library, [.thirdParty, .unknown].contains(binary.origin.owner) else { return nil }
        let mark = Component.Mark(.library, at: binary.path, "a library")
        return Catalog.shared.sdk(withBundle: binary.path.fileStem).map { Component($0, mark) }
            ?? Component(name: binary.path.fileStem, registry: nil, mark)
    }

    private func flutterComponents(of file: FileFacts) -> [Component] {
        guard file.path.includes("flutter_assets/"), let flutter = Catalog.shared.sdk(named: "Flutter") else {
            return []
        }
        let parts = file.path.pathComponents
        guard let index = parts.firstIndex(of: "flutter_assets"), index + 1 < parts.count else { return [] }
        if parts[index + 1].begins(with: "AssetManifest") {
            return [Component(flutter, .init(.trace, at: file.path, "a file of this runtime"))]
        }
        guard parts[index + 1] == "packages", index + 3 < parts.count else { return [] }
        let folder = parts[...(index + 2)].joined(separator: "/")
        return [Component(name: parts[index + 2], registry: "pub", .init(.trace, at: folder, "the package's assets"))]
    }
}

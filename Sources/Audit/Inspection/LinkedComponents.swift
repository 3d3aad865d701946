import Bytes
import Components
import Facts
import MachO
import Text

extension Watchlist {
    /// The literals by which libraries are known, and those that state a version.
    static var libraryLiterals: Watchlist {
        Watchlist(phrases: LinkedComponents.withLiterals.flatMap { $0.strings + $0.versionPatterns.flatMap(\.phrases) })
    }
}

/// The SDKs whose classes, modules or literals are in one binary.
struct LinkedComponents {
    fileprivate static let withLiterals = Catalog.shared.withLiterals
    private static let podClassPrefix = "PodsDummy_"

    private(set) var all: [Component] = []
    /// By the empty class that CocoaPods gives each pod.
    private(set) var pods: [String: Component] = [:]
    /// The pod that the whole binary is, if it is one.
    private(set) var ownPod: String?
    /// Swift modules that are not catalogued, and have the name of a pod or of a Flutter plug-in.
    private(set) var modules: [String: Component] = [:]
    /// The addresses of the literals by which each C library was recognised.
    private(set) var literals: [(sdk: SDK, addresses: [UInt64])] = []

    private let path: String
    private let slice: SliceFacts

    init(in image: Image, _ slice: SliceFacts, at path: String) {
        self.path = path
        self.slice = slice
        guard slice.header.fileType != .debugSymbols, !slice.languages.contains(.dart) else { return }
        findPods()
        let byName = byClass() + findModules() + slice.objCClassNames.compactMap { pods[$0] }
        all = byName.uniqued(by: \.name).map { component in
            var component = component
            component.pod = byName.first { $0.name == component.name && $0.pod != nil }?.pod
            return component
        }
        if !slice.phrases.isEmpty { findLiterals(in: image) }
    }

    static func isPodClass(_ name: String) -> Bool { name.begins(with: podClassPrefix) }

    private func byClass() -> [Component] {
        slice.objCClassNames.compactMap { name in
            // Kotlin puts the framework's name before those of its runtime's classes.
            let sdk = Catalog.shared.sdk(definingClass: name.ends(with: "KListAsNSArray") ? "KotlinBase" : name)
            return sdk.map { Component($0, .init(.linked, at: path, "the class \(name)")) }
        }
    }

    private mutating func findModules() -> [Component] {
        // An app may happen to have the name of an SDK.
        let ownModule =
            slice.header.fileType == .executable ? path.fileName : path.fileName.removing(suffix: ".debug.dylib")
        return slice.swiftModules.sorted().filter { $0 != ownModule }.compactMap { name in
            let mark = Component.Mark(.linked, at: path, "the Swift module \(name)")
            if let sdk = Catalog.shared.sdk(withModule: name) { return Component(sdk, mark) }
            guard name != path.fileName else { return nil }
            // Swift Package Manager leaves no other sign of a plug-in.
            modules[name] =
                pods[Self.podClassPrefix + name]
                ?? (isFlutterPlugin(name) ? Component(name: name, registry: "pub", mark) : nil)
            return pods[Self.podClassPrefix + name] == nil ? modules[name] : nil
        }
    }

    private func isFlutterPlugin(_ name: String) -> Bool {
        slice.linksFlutter && name.includes("_") && !name.begins(with: "_") && FlutterClues.couldBePlugin(name)
    }

    /// CocoaPods gives each pod an empty class, with `_` for any other punctuation in its name.
    private mutating func findPods() {
        let names = slice.objCClassNames.compactMap { $0.removing(prefix: Self.podClassPrefix) }
        // Each target has one too, whose name old versions put before those of its pods.
        let targets = Set(names.filter { $0.begins(with: "Pods") })
        for fullName in names {
            let pod = fullName.begins(with: "Pods_") ? Self.pod(in: fullName, after: targets) : fullName
            guard let pod, !pod.isEmpty, pod != "Pods" else { continue }
            let isFramework = path.parentPath.fileExtension == "framework"
            if pod == path.fileName || (isFramework && names.count == 1) {
                ownPod = pod
                continue
            }
            var component = component(
                ofPod: pod, .init(.linked, at: path, "the class \(Self.podClassPrefix)\(fullName)"))
            component.pod = pod
            pods[Self.podClassPrefix + fullName] = component
        }
    }

    private func component(ofPod pod: String, _ mark: Component.Mark) -> Component {
        let isPartOfReact = ["React_", "ReactCo", "ReactApp", "RCT", "FBReactNativeSpec"].contains(where: pod.begins)
        if let sdk = Catalog.shared.sdk(withPod: pod)
            ?? (isPartOfReact ? Catalog.shared.sdk(named: "React Native") : nil)
        {
            return Component(sdk, mark)
        }
        if let plugin = RuntimeClues.capacitorPlugin(pod: pod, version: nil, mark) { return plugin }
        return Component(
            name: pod, registry: isFlutterPlugin(pod) ? "pub" : pod.includes("_") ? nil : "cocoapods", mark)
    }

    private static func pod(in name: String, after targets: Set<String>) -> String? {
        let underscores = name.utf8.indices.filter { name.utf8[$0].is("_") }.prefix(16)
        let target = underscores.lazy.map { String(name[..<$0]) }.first(where: targets.contains)
        return target.flatMap { name.removing(prefix: $0 + "_") }
    }

    private mutating func findLiterals(in image: Image) {
        func offsets(of phrases: [String]) -> [Int] {
            phrases.flatMap { slice.phrases[$0] ?? [] }.map { $0.offset - image.fileOffset }.sorted()
        }
        let linked = Set(all.map(\.name))
        for sdk in Self.withLiterals {
            var proofs = offsets(of: sdk.strings)
            var versions: [String] = []
            for pattern in sdk.versionPatterns where pattern.provesPresence || linked.contains(sdk.name) {
                let found = offsets(of: pattern.phrases).compactMap { offset in
                    pattern.version(in: image.bytes, at: offset).map { (offset: offset, version: $0) }
                }
                if pattern.provesPresence { proofs += found.map(\.offset) }
                // Two numbers in the same company cannot both be the SDK's.
                if pattern.provesPresence || Set(found.map(\.version)).count == 1 { versions += found.map(\.version) }
            }
            guard !proofs.isEmpty || !versions.isEmpty else { continue }
            let mark = Component.Mark(.trace, at: path, versions.isEmpty ? "one of its messages" : "a version string")
            all.append(Component(sdk, version: versions.first, mark))
            // A runtime calls the app's own code.
            guard sdk.category != "runtime", !proofs.isEmpty else { continue }
            literals.append((sdk, proofs.compactMap { Self.addressOfLiteral(around: $0, in: image) }))
        }
    }

    private static func addressOfLiteral(around offset: Int, in image: Image) -> UInt64? {
        guard let address = image.address(atOffset: offset), let section = image.section(containing: address) else {
            return nil
        }
        let before = offset - image.bytes.startOfRun(before: offset, limit: 4096) { $0 != 0 }
        return address &- min(UInt64(before), address &- section.address)
    }
}

extension SliceFacts {
    var linksFlutter: Bool { libraries.contains { $0.ends(with: "Flutter.framework/Flutter") } }
}

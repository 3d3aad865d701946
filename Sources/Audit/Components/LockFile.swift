import Bytes
import Text

/// The exact versions that a package manager resolved.
package struct LockFile: Sendable {
    package struct Pin: Sendable, Equatable {
        /// A purl type.
        package let registry: String
        /// For a Swift package, its repository.
        package let name: String
        package let version: String
        /// The pod that it is built as, which for a React Native module has another name.
        package var pod: String?

        package init(registry: String, name: String, version: String, pod: String? = nil) {
            self.registry = registry
            self.name = name
            self.version = version
            self.pod = pod
        }

        var purl: String { Component.purl(of: name, in: registry) }
    }

    /// Without its folder, which would tie a report to one machine.
    package let name: String
    package let pins: [Pin]
    private var pinsByKey: [String: Pin] = [:]

    package init(name: String, pins: [Pin]) {
        self.name = name
        self.pins = pins
        for pin in pins.reversed() {
            pinsByKey[pin.purl.asciiLowercased] = pin
            if let pod = pin.pod { pinsByKey["pod " + Self.identifier(pod)] = pin }
            if pin.registry == "swift" {
                for name in Self.likelyNames(ofPackage: pin.name.fileName) { pinsByKey["module " + name] = pin }
            }
        }
    }

    /// As CocoaPods spells a name in a class.
    private static func identifier(_ pod: String) -> String {
        String(decoding: pod.utf8.map { $0.isAlphanumeric ? $0 : UInt8(ascii: "_") }, as: UTF8.self)
    }

    private static func letters(of name: String) -> String {
        String(decoding: name.utf8.filter(\.isAlphanumeric).map(\.lowercased), as: UTF8.self)
    }

    /// A lock file does not list modules, but `swift-case-paths` has one called CasePaths.
    private static func likelyNames(ofPackage name: String) -> [String] {
        let lower = name.asciiLowercased
        let shortened = [lower.removing(prefix: "swift-")] + [".swift", "-swift", "-ios"].map(lower.removing(suffix:))
        return ([lower] + shortened.compactMap { $0 }).map(letters)
    }

    /// The Swift package that a module, or a bundle called `Package_Target`, comes from.
    package func package(named name: String) -> Pin? {
        [name, name.pieces(separatedBy: "_").first ?? ""].lazy.compactMap {
            pinsByKey["module " + Self.letters(of: $0)]
        }
        .first
    }

    private func pin(of component: Component) -> Pin? {
        let byPurl = component.purl.flatMap { pinsByKey[$0.asciiLowercased] }
        // A plug-in's pod has a number of its own, and is not among the pins.
        if component.isIn(registry: "pub") { return byPurl }
        if let pin = component.pod.flatMap({ pinsByKey["pod " + $0] }) { return pin }
        let addresses = [component.swiftPackage, component.sdk?.repository].compactMap { $0 }
        let bySwiftAddress = addresses.lazy.compactMap {
            pinsByKey[Component.purl(of: $0, in: "swift").asciiLowercased]
        }
        if let pin = byPurl ?? bySwiftAddress.first { return pin }
        guard component.purl == nil else { return nil }
        return pinsByKey["pod " + Self.identifier(component.name)] ?? package(named: component.name)
    }

    /// Gives versions to the components that lack one. Returns what it says against a version that the build states.
    package func apply(to components: inout [Component]) -> [String] {
        var conflicts: [(name: String, text: String)] = []
        var agreeing: Set<String> = []
        for (index, component) in components.enumerated() {
            guard let pin = pin(of: component) else { continue }
            if let stated = component.version, !PackageVersion.areSameRelease(stated, pin.version) {
                conflicts.append((component.name, "it has \(component.name) \(pin.version), and the build \(stated)"))
            } else {
                agreeing.insert(component.name)
                components[index].adopt(pin, from: name)
            }
        }
        // A web page may well carry a second copy of a library.
        return conflicts.filter { !agreeing.contains($0.name) }.map(\.text)
    }
}

extension Component {
    package mutating func adopt(_ pin: LockFile.Pin, from lockFile: String) {
        version = pin.version
        if pin.registry == "swift" { swiftPackage = pin.name }
        if sdk == nil { purl = pin.purl }
        marks.append(Mark(.trace, at: marks.first?.path ?? ".", "its version is from " + lockFile))
    }
}

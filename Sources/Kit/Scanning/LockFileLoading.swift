import Bytes
import Components
import Documents
import Platform
import Policy
import Text

// Each format is told by its content, since files get renamed on their way through CI.
extension LockFile {
    private static let largestSize = 64 << 20
    private static let unknownFormat = ReadError(
        .unsupported, "it is not a Podfile.lock, Package.resolved, pubspec.lock or package-lock.json")

    package init(loading path: String) throws {
        var bytes: [UInt8] = []
        try File(reading: path).forEachChunk { chunk in
            bytes += chunk.buffer
            guard bytes.count <= Self.largestSize else {
                throw ReadError(.limitExceeded, "it is too large to be a lock file")
            }
        }
        self = try bytes.withView { try LockFile(parsing: $0, named: path.fileName) }
    }

    package init(parsing bytes: ByteView, named name: String) throws {
        let text = String(decoding: bytes.decodedText, as: UTF8.self).trimmed
        guard !text.includes("\n<<<<<<< ") else { throw ReadError(.malformed, "it has an unresolved merge conflict") }
        let pins = try text.begins(with: "{") ? Self.pins(inJSON: text) : Self.pins(inYAML: text)
        // A branch, a commit or a link stands where others have a version.
        self.init(name: name, pins: pins.filter { $0.version.utf8.count <= 64 && PackageVersion($0.version) != nil })
    }

    private static func pins(inJSON text: String) throws -> [Pin] {
        let root = try text.withView { try PlistValue(json: $0, limits: Limits()) }
        if let pins = (root["pins"] ?? root["object"]?["pins"])?.array {
            return pins.compactMap { pin in
                guard let address = (pin["location"] ?? pin["repositoryURL"])?.string, !address.isEmpty,
                    let version = pin["state"]?["version"]?.string
                else { return nil }
                return Pin(registry: "swift", name: address.bareRepository, version: version)
            }
        }
        guard root["lockfileVersion"] != nil else { throw unknownFormat }
        // A package's own copy of another is nested in its folder. The app's code gets the one at the top.
        let packages = root["packages"]?.entries.compactMap { folder, entry in
            folder.removing(prefix: "node_modules/").flatMap {
                $0.includes("node_modules/") ? nil : (key: $0, value: entry)
            }
        }
        return (packages ?? root["dependencies"]?.entries ?? []).compactMap { name, entry in
            entry["version"]?.string.map { Pin(registry: "npm", name: entry["name"]?.string ?? name, version: $0) }
        }
    }

    private static func pins(inYAML text: String) throws -> [Pin] {
        guard let root = try YAMLNode.root(of: text), root.isMapping else { throw unknownFormat }
        if root["PODS"] != nil || root["COCOAPODS"] != nil { return try pods(in: root) }
        guard let packages = root["packages"], root["lockfileVersion"] == nil else { throw unknownFormat }
        return try packages.pairs(of: "packages").compactMap { name, entry in
            // The version of a fork or a local package is not one that advisories know.
            guard entry["source"]?.scalar == "hosted", let version = entry["version"]?.scalar else { return nil }
            return Pin(registry: "pub", name: try name.text(for: "a package"), version: version)
        }
    }

    private static func pods(in root: YAMLNode) throws -> [Pin] {
        var folders: [String: String] = [:]
        for (name, source) in try root["EXTERNAL SOURCES"]?.pairs(of: "EXTERNAL SOURCES") ?? [] {
            folders[try name.text(for: "a pod")] = source[":path"]?.scalar
        }
        return try (root["PODS"]?.items ?? []).compactMap { item in
            // "Name/Subspec (1.2.3)", which is a key where the pod depends on others.
            let line = try item.scalar ?? item.pairs(of: "a pod").first?.key.scalar
            let words = line?.pieces(separatedBy: " ") ?? []
            guard words.count == 2, let name = words[0].pieces(separatedBy: "/").first,
                let version = words[1].removing(prefix: "(")?.removing(suffix: ")")
            else { throw item.error("a pod is written as Name (version)") }
            guard let folder = folders[name] else {
                return Pin(registry: "cocoapods", name: name, version: version, pod: name)
            }
            // An npm package gives its pod its own version. Flutter's plug-ins and local pods do not.
            guard let package = RuntimeClues.package(withFileAt: folder.appending(path: "podspec")),
                folder.pathComponents.last == package.marks.first?.path.fileName || folder.fileName == "ios",
                let purl = package.purl?.removing(prefix: "pkg:npm/")
            else { return nil }
            return Pin(registry: "npm", name: purl.substituting("%40", with: "@"), version: version, pod: name)
        }
    }
}

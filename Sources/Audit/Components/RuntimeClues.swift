import Bytes
import Documents
import Text

/// What the files of a cross-platform runtime say about it and its packages.
package enum RuntimeClues {
    private static let runtimesByFile = [
        "main.jsbundle": "React Native", "capacitor.config.json": "Capacitor", "global-metadata.dat": "Unity",
        "globalgamemanagers": "Unity", "data.unity3d": "Unity", "Xamarin.iOS.dll": ".NET", "Microsoft.iOS.dll": ".NET",
        "System.Private.CoreLib.dll": ".NET", "cordova.js": "Cordova",
    ]

    /// Capacitor's own plug-ins are npm packages, and their pods and classes are named after them.
    private static let capacitorPlugins = """
        action-sheet app app-launcher browser camera clipboard device dialog filesystem geolocation google-maps haptics \
        keyboard local-notifications network preferences push-notifications screen-orientation screen-reader share \
        splash-screen status-bar text-zoom toast
        """.pieces(separatedBy: " ")

    package static func canBeIn(fileAt path: String) -> Bool {
        runtimesByFile[path.fileName] != nil || FlutterClues.canBeIn(fileAt: path) || WebLibraries.canBeIn(fileAt: path)
    }

    /// `bytes` is the file, or one piece of a large one.
    package static func components(inFile path: String, _ bytes: ByteView, limits: Limits) -> [Component] {
        if FlutterClues.canBeIn(fileAt: path) { return FlutterClues.components(inFile: path, bytes) }
        let libraries =
            WebLibraries.canBeIn(fileAt: path) ? WebLibraries.components(inFile: path, bytes, limits: limits) : []
        return runtime(inFile: path, bytes, limits: limits) + libraries
    }

    private static func runtime(inFile path: String, _ bytes: ByteView, limits: Limits) -> [Component] {
        let name = path.fileName
        if name == "cordova_plugins.js" { return cordovaPlugins(in: bytes, at: path, limits: limits) }
        guard !bytes.isEmpty, let sdk = runtimesByFile[name].flatMap(Catalog.shared.sdk(named:)) else { return [] }
        let version =
            switch name {
            case "main.jsbundle": reactNativeVersion(in: bytes)
            case "cordova.js": cordovaVersion(in: bytes)
            case "globalgamemanagers", "data.unity3d": unityVersion(in: bytes.clamped(from: 0, to: 96))
            default: String?.none
            }
        // Web apps also keep empty stand-ins under this name.
        if name == "cordova.js", version == nil { return [] }
        let plugins = name == "capacitor.config.json" ? capacitorPlugins(in: bytes, at: path, limits: limits) : []
        return [Component(sdk, version: version, .init(.trace, at: path, "a file of this runtime"))] + plugins
    }

    package static func capacitorPlugin(pod: String, version: String?, _ mark: Component.Mark) -> Component? {
        guard let name = pod.removing(prefix: "Capacitor")?.asciiLowercased,
            let package = capacitorPlugins.first(where: { $0.substituting("-", with: "") == name })
        else { return nil }
        return Component(name: "@capacitor/" + package, registry: "npm", version: version, mark)
    }

    private static func capacitorPlugins(in settings: ByteView, at path: String, limits: Limits) -> [Component] {
        let classes = (try? PlistValue(json: settings, limits: limits))?["packageClassList"]?.strings ?? []
        return classes.uniqued().compactMap { name in
            (name.removing(prefix: "CAP") ?? name).removing(suffix: "Plugin").flatMap {
                capacitorPlugin(
                    pod: "Capacitor" + $0, version: nil, .init(.trace, at: path, "the plug-in class \(name)"))
            }
        }
    }

    /// React Native keeps `{major:0,minor:72,patch:4,prerelease:null}` in its bundle.
    private static func reactNativeVersion(in script: ByteView) -> String? {
        var position = 0
        while let found = script.offset(ofText: "major:", from: position) {
            position = found + 1
            let text = script.clamped(from: found, to: found + 96).filter { !$0.isWhitespace }
            let fields = String(decoding: text, as: UTF8.self).pieces(separatedBy: ",")
            let numbers = zip(fields, ["major:", "minor:", "patch:"]).compactMap {
                $0.removing(prefix: $1).flatMap { UInt16($0) }
            }
            if numbers.count == 3, numbers[0] == 0, fields.dropFirst(3).first?.begins(with: "prerelease:") == true {
                return numbers[1] == 0 ? nil : numbers.map(String.init).joined(separator: ".")
            }
        }
        return nil
    }

    private static func cordovaVersion(in script: ByteView) -> String? {
        guard let label = script.offset(ofText: "_BUILD_LABEL") else { return nil }
        let start = script.endOfRun(from: label + 12, limit: 8) { $0.isOne(of: " ='\"") }
        return PackageVersion.text(in: script, at: start)
    }

    private static func unityVersion(in head: ByteView) -> String? {
        head.indices.lazy.filter { head.peek($0 - 1) == 0 }.compactMap { PackageVersion.text(in: head, at: $0) }
            .first { $0.utf8.contains { $0.isOne(of: "abfp") } }
    }

    /// `module.exports.metadata` maps each plug-in's id to its version.
    private static func cordovaPlugins(in script: ByteView, at path: String, limits: Limits) -> [Component] {
        guard let label = script.offset(ofText: "exports.metadata"), let open = script.offset(ofText: "{", from: label),
            let close = script.offset(ofText: "}", from: open),
            let list = try? PlistValue(json: script.clamped(from: open, to: close + 1), limits: limits)
        else { return [] }
        return list.entries.map { id, version in
            // Before npm, ids were reverse domain names. Apache's plug-ins kept their versions when they moved.
            let name = id.removing(prefix: "org.apache.cordova.").map { "cordova-plugin-" + $0 } ?? id
            return Component(
                name: name, registry: name.pieces(separatedBy: ".").count > 2 ? nil : "npm",
                version: version.string.flatMap { $0.utf8.count <= 40 && PackageVersion($0) != nil ? $0 : nil },
                .init(.trace, at: path, "a Cordova plug-in"))
        }
    }
}

import Bytes
import Documents
import Text

/// The npm packages among an app's web files, by the licence banners that minifiers keep.
enum WebLibraries {
    /// How a line of the banner begins; the version follows.
    private static let banners: [(start: String, package: String)] = [
        ("jQuery v", "jquery"), ("jQuery JavaScript Library v", "jquery"), ("jQuery UI - v", "jquery-ui"),
        ("jQuery Mobile ", "jquery-mobile"), ("jQuery Mobile v", "jquery-mobile"),
        ("jQuery Migrate v", "jquery-migrate"), ("jQuery Validation Plugin - v", "jquery-validation"),
        ("jQuery Validation Plugin v", "jquery-validation"), ("Bootstrap v", "bootstrap"), ("AngularJS v", "angular"),
        ("Angular v", "@angular/core"), ("Vue.js v", "vue"), ("@vue/shared v", "vue"), ("@vue/runtime-core v", "vue"),
        ("vue-router v", "vue-router"), ("vuex v", "vuex"), ("vue-i18n v", "vue-i18n"), ("pinia v", "pinia"),
        ("React Router v", "react-router"), ("@remix-run/router v", "@remix-run/router"), ("DOMPurify ", "dompurify"),
        ("handlebars v", "handlebars"), ("Underscore.js ", "underscore"), ("Backbone.js ", "backbone"),
        ("Lo-Dash ", "lodash"), ("lodash ", "lodash"), ("Axios v", "axios"), ("axios v", "axios"),
        ("Knockout JavaScript library v", "knockout"), ("Socket.IO v", "socket.io-client"), ("marked v", "marked"),
        ("JSZip v", "jszip"), ("Framework7 ", "framework7"), ("Swiper ", "swiper"), ("Chart.js v", "chart.js"),
        ("Leaflet ", "leaflet"), ("Highcharts JS v", "highcharts"), ("TinyMCE version ", "tinymce"),
        ("Quill Editor v", "quill"), ("Hammer.JS - v", "hammerjs"), ("Select2 ", "select2"), ("Video.js ", "video.js"),
        ("DataTables ", "datatables.net"), ("js-yaml ", "js-yaml"), ("markdown-it ", "markdown-it"),
    ]
    /// All have the banner "React", each with a version of its own and its file's name on the next line.
    private static let reactPackages = ["react", "react-dom", "react-is", "scheduler"]
    private static let bannerLength = 240
    private static let mostBanners = 2000

    static func canBeIn(fileAt path: String) -> Bool {
        [".js", ".mjs", ".js.LICENSE.txt"].contains(where: path.ends)
            || (path.ends(with: "/package.json") && path.includes("node_modules/"))
    }

    static func components(inFile path: String, _ bytes: ByteView, limits: Limits) -> [Component] {
        if path.fileName == "package.json" {
            guard let name = package(holding: path), let manifest = try? PlistValue(json: bytes, limits: limits),
                manifest["name"]?.string == name, let version = manifest["version"]?.string, version.utf8.count <= 40,
                PackageVersion(version) != nil
            else { return [] }
            return [Component(name: name, registry: "npm", version: version, .init(.trace, at: path, "its manifest"))]
        }
        let text = TextEncoding(sniffing: bytes).isWide ? bytes.decodedText : nil
        let found = text.map { $0.withView(packages(inScript:)) } ?? packages(inScript: bytes)
        return found.uniqued { [$0.name, $0.version] }.map {
            Component(name: $0.name, registry: "npm", version: $0.version, .init(.trace, at: path, "its banner"))
        }
    }

    /// The package whose folder in `node_modules` holds a file.
    static func package(holding path: String) -> String? {
        let folders = path.pathComponents.dropLast()
        guard let index = folders.lastIndex(of: "node_modules"), let first = folders.dropFirst(index + 1).first,
            !first.begins(with: ".")
        else { return nil }
        guard first.begins(with: "@") else { return first }
        return folders.dropFirst(index + 2).first.map { first + "/" + $0 }
    }

    private static func packages(inScript script: ByteView) -> [(name: String, version: String?)] {
        // Both begin with a byte that is rare in scripts.
        var starts = [script.matches("\u{feff}") ? 3 : 0]
        for mark in [ByteView("*!"), ByteView("@license")] {
            var position = 0
            while starts.count < mostBanners, let found = script.offset(of: mark, from: position) {
                starts.append(found)
                position = found + mark.count
            }
        }
        return starts.compactMap { package(inBanner: script.clamped(from: $0, to: $0 + bannerLength)) }
    }

    private static func package(inBanner banner: ByteView) -> (name: String, version: String?)? {
        let comment = banner.clamped(from: 0, to: banner.offset(ofText: "*/") ?? banner.count)
        let lines = comment.string.pieces(separatedBy: "\n").map { line in
            let text = line.withView { $0.clamped(from: $0.endOfRun(from: 0) { $0.isOne(of: "/*! \t") }).string }
                .trimmed
            return text.removing(prefix: "@license ") ?? text.removing(prefix: "@preserve ") ?? text
        }.filter { !$0.isEmpty && $0 != "@license" }
        // Further down, a plug-in names what it needs.
        guard let title = lines.first else { return nil }
        let next = lines.dropFirst().first ?? ""
        func version(in line: String, after start: String) -> String? {
            line.removing(prefix: start)?.withView { PackageVersion.text(in: $0, at: 0) }
        }
        if title == "moment.js" { return ("moment", version(in: next, after: "version : ")) }
        if let file = next.pieces(separatedBy: ".").first, reactPackages.contains(file),
            title == "React" || title.begins(with: "React v")
        {
            return (file, version(in: title, after: "React v"))
        }
        return banners.lazy.compactMap { start, name in version(in: title, after: start).map { (name, $0) } }.first
    }
}

extension RuntimeClues {
    /// A React Native app keeps its packages' images under their folders, and some web apps copy the folders whole.
    package static func package(withFileAt path: String) -> Component? {
        guard let name = WebLibraries.package(holding: path) else { return nil }
        let folder = path.lineage.first { $0.ends(with: "node_modules/" + name) } ?? path
        return Component(name: name, registry: "npm", .init(.trace, at: folder, "the package's files"))
    }
}

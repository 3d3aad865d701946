import Bytes
import Container
import Documents
import Facts
import PNG
import Text

/// The app's icon, as a small standard PNG. An icon that cannot be read is no fault of the app, so there is no error.
enum AppIcon {
    /// A file of up to this size is used as it is, unless it needs converting.
    private static let handyBytes = 48_000
    private static let mostBytes = 4_000_000
    private static let longestConvertedSide = 180
    private static let mostAttempts = 12

    /// In Base64.
    static func encoded(of app: AppFacts, in tree: AppTree) -> String? {
        guard let bundle = app.mainBundle else { return nil }
        let reader = EntryReader(limits: Limits())
        for entry in candidates(among: tree.files, info: bundle.info).prefix(mostAttempts) {
            if let png = try? reader.withContents(of: entry, standardPNG) { return Base64.encode(png) }
        }
        return nil
    }

    static func standardPNG(from bytes: ByteView) throws -> [UInt8] {
        let png = try PNGFile(parsing: bytes)
        // Old Cordova apps list their launch screens as icons too.
        guard png.width == png.height else { throw ReadError(.unsupported, "it is not square") }
        if !png.isCgBI, bytes.count <= handyBytes { return png.bytes }
        return try Bitmap(decoding: png).shrunk(toFit: longestConvertedSide).encoded().bytes
    }

    /// Those that Info.plist names, then those with the usual names. Of each kind, the sharpest cheap one is first.
    private static func candidates(among files: [FileEntry], info: PlistValue?) -> [FileEntry] {
        let declared = declaredNames(in: info).map { Set($0.map(family)) }
        let namesFolders = declared.joined().contains { $0.includes("/") }
        let ranked = files.compactMap { file -> (rank: Int, distance: Int, file: FileEntry)? in
            guard namesFolders || !file.path.includes("/"), !file.isLink, (1...mostBytes).contains(file.size),
                file.path.fileExtension == "png" || file.path == "iTunesArtwork"
            else { return nil }
            let name = family(of: file.path)
            let isUsual = name.begins(with: "appicon") || name == "icon" || name == "itunesartwork"
            let isSized = name.begins(with: "icon-") && name.utf8.last?.isDigit == true
            let rank = declared.firstIndex { $0.contains(name) } ?? (isUsual || isSized ? declared.count : nil)
            // A triple-scale file is sharper than a report needs, and takes twice as long to convert.
            let penalty = file.path.includes("@3x") ? 1 : 0
            return rank.map { (2 * $0 + penalty, file.size <= handyBytes ? handyBytes - file.size : file.size, file) }
        }
        return ranked.sorted { ($0.rank, $0.distance, $0.file.path) < ($1.rank, $1.distance, $1.file.path) }.map(\.file)
    }

    /// In the order in which iOS prefers the keys.
    private static func declaredNames(in info: PlistValue?) -> [[String]] {
        let lists =
            ["CFBundleIcons", "CFBundleIcons~ipad"].map { info?[$0]?["CFBundlePrimaryIcon"]?["CFBundleIconFiles"] }
            + ["CFBundleIconFiles", "CFBundleIconFiles~ipad", "CFBundleIconFile"].map { info?[$0] }
        return lists.map { $0?.strings ?? [] }
    }

    /// What the variants of one picture share: "icon" for "Icon@2x~ipad.png".
    private static func family(of name: String) -> String {
        [".png", "~ipad", "~iphone", "@2x", "@3x"].reduce(name.precomposed.asciiLowercased) {
            $0.removing(suffix: $1) ?? $0
        }
    }
}

import Bytes
import Container
import Documents
import Text

/// What a resource's name says about how to read it.
enum ResourceKind {
    private static let plistExtensions: Set = ["plist", "strings", "stringsdict", "xcprivacy", "entitlements", "xcent"]
    private static let citingExtensions: Set = [
        "png", "jpg", "jpeg", "gif", "webp", "heic", "tiff", "svg", "pdf", "car", "icns", "ttf", "otf", "ttc", "woff",
        "woff2", "eot", "mp3", "mp4", "m4a", "mov", "wav", "caf", "aiff", "md", "markdown", "rtf", "h", "map", "cer",
        "crt", "der", "pem", "mobileprovision", "sinf", "supp", "supf", "swiftdoc", "swiftmodule", "swiftinterface",
    ]
    private static let citingNames = [
        "license", "licence", "notice", "acknowledg", "readme", "changelog", "copying", "credits", "authors",
        "package.json", "package-lock.json", "bower.json", "itunesartwork",
    ]

    static func isPropertyList(_ path: String) -> Bool { plistExtensions.contains(path.fileExtension) }

    static func isLibrary(_ path: String) -> Bool { path.fileExtension == "dylib" }

    /// Expo copies the app's own configuration, as JSON, into the bundles of its pods.
    static func isExpoConfiguration(_ path: String) -> Bool {
        ["EXConstants.bundle/app.config", "EXUpdates.bundle/app.manifest"].contains(where: path.ends)
    }

    /// Rules read these, so they are kept whole.
    static func isKept(_ path: String) -> Bool {
        ["Info.plist", "InfoPlist.strings", "capacitor.config.json"].contains(path.fileName)
            || path.fileExtension == "xcprivacy"
    }

    /// Media, fonts, licences and the like hold URLs as credits and metadata, never as endpoints.
    static func citesURLsForReaders(_ path: String) -> Bool {
        if citingExtensions.contains(path.fileExtension) { return true }
        let name = path.fileName.asciiLowercased
        return citingNames.contains(where: name.includes)
    }

    /// A search of its bytes as they are would miss what it holds.
    static func needsDecoding(_ head: ByteView) -> Bool {
        PackedStrings(sniffing: head) != nil || PlistValue.isAnnounced(by: head) || TextEncoding(sniffing: head).isWide
            || CompressedFile(sniffing: head) != nil
    }
}

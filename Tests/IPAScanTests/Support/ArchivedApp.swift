import Documents
import Foundation
import Text

/// A stripped Swift app and its dSYM, laid out as Xcode archives them. Its one source file is `Sources/Vault.swift`.
final class ArchivedApp: Sendable {
    static let file = "Sources/Vault.swift"

    let scratch: Scratch
    private let source: String

    var archive: String { scratch["Shop.xcarchive"] }
    var app: String { archive + "/Products/Applications/Shop.app" }
    var dsym: String { archive + "/dSYMs/Shop.app.dSYM" }
    var dwarfFile: String { dsym + "/Contents/Resources/DWARF/Shop" }

    init(_ source: String, level: ExampleApp.SwiftLevel = .speed, dwarfVersion: Int = 5) throws {
        self.source = source
        scratch = try Scratch()
        let info: PlistValue = ["CFBundleExecutable": "Shop", "CFBundleIdentifier": "dev.shop"]
        try scratch.write("Shop.xcarchive/Products/Applications/Shop.app/Info.plist", text: info.xmlDocument)
        let main = "\n@_cdecl(\"main\") public func main() -> Int32 { 0 }\n"
        let path = try scratch.write("ios/" + Self.file, text: source + main)
        let compile = [Project.root + "/Samples/swift_build.py", "Shop", scratch["Shop.o"], path]
        let objects = try run(compile + [level.rawValue, "-g", "-dwarf-version=\(dwarfVersion)"], in: scratch["ios"])
        let link = "ld64.lld-19 -arch arm64 -platform_version ios 18.0 26.0 -exported_symbol __mh_execute_header"
        try run(
            link.pieces(separatedBy: " ") + ["-dead_strip_dylibs", "-o", app + "/Shop"]
                + objects.checked().pieces(separatedBy: "\n") + ExampleApp.stubs
        ).checked()
        try run(["dsymutil-19", app + "/Shop", "-o", dsym]).checked()
        try run(["llvm-strip-19", app + "/Shop"]).checked()
    }

    /// The number of the first line of the source that has this text.
    func line(with text: String) -> Int? {
        source.components(separatedBy: "\n").firstIndex { $0.includes(text) }.map { $0 + 1 }
    }
}

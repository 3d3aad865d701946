import Bytes
import Cryptography
import Documents
import Foundation
import MachO
import Testing

/// Replaces the linker's signature with one that also covers entitlements, Info.plist and the resources.
enum AdHocSigner {
    private static let pageSize = 4096

    static func sign(
        bundle: String, executable: String, entitlements: PlistValue, version: Int = 0x20400,
        alsoSealing extra: [String: PlistValue] = [:]
    ) throws {
        let seal = try writeSeal(bundle: bundle, executable: executable, extra: extra)
        let entitlementsBlob = blob(0xfade_7171, Array(entitlements.xmlDocument.utf8))
        let unused = [UInt8](repeating: 0, count: 32)
        let special = try [
            Digest.sha256.hash(entitlementsBlob), unused, Digest.sha256.hash(seal), unused,
            Digest.sha256.hash(contents(of: bundle + "/Info.plist")),
        ]
        func signature(over code: [UInt8]) -> [UInt8] {
            let pages = stride(from: 0, to: code.count, by: pageSize).map {
                Digest.sha256.hash(Array(code[$0..<min($0 + pageSize, code.count)]))
            }
            let identifier = Array("dev.shop\0".utf8)
            var directory = words(
                version, 2, 88 + identifier.count + 32 * special.count, 88, special.count, pages.count, code.count)
            directory += [32, 2, 0, 12] + [UInt8](repeating: 0, count: 48) + identifier
            directory = blob(0xfade_0c02, directory + (special + pages).joined())
            return blob(0xfade_0cc0, words(2, 0, 28, 5, 28 + directory.count) + directory + entitlementsBlob)
        }

        var code = try contents(of: bundle + "/" + executable)
        let layout = try code.withView { bytes in
            let image = try MachOFile.slices(of: bytes)[0]
            let linkEdit = try #require(image.commands.last { $0.kind == .segment64 })
            return try (
                command: image.offset(of: #require(image.command(.codeSignature)).bytes),
                start: image.offset(of: #require(image.signature)),
                segment: image.offset(of: linkEdit.bytes), segmentStart: #require(image.segments.last).fileOffset
            )
        }
        code.removeSubrange(layout.start...)
        let size = signature(over: code).count
        code.store(UInt32(size), at: layout.command + 12)
        for field in [32, 48] {
            code.store(UInt64(layout.start + size - layout.segmentStart), at: layout.segment + field)
        }
        try Data(code + signature(over: code)).write(to: URL(fileURLWithPath: bundle + "/" + executable))
    }

    private static func writeSeal(bundle: String, executable: String, extra: [String: PlistValue]) throws -> [UInt8] {
        var files = extra
        for path in try FileManager.default.subpathsOfDirectory(atPath: bundle)
        where ![executable, "Info.plist", "_CodeSignature/CodeResources"].contains(path) {
            files[path] = (try? contents(of: bundle + "/" + path)).map { ["hash2": .data(Digest.sha256.hash($0))] }
        }
        let seal: PlistValue = [
            "files2": .dictionary(files), "rules2": ["^.*": true, #"^Info\.plist$"#: ["omit": true, "weight": 20]],
        ]
        try FileManager.default.createDirectory(atPath: bundle + "/_CodeSignature", withIntermediateDirectories: true)
        try Data(seal.xmlDocument.utf8).write(to: URL(fileURLWithPath: bundle + "/_CodeSignature/CodeResources"))
        return Array(seal.xmlDocument.utf8)
    }

    private static func blob(_ magic: Int, _ body: [UInt8]) -> [UInt8] { words(magic, body.count + 8) + body }

    private static func words(_ values: Int...) -> [UInt8] {
        values.flatMap { value in [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) } }
    }
}

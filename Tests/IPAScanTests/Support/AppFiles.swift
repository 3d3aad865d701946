import Bytes
import Container
import Documents
import Foundation
import Report
import Rules
import Scanning
import Text

/// An app's files in memory, to be changed and packed again.
struct AppFiles: Sendable, Equatable {
    private static let minimalApp = Result { try AppFiles(building: [.unsigned]) }

    var byPath: [String: [UInt8]] = [:]

    /// `Shop` and its Info.plist. It is unsigned, so that no change to it breaks a seal.
    static var minimal: AppFiles { get throws { try minimalApp.get() } }

    init(_ tree: AppTree) throws {
        let reader = EntryReader(limits: Limits())
        for entry in tree.files { byPath[entry.path] = try reader.withContents(of: entry, \.array) }
    }

    init(at path: String) throws { try self.init(AppTree(opening: path, limits: Limits())) }

    init(building example: Example) throws {
        let app = try ExampleApp(example)
        defer { withExtendedLifetime(app) {} }
        try self.init(at: app.path)
    }

    subscript(path: String) -> [UInt8] { byPath[path] ?? [] }

    func setting(_ path: String, to bytes: [UInt8]?) -> AppFiles {
        var copy = self
        copy.byPath[path] = bytes
        return copy
    }

    func setting(_ path: String, text: String) -> AppFiles { setting(path, to: Array(text.utf8)) }

    func settingInfo(_ key: String, to value: PlistValue?) throws -> AppFiles {
        var info = try self["Info.plist"].withView { try PlistValue(parsing: $0, limits: Limits()) }.dictionary ?? [:]
        info[key] = value
        return setting("Info.plist", text: PlistValue.dictionary(info).xmlDocument)
    }

    /// Returns the folder's path.
    @discardableResult func write(to folder: String, in scratch: Scratch) throws -> String {
        for (path, bytes) in byPath { try scratch.write(folder.appending(path: path), bytes) }
        return scratch[folder]
    }

    func audit(configure: (inout Auditor) -> Void = { _ in }) throws -> Report {
        try IPAScanTests.audit(bytes: ArchiveBuilder(self).bytes, configure: configure)
    }
}

func audit(bytes: [UInt8], configure: (inout Auditor) -> Void = { _ in }) throws -> Report {
    let scratch = try Scratch()
    return try withExtendedLifetime(scratch) { try audit(scratch.write("Shop.ipa", bytes), configure: configure) }
}

extension AppTree {
    init(_ archive: [UInt8], limits: Limits = Limits()) throws {
        try self.init(.memory(archive), named: "Shop.ipa", limits: limits)
    }
}

extension Report {
    /// Without the one key that repacking may change.
    var withoutInput: Report {
        var report = self
        report.input = Input(name: "", bytes: 0, sha256: "")
        return report
    }

    func limitation(at path: String) -> String { limitations.first { $0.path == path }?.reason ?? "" }
}

/// Why `work` refused its input, or nil if it did not.
func readError<Value>(_ work: () throws -> Value) -> ReadError? {
    do {
        _ = try work()
        return nil
    } catch {
        return ReadError(error)
    }
}

extension String {
    func encoded(as encoding: String.Encoding) -> [UInt8] { data(using: encoding).map(Array.init) ?? [] }
}

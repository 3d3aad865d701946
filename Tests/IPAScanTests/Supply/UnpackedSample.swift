import Documents
import Foundation
import Report
import Testing
import Text

/// The sound sample as a folder that a test may change. Another tool signed it, so it shares none of our readings.
final class UnpackedSample {
    static let framework = "Frameworks/ParcelTrack.framework"

    private let scratch: Scratch
    private static let root = "Payload/SoundShop.app"

    init() throws {
        scratch = try Scratch()
        try run(["unzip", "-q", Project.soundSample, "-d", scratch.path]).checked()
    }

    subscript(name: String) -> String { scratch[Self.root.appending(path: name)] }

    func write(_ name: String, _ bytes: [UInt8]) throws { try scratch.write(Self.root + "/" + name, bytes) }

    func remove(_ name: String) throws { try FileManager.default.removeItem(atPath: self[name]) }

    /// Changes the case of the first letter of `text`, which leaves any format readable.
    func flip(_ text: String, in name: String, last: Bool = false) throws {
        var bytes = try contents(of: self[name])
        let range = try #require(Data(bytes).range(of: Data(text.utf8), options: last ? .backwards : []))
        bytes[range.lowerBound] ^= 0x20
        try write(name, bytes)
    }

    func audit(zipped: Bool = false) throws -> Report {
        if zipped { try run(["zip", "-qry", "App.ipa", "Payload"], in: scratch.path).checked() }
        return try withExtendedLifetime(self) { try IPAScanTests.audit(zipped ? scratch["App.ipa"] : self[""]) }
    }
}

extension Report {
    /// Each change that `signing.modified` names, as "path: what".
    var changes: [String] { evidence(of: "signing.modified").map { "\($0.path): \($0.detail ?? "")" } }

    func details(of rule: String) -> [String] { evidence(of: rule).compactMap(\.detail) }
}

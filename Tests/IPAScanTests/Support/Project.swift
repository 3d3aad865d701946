import Foundation
import Report
import Scanning
import Text
import Time

/// Where things are in the checkout.
enum Project {
    static let root = (0..<4).reduce(#filePath) { path, _ in path.parentPath }
    static let weakSample = root + "/Samples/WeakShop.ipa"
    static let soundSample = root + "/Samples/SoundShop.ipa"
    /// Public test data beside the checkout. Tests that need it are skipped where it is absent.
    static let sharedData = root.parentPath + "/shared/data"
    static let hasSharedData = FileManager.default.fileExists(atPath: sharedData)
    /// The day on which the tests and `Reports/` judge expiry.
    static let day = "2026-12-01"

    static var executable: String {
        let tests = Bundle(for: Scratch.self).bundleURL
        return (tests.pathExtension == "xctest" ? tests.deletingLastPathComponent() : tests).path + "/ipascan"
    }
}

/// Audits in this process.
func audit(_ path: String, configure: (inout Auditor) -> Void = { _ in }) throws -> Report {
    var auditor = Auditor()
    auditor.asOf = Timestamp(Project.day) ?? .today
    configure(&auditor)
    return try auditor.audit(path)
}

func contents(of path: String) throws -> [UInt8] { Array(try Data(contentsOf: URL(fileURLWithPath: path))) }

func text(of path: String) throws -> String { String(decoding: try contents(of: path), as: UTF8.self) }

extension Report {
    func findings(of rule: String) -> [Finding] { findings.filter { $0.rule == rule } }
    func evidence(of rule: String) -> [Evidence] { findings(of: rule).flatMap(\.evidence) }
    func status(of rule: String) -> Check.Status? { checks.first { $0.rule == rule }?.status }
}

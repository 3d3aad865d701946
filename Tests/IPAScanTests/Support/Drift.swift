import Bytes
import Foundation
import Testing
import Text

/// Holds a generated file of the checkout to `expected`, or writes it when IPASCAN_REWRITE is set.
/// `make docs` rewrites through every suite whose name ends in `DriftTests`.
func expectNoDrift(in path: String, from expected: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
    let file = Project.root.appending(path: path)
    if ProcessInfo.processInfo.environment["IPASCAN_REWRITE"] != nil {
        try FileManager.default.createDirectory(atPath: file.parentPath, withIntermediateDirectories: true)
        try Data(expected.utf8).write(to: URL(fileURLWithPath: file))
    }
    let stored = try contents(of: file)
    guard !stored.elementsEqual(expected.utf8) else { return }
    let line = 1 + zip(stored, expected.utf8).prefix { $0 == $1 }.count { $0.0.is("\n") }
    let target = path.hasPrefix("Reports/") ? "reports" : "docs"
    Issue.record("\(path) is out of date from line \(line); run `make \(target)`", sourceLocation: sourceLocation)
}

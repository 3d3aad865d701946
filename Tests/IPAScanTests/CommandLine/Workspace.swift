import Foundation
import Report
import Scanning
import Text
import Time

/// A working folder with the samples as `weak.ipa` and `sound.ipa`, and a failed download as `broken.ipa`.
struct Workspace {
    let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.write("weak.ipa", contents(of: Project.weakSample))
        try scratch.write("sound.ipa", contents(of: Project.soundSample))
        try scratch.write("broken.ipa", text: "<html>Please sign in</html>")
    }

    /// Runs `sh` there, where `scan` is `ipascan scan` on the tests' day.
    func shell(_ script: String) throws -> Finished {
        let setup = "PATH=\"$TOOLS:$PATH\"; scan() { ipascan scan --as-of \(Project.day) \"$@\"; }\n"
        return try IPAScanTests.run(
            ["sh", "-c", setup + script], in: scratch.path,
            environment: ["TOOLS": Project.executable.parentPath, "ROOT": Project.root])
    }

    func write(_ name: String, _ text: String) throws { try scratch.write(name, text: text) }
    func read(_ name: String) throws -> String { try text(of: scratch[name]) }
    func has(_ name: String) -> Bool { FileManager.default.fileExists(atPath: scratch[name]) }
    func names(in folder: String) throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: scratch[folder]).sorted()
    }

    func report(_ name: String) throws -> Report { try Report(loading: scratch[name]) }
    func summary(_ folder: String) throws -> BatchSummary {
        try BatchSummary(loading: scratch[folder + "/summary.json"])
    }

    static func isInstalled(_ program: String) -> Bool {
        (try? IPAScanTests.run(["sh", "-c", "command -v \(program)"]))?.status == 0
    }
}

extension Finished {
    var lastMessage: String { errors.pieces(separatedBy: "\n").last ?? "" }
    var printedReport: Report { get throws { try JSON.decode(Report.self, from: Array(output.utf8)) } }
    var printedSummary: BatchSummary { get throws { try JSON.decode(BatchSummary.self, from: Array(output.utf8)) } }
}

import Bytes
import Cryptography
import Platform
import Renderers
import Report
import Scanning
import Text

/// The folder of `--output-dir`. Its summary is removed first and written last, so it marks a finished run.
package struct ResultFolder: Codable, Sendable {
    /// What `--resume` needs to know of one app. It is written after the reports, and vouches for their bytes.
    struct Receipt: Codable {
        var version = 1
        /// A digest of the tool's version, the date, the options and the files that they name.
        let conditions: String
        let inputSha256: String
        let files: [String]
        let result: AppResult
        let outline: String
    }

    static let summaryName = "summary.json"
    private static let indexName = "index.html"
    private static let receipts = ".resume"

    let path: String

    package init(path: String) { self.path = path }

    subscript(name: String) -> String { (path.ends(with: "/") ? path : path + "/") + name }

    /// Where a run keeps its results while this folder is its baseline.
    var latest: ResultFolder { ResultFolder(path: self["latest"]) }

    /// Those that a run on these inputs writes.
    package func files(for inputs: InputList) -> [String] {
        let names = inputs.inputs.flatMap { [$0.name + ".json", $0.name + ".html"] }
        return (names + [Self.summaryName, Self.indexName]).map { self[$0] }
    }

    /// Copies the reports that a summary names, and finishes as `finish` does.
    func takeOver(_ summary: BatchSummary, from source: ResultFolder, index: () throws -> String) -> [ReadError] {
        let stems = summary.apps.compactMap { $0.report?.removing(suffix: ".json") }
        do {
            for name in stems.flatMap({ [$0 + ".json", $0 + ".html"] }) {
                let bytes = try concerning(source[name]) { try File(reading: source[name]).readToEnd() }
                try write(bytes.withView(\.string), to: name)
            }
        } catch {
            return [ReadError(error)]
        }
        return finish(summary: summary, index: index)
    }

    func prepare() throws {
        try concerning("cannot write to \(path)") {
            let folder = try Folder(creating: path)
            for name in [Self.summaryName, Self.indexName] { folder.remove(Folder.Name(name)) }
        }
    }

    /// Those of a process that was killed outright, in this run or an earlier one.
    func removeDrafts() {
        for folder in [path, self[Self.receipts]].compactMap({ try? Folder($0) }) {
            for (name, _) in (try? folder.children()) ?? [] where File.isDraft(name.text) { folder.remove(name) }
        }
    }

    /// Writes both reports and returns their digests. If that fails, so does the app.
    @discardableResult func store(_ report: Report, of input: Input, noting result: inout AppResult) -> [String]? {
        do {
            let digests = try [Format.json, .html].map { format in
                let text = try format.render(report)
                try write(text, to: "\(input.name).\(format.rawValue)")
                return text.digest.hex
            }
            result.app.report = input.name + ".json"
            return digests
        } catch {
            result = AppResult(input, failure: error)
            return nil
        }
    }

    /// So that nothing from an earlier run stands for an app that now has no report. Other files stay.
    func discardReports(of input: Input) {
        guard (try? Report(loading: self[input.name + ".json"])) != nil else { return }
        for ending in [".json", ".html"] { try? Folder(path).remove(Folder.Name(input.name + ending)) }
    }

    func store(_ receipt: Receipt, of input: Input) throws {
        _ = try Folder(creating: self[Self.receipts])
        try write(JSON.text(of: receipt), to: Self.receipts + "/" + input.name)
    }

    /// Nil unless it was given under these conditions, and its reports are still as they were written.
    func receipt(of input: Input, conditions: String) -> Receipt? {
        guard let bytes = try? File(reading: self[Self.receipts + "/" + input.name]).readToEnd(),
            let receipt = try? JSON.decode(Receipt.self, from: bytes), receipt.version == 1,
            receipt.conditions == conditions, receipt.result.app.input == input.path,
            receipt.files == [".json", ".html"].compactMap({ try? ContentDigest.ofFile(self[input.name + $0]) })
        else { return nil }
        return receipt
    }

    /// A summary names reports relative to itself, and only those in or below its own folder.
    package func summary(_ original: BatchSummary, seenFrom file: String?) -> BatchSummary {
        guard let file, !file.begins(with: "/dev/") else { return original }
        let (here, there) = (
            Environment.absolutePath(path), Environment.absolutePath((file.removing(suffix: file.fileName) ?? "") + ".")
        )
        let route = here == there ? "" : there.flatMap { here?.removing(prefix: $0 == "/" ? $0 : $0 + "/") }
        var summary = original
        summary.apps.editEach { $0.report = $0.report.flatMap { route?.appending(path: $0) } }
        return summary
    }

    /// Tries both files, and returns what went wrong.
    func finish(summary: BatchSummary, index: () throws -> String) -> [ReadError] {
        var errors: [ReadError] = []
        do { try write(index(), to: Self.indexName) } catch { errors.append(ReadError(error)) }
        do { try write(JSON.text(of: summary), to: Self.summaryName) } catch { errors.append(ReadError(error)) }
        return errors
    }

    private func write(_ text: String, to name: String) throws {
        try concerning("cannot write \(self[name])") { try File.writeAtomically(text, to: self[name]) }
    }
}

import Bytes
import Cryptography
import Platform
import Report
import Text

package struct Input: Codable, Sendable {
    /// As it was given or found.
    package let path: String
    /// A search found it, and it is dropped if it turns out to hold no app.
    package let isGuess: Bool
    /// Why it cannot even be tried.
    package let problem: String?
    /// Where it stands in the whole batch, of which a shard has only a part.
    var position = 0
    /// That of its result files, without an extension.
    var name = ""

    package init(_ path: String, isGuess: Bool = false, problem: String? = nil) {
        (self.path, self.isGuess, self.problem) = (path, isGuess, problem)
    }
}

/// The inputs of one run, in order and each once.
package struct InputList: Sendable {
    /// One of several parts of a batch.
    package struct Shard: Sendable {
        let index: Int
        let count: Int

        /// `index` counts from 0.
        package init?(index: Int, count: Int) {
            guard (1...100_000).contains(count), (0..<count).contains(index) else { return nil }
            self.index = index
            self.count = count
        }
    }

    package private(set) var inputs: [Input]
    /// Whether the result is a summary rather than one app's report. It does not depend on how many apps are found.
    package let isBatch: Bool
    private(set) var shard: BatchSummary.Shard?

    package var paths: [String] { inputs.map(\.path) }

    /// Searches the folders among `given`. One app is no batch, unless `isBatch` says so or there is a shard.
    package init(_ given: [String], isBatch: Bool = false, shard: Shard? = nil, warn: @escaping (String) -> Void) {
        let searches = given.map(AppSearch(warn: warn).inputs(in:))
        let named = Set(given)
        let all = zip(given, searches).flatMap { path, found in
            found?.map { $0.isGuess && named.contains($0.path) ? Input($0.path) : $0 } ?? [Input(path)]
        }
        // Swift would take two Unicode forms of a name for one, but they are two files.
        self.init(
            numbering: all.uniqued { Array($0.path.utf8) },
            isBatch: given.count > 1 || searches.contains { $0 != nil } || isBatch || shard != nil)
        if let shard { keep(shard) }
    }

    /// Inputs that have no name yet get one.
    init(numbering inputs: [Input], isBatch: Bool) {
        (self.inputs, self.isBatch) = (inputs, isBatch)
        // File systems may ignore case, and `summary` and `index` are taken.
        var claims = ["summary": [false, false], "index": [false, false]]
        let stems = inputs.map(\.stem)
        for (input, stem) in zip(inputs, stems) { claims[stem.lowercased(), default: []].append(input.isGuess) }
        let rivals = claims.mapValues { (all: $0.count, certain: $0.count { !$0 }) }
        for (position, input) in inputs.enumerated() {
            self.inputs[position].position = position
            guard input.name.isEmpty, let rivals = rivals[stems[position].lowercased()] else { continue }
            let isSole = rivals.all == 1 || !input.isGuess && rivals.certain == 1
            self.inputs[position].name = stems[position] + (isSole ? "" : "-" + input.path.digest.prefix(6).hex)
        }
    }

    /// An input's shard depends on its own path alone, so a longer list moves no app to another shard.
    private mutating func keep(_ part: Shard) {
        let digest = paths.joined(separator: "\0").digest.hex
        shard = BatchSummary.Shard(index: part.index, count: part.count, inputsSha256: digest)
        inputs.removeAll { input in
            let number: Int = input.path.digest.prefix(7).reduce(0) { $0 * 256 + Int($1) }
            return number % part.count != part.index
        }
    }

    /// Those in a file with one on each line. The path `-` is standard input.
    package static func paths(listedIn path: String) throws -> [String] {
        let bytes = try (path == "-" ? File.standardInput : File(reading: path)).readToEnd()
        let text = String(decoding: bytes.withView(\.decodedText), as: UTF8.self)
        guard !text.utf8.contains(0) else { throw ReadError(.malformed, "it is not a text with a path on each line") }
        return text.substituting("\r", with: "\n").pieces(separatedBy: "\n").map(\.trimmed)
            .filter { !$0.isEmpty && !$0.begins(with: "#") }
    }
}

extension Input {
    /// Safe as a file's name on any system, and as a link.
    fileprivate var stem: String {
        guard path != "-" else { return "stdin" }
        let last = path.pathComponents.last ?? "."
        let name = [".", ".."].contains(last) ? Environment.absolutePath(path)?.fileName ?? "" : last
        let isPackaged = ["ipa", "app", "zip", "xcarchive", "framework", "appex"].contains(name.fileExtension)
        var stem = ""
        for scalar in (isPackaged ? name.fileStem : name).precomposed.unicodeScalars where stem.utf8.count < 120 {
            let isSafe =
                scalar.properties.isAlphabetic || ("0"..."9").contains(scalar)
                || !stem.isEmpty && " ()+,-.@_".unicodeScalars.contains(scalar)
            stem.unicodeScalars.append(isSafe ? scalar : "_")
        }
        return stem.isEmpty ? "app" : stem
    }
}

extension String {
    var digest: [UInt8] { withView(Digest.sha256.hash) }
}

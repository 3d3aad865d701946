import Platform
import Scanning
import Text

/// The files that a run reads, by whatever path they are reached. A folder stands for all that is in it.
package struct ReadFiles {
    private let paths: Set<String>

    package init(_ given: [String]) {
        paths = Set(given.compactMap { Environment.absolutePath($0 == "-" ? "/dev/stdin" : $0) })
    }

    /// Whether writing there would replace one of them.
    func includes(_ output: String) -> Bool {
        guard FileStatus(of: output)?.kind == .file, let path = Environment.absolutePath(output) else { return false }
        return path.lineage.contains(where: paths.contains)
    }

    package func refuse(replacing outputs: [String]) throws {
        if let output = outputs.first(where: includes) {
            throw UsageError("\(output) is an input of this run, and no output may replace it")
        }
    }
}

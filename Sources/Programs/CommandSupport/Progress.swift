import Batches
import Bytes
import Platform
import Renderers

/// A bar on a terminal, and a line for each app in a log.
struct Progress {
    private let total: Int
    private let showsBar = File.standardError.isTerminal && Environment["TERM"] != "dumb"
    private let start = Environment.monotonicMilliseconds
    private var done = 0

    init(total: Int) { self.total = total }

    func begin() { drawBar() }

    mutating func advance(past result: AppResult) {
        done += 1
        let app = result.app
        if !showsBar || app.status == .error && !result.isDropped {
            let outcome = result.isDropped ? "skipped" : app.status.rawValue
            let score = app.securityScore.map { "security \($0)" } ?? app.score.map { "score \($0)" }
            let notes = [score, result.isResumed ? "unchanged" : nil, app.error]
            clear()
            Console.tell(
                "[\(done)/\(total)] \(app.input): " + ([outcome] + notes.compactMap { $0 }).joined(separator: ", "))
        }
        drawBar()
    }

    func clear() {
        if showsBar { try? File.standardError.write("\r\u{1b}[K") }
    }

    private func drawBar() {
        guard showsBar, total > 0 else { return }
        let left = done == 0 ? 0 : (Environment.monotonicMilliseconds - start) / 1000 * (total - done) / done
        let caption = " \(done)/\(total)" + (left == 0 ? "" : ", \(left < 120 ? "\(left) s" : "\(left / 60) min") left")
        let columns = File.standardError.terminalColumns
        let width = min(40, max(4, (columns == 0 ? 80 : columns) - 32))
        let bar = String(repeating: "#", count: width * done / total).padded(to: width)
        try? File.standardError.write("\r[\(bar)]\(caption)\u{1b}[K")
    }
}

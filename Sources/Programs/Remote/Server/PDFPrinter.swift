import Bytes
import Platform
import Renderers
import Report
import Text

/// Prints the HTML report with a headless Chromium.
struct PDFPrinter: Sendable {
    private static let programs = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
    private static let limits = ChildLimits(seconds: 180)
    /// The report needs no network, so the browser's own services get none either.
    private static let flags = [
        "--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-pdf-header-footer",
        "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]

    let store: Store
    let queue: WorkQueue

    func pdf(of report: Report) throws -> [UInt8] {
        let folders = Environment["PATH"]?.pieces(separatedBy: ":") ?? []
        let candidates = Self.programs.flatMap { name in folders.map { $0 + "/" + name } }
        guard let browser = candidates.first(where: { FileStatus(of: $0)?.kind == .file }) else {
            throw ReadError(
                .unsupported,
                "Chromium is not installed on the server. Install it, or get the HTML from /api/v1/report.")
        }
        // One subject for all, since a browser takes far more memory than a scan.
        return try queue.run(on: "pdf") {
            try store.withScratchFolder { try print(report, with: browser, in: $0) }
        }
    }

    private func print(_ report: Report, with browser: String, in folder: String) throws -> [UInt8] {
        let (page, pdf, log) = (folder + "/report.html", folder + "/report.pdf", folder + "/log")
        try File(creating: page).write(Format.html.render(report))
        // Chromium refuses to start its sandbox as root.
        let sandbox = Service.isSuperuser ? ["--no-sandbox"] : []
        let child = try Subprocess(
            browser,
            arguments: Self.flags + sandbox + ["--user-data-dir=\(folder)/profile", "--print-to-pdf=" + pdf, page],
            errors: File(creating: log), environment: ["HOME": folder])
        let ending = try Self.limits.wait(for: child, doing: "Chromium")
        guard ending == .exited(0), let bytes = try? File(reading: pdf).readToEnd(), bytes.starts(with: "%PDF".utf8)
        else {
            throw ReadError(
                .system, "Chromium \(ending) and wrote no PDF: \(try Disk.text(at: log).trimmed.suffix(500))")
        }
        return bytes
    }
}

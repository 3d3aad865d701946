import Bytes
import Platform
import Text

/// Prints a page with a headless Chromium.
package struct PDFPrinter: Sendable {
    private static let programs = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
    /// On a Mac, browsers are not on the PATH.
    private static let applications = ["Chromium", "Google Chrome"].map {
        "/Applications/\($0).app/Contents/MacOS/\($0)"
    }
    private static let mostSeconds = 180
    /// The report needs no network, so the browser's own services get none either.
    private static let flags = [
        "--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-pdf-header-footer",
        "--generate-pdf-document-outline", "--disable-background-networking", "--disable-component-update",
        "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
    ]

    private let browser: String

    /// Nil if there is no Chromium.
    package init?() {
        let folders = Environment["PATH"]?.pieces(separatedBy: ":") ?? []
        let candidates = Self.programs.flatMap { name in folders.map { $0 + "/" + name } } + Self.applications
        guard let browser = candidates.first(where: { FileStatus(of: $0)?.kind == .file }) else { return nil }
        self.browser = browser
    }

    /// `folder` is an empty one, for the browser's files.
    package func pdf(of html: String, in folder: String) throws -> [UInt8] {
        let page = folder + "/report.html"
        let pdf = folder + "/report.pdf"
        let log = folder + "/log"
        try File(creating: page).write(html)
        // Chromium refuses to start its sandbox as root.
        let sandbox = Service.isSuperuser ? ["--no-sandbox"] : []
        let child = try Subprocess(
            browser,
            arguments: Self.flags + sandbox + ["--user-data-dir=\(folder)/profile", "--print-to-pdf=" + pdf, page],
            errors: File(creating: log), environment: ["HOME": folder])
        guard let ending = child.wait(seconds: Self.mostSeconds) else {
            child.kill()
            throw ReadError(.limitExceeded, "Chromium wrote no PDF within \(Self.mostSeconds) s")
        }
        guard ending == .exited(0), let bytes = try? File(reading: pdf).readToEnd(), bytes.starts(with: "%PDF".utf8)
        else {
            let complaint = try File(reading: log).readToEnd().withView(\.string).trimmed.suffix(500)
            throw ReadError(.system, "Chromium \(ending) and wrote no PDF: \(complaint)")
        }
        return bytes
    }
}

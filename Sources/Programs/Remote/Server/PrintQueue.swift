import Bytes
import CommandSupport
import Renderers
import Report

/// Prints reports one at a time, since a browser takes far more memory than a scan.
struct PrintQueue: Sendable {
    let store: Store
    let queue: WorkQueue

    func pdf(of report: Report) throws -> [UInt8] {
        guard let printer = PDFPrinter() else {
            throw ReadError(
                .unsupported,
                "Chromium is not installed on the server. Install it, or get the HTML from /api/v1/report.")
        }
        return try queue.run(on: "pdf") {
            try store.withScratchFolder { try printer.pdf(of: Format.html.render(report), in: $0) }
        }
    }
}

import Report

/// The audit of one app. This is all of ipascan that other Swift programs can use.
public struct Audit: Sendable {
    private let report: Report

    /// Audits the IPA, `.app`, `.xcarchive`, zip, framework or Mach-O file at `path`. Secrets are masked.
    ///
    /// - Parameter hardened: Whether to demand the defences of OWASP's L2 and R profiles too.
    /// - Throws: An error whose description names the cause, when there is no app to audit.
    public init(path: String, hardened: Bool = false) throws {
        var auditor = Auditor()
        auditor.profile = hardened ? .hardened : .standard
        report = try auditor.audit(path)
    }

    /// From 0 to 100, or nil when the app could not be read completely.
    public var score: Int? { report.score.overall }

    /// The whole report, as `ipascan scan --format json` prints it.
    public func json() throws -> String { try JSON.text(of: report) }
}

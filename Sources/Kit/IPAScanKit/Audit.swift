import Bytes
import Platform
import Renderers
import Report
import Scanning

/// The audit of one app: what was found, and whether the app passes the gate.
///
///     var options = Audit.Options()
///     options.failOn = .high
///     let audit = try await Audit.scan("Shop.ipa", options: options)
///     if audit.verdict != .passed { print(try audit.rendered(as: .terminal)) }
public struct Audit: Sendable {
    /// The outcome of the gate.
    public enum Verdict: Sendable, Equatable {
        /// The app was read completely, and the gate holds or none is set.
        case passed
        /// The gate fails, with a sentence for each condition that is not met.
        case failed(reasons: [String])
        /// The app could not be read completely, so no gate holds.
        case incomplete(cause: String)
    }

    let report: Report

    /// Whether the app passes the gate of the options and their policy.
    public let verdict: Verdict

    /// Audits the IPA, `.app`, `.xcarchive`, zip, framework or Mach-O file at `path`. Secrets are masked.
    ///
    /// - Parameter hardened: Whether to demand the defences of OWASP's L2 and R profiles too.
    /// - Throws: An ``AuditError``, when there is no app to audit.
    public init(path: String, hardened: Bool = false) throws {
        var options = Options()
        options.profile = hardened ? .hardened : .standard
        try self.init(path: path, options: options)
    }

    /// Audits the app at `path`, and blocks the calling thread until it is done.
    ///
    /// An app that can be read only in part is no error: its ``verdict`` is `incomplete`.
    public init(path: String, options: Options) throws(AuditError) {
        try self.init(path: path, options: options, isCancelled: { false })
    }

    /// Audits the app at `path` on threads of its own.
    ///
    /// Cancelling the task stops the scan at the next file or chunk, and throws an error of the kind `cancelled`.
    public static func scan(_ path: String, options: Options = Options()) async throws(AuditError) -> Audit {
        let cancellation = Monitor(false)
        let result: Result<Audit, AuditError> = await withTaskCancellationHandler {
            await withCheckedContinuation { continuation in
                let hasStarted = Threads.detach {
                    let result = Result { () throws(AuditError) in
                        try Audit(path: path, options: options) { cancellation.update { $0 } }
                    }
                    continuation.resume(returning: result)
                }
                if !hasStarted {
                    continuation.resume(returning: .failure(AuditError(.system, "no thread can be started")))
                }
            }
        } onCancel: {
            cancellation.update { $0 = true }
        }
        return try result.get()
    }

    /// Opens a JSON report that an earlier audit wrote, and judges it anew.
    ///
    /// Of the options, the gate, the baseline and the policy's severities and exceptions apply. The policy's custom
    /// rules do not, since they need the app.
    public init(reportAt path: String, options: Options = Options()) throws(AuditError) {
        do {
            let judge = try options.judge()
            self.init(try Report(loading: path), of: path, judge: judge)
        } catch {
            throw AuditError(error)
        }
    }

    private init(path: String, options: Options, isCancelled: @escaping @Sendable () -> Bool) throws(AuditError) {
        do {
            let judge = try options.judge()
            var auditor = try options.auditor(for: judge)
            auditor.limits.isCancelled = isCancelled
            self.init(try auditor.audit(path), of: path, judge: judge)
        } catch {
            throw isCancelled() ? .cancellation : AuditError(error)
        }
        // A step that was cut short may have left no more than a gap in the report.
        if isCancelled() { throw .cancellation }
    }

    private init(_ finished: Report, of input: String, judge: Judge) {
        report = judge.applied(to: finished, of: input)
        verdict =
            switch judge.verdict(on: report) {
            case .passed: .passed
            case .failed(let reasons): .failed(reasons: reasons)
            case .incomplete(let cause): .incomplete(cause: cause)
            }
    }

    /// What the app says of itself.
    public var app: App { App(report.app) }

    /// From 0 to 100, or nil when the app could not be read completely.
    public var score: Int? { report.score.overall }

    /// The score of the security findings alone, without those on how the build was made. It is also nil for a stored
    /// report that has none.
    public var securityScore: Int? { report.score.security?.score }

    /// Whether some of the app's code could not be read, so that the score may be too good.
    public var isProvisional: Bool { report.score.provisional }

    /// Worst first, without the places that the policy accepts.
    public var findings: [Finding] { report.findings.map(Finding.init) }

    /// The places that the policy accepts.
    public var acceptedFindings: [Finding] { report.suppressed.map(Finding.init) }

    /// What could not be read, and why.
    public var limitations: [Limitation] { report.limitations.map(Limitation.init) }

    /// The whole report, as `ipascan scan --format json` prints it.
    public func json() throws -> String { try rendered(as: .json) }

    /// The whole report, as `ipascan scan` writes it in that format.
    public func rendered(as format: Format) throws(AuditError) -> String {
        do {
            return try format.renderer.render(report)
        } catch {
            throw AuditError(error)
        }
    }
}

import Bytes
import Components
import Container
import Facts
import Inspection
import Platform
import Report
import Rules
import Text
import Time

/// Takes an input all the way to its report.
package struct Auditor: Sendable {
    /// What can be worked out side by side.
    private enum Part: Sendable {
        case surface(Surface)
        case icon(String?)
        case verdict(([Finding], [Check]))
    }

    private static let longestText = 4000

    package var profile = Profile.standard
    package var asOf = Timestamp.today
    package var limits = Limits()
    package var showsSecrets = false
    package var threadCount = Environment.coreCount
    package var customRules: [CustomRule] = []
    package var models: [String] = []
    package var advisories: Advisories?
    package var debugSymbols = DebugSymbolFiles()
    package var sourceRoot: String?
    /// Whether places get their instructions, which only JSON and HTML show.
    package var quotesCode = true
    package var lockFiles: [LockFile] = []

    package init() {}

    package func audit(_ path: String) throws -> Report { try audit(AppTree(opening: path, limits: limits)) }

    package func audit(_ tree: AppTree) throws -> Report { try auditKeepingSecrets(tree).report }

    var watchlist: Watchlist {
        Watchlist(
            merging: [Catalogue.watchlist(for: profile), Watchlist(models: models)] + customRules.map(\.watchlist))
    }

    func auditKeepingSecrets(_ tree: AppTree) throws -> (report: Report, secrets: SecretMask) {
        var watchlist = watchlist
        // Excerpts also say where functions begin, which a dSYM's symbols need.
        watchlist.skipsExcerpts = !quotesCode && debugSymbols.isEmpty && tree.debugSymbols.isEmpty
        let deadline = Deadline(limits: limits)
        var inspected = try Inspection(limits: limits, watchlist: watchlist, threadCount: threadCount).run(
            on: tree, until: deadline)
        inspected.apply(lockFiles)
        let app = inspected
        return try deadline.wait { try report(on: app, in: tree, until: deadline) }
    }

    private func report(on app: AppFacts, in tree: AppTree, until deadline: Deadline) throws -> (Report, SecretMask) {
        var report = Report(describing: app, asOf: asOf, profile: profile)
        report.components = app.components.map { Report.Component($0, advisories: advisories) }
        report.showsSecrets = showsSecrets
        let context = AuditContext(profile: profile, asOf: asOf, advisories: advisories)
        let rules: [@Sendable () -> Part] = (Catalogue.rules + customRules).map { rule in
            { .verdict(rule.run(on: app, context)) }
        }
        let jobs = [{ .surface(AttackSurface.of(app)) }, { .icon(AppIcon.encoded(of: app, in: tree)) }] + rules
        let parts = Threads.map(jobs, threadCount: threadCount) { job in
            Result {
                try deadline.check()
                return job()
            }
        }
        for part in parts {
            switch try part.get() {
            case .surface(let surface): report.surface = surface
            case .icon(let icon): report.icon = icon
            case .verdict(let (findings, checks)):
                report.findings += findings
                report.checks += checks
            }
        }
        report.checks.sort { $0.rule < $1.rule }
        report.score.provisional = app.hasUnreadCode
        report.score.security = Score.Part(provisional: app.hasUnanalysedLogic)
        report.score.release = Score.Part(provisional: app.hasUnreadCode)
        report.rescore()

        let secrets = SecretMask(app.secretValues + Catalogue.secrets(in: app))
        report.distinguishPlaces(bySecretsOf: secrets, except: app.tokens)
        addCode(to: &report, of: app, in: tree, secrets: secrets)
        let mask = showsSecrets ? SecretMask([]) : secrets
        report.editPlaces(mask.apply(toQuotesOf:))
        // Text is shortened only after masking, so that no secret is cut to where the mask would miss it.
        report.rewriteAppText { mask.apply(to: $0).shortened(to: Self.longestText) }
        return (report, secrets)
    }
}

extension AppFacts {
    /// The secrets that no person chose.
    fileprivate var tokens: Set<String> {
        Set(notableFiles.flatMap { $0.sightings.compactMap(\.secret) }.filter { !$0.isGuessable }.map(\.value))
    }

    /// The password of a URL may also turn up alone.
    fileprivate var secretValues: [String] {
        let values = notableFiles.flatMap { $0.sightings.compactMap(\.secret?.value) }
        return values
            + values.compactMap { $0.removing(prefix: "://")?.removing(suffix: "@")?.pieces(separatedBy: ":").last }
    }
}

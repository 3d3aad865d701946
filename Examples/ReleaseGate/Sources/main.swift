import Foundation
import IPAScanKit

// Fails if an app has a finding of high severity or above that its last release did not have.

let arguments = Array(CommandLine.arguments.dropFirst())
guard (1...2).contains(arguments.count) else {
    print("usage: release-gate APP [LAST-RELEASE.json]")
    exit(2)
}

do throws(AuditError) {
    var options = Audit.Options()
    options.failOn = .high
    if arguments.count == 2 { options.baseline = try Audit(reportAt: arguments[1]) }

    let audit = try await Audit.scan(arguments[0], options: options)
    for finding in audit.findings where finding.severity >= .high {
        let newCount = finding.places.count { $0.isNew != false }
        if newCount > 0 { print("\(finding.severity) \(finding.rule): \(newCount) new") }
    }
    switch audit.verdict {
    case .passed:
        print("passed")
    case .failed(let reasons):
        print("failed: " + reasons.joined(separator: "; "))
        exit(1)
    case .incomplete:
        print("the app could not be read completely")
        exit(3)
    }
} catch {
    print(error)
    exit(error.kind == .configuration ? 2 : 3)
}

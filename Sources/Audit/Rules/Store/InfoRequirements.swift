import Bytes
import Documents
import Facts
import Report
import Text

/// What App Store Connect demands of one bundle's Info.plist.
struct InfoRequirements {
    private static let backgroundModes: Set = [
        "audio", "location", "voip", "external-accessory", "bluetooth-central", "bluetooth-peripheral", "fetch",
        "remote-notification", "processing", "nearby-interaction", "push-to-talk", "newsstand-content",
        "network-authentication", "workout-processing", "screen-capture",
    ]

    private let bundle: BundleFacts
    private let info: PlistValue
    /// The program that it is embedded in.
    private let host: BundleFacts?
    private let binaryPaths: Set<String>

    init?(of bundle: BundleFacts, in bundles: CodeBundles, binaryPaths: Set<String>) {
        guard let info = bundle.info else { return nil }
        self.bundle = bundle
        self.info = info
        self.binaryPaths = binaryPaths
        host = bundle.path.isEmpty ? nil : bundles.holding(bundle.path).first(where: \.kind.isProgram)
    }

    var faults: [Fault] {
        switch bundle.kind {
        case .resources: resourceFaults
        case .framework: missingKeys + malformedValues
        case .app, .appExtension, .watchApp, .appClip: missingKeys + malformedValues + programFaults
        case .tests, .service: []
        }
    }

    private var resourceFaults: [Fault] {
        guard let name = info["CFBundleExecutable"]?.text, !binaryPaths.contains(bundle.path.appending(path: name))
        else { return [] }
        return [fault(90535, "CFBundleExecutable", "names an executable in a bundle that has none")]
    }

    private var missingKeys: [Fault] {
        var required = [(90056, "CFBundleVersion"), (90057, "CFBundleShortVersionString")]
        if bundle.kind == .framework { required.append((90530, "MinimumOSVersion")) }
        if bundle.kind == .appExtension, info["NSExtension"] != nil { required.append((90360, "CFBundleDisplayName")) }
        return required.filter { info[$1]?.text?.isEmpty ?? true }.map { fault($0, $1, "is missing") }
    }

    private var malformedValues: [Fault] {
        var faults: [Fault] = []
        if let build = info["CFBundleVersion"]?.text, !build.utf8.allSatisfy({ $0.isDigit || $0.is(".") }) {
            faults.append(fault(90058, "CFBundleVersion", "must be numbers with dots between them"))
        }
        if let version = info["CFBundleShortVersionString"]?.text,
            !version.utf8.allSatisfy({ $0.isDigit || $0.is(".") }) || version.pieces(separatedBy: ".").count > 3
        {
            faults.append(
                fault(90060, "CFBundleShortVersionString", "must be at most three numbers with dots between them"))
        }
        if bundle.identifier?.utf8.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: ".-") }) == false {
            faults.append(fault(90049, "CFBundleIdentifier", "may hold only letters, digits, dots and hyphens"))
        }
        if info["CFBundleSupportedPlatforms"]?.strings.contains(where: { $0.ends(with: "Simulator") }) == true {
            faults.append(fault(90542, "CFBundleSupportedPlatforms", "names the simulator"))
        }
        return faults
    }

    private var programFaults: [Fault] {
        var faults: [Fault] = []
        if let own = bundle.identifier, let prefix = host?.identifier, !own.begins(with: prefix + ".") {
            faults.append(fault(90347, "CFBundleIdentifier", "must begin with the app's identifier, \(prefix)"))
        }
        let modes = info["UIBackgroundModes"]?.strings ?? []
        if let unknown = modes.first(where: { !Self.backgroundModes.contains($0) }) {
            faults.append(fault(90112, "UIBackgroundModes", "has the unknown mode \(unknown)").rated(nil, .likely))
        }
        if modes.contains("processing"), info["BGTaskSchedulerPermittedIdentifiers"]?.strings.isEmpty ?? true {
            faults.append(
                fault(90771, "BGTaskSchedulerPermittedIdentifiers", "is missing, and background processing needs it"))
        }
        if let scheme = bundle.urlSchemes.first(where: { !$0.isEmpty && !Self.isScheme($0) }) {
            faults.append(fault(90158, "CFBundleURLTypes", "has the malformed scheme \(scheme)"))
        }
        let activation = info["NSExtension"]?["NSExtensionAttributes"]?["NSExtensionActivationRule"]?.string
        if activation?.trimmed == "TRUEPREDICATE" {
            faults.append(fault(90362, "NSExtensionActivationRule", "is still the template's TRUEPREDICATE"))
        }
        return faults
    }

    private static func isScheme(_ text: String) -> Bool {
        text.utf8.first?.isLetter == true && text.utf8.allSatisfy { $0.isAlphanumeric || $0.isOne(of: "+-.") }
    }

    private func fault(_ code: Int, _ key: String, _ problem: String) -> Fault {
        let evidence = Evidence(path: bundle.infoPath, keyPath: key, detail: "ITMS-\(code): \(key) \(problem)")
        return Fault(evidence, origin: bundle.origin, identity: String(code))
    }
}

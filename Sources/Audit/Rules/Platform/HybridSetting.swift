import Documents
import Facts
import Report
import Text

/// A setting of Cordova or Capacitor that the framework passes to an API which a rule watches. In the code that
/// argument is a variable, so only the configuration shows its value.
struct HybridSetting {
    private enum Place {
        case cordova(preference: String)
        /// The first of these key paths that is present decides.
        case capacitor(keyPaths: [String])
    }

    private let rule: String
    private let place: Place
    private let weakValue: String
    private let detail: String

    private init(_ rule: String, _ place: Place, is weakValue: String = "true", _ detail: String) {
        self.rule = rule
        self.place = place
        self.weakValue = weakValue
        self.detail = detail
    }

    private static let all = [
        Self("webview.inspectable", .cordova(preference: "InspectableWebview"), "inspection is on"),
        Self("webview.inspectable", .capacitor(keyPaths: ["ios.webContentsDebuggingEnabled"]), "inspection is on"),
        Self(
            "webview.file-origin-access", .cordova(preference: "AllowFileAccessFromFileURLs"),
            "local pages may read other files"),
        Self(
            "webview.file-origin-access", .cordova(preference: "AllowUniversalAccessFromFileURLs"),
            "local pages may read any origin"),
        Self(
            "logging.verbose", .capacitor(keyPaths: ["ios.loggingBehavior", "loggingBehavior"]), is: "production",
            "a release build logs the page's console and each call of a plug-in"),
    ]

    /// What the app's configuration adds to a rule's outcome.
    static func outcome(for rule: String, in app: AppFacts) -> Outcome {
        let settings = all.filter { $0.rule == rule }
        guard !settings.isEmpty else { return Outcome() }
        let outcomes = app.hybridConfigurations.map { file -> Outcome in
            let faults = settings.compactMap { $0.fault(in: file) }
            return faults.isEmpty ? .gap(file.problems.first?.reason, at: file.path) : .failing(faults)
        }
        return .sum(outcomes)
    }

    private func fault(in file: FileFacts) -> Fault? {
        guard var evidence = evidence(in: file), evidence.excerpt?.trimmed.asciiLowercased == weakValue else {
            return nil
        }
        evidence.detail = detail
        return Fault(evidence, origin: file.origin)
    }

    private func evidence(in file: FileFacts) -> Evidence? {
        switch (place, file.content) {
        case (.cordova(let name), .cordovaConfiguration(let tags)):
            // Cordova ignores the case of a name, and its last value wins.
            let tag = tags.last {
                $0.name == "preference" && $0.attributes["name"]?.asciiLowercased == name.asciiLowercased
            }
            return tag.map { Evidence(path: file.path, keyPath: name, line: $0.line, excerpt: $0.attributes["value"]) }
        case (.capacitor(let keyPaths), .document(let root)):
            return keyPaths.lazy.compactMap { keyPath in
                let value = keyPath.pieces(separatedBy: ".").reduce(Optional(root)) { $0?[$1] }
                return value.map { Evidence(path: file.path, keyPath: keyPath, excerpt: $0.summary) }
            }.first
        default: return nil
        }
    }
}

extension AppFacts {
    var hybridConfigurations: [FileFacts] {
        notableFiles.filter { ["config.xml", "capacitor.config.json"].contains($0.path) }
    }
}

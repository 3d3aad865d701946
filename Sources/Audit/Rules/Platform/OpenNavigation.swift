import DataFlow
import Documents
import Facts
import Report
import ScriptFlow
import Secrets
import Text

struct OpenNavigation: Rule {
    private static let tunnels = [".ngrok.io", ".ngrok.app", ".ngrok.dev", ".ngrok-free.app", ".ngrok-free.dev"]

    let description = RuleDescription(
        id: "hybrid.open-navigation", title: "The app's web view may load any site", severity: .medium,
        why: """
            A page in a Cordova or Capacitor web view can call the app's native plug-ins, so any site that it \
            reaches, or anyone who tampers with plain HTTP, gets that power.
            """,
        remedy: """
            Limit each setting shown to your own HTTPS origins, or remove it from release builds.
            """,
        standards: Standards(.platform2, maswe: 35, 33, cwe: 942, risk: .misconfiguration),
        triggering: [.file("config.xml", #"<widget><allow-navigation href="*"/></widget>"#)],
        nearMiss: [.file("config.xml", #"<widget><allow-navigation href="https://shop.dev/*"/></widget>"#)])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.inBundle { _ in
            let outcomes = app.hybridConfigurations.map { file -> Outcome in
                if case .cordovaConfiguration(let tags) = file.content {
                    return .failing(Self.faults(inCordova: tags, file, app))
                }
                if let configuration = file.document { return .failing(Self.faults(inCapacitor: configuration, file)) }
                return .gap(app.limitations.first { $0.path == file.path }?.reason, at: file.path)
            }
            let scripts = outcomes.isEmpty ? Outcome() : app.scriptFaults(in: .scriptElement, Self.fault(atScript:))
            return .sum(outcomes) + scripts + .notApplicable("it is neither a Cordova nor a Capacitor app")
        }
    }

    /// A script in the app's own page can call every plug-in.
    private static func fault(atScript site: ScriptSite) -> Fault? {
        guard let url = site["src"]?.text?.pieces(separatedBy: "?").first, site["integrity"]?.integer == 0,
            case let scheme = url.asciiLowercased.pieces(separatedBy: ":").first, scheme == "http" || scheme == "https",
            let host = url.pathComponents.dropFirst().first?.pieces(separatedBy: ":").first,
            HostScope(of: host) != .loopback
        else { return nil }
        let isCleartext = scheme == "http"
        var evidence = site.place
        evidence.excerpt = url
        evidence.detail =
            "a page with the app's plug-ins runs a remote script" + (isCleartext ? ", fetched without TLS" : "")
        return Fault(evidence, origin: site.origin).rated(isCleartext ? .high : .low)
    }

    private static func faults(inCordova tags: [XMLTag], _ file: FileFacts, _ app: AppFacts) -> [Fault] {
        // Before Cordova 4, `access` also decided where the web view could go. Since then it only covers requests.
        let accessNavigates = app.binaries.contains { binary in
            let classes = binary.preferredSlice.objCClassNames
            return classes.contains("CDVWhitelist") && !classes.contains("CDVIntentAndNavigationFilter")
                && binary.preferredSlice.swiftModules.isEmpty
                && classes.contains("CDVWebViewDelegate")
        }
        let attributes = ["allow-navigation": "href", "content": "src", "access": accessNavigates ? "origin" : ""]
        return tags.compactMap { tag in
            guard let attribute = attributes[tag.name], let value = tag.attributes[attribute],
                let cause = danger(of: value)
            else { return nil }
            return Fault(
                Evidence(
                    path: file.path, keyPath: "\(tag.name)@\(attribute)", line: tag.line, excerpt: value, detail: cause),
                origin: file.origin)
        }
    }

    private static func faults(inCapacitor configuration: PlistValue, _ file: FileFacts) -> [Fault] {
        let server = configuration["server"]
        var places = ["url", "allowNavigation"].flatMap { key in
            (server?[key]?.strings ?? []).compactMap { value in danger(of: value).map { (key, value, $0) } }
        }
        if server?["cleartext"]?.boolean == true { places.append(("cleartext", "true", "it allows plain HTTP")) }
        return places.map {
            Fault(Evidence(path: file.path, keyPath: "server." + $0, excerpt: $1, detail: $2), origin: file.origin)
        }
    }

    private static func danger(of pattern: String) -> String? {
        let components = pattern.trimmed.asciiLowercased.pathComponents
        let hasScheme = pattern.includes("://")
        guard !hasScheme || ["http:", "https:", "*:"].contains(components.first) else { return nil }
        let host = components.dropFirst(hasScheme ? 1 : 0).first?.pieces(separatedBy: ":").first ?? ""
        if ["*", "*.*", "http", "https"].contains(host) { return "it allows any origin" }
        // Plug-ins serve the app's own pages from localhost.
        guard hasScheme, HostScope(of: host) != .loopback || pattern.includes(":8100") || pattern.includes(":3000")
        else { return nil }
        if HostScope(of: host) != .internet || tunnels.contains(where: host.ends) {
            return "it points at a development server"
        }
        return components.first == "https:" ? nil : "it allows plain HTTP"
    }
}

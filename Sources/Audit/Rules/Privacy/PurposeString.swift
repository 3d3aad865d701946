import Bytes
import DataFlow
import Documents
import Facts
import MachO
import Report
import Text

struct PurposeString: Rule {
    private static let fillers = ["todo", "tbd", "fixme", "lorem", "placeholder", "xxx", "asdf"]
    private static let bareWords: Set = [
        "test", "description", "usage", "yes", "no", "true", "none", "na", "null", "string",
    ]
    private static let missing = "is missing from Info.plist"
    private static let request = Example.Part.code("[[CLLocationManager new] requestWhenInUseAuthorization];")

    let description = RuleDescription(
        id: "privacy.purpose-string", title: "A purpose string is missing or says nothing", severity: .medium,
        category: .release,
        why: """
            Users decide on a permission by this text. Without it iOS ends the app or ignores the request, and App Store \
            Connect reports ITMS-90683, even for SDK code that never runs.
            """,
        remedy: "Add the key under the target's Info tab, with a sentence that says what the data is used for.",
        standards: Standards(.privacy1, .privacy3, maswe: 66, mastg: 360, cwe: 451, risk: .privacy),
        triggering: [request, .info(["NSLocationWhenInUseUsageDescription": "TODO"])],
        nearMiss: [request, .info(["NSLocationWhenInUseUsageDescription": "To show the shops near you."])])

    var watchlist: Watchlist {
        Watchlist(apis: ProtectedResource.all.flatMap { $0.classes + $0.requests + [$0.companion].compactMap { $0 } })
    }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.builtWith(sdk: Version(8)) { sdk in
            let bundles = CodeBundles(of: app)
            let translations = app.notableFiles.filter { $0.path.ends(with: ".lproj/InfoPlist.strings") }
            return app.eachBinary(reading: .contents) { binary in
                let programs = bundles.holding(binary.path).filter(\.kind.isProgram)
                guard !programs.isEmpty, !bundles.isTestCode(binary.path) else { return Outcome() }
                if let unread = programs.first(where: { $0.info == nil }) {
                    return .gap("it is missing or could not be read", at: unread.infoPath)
                }
                let minimum = app.mainBinary?.preferredSlice.target?.minimumVersion ?? sdk
                let swiftImports = binary.preferredSlice.imports.filter(ProtectedResource.isSwiftTrigger)
                let used = ProtectedResource.all.filter { sdk >= $0.since && minimum < $0.retiredIn ?? Version(.max) }
                let faults = used.compactMap { resource -> Fault? in
                    let isNamed = binary.names(anyOf: resource.classes)
                    let trigger = Self.declaredTrigger(of: resource, in: binary, swiftImports: swiftImports)
                    guard isNamed || trigger != nil,
                        let problem = Self.problem(with: resource.keys, in: programs, translations: translations)
                    else { return nil }
                    if isNamed, let fault = fault(for: resource, problem, in: binary, of: app) { return fault }
                    guard let trigger else { return nil }
                    let detail = "\(problem.key) \(problem.what), and \(trigger) (ITMS-90683)"
                    let evidence = Evidence(path: binary.path, keyPath: problem.key, detail: detail)
                    return Fault(evidence, origin: binary.origin, identity: problem.key).rated(.low, .review)
                }
                return .failing(faults.sorted { $0.severity == nil && $1.severity != nil }.uniqued(by: \.identity))
            }
        }
    }

    /// A reason for the string that shows without any call.
    private static func declaredTrigger(
        of resource: ProtectedResource, in binary: BinaryFacts, swiftImports: Set<String>
    ) -> String? {
        if let key = resource.entitlement, let value = binary.preferredSlice.entitlements?[key], value != false,
            value != []
        {
            return "it has the entitlement \(key)"
        }
        let isImported = swiftImports.contains { resource.swiftTypes.contains(where: $0.begins) }
        return isImported ? "it imports a Swift type that needs it" : nil
    }

    private func fault(
        for resource: ProtectedResource, _ problem: (key: String, what: String), in binary: BinaryFacts,
        of app: AppFacts
    ) -> Fault? {
        guard resource.companion.map({ binary.names(anyOf: [$0]) }) ?? true else { return nil }
        let requests = app.mentions(of: resource.requests.isEmpty ? resource.classes : resource.requests, in: binary)
        let others = resource.isClassEnough ? app.mentions(of: resource.classes, in: binary) : []
        guard let mention = requests.first(where: \.isOwn) ?? requests.first ?? others.first else { return nil }
        var evidence = mention.evidence("\(problem.key) \(problem.what) (ITMS-90683)")
        evidence.keyPath = problem.key
        let fault = Fault(evidence, origin: mention.origin, identity: problem.key)
        // An SDK offers every permission that it knows, and asks only for those that the app wants.
        let isWanted = mention.isOwn || problem.what != Self.missing
        let isAsked = !requests.isEmpty && !resource.isUncertain && isWanted && mention.place != nil
        return isAsked ? fault.rated(nil, .likely) : fault.rated(.low, .review)
    }

    /// An extension's prompt may use the text of the app that holds it.
    private static func problem(with keys: [String], in programs: [BundleFacts], translations: [FileFacts]) -> (
        key: String, what: String
    )? {
        var problem = (key: keys[0], what: missing)
        for program in programs {
            for key in keys {
                guard let value = program.info?[key] else { continue }
                let translated = translations.filter { $0.path.parentPath.parentPath == program.path }.map {
                    $0.document?[key]
                }
                if ([value] + translated).contains(where: { isSentence($0?.string ?? "", for: key) }) { return nil }
                let text = value.summary.trimmed
                problem = (key, text.isEmpty ? "is empty" : "is a placeholder: \"\(text.shortened(to: 60))\"")
            }
        }
        return problem
    }

    /// Scripts without spaces say a lot in a few characters, so length is judged in bytes.
    private static func isSentence(_ text: String, for key: String) -> Bool {
        let text = text.trimmed.asciiLowercased
        let words = text.utf8.split { !$0.isAlphanumeric && $0 < 0x80 }.map { String(decoding: $0, as: UTF8.self) }
        guard let first = words.first, text.utf8.count >= 6, !text.includes(key.asciiLowercased), !text.includes("$(")
        else {
            return false
        }
        // "Todo" is also a word in Spanish, and the name of many an app.
        let isFiller = fillers.contains(first) && (words.count <= 4 || first != "todo" || text.begins(with: "todo:"))
        let isOneWord = words.count == 1 && first.utf8.allSatisfy(\.isAlphanumeric)
        return !isFiller && !isOneWord && !words.allSatisfy(bareWords.contains)
    }
}

import Bytes
import Facts
import Hermes
import ScriptFlow
import Secrets
import Text

extension ScriptAnalysis.Form {
    private static let webFolders: Set = ["www", "public"]

    /// Nil for a file that is no script of the app's: React Native's bundle, or what Cordova and Capacitor serve.
    init?(path: String, head: ByteView) {
        if HermesFile.isAnnounced(by: head) {
            self = .bytecode
        } else if path.fileExtension == "jsbundle" || head.matches("var __BUNDLE_START_TIME__") {
            self = .source
        } else if ["js", "mjs", "html", "htm"].contains(path.fileExtension),
            path.pathComponents.first.map(Self.webFolders.contains) == true, !Self.isOfPackage(path)
        {
            self = path.fileExtension.begins(with: "htm") ? .page : .source
        } else {
            return nil
        }
    }

    /// Cordova, its plug-ins and what a package manager has fetched.
    private static func isOfPackage(_ path: String) -> Bool {
        let folders = path.pathComponents.dropFirst().dropLast()
        return ["plugins", "cordova-js-src"].contains(folders.first)
            || folders.contains { $0 == "node_modules" || $0 == "bower_components" }
            || ["cordova.js", "cordova_plugins.js", "phonegap.js"].contains(path.fileName)
    }
}

extension FileInspector {
    /// What the analysis of any script costs, in a workload's steps.
    private static let stepsToBegin = 400
    /// Tokens that name something, and open nothing.
    private static let plainTokens: Set = [
        "device", "push", "apns", "fcm", "gcm", "firebase", "notification", "expo", "csrf", "xsrf", "page", "next",
        "sync",
        "has", "is", "expiry", "expires",
    ]
    private static let scriptNames = ScriptNameJudge(
        holdsCredential: { $0.namesStoredCredential },
        keysCredential: {
            $0.namesStoredCredential || ($0.words.last == "token" && plainTokens.isDisjoint(with: $0.words))
        },
        namesSecret: { SecretName($0) != nil || $0.string.asciiLowercased == "authorization" })

    /// A script that is too large to hold has been searched, and no more.
    func noteIfScript(streaming head: ByteView, in file: inout FileFacts) {
        guard ScriptAnalysis.Form(path: file.path, head: head) != nil else { return }
        let reason = limits.exceeded(.documentSize, by: "the size of the script").reason
        file.script = ScriptFacts(gap: reason)
        file.note(reason)
    }

    /// After the search for secrets, to which it adds the constants that only the code gives a name.
    func inspectScript(_ bytes: ByteView, into file: inout FileFacts) throws {
        guard let form = ScriptAnalysis.Form(path: file.path, head: bytes) else { return }
        try workload.spend(parsing: bytes)
        try workload.spend(Self.stepsToBegin)
        let words = file.path.words
        let isOwnFile = !["lib", "libs", "vendor", "vendors", "min", "polyfills"].contains(where: words.contains)
        func analyse(_ script: ByteView) -> ScriptFacts {
            ScriptAnalysis.run(on: script, as: form, isOwnFile: isOwnFile, judge: Self.scriptNames)
        }
        let encoding = TextEncoding(sniffing: bytes)
        let script = form != .bytecode && encoding.isWide ? encoding.decode(bytes).withView(analyse) : analyse(bytes)
        try deadline.check()
        file.script = script
        if let gap = script.gap { file.note(gap + ", so some or all of its calls were not analysed") }

        for index in file.sightings.indices {
            guard let url = file.sightings[index].endpoint?.url, let owner = script.urlOwners[url], owner != .app else {
                continue
            }
            file.sightings[index].origin = Origin(inScript: owner)
        }
        var known = Set(file.sightings.compactMap(\.secret?.value))
        for constant in script.constants {
            let secret = constant.name.withView { name in
                constant.text.withView { GenericSecret.judge(constant: $0, named: name) }
            }
            guard let secret, known.insert(secret.value).inserted else { continue }
            let line = script.locations[constant.place.address]?.line
            file.sightings.append(Sighting(discovery: .secret(secret), line: line, offset: Int(constant.place.address)))
        }
    }
}

import Bytes
import Container
import Documents
import Facts
import Nibs
import ScriptFlow
import Signing
import Text

/// Puts the facts of single files together: which bundles there are, what each runs, and what is missing.
struct AppAssembly {
    private static let codeFolders: Set = ["Frameworks", "PlugIns", "Extensions", "Watch", "AppClips", "XPCServices"]
    private static let bundleKinds: [String: BundleFacts.Kind] = [
        "app": .app, "appex": .appExtension, "framework": .framework, "xctest": .tests, "xpc": .service,
        "bundle": .resources,
    ]

    /// These hold the whole logic of a Flutter or Unity app, and no load command names them.
    private static let loadedAtRunTime: Set<String?> = ["io.flutter.flutter.app", "com.unity3d.framework"]

    private let tree: AppTree
    private var files: [FileFacts]
    private var limitations: [Limitation]
    /// Of the files, which are in their order.
    private let paths: [String]
    /// Most files are mere resources, and there may be a hundred thousand.
    private let notableIndices: [Int]
    private let executablesByFolder: [String: [FileFacts]]
    private let loadedLibraries: Set<String>

    init(tree: AppTree, files: consuming [FileFacts], limitations: [Limitation]) {
        self.tree = tree
        let files = consume files
        paths = files.indices.map { files[$0].path }
        notableIndices = files.indices.filter { files[$0].isNotable }
        let notable = notableIndices.map { files[$0] }
        self.limitations = limitations + notable.flatMap(\.problems)
        let executables = notable.filter { $0.binary?.preferredSlice.header.fileType == .executable }
        executablesByFolder = Dictionary(grouping: executables, by: \.path.parentPath)
        loadedLibraries = Set(notable.compactMap(\.binary).flatMap(\.preferredSlice.libraries).map(\.fileName))
        self.files = files
    }

    consuming func facts(input: AppFacts.Input) throws -> AppFacts {
        var bundles = tree.packaging == .bareBinary ? [] : findBundles()
        if tree.packaging == .bareBinary, let only = files.first {
            if case .staticLibrary = only.content {
                throw ReadError(.notAnApp, "not an iOS app: it is a static library; scan the app that links it")
            }
            if only.binary?.preferredSlice.header.fileType == .debugSymbols {
                throw ReadError(.notAnApp, "not an iOS app: it holds debug symbols, but no code")
            }
            if only.binary == nil { escalate(only.path, "it is not a Mach-O file") }
        }
        let ownership = Ownership(bundles: &bundles)
        for index in files.indices { files[index].origin = ownership.origin(ofFile: files[index]) }
        let notable = notableIndices.map { files[$0] }
        let binaries = ownership.binaries(among: notable, paths: paths, isBare: tree.packaging == .bareBinary)
        for binary in binaries where binary.lacksDebugDylib(among: binaries) {
            limitations.append(Limitation(binary.path, "it is a debug stub, and the dylib with its code is missing"))
        }
        let absentLibraries = findAbsentLibraries(of: binaries, in: bundles)
        limitations += absentLibraries
        var app = AppFacts(
            input: input, packaging: tree.packaging, bundles: bundles, binaries: binaries, files: files, limitations: []
        )
        app.signature = SignatureVerifier.verify(
            app, paths: paths, isListingPartial: tree.limitations.contains(where: \.isFatal))
        let explained = Set(limitations.map(\.path))
        limitations += app.signature.lostPaths.filter { !explained.contains($0) }.map {
            Limitation($0, "the signature lists it, but it is missing or empty, so it was not audited")
        }
        app.lostFilePath = app.signature.lostPaths.filter { !HashPlan.isSeal($0) }.min()
        app.limitations = (limitations.filter(\.isFatal) + limitations).uniqued { [$0.path, $0.reason] }
            .sorted { ($0.isFatal ? 0 : 1, $0.path, $0.reason) < ($1.isFatal ? 0 : 1, $1.path, $1.reason) }
        app.notableFiles = notable
        app.components = ComponentSearch(in: app).components
        app.outlets = Nib.outlets(in: files.indices.compactMap { index in files[index].nib.map { (paths[index], $0) } })
        app.script = findScript(among: binaries)
        app.auditedBinaries = binaries.filter {
            $0.origin.owner != .apple && ![.debugSymbols, .object].contains($0.preferredSlice.header.fileType)
        }
        app.linkFlows()
        app.missingCodePath =
            findMissingCode(of: bundles, among: binaries) ?? absentLibraries.first?.path
            ?? app.signature.lostPaths.filter(Self.isNamedAsCode).min()
        return app
    }

    private func findMissingCode(of bundles: [BundleFacts], among binaries: [BinaryFacts]) -> String? {
        let present = Set(binaries.map(\.path))
        let absent = bundles.filter { $0.kind != .resources }.compactMap(\.executablePath).first {
            !present.contains($0)
        }
        let damaged = notableIndices.first { files[$0].holdsUnreadCode }.map { paths[$0] }
        return absent ?? damaged ?? (binaries.isEmpty ? "." : nil)
    }

    /// A library, or the executable of a nested bundle.
    private static func isNamedAsCode(_ path: String) -> Bool {
        let folder = path.parentPath.fileName
        return ResourceKind.isLibrary(path)
            || (bundleKinds[folder.fileExtension] != nil && folder.fileStem == path.fileName)
    }

    /// Those that a program must load from inside the app in order to start, and that are not there.
    private func findAbsentLibraries(of binaries: [BinaryFacts], in bundles: [BundleFacts]) -> [Limitation] {
        guard bundles.first?.kind == .app else { return [] }
        let loaders = binaries.filter { $0.origin.owner != .apple && $0.role != .tests && !$0.isStub }
        var absent = Set(
            loaders.flatMap(\.preferredSlice.requiredLibraries).filter { $0.begins(with: "@") }.map(\.fileName))
        for path in bundles.compactMap(\.executablePath) + paths where !absent.isEmpty { absent.remove(path.fileName) }
        return loaders.flatMap { binary in
            binary.preferredSlice.requiredLibraries.filter { library in
                library.begins(with: "@") && absent.contains(library.fileName)
                    && !Ownership.isProvidedByApple(library)
            }.map { Limitation(binary.path, "it loads \($0), which is not in the app") }
        }
    }

    private func findScript(among binaries: [BinaryFacts]) -> (language: String, path: String)? {
        if let dart = binaries.first(where: { $0.preferredSlice.languages.contains(.dart) }) {
            return ("Dart", dart.path)
        }
        let marks = [("global-metadata.dat", "C#"), (".dll", "C#"), ("kernel_blob.bin", "Dart")]
        for path in paths {
            if let (_, language) = marks.first(where: { path.ends(with: $0.0) }) { return (language, path) }
        }
        // Kotlin is compiled to machine code, but its strings and collections are not ones that the analysis knows.
        let kotlin = files.indices.first {
            files[$0].origin.owner == .app && files[$0].components.contains { $0.name == "Kotlin/Native" }
        }
        if let kotlin { return ("Kotlin", paths[kotlin]) }
        // JavaScript comes last, since it alone is analysed. Expo's updates give a bundle other names.
        let endings = [".jsbundle", "/cordova.js", "capacitor.config.json"]
        let javaScript =
            notableIndices.first { files[$0].script?.gap != nil }
            ?? files.indices.first { index in
                endings.contains(where: paths[index].ends)
                    || (files[index].script != nil && ["bundle", "hbc"].contains(paths[index].fileExtension))
            }
        return javaScript.map { ("JavaScript", paths[$0]) }
    }

    private mutating func findBundles() -> [BundleFacts] {
        var folders: Set<String> = []
        for path in paths {
            var folder = path.parentPath
            while !folder.isEmpty, folders.insert(folder).inserted { folder = folder.parentPath }
        }
        let rootKind =
            Self.bundleKinds[tree.bundleName.fileExtension]
            ?? (info(of: "")?["CFBundlePackageType"] == "FMWK" ? .framework : .app)
        var bundles = [bundle(at: "", kind: rootKind)]
        var roots: Set = [""]
        for folder in folders.filter({ Self.bundleKinds[$0.fileExtension] != nil }).sorted() {
            guard var kind = Self.bundleKinds[folder.fileExtension] else { continue }
            let holder = folder.parentPath.fileName
            // Elsewhere, a folder with such a name may be mere resources.
            let isWhereCodeGoes = Self.codeFolders.contains(holder) && roots.contains(folder.parentPath.parentPath)
            let executable = info(of: folder)?["CFBundleExecutable"]?.text.flatMap {
                file(at: folder.appending(path: $0))
            }
            guard isWhereCodeGoes || executable?.binary != nil || kind == .resources else { continue }
            if kind == .app { kind = holder == "AppClips" ? .appClip : holder.includes("Watch") ? .watchApp : .app }
            bundles.append(bundle(at: folder, kind: kind))
            roots.insert(folder)
        }
        return bundles
    }

    /// A Mac bundle keeps its Info.plist one level down.
    private func infoPath(of folder: String) -> String {
        let places = ["Info.plist", "Contents/Info.plist", "Resources/Info.plist", "Versions/A/Resources/Info.plist"]
            .map(folder.appending)
        return places.first { file(at: $0) != nil } ?? places[0]
    }

    private func info(of folder: String) -> PlistValue? {
        file(at: infoPath(of: folder))?.document.flatMap { $0.dictionary?.isEmpty == false ? $0 : nil }
    }

    private mutating func bundle(at folder: String, kind: BundleFacts.Kind) -> BundleFacts {
        var bundle = BundleFacts(path: folder, kind: kind, infoPath: infoPath(of: folder), info: info(of: folder))
        if case .profile(let profile) = file(at: bundle.profilePath)?.content { bundle.profile = profile }
        guard kind != .resources else { return bundle }
        if bundle.info == nil {
            escalate(
                bundle.infoPath,
                file(at: bundle.infoPath) == nil
                    ? "the bundle's Info.plist is missing" : "it is empty, or not a dictionary")
        }

        let declared = bundle.info?["CFBundleExecutable"]?.text
        let name = declared ?? (folder.isEmpty ? tree.bundleName : folder).fileStem
        let home = bundle.infoPath.ends(with: "Contents/Info.plist") ? folder.appending(path: "Contents/MacOS") : folder
        let path = home.appending(path: name.precomposed)
        let executable = file(at: path) ?? loneExecutable(in: home, mustHaveLegacyName: declared != nil)
        bundle.executablePath = executable?.path ?? (declared == nil ? nil : path)
        switch executable?.content {
        case .binary: break
        case .staticLibrary where kind == .framework: bundle.executablePath = nil
        case nil where declared == nil:
            if kind.isProgram, bundle.info != nil {
                escalate(bundle.infoPath, "it names no executable (CFBundleExecutable)")
            }
        case nil where kind == .framework && wasEmbeddedWithoutCode(bundle, executable: path):
            bundle.executablePath = nil
        case nil where kind == .framework && mayBeEmbeddedWithoutCode(bundle, executable: path):
            bundle.executablePath = nil
            limitations.append(
                Limitation(path, "it is missing, and nothing loads it; it is taken to be linked statically"))
        case nil: escalate(path, "the bundle's executable is missing")
        default:
            escalate(
                executable?.path ?? path,
                executable?.size == 0 ? "the executable is empty" : "the executable is not a Mach-O file")
        }
        return bundle
    }

    /// Xcode 15 takes the code out of a static framework when it embeds it. The app's seal shows whether it was so.
    private func wasEmbeddedWithoutCode(_ framework: BundleFacts, executable: String) -> Bool {
        guard let sealed = file(at: ResourceSeal.location)?.seal?.entries, sealed[framework.infoPath] != nil,
            sealed[executable] == nil
        else { return false }
        return !loadedLibraries.contains(executable.fileName)
    }

    /// An unsigned app has no seal to ask.
    private func mayBeEmbeddedWithoutCode(_ framework: BundleFacts, executable: String) -> Bool {
        !framework.path.isEmpty && file(at: ResourceSeal.location) == nil
            && file(at: framework.path.appending(path: ResourceSeal.location)) == nil
            && !loadedLibraries.contains(executable.fileName) && !Self.loadedAtRunTime.contains(framework.identifier)
    }

    /// For when Info.plist gives no name, or the archive spelt it in an unknown code page.
    private func loneExecutable(in folder: String, mustHaveLegacyName: Bool) -> FileFacts? {
        let candidates = executablesByFolder[folder, default: []].filter { $0.hasLegacyName || !mustHaveLegacyName }
        return candidates.count == 1 ? candidates[0] : nil
    }

    private func index(of path: String) -> Int? {
        paths.lastIndex(atMost: path).flatMap { paths[$0] == path ? $0 : nil }
    }

    /// Follows symbolic links, as long as they stay in the app.
    private func file(at path: String) -> FileFacts? {
        var path = path
        for _ in 0..<8 {
            guard let found = path.lineage.lazy.compactMap(index(of:)).first.map({ files[$0] }) else {
                return nil
            }
            guard case .link(let target) = found.content else { return found.path == path ? found : nil }
            let redirected = found.path.parentPath.appending(path: target).appending(
                path: path.relative(to: found.path) ?? "")
            guard !target.begins(with: "/"), let next = redirected.resolvedPath else { return nil }
            path = next
        }
        return nil
    }

    /// Makes what is already known to be wrong with a file fatal, or else gives `reason`.
    private mutating func escalate(_ path: String, _ reason: String) {
        let known = index(of: path).flatMap { files[$0].problems.first }
        limitations.append(Limitation(path, known?.reason ?? reason, isFatal: true))
    }
}

import Components
import Facts
import Text

/// Decides whose each bundle, binary and resource is.
struct Ownership {
    /// Vendors that many unrelated bundles share, so that sharing one shows nothing.
    private static let sharedVendors: Set = ["org.cocoapods", "org.reactjs", "io.flutter", "org.apache", "io.ionic"]

    /// Under these, it is the third label that names a vendor: jp.co.shop, com.github.someone.
    private static let registries: Set = ["co", "com", "ne", "net", "or", "org", "ac", "go", "gov", "github", "gitlab"]
    /// What Xcode copies into an app. Any other bundle could merely claim to be Apple's.
    private static let appleBundles = [
        "XCT", "XCUI", "XCUnit", "Testing", "_Testing", "IDEBundleInjection", "DT", "UIAutomation", "IBAgent",
        "Playground",
    ]

    private var bundles: [String: BundleFacts] = [:]

    /// Also gives each bundle its origin. A bundle comes after those that hold it.
    init(bundles list: inout [BundleFacts]) {
        let appIdentifier = list.first?.identifier
        for index in list.indices {
            let holder = bundle(holding: list[index].path)?.origin ?? .app
            if index > 0 {
                list[index].origin = Self.origin(of: list[index], appIdentifier: appIdentifier, holder: holder)
            }
            bundles[list[index].path] = list[index]
        }
    }

    private static func vendor(of identifier: String) -> String {
        let labels = identifier.asciiLowercased.pieces(separatedBy: ".")
        let isRegistry = labels.count > 2 && registries.contains(labels[1])
        return labels.prefix(isRegistry ? 3 : 2).joined(separator: ".")
    }

    private static func origin(of bundle: BundleFacts, appIdentifier: String?, holder: Origin) -> Origin {
        guard holder.owner == .app else { return holder }
        let sdk =
            [.framework, .resources].contains(bundle.kind) ? Catalog.shared.sdk(withBundle: bundle.productName) : nil
        let name =
            sdk?.name
            ?? (bundle.kind == .resources
                ? AppFacts.packageName(ofResources: bundle.productName) : bundle.productName)
        guard let vendor = bundle.identifier.map(vendor) else {
            if sdk != nil { return Origin(.thirdParty, component: name) }
            return bundle.kind == .framework ? Origin(.unknown, component: name) : holder
        }
        // The Dart code of a Flutter app.
        if bundle.identifier == "io.flutter.flutter.app" || bundle.kind.isProgram || bundle.kind == .tests {
            return .app
        }
        // PRODUCT_BUNDLE_IDENTIFIER on xcodebuild's command line gives every pod the app's own identifier.
        if sdk != nil, bundle.identifier == appIdentifier { return Origin(.thirdParty, component: name) }
        if vendor == appIdentifier.map(Self.vendor), !sharedVendors.contains(vendor) { return .app }
        let isApples = vendor == "com.apple" && appleBundles.contains(where: name.begins)
        return Origin(isApples ? .apple : .thirdParty, component: name)
    }

    private func bundle(holding path: String) -> BundleFacts? {
        path.parentPath.lineage.lazy.compactMap { bundles[$0] }.first
    }

    func origin(ofFile file: FileFacts) -> Origin {
        guard let binary = file.binary else {
            if ResourceKind.isExpoConfiguration(file.path) { return .app }
            guard file.path.includes("node_modules/") else {
                return file.path.parentPath.lineage.lazy.compactMap { bundles[$0]?.origin }.first ?? .app
            }
            let module = file.path.pathComponents.drop { $0 != "node_modules" }.dropFirst().dropLast()
            return Origin(
                .thirdParty,
                component: module.prefix(module.first?.begins(with: "@") == true ? 2 : 1).joined(separator: "/"))
        }
        let holder = bundle(holding: file.path)
        guard let holder, holder.executablePath != file.path else { return holder?.origin ?? .app }
        if Self.isAppleRuntime(binary) { return Origin(.apple, component: file.path.fileStem) }
        let isOwn = Self.isDebugDylib(binary.path, of: holder) || binary.preferredSlice.header.fileType == .debugSymbols
        if isOwn || holder.origin.owner != .app { return holder.origin }
        return Catalog.shared.sdk(withBundle: file.path.fileStem).map { Origin(.thirdParty, component: $0.name) }
            ?? Origin(.unknown, component: file.path.fileStem)
    }

    private static func isDebugDylib(_ path: String, of bundle: BundleFacts) -> Bool {
        bundle.executablePath.map { path == $0 + ".debug.dylib" } ?? false
    }

    /// Xcode copies these in. The install name must agree, so that a library cannot hide behind a new file name.
    static func isAppleRuntime(_ binary: BinaryFacts) -> Bool {
        let name = binary.path.fileName
        if binary.path.ends(with: "_WatchKitStub/WK") || name == "__preview.dylib" { return true }
        let isRuntime = ["libswift", "libclang_rt.", "libXCTest", "libMainThreadChecker"].contains(where: name.begins)
        return isRuntime && binary.preferredSlice.installName?.fileName == name
    }

    /// The system has the Swift runtime, and Xcode supplies its test libraries.
    static func isProvidedByApple(_ library: String) -> Bool {
        (["libswift", "libXCTest"] + appleBundles).contains(where: library.fileName.begins)
    }

    func binaries(among files: [FileFacts], paths: [String], isBare: Bool) -> [BinaryFacts] {
        let watchStubHolders = Set(paths.compactMap { $0.removing(suffix: "/_WatchKitStub/WK") })
        return files.compactMap { file in
            guard var binary = file.binary else { return nil }
            let holder = bundle(holding: file.path)
            binary.origin = file.origin
            binary.role = isBare ? .main : role(of: binary, in: holder)
            let isWatchStub = binary.role == .watchApp && watchStubHolders.contains(file.path.parentPath)
            if isWatchStub { binary.origin = Origin(.apple, component: "WK") }
            binary.isStub = isWatchStub || binary.isDebugStub
            return binary
        }
    }

    private func role(of binary: BinaryFacts, in bundle: BundleFacts?) -> BinaryFacts.Role {
        if let bundle, bundle.executablePath == binary.path {
            switch bundle.kind {
            case _ where bundle.path.isEmpty: return .main
            case .appExtension: return .appExtension
            case .watchApp: return .watchApp
            case .appClip: return .appClip
            case .framework: return .framework
            case .tests: return .tests
            case .app, .service, .resources: return .other
            }
        }
        if let bundle, Self.isDebugDylib(binary.path, of: bundle) { return .debugDylib }
        let type = binary.preferredSlice.header.fileType
        return type == .debugSymbols ? .debugSymbols : type == .dylib ? .library : .other
    }
}

extension BundleFacts {
    /// Its folder's name, without what Xcode adds to a Swift package's: `Alamofire_-1A2B3C4D_PackageProduct`.
    var productName: String {
        let parts = path.fileStem.pieces(separatedBy: "_")
        return parts.count > 2 && parts.last == "PackageProduct"
            ? parts.dropLast(2).joined(separator: "_") : path.fileStem
    }
}

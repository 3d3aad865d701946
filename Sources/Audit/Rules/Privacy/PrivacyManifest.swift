import Bytes
import Documents
import Facts
import Report
import Text

/// A `PrivacyInfo.xcprivacy`.
struct PrivacyManifest {
    static let fileName = "PrivacyInfo.xcprivacy"
    static let categoryPrefix = "NSPrivacyAccessedAPICategory"
    static let dataTypePrefix = "NSPrivacyCollectedDataType"
    static let purposePrefix = "NSPrivacyCollectedDataTypePurpose"

    let path: String
    let origin: Origin
    /// Nil when it is not a property list.
    let content: PlistValue?

    var isTracking: Bool { content?["NSPrivacyTracking"]?.boolean == true }
    var trackingDomains: [String] { content?["NSPrivacyTrackingDomains"]?.strings.filter { !$0.isEmpty } ?? [] }
    var accessedAPIs: [PlistValue] { content?["NSPrivacyAccessedAPITypes"]?.array ?? [] }
    var collectedData: [PlistValue] { content?["NSPrivacyCollectedDataTypes"]?.array ?? [] }

    /// Without Apple's prefix. Whether the reasons are valid is another matter.
    var declaredCategories: [String] {
        accessedAPIs.compactMap { $0["NSPrivacyAccessedAPIType"]?.string?.removing(prefix: Self.categoryPrefix) }
    }
}

extension AppFacts {
    var privacyManifests: [PrivacyManifest] {
        files(endingIn: PrivacyManifest.fileName).filter { $0.path.fileName == PrivacyManifest.fileName }
            .map { PrivacyManifest(path: $0.path, origin: $0.origin, content: $0.document) }
    }

    /// What the manifests declare between them, as Xcode's privacy report adds it up.
    package var privacySummary: Report.Privacy {
        let manifests = privacyManifests
        var summary = Report.Privacy()
        summary.manifests = manifests.map(\.path)
        summary.requiredReasonApis = ReasonCategory.all.compactMap { category in
            let paths = auditedBinaries.filter { $0.names(anyOf: category.apis) }.map(\.path)
            return paths.isEmpty ? nil : Report.Privacy.AccessedAPI(category: category.name, paths: paths)
        }
        summary.tracking = manifests.contains(where: \.isTracking)
        summary.trackingDomains = Set(manifests.flatMap(\.trackingDomains)).sorted()
        let prefix = PrivacyManifest.dataTypePrefix
        let declarations = manifests.flatMap { manifest in
            manifest.collectedData.compactMap { entry in
                entry[prefix]?.string.map {
                    (type: $0.removing(prefix: prefix) ?? $0, entry: entry, path: manifest.path)
                }
            }
        }
        summary.collectedData = Dictionary(grouping: declarations.filter { !$0.type.isEmpty }, by: \.type)
            .sorted { $0.key < $1.key }.map { type, declarations in
                var data = Report.Privacy.CollectedData(type: type)
                data.linked = declarations.contains { $0.entry[prefix + "Linked"]?.boolean == true }
                data.tracking = declarations.contains { $0.entry[prefix + "Tracking"]?.boolean == true }
                let purposes = declarations.flatMap { $0.entry[prefix + "Purposes"]?.strings ?? [] }
                data.purposes = Set(purposes.map { $0.removing(prefix: PrivacyManifest.purposePrefix) ?? $0 }).sorted()
                data.manifests = declarations.map(\.path).uniqued()
                return data
            }
        return summary
    }
}

/// Which manifests speak for which code.
struct ManifestIndex {
    private let byBundle: [String: [PrivacyManifest]]
    private let byComponent: [String?: [PrivacyManifest]]

    init(of app: AppFacts, _ bundles: CodeBundles) {
        let manifests = app.privacyManifests
        byBundle = Dictionary(grouping: manifests) { bundles.holding($0.path).first?.path ?? "" }
        byComponent = Dictionary(grouping: manifests, by: \.origin.component)
    }

    /// A bundle's own, those of the static SDKs in its resource bundles, and a framework's that was put beside it.
    func speaking(for bundle: BundleFacts) -> [PrivacyManifest] {
        let beside = bundle.origin.component.map(of(component:)) ?? []
        return byBundle[bundle.path, default: []] + (bundle.kind == .framework ? beside : [])
    }

    func of(component: String) -> [PrivacyManifest] { byComponent[component] ?? [] }
}

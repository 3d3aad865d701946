import Facts
import MachO
import Signing
import Text

// Each of Apple's requirements covers only some builds.
extension BuildTarget {
    /// The iOS SDK that was released together with this one.
    var iOSSDKVersion: Version {
        guard sdkVersion.major < 26 else { return sdkVersion }
        switch system {
        case .watchOS: return Version(sdkVersion.major + 7, sdkVersion.minor)
        case .visionOS: return Version(sdkVersion.major + 16, sdkVersion.minor)
        default: return sdkVersion
        }
    }
}

extension AppFacts {
    /// For what Apple asks of apps that are built with a given SDK or a later one.
    func builtWith(sdk oldest: Version, _ judge: (Version) -> Outcome) -> Outcome {
        inBundle { _ in
            guard let main = mainBinary else { return .notAssessed("the app's executable could not be read") }
            guard let target = main.preferredSlice.target, target.system != .macOS, target.iOSSDKVersion >= oldest
            else {
                return .notApplicable("it covers builds made with the iOS \(oldest) SDK or later")
            }
            return judge(target.iOSSDKVersion)
        }
    }

    /// For what only App Store Connect and App Review enforce.
    func forAppStore(_ judge: (BundleFacts) -> Outcome) -> Outcome {
        inBundle { bundle in
            guard let slice = mainBinary?.preferredSlice else {
                return .notAssessed("the app's executable could not be read")
            }
            if bundle.kind != .app || slice.target?.system == .macOS { return .notApplicable("it is not an iOS app") }
            if slice.isSimulator { return .notApplicable("a simulator build is not uploaded") }
            if isStoreDownload { return .notApplicable("the App Store has already accepted this build") }
            if bundle.profile?.distribution == .enterprise {
                return .notApplicable("an enterprise build does not go to the App Store")
            }
            return judge(bundle)
        }
    }
}

/// Finds the bundles with code that a path lies in.
struct CodeBundles {
    private let byPath: [String: BundleFacts]

    init(of app: AppFacts) {
        byPath = Dictionary(app.bundles.filter { $0.kind != .resources }.map { ($0.path, $0) }) { first, _ in first }
    }

    /// The innermost first.
    func holding(_ path: String) -> [BundleFacts] { path.parentPath.lineage.compactMap { byPath[$0] } }

    func isTestCode(_ path: String) -> Bool { holding(path).contains { $0.kind == .tests } }
}

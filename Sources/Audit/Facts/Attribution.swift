import Bytes
import Components
import Text

extension AppFacts {
    /// Whose code a function is, by the class, Swift module or C++ namespace that it belongs to.
    package func origin(ofScope scope: String?, in binary: BinaryFacts) -> Origin {
        // In a framework that is not the app's, the framework is what its user can update.
        guard binary.origin.owner == .app, let scope, let sdk = binary.linkedSDK(owning: scope) else {
            return binary.origin
        }
        return Origin(.thirdParty, component: sdk.name)
    }
}

extension BinaryFacts {
    /// A prefix counts only for an SDK that is known to be linked into this binary.
    fileprivate func linkedSDK(owning scope: String) -> SDK? {
        if let exact = linkedSDKs.first(where: { $0.modules.contains(scope) || $0.classes.contains(scope) }) {
            return exact
        }
        guard !linkedSDKs.isEmpty, !preferredSlice.swiftModules.contains(scope) else { return nil }
        let candidates = linkedSDKs.flatMap { sdk in
            sdk.prefixes.filter { Self.name(scope, hasPrefix: $0) }.map { (sdk: sdk, length: $0.utf8.count) }
        }
        return candidates.max { $0.length < $1.length }?.sdk
    }

    /// The prefix must end where a word does: "AF" begins AFSecurityPolicy, while "EX" does not begin EXample.
    private static func name(_ name: String, hasPrefix prefix: String) -> Bool {
        guard let rest = name.removing(prefix: prefix) else { return false }
        return prefix.utf8.first?.isLowercase == true
            ? rest.isEmpty || rest.begins(with: "_") : rest.utf8.first?.isLowercase != true
    }
}

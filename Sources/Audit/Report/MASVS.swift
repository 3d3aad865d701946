/// The eight groups of OWASP's Mobile Application Security Verification Standard.
package enum MASVSGroup: String, CaseIterable, Sendable {
    case storage = "STORAGE"
    case crypto = "CRYPTO"
    case auth = "AUTH"
    case network = "NETWORK"
    case platform = "PLATFORM"
    case code = "CODE"
    case resilience = "RESILIENCE"
    case privacy = "PRIVACY"

    package func covers(_ controlIDs: [String]) -> Bool { controlIDs.contains { $0.hasPrefix("MASVS-\(rawValue)-") } }
}

package struct MASVSControl: Sendable {
    package let group: MASVSGroup
    package let number: Int
    package let goal: String
    /// What no static scan can show.
    package let leftToTest: String

    package var id: String { "MASVS-\(group.rawValue)-\(number)" }

    /// It asks for a defence to be there, so finding no fault does not show that it is met.
    var asksForDefence: Bool { group == .resilience || id == Self.network2.id || id == Self.code2.id }

    private init(_ group: MASVSGroup, _ number: Int, _ goal: String, leftToTest: String) {
        (self.group, self.number, self.goal, self.leftToTest) = (group, number, goal, leftToTest)
    }

    package static let storage1 = Self(
        .storage, 1, "Stored secrets are protected", leftToTest: "What the running app writes")
    package static let storage2 = Self(.storage, 2, "Secrets do not leak", leftToTest: "Real logs and backups")
    package static let crypto1 = Self(
        .crypto, 1, "Cryptography is sound", leftToTest: "Bundled and home-made cryptography")
    package static let crypto2 = Self(
        .crypto, 2, "Keys are well managed", leftToTest: "Rotation and retirement of keys")
    package static let auth1 = Self(.auth, 1, "Remote sign-in is sound", leftToTest: "All that the server enforces")
    package static let auth2 = Self(.auth, 2, "Local authentication holds", leftToTest: "Bypassing it on a device")
    package static let auth3 = Self(
        .auth, 3, "Risky actions need more proof", leftToTest: "All of it: this is business logic")
    package static let network1 = Self(
        .network, 1, "Traffic is encrypted and verified", leftToTest: "Traffic on the wire")
    package static let network2 = Self(
        .network, 2, "The app's own servers are pinned", leftToTest: "Interception with a trusted CA")
    package static let platform1 = Self(
        .platform, 1, "Links and extensions are safe", leftToTest: "Whether validation suffices")
    package static let platform2 = Self(
        .platform, 2, "Web views are safe", leftToTest: "The remote content that they load")
    package static let platform3 = Self(
        .platform, 3, "The interface hides secrets", leftToTest: "Screens and app-switcher snapshots")
    package static let code1 = Self(
        .code, 1, "A recent OS is required", leftToTest: "Whether the minimum meets your policy")
    package static let code2 = Self(
        .code, 2, "Updates can be forced", leftToTest: "Whether an old version is really blocked")
    package static let code3 = Self(
        .code, 3, "Components are free of known flaws", leftToTest: "Versions in your lock files")
    package static let code4 = Self(
        .code, 4, "Untrusted input is validated", leftToTest: "Input handling beyond known APIs")
    package static let resilience1 = Self(
        .resilience, 1, "A compromised device is noticed", leftToTest: "Whether detection works")
    package static let resilience2 = Self(
        .resilience, 2, "Tampering is noticed", leftToTest: "Whether a patched app still runs")
    package static let resilience3 = Self(
        .resilience, 3, "The app resists being read", leftToTest: "Whether obfuscation suffices")
    package static let resilience4 = Self(
        .resilience, 4, "The app resists instrumentation", leftToTest: "Attaching a debugger or hooks")
    package static let privacy1 = Self(
        .privacy, 1, "No more access than needed", leftToTest: "Whether each permission is needed")
    package static let privacy2 = Self(
        .privacy, 2, "Users are not needlessly identified", leftToTest: "What is sent, and to whom")
    package static let privacy3 = Self(
        .privacy, 3, "Data use is disclosed", leftToTest: "The privacy policy and store label")
    package static let privacy4 = Self(
        .privacy, 4, "Users control their data", leftToTest: "All of it: this is product behaviour")

    package static let all = [
        storage1, storage2, crypto1, crypto2, auth1, auth2, auth3, network1, network2, platform1, platform2, platform3,
        code1, code2, code3, code4, resilience1, resilience2, resilience3, resilience4, privacy1, privacy2, privacy3,
        privacy4,
    ]
}

/// The OWASP Mobile Top 10 of 2024.
package enum MobileRisk: Int, CaseIterable, Sendable {
    case credentials = 1
    case supplyChain, authentication, validation, communication, privacy, binaryProtection, misconfiguration
    case dataStorage, cryptography

    package var id: String { "M\(rawValue)" }

    package var topic: String {
        switch self {
        case .credentials: "Credentials"
        case .supplyChain: "Supply chain"
        case .authentication: "Authentication and authorisation"
        case .validation: "Input and output validation"
        case .communication: "Communication"
        case .privacy: "Privacy controls"
        case .binaryProtection: "Binary protections"
        case .misconfiguration: "Configuration"
        case .dataStorage: "Data storage"
        case .cryptography: "Cryptography"
        }
    }
}

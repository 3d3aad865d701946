import Bytes
import Cryptography
import Documents
import Text
import Time

/// The content of `embedded.mobileprovision`.
package struct ProvisioningProfile: Sendable {
    package enum Distribution: String, Sendable {
        case development
        case adHoc = "ad-hoc"
        case enterprise
        case appStore = "app-store"
    }

    package let content: PlistValue

    package init(parsing bytes: ByteView, limits: Limits) throws {
        guard let signed = try SignedMessage(bytes).content else { throw ReadError(.malformed, "it has no content") }
        content = try signed.withView { try PlistValue(parsing: $0, limits: limits) }
        guard content.dictionary != nil else { throw ReadError(.malformed, "its content is not a dictionary") }
    }

    package var name: String? { content["Name"]?.text }
    package var teamName: String? { content["TeamName"]?.text }
    package var teamID: String? { content["TeamIdentifier"]?.strings.first }
    package var expires: Timestamp? { content["ExpirationDate"]?.date }
    package var deviceCount: Int? { content["ProvisionedDevices"]?.array?.count }
    /// What the app may claim, which is often more than it does.
    package var entitlements: PlistValue { content["Entitlements"] ?? [:] }

    package var distribution: Distribution {
        if content["ProvisionsAllDevices"]?.boolean == true { return .enterprise }
        if entitlements["get-task-allow"]?.boolean == true { return .development }
        return deviceCount == nil ? .appStore : .adHoc
    }

    /// Device ids identify people's phones, so they are counted and never shown.
    package var contentWithoutDevices: PlistValue {
        var entries = content.dictionary ?? [:]
        entries["ProvisionedDevices"] = deviceCount.map { .string($0.counting("device")) }
        entries["DER-Encoded-Profile"] = nil
        return .dictionary(entries)
    }
}

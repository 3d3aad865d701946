import Bytes
import Components
import Documents
import Facts
import Report
import Rules
import Secrets
import Signing
import Text
import Time

// Turns facts into the report's account of what the app is.
extension Report {
    init(describing facts: AppFacts, asOf: Timestamp, profile: Profile) {
        self.init(
            asOf: asOf, profile: profile,
            input: Input(name: facts.input.name, bytes: facts.input.size, sha256: facts.input.sha256))
        complete = facts.isComplete
        limitations = facts.limitations.map { Limitation(path: $0.path, reason: $0.reason) }
        app = facts.mainBundle.map(App.init) ?? App()
        bundles = facts.bundles.dropFirst().filter { $0.kind != .resources }.map { Bundle($0, in: facts) }
        binaries = facts.binaries.map { Binary($0, signature: facts.signature.binaries[$0.path]) }
        entitlements = facts.mainBinary?.preferredSlice.entitlements.map(JSONValue.init)
        provisioning = facts.mainBundle?.profile.map(Provisioning.init)
        signature = Signature(facts.signature)
        privacy = facts.privacySummary
        ats = facts.mainBundle.flatMap(facts.transportPolicy)?.summary
        hosts = Host.all(in: facts)
        files = facts.files.indices.map { File(path: facts.files[$0].path, bytes: facts.files[$0].size) }
    }
}

extension Report.App {
    fileprivate init(_ bundle: BundleFacts) {
        self.init()
        func text(_ key: String) -> String? { bundle.info?[key]?.text }
        bundleId = bundle.identifier
        name = [text("CFBundleDisplayName"), text("CFBundleName")].compactMap { $0 }.first { !$0.isEmpty }
        (version, build) = (text("CFBundleShortVersionString"), text("CFBundleVersion"))
        (minimumOs, executable, sdk) = (text("MinimumOSVersion"), text("CFBundleExecutable"), text("DTSDKName"))
        urlSchemes = bundle.urlSchemes
        permissions = (bundle.info?.entries ?? []).filter { $0.key.ends(with: "UsageDescription") }
            .map { Report.Permission(key: $0, purpose: $1.text) }
    }
}

extension Report.Bundle {
    fileprivate init(_ bundle: BundleFacts, in facts: AppFacts) {
        self.init(path: bundle.path, kind: bundle.kind.rawValue, owner: Owner(bundle.origin))
        bundleId = bundle.identifier
        version = bundle.info?["CFBundleShortVersionString"]?.text
        if bundle.kind.isProgram {
            entitlements = facts.executable(of: bundle)?.preferredSlice.entitlements.map(JSONValue.init)
        }
    }
}

extension Report.Binary {
    fileprivate init(_ binary: BinaryFacts, signature status: SignatureFacts.Status?) {
        self.init(path: binary.path, role: binary.role.rawValue, owner: Owner(binary.origin))
        signature = Report.Signature.Status(status)
        languages = binary.languages.map(\.rawValue)
        slices = binary.slices.map { facts in
            var slice = Report.Slice(arch: facts.arch, type: facts.header.fileType.name)
            (slice.simulator, slice.pie, slice.encrypted) = (facts.isSimulator, facts.isPIE, facts.isEncrypted)
            (slice.restrict, slice.signed, slice.canary, slice.arc) = (
                facts.isRestricted, facts.isSigned, facts.canary, facts.arc
            )
            (slice.rpaths, slice.libraries, slice.importCount) = (
                facts.runPaths, facts.libraries, facts.listedImportCount
            )
            (slice.debugSymbolCount, slice.localSymbolCount) = (facts.debugEntryCount, facts.localSymbolCount)
            return slice
        }
    }
}

extension Report.Signature.Status {
    fileprivate init(_ status: SignatureFacts.Status?) {
        self = status.flatMap { Self(rawValue: $0.rawValue) } ?? .notAssessed
    }
}

extension Report.Signature {
    fileprivate init(_ facts: SignatureFacts) {
        self.init(status: Status(facts.status))
        (signer, teamId, root) = (facts.signer?.name, facts.team, facts.signer?.root)
        (validFrom, validUntil) = (facts.signer?.validFrom, facts.signer?.validUntil)
        switch status {
        case .intact where root != nil:
            assurance = .appleIssuedSigner
            detail = "Every hash matches, and Apple issued the signer's certificate. Revocation was not checked."
        case .intact:
            assurance = .consistency
            let why = facts.signer == nil ? "there is no certificate" : "the certificate does not lead to Apple's roots"
            detail = "Every hash matches, but \(why), so this does not show who signed."
        case .modified:
            let paths = facts.changes.map(\.path).uniqued()
            detail =
                "\(paths.count.counting("file")) changed after signing: " + paths.prefix(5).joined(separator: ", ")
                + (paths.count > 5 ? ", …" : "")
        case .unsigned: detail = "The executable has no signature."
        case .notAssessed: detail = facts.gap
        }
    }
}

extension Report.Component {
    init(_ component: Components.Component, advisories records: Components.Advisories?) {
        self.init(name: component.name)
        (version, purl, category) = (component.version, component.versionedPurl, component.sdk?.category)
        evidence = component.marks.map { Evidence(path: $0.path, detail: $0.detail) }
        swiftPurl = component.swiftPurl
        cpe = component.cpe
        repository = component.sdk?.upstream ?? component.swiftPackage
        sha256 = component.sha256
        let matches = (records?.matches(for: component) ?? []).map { match in
            var advisory = Report.Advisory(id: match.id, aliases: match.aliases)
            advisory.summary = match.summary
            advisory.severity = match.rating.flatMap(Severity.init)
            advisory.fixedIn = match.fixedIn
            return advisory
        }
        advisories = matches.isEmpty ? nil : matches
    }
}

extension Report.Provisioning {
    fileprivate init(_ profile: ProvisioningProfile) {
        self.init(type: profile.distribution.rawValue)
        (expires, name, deviceCount) = (profile.expires, profile.name, profile.deviceCount)
        (teamId, teamName) = (profile.teamID, profile.teamName)
    }
}

extension Report.Host {
    fileprivate static func all(in facts: AppFacts) -> [Report.Host] {
        let mentions = facts.notableFiles.filter { $0.origin.owner != .apple }.flatMap { file in
            file.sightings.compactMap(\.endpoint).map { (path: file.path, endpoint: $0) }
        }
        return Dictionary(grouping: mentions, by: \.endpoint.host).sorted { $0.key < $1.key }.map { name, mentions in
            Report.Host(
                name: name, cleartext: mentions.contains(where: \.endpoint.isCleartext),
                paths: mentions.map(\.path).uniqued())
        }
    }
}

extension JSONValue {
    fileprivate init(_ value: PlistValue) {
        switch value {
        case .boolean(let flag): self = .boolean(flag)
        case .integer(let number): self = .integer(Int(number))
        case .data(let bytes): self = .string(Base64.encode(bytes))
        case .array(let items): self = .array(items.map(JSONValue.init))
        case .dictionary(let entries): self = .object(entries.mapValues(JSONValue.init))
        case .string, .unsigned, .real, .date: self = .string(value.summary)
        }
    }
}

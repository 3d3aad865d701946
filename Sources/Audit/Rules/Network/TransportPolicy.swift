import Bytes
import Documents
import Facts
import MachO
import Report
import Secrets
import Text

/// What a bundle's App Transport Security settings come to, by Apple's rules of precedence.
package struct TransportPolicy {
    /// A key that is present, with its value.
    struct Setting {
        let keyPath: String
        let value: PlistValue?
        /// Apple's open parser ignores a word where a Boolean belongs; the closed one may not.
        var isWrongType = false
    }

    struct Mistake {
        let setting: Setting
        let cause: String
    }

    /// Each setting is present only where it weakens the default.
    struct Exception {
        let host: String
        /// Since iOS 17 a key may be an address, or a range of them.
        let range: AddressRange?
        var includesSubdomains = false
        var minimumTLS = "TLSv1.2"
        var insecureHTTP: Setting?
        var oldTLS: Setting?
        var noForwardSecrecy: Setting?

        init(host: String) {
            self.host = host
            range = AddressRange(host)
        }

        var isLocal: Bool { range?.isLocal ?? (HostScope(of: host) != .internet) }

        var coversTopLevelDomain: Bool {
            let labels = host.pieces(separatedBy: ".")
            let isRegistry =
                labels.count == 2 && labels[1].utf8.count == 2 && ["co", "com", "org", "net"].contains(labels[0])
            return range == nil && includesSubdomains && (labels.count == 1 || isRegistry)
        }
    }

    static let rootKey = "NSAppTransportSecurity"
    private static let narrowKeys = [
        "NSAllowsArbitraryLoadsInWebContent", "NSAllowsArbitraryLoadsForMedia", "NSAllowsLocalNetworking",
    ]
    private static let topKeys =
        narrowKeys + [
            "NSAllowsArbitraryLoads", "NSExceptionDomains", "NSPinnedDomains", "NSRequiresNIAPTLSPackageVersion",
        ]
    /// The last two are no longer documented, but apps still rely on them.
    private static let prefixes = [
        "NSException", "NSThirdPartyException", "NSTemporaryException", "NSTemporaryThirdPartyException",
    ]
    private static let domainKeys =
        ["NSIncludesSubdomains", "NSRequiresCertificateTransparency", "NSExceptionRequiresNIAPTLSPackageVersion"]
        + prefixes.flatMap {
            [$0 + "AllowsInsecureHTTPLoads", $0 + "MinimumTLSVersion", $0 + "RequiresForwardSecrecy"]
        }

    /// An app that was linked before iOS 9 has no ATS at all.
    let predatesATS: Bool
    private(set) var arbitraryLoads: Setting?
    private(set) var webContent: Setting?
    private(set) var media: Setting?
    private(set) var localNetworking: Setting?
    /// Its presence, even as false, makes iOS 10 and later ignore `NSAllowsArbitraryLoads`.
    private(set) var overridingKey: String?
    private(set) var exceptions: [Exception] = []
    private var exceptionsByHost: [String: Exception] = [:]
    private var rangeExceptions: [Exception] = []
    private(set) var ineffective: [Mistake] = []
    let pinnedDomains: [PinnedDomain]

    init(info: PlistValue, target: BuildTarget?) {
        let system = target?.system ?? .iOS
        predatesATS = system == .iOS && target.map { $0.sdkVersion > Version(0) && $0.sdkVersion < Version(9) } ?? false
        pinnedDomains = info[Self.rootKey]?["NSPinnedDomains"].map(PinnedDomain.all) ?? []
        for (key, value) in info.entries where Self.topKeys.contains(key) {
            note(key, value, "it belongs inside \(Self.rootKey)")
        }
        guard let root = info[Self.rootKey], requireDictionary(root, at: Self.rootKey) else { return }
        noteUnknownKeys(in: root, at: Self.rootKey, known: Self.topKeys)
        let narrow = Self.narrowKeys.map { flag($0, in: root, at: Self.rootKey, weakValue: true) }
        (webContent, media, localNetworking) = (narrow[0], narrow[1], narrow[2])
        arbitraryLoads = flag("NSAllowsArbitraryLoads", in: root, at: Self.rootKey, weakValue: true)
        overridingKey = Self.narrowKeys.first { root[$0]?.boolean != nil }

        let minimum = info["MinimumOSVersion"]?.text.flatMap(Version.init) ?? target?.minimumVersion
        let runsOnIOS9 = system == .iOS && minimum.map { $0 < Version(10) } ?? false
        if let setting = arbitraryLoads, let overridingKey, !runsOnIOS9 {
            ineffective.append(Mistake(setting: setting, cause: "it is ignored because \(overridingKey) is present"))
            arbitraryLoads = nil
        }
        let path = Self.rootKey + ".NSExceptionDomains"
        guard let domains = root["NSExceptionDomains"], requireDictionary(domains, at: path) else { return }
        for (host, entry) in domains.entries { readException(for: host, entry, at: "\(path).\(host)") }
    }

    private mutating func readException(for host: String, _ entry: PlistValue, at path: String) {
        guard requireDictionary(entry, at: path) else { return }
        let isAddressRange = AddressRange(host) != nil || host.includes("::")
        guard !host.isEmpty, isAddressRange || !host.utf8.contains(where: { $0.isOne(of: "*:/ $") }) else {
            return note(path, entry, "a domain cannot have a wildcard, scheme, port or path, so this matches nothing")
        }
        noteUnknownKeys(in: entry, at: path, known: Self.domainKeys)
        var exception = Exception(host: host.asciiLowercased)
        exception.includesSubdomains = flag("NSIncludesSubdomains", in: entry, at: path, weakValue: true) != nil
        for prefix in Self.prefixes.reversed() {
            exception.insecureHTTP =
                flag(prefix + "AllowsInsecureHTTPLoads", in: entry, at: path, weakValue: true) ?? exception.insecureHTTP
            exception.noForwardSecrecy =
                flag(prefix + "RequiresForwardSecrecy", in: entry, at: path, weakValue: false)
                ?? exception.noForwardSecrecy
            let key = prefix + "MinimumTLSVersion"
            guard let value = entry[key] else { continue }
            guard let version = value.string, ["TLSv1.0", "TLSv1.1", "TLSv1.2", "TLSv1.3"].contains(version) else {
                note("\(path).\(key)", value, "it must be one of TLSv1.0 to TLSv1.3")
                continue
            }
            exception.minimumTLS = version
            exception.oldTLS = version < "TLSv1.2" ? Setting(keyPath: "\(path).\(key)", value: value) : nil
        }
        exceptions.append(exception)
        exceptionsByHost[exception.host] = exceptionsByHost[exception.host] ?? exception
        if host.includes("/") { rangeExceptions.append(exception) }
    }

    /// The setting, if it has its weak value or was plainly meant to.
    private mutating func flag(_ key: String, in dictionary: PlistValue, at path: String, weakValue: Bool) -> Setting? {
        guard let value = dictionary[key] else { return nil }
        if value.boolean == nil { note("\(path).\(key)", value, "it must be a Boolean") }
        return value.looseBoolean == weakValue
            ? Setting(keyPath: "\(path).\(key)", value: value, isWrongType: value.boolean == nil) : nil
    }

    private mutating func requireDictionary(_ value: PlistValue, at path: String) -> Bool {
        if value.dictionary == nil { note(path, value, "it must be a dictionary") }
        return value.dictionary != nil
    }

    private mutating func noteUnknownKeys(in dictionary: PlistValue, at path: String, known: [String]) {
        for (key, value) in dictionary.entries where !known.contains(key) {
            note(
                "\(path).\(key)", value,
                "iOS knows no such key here" + (key.closest(among: known).map { "; is it \($0)?" } ?? ""))
        }
    }

    private mutating func note(_ keyPath: String, _ value: PlistValue, _ cause: String) {
        ineffective.append(Mistake(setting: Setting(keyPath: keyPath, value: value), cause: cause))
    }

    /// The closest exception overrides every global key, even to turn ATS back on.
    func allowsCleartext(to host: String) -> Bool {
        if predatesATS { return true }
        if let closest = closestException(to: host) { return closest.insecureHTTP != nil }
        return arbitraryLoads != nil || (localNetworking != nil && HostScope(of: host) == .localNetwork)
    }

    private func closestException(to host: String) -> Exception? {
        if let exact = exceptionsByHost[host] { return exact }
        if let address = AddressRange(host) {
            return rangeExceptions.filter { $0.range?.contains(address) == true }
                .max { $0.range?.prefixLength ?? 0 < $1.range?.prefixLength ?? 0 }
        }
        let labels = host.pieces(separatedBy: ".")
        return labels.indices.dropFirst().lazy.compactMap { exceptionsByHost[labels[$0...].joined(separator: ".")] }
            .first(where: \.includesSubdomains)
    }

    package var summary: Report.TransportSecurity {
        var summary = Report.TransportSecurity()
        summary.arbitraryLoads = predatesATS || arbitraryLoads != nil
        summary.arbitraryLoadsInWebContent = summary.arbitraryLoads || webContent != nil
        summary.arbitraryLoadsForMedia = summary.arbitraryLoads || media != nil
        summary.localNetworking = summary.arbitraryLoads || localNetworking != nil
        var domains: [String: Report.TransportSecurity.Domain] = [:]
        for exception in exceptions {
            var domain = Report.TransportSecurity.Domain(host: exception.host)
            (domain.includesSubdomains, domain.allowsHttp) = (
                exception.includesSubdomains, exception.insecureHTTP != nil
            )
            (domain.minimumTls, domain.forwardSecrecy) = (exception.minimumTLS, exception.noForwardSecrecy == nil)
            domains[exception.host] = domain
        }
        for pinned in pinnedDomains where pinned.pinCount > 0 {
            var fresh = Report.TransportSecurity.Domain(host: pinned.host)
            (fresh.includesSubdomains, fresh.allowsHttp) = (pinned.includesSubdomains, summary.arbitraryLoads)
            domains[pinned.host, default: fresh].pinCount = pinned.pinCount
        }
        summary.domains = domains.values.sorted { $0.host < $1.host }
        return summary
    }
}

extension AppFacts {
    package func transportPolicy(of bundle: BundleFacts) -> TransportPolicy? {
        bundle.info.map { TransportPolicy(info: $0, target: executable(of: bundle)?.preferredSlice.target) }
    }

    func eachTransportPolicy(_ judge: (BundleFacts, TransportPolicy) -> Outcome) -> Outcome {
        eachInfo { bundle, info in
            guard let policy = transportPolicy(of: bundle), !policy.predatesATS || info[TransportPolicy.rootKey] != nil
            else {
                return .notApplicable("it was built before App Transport Security, which therefore does not protect it")
            }
            return judge(bundle, policy)
        }
    }
}

extension BundleFacts {
    func fault(_ setting: TransportPolicy.Setting, _ detail: String? = nil) -> Fault {
        let doubt = setting.isWrongType ? "it is a string, which iOS may ignore, but an exception is intended" : nil
        return fault(key: setting.keyPath, setting.value, detail ?? doubt).rated(
            nil, setting.isWrongType && detail == nil ? .review : nil)
    }
}

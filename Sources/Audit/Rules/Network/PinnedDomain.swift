import Bytes
import Documents
import Facts
import Text

/// One host under `NSPinnedDomains`.
struct PinnedDomain {
    private static let identityKeys = ["NSPinnedCAIdentities", "NSPinnedLeafIdentities"]
    private static let hashKey = "SPKI-SHA256-BASE64"

    let host: String
    private(set) var includesSubdomains = false
    private(set) var pinSets: [(keyPath: String, pins: Set<[UInt8]>)] = []
    private(set) var mistakes: [TransportPolicy.Mistake] = []

    static func all(in value: PlistValue) -> [PinnedDomain] {
        let path = TransportPolicy.rootKey + ".NSPinnedDomains"
        guard value.dictionary != nil else { return [PinnedDomain(host: "", value, at: path)] }
        return value.entries.map { PinnedDomain(host: $0.asciiLowercased, $1, at: "\(path).\($0)") }
    }

    private init(host: String, _ entry: PlistValue, at path: String) {
        self.host = host
        guard entry.dictionary != nil, !host.utf8.contains(where: { $0.isOne(of: "*:/ ") }) else {
            note(
                path, nil,
                entry.dictionary == nil
                    ? "it must be a dictionary" : "a host cannot have a wildcard, scheme, port or path")
            return
        }
        includesSubdomains = entry["NSIncludesSubdomains"] == true
        for (key, value) in entry.entries where key != "NSIncludesSubdomains" {
            if Self.identityKeys.contains(key) {
                readPins(value, at: "\(path).\(key)")
            } else {
                note(
                    "\(path).\(key)", nil,
                    "iOS knows no such key here"
                        + (key.closest(among: Self.identityKeys).map { "; is it \($0)?" } ?? ""))
            }
        }
        if pinCount == 0, mistakes.isEmpty { note(path, nil, "it has no pins") }
    }

    var pinCount: Int { pinSets.reduce(0) { $0 + $1.pins.count } }

    /// Unlike an ATS exception, a pin reaches only one label down.
    func covers(_ other: String) -> Bool {
        pinCount > 0
            && (other == host || includesSubdomains && other.removing(suffix: "." + host)?.includes(".") == false)
    }

    private mutating func readPins(_ value: PlistValue, at path: String) {
        guard let identities = value.array else { return note(path, nil, "it must be an array") }
        var pins: Set<[UInt8]> = []
        for (index, identity) in identities.enumerated() {
            if let hash = identity[Self.hashKey]?.string.flatMap({ Base64.decode($0.utf8) }), hash.count == 32 {
                pins.insert(hash)
            } else {
                note("\(path)[\(index)]", identity, "it needs \(Self.hashKey) with the Base64 of 32 bytes")
            }
        }
        pinSets.append((path, pins))
    }

    private mutating func note(_ keyPath: String, _ value: PlistValue?, _ cause: String) {
        mistakes.append(
            TransportPolicy.Mistake(setting: TransportPolicy.Setting(keyPath: keyPath, value: value), cause: cause))
    }
}

extension AppFacts {
    func eachPinnedDomain(_ judge: (BundleFacts, PinnedDomain) -> Outcome) -> Outcome {
        eachInfo { bundle, _ in
            .sum((transportPolicy(of: bundle)?.pinnedDomains ?? []).map { judge(bundle, $0) })
                + .notApplicable("the app declares no pins")
        }
    }
}

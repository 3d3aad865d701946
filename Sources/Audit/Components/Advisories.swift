import Bytes
import Documents
import Text

/// OSV records, by the packages that they concern.
package struct Advisories: Sendable {
    package struct Match: Sendable {
        package let id: String
        package let aliases: [String]
        package let summary: String?
        /// "low", "medium", "high" or "critical", where the record rates itself.
        package let rating: String?
        /// The first version after the component's that has the fix.
        package var fixedIn: String?
    }

    private struct Event: Sendable {
        let kind: String
        let text: String
        let version: PackageVersion
    }

    private struct Affected: Sendable {
        let record: Match
        let ranges: [[Event]]
        let versions: [PackageVersion]
        /// It gives commits and no tags, so no version can be held against it.
        let isUndecidable: Bool
    }

    private static let purlTypes = ["npm": "npm", "pub": "pub", "cocoapods": "cocoapods", "nuget": "nuget"]
    /// Where any package may get a record. Git records exist for some repositories only.
    private static let registries: Set = ["pkg:npm", "pkg:pub", "pkg:cocoapods", "pkg:nuget", "swift"]

    private var byPackage: [String: [Affected]] = [:]
    private var ecosystems: Set<String> = []

    package init() {}

    package mutating func add(_ record: PlistValue) throws {
        guard let id = record["id"]?.string, record["modified"] != nil || record["affected"] != nil else {
            throw ReadError(.malformed, "it is not an OSV record")
        }
        guard record["withdrawn"]?.string == nil else { return }
        for entry in record["affected"]?.array ?? [] {
            let match = Match(
                id: id, aliases: record["aliases"]?.strings ?? [], summary: record["summary"]?.string,
                rating: AdvisoryRating.rating(of: entry) ?? AdvisoryRating.rating(of: record))
            let ranges = entry["ranges"]?.array ?? []
            let repositories = ranges.compactMap { $0["repo"]?.string.map { Self.key(ofRepository: $0, in: "git") } }
            let versionRanges = ranges.filter { $0["type"] != "GIT" }.map(Self.events)
            let versions = (entry["versions"]?.strings ?? []).compactMap {
                PackageVersion($0) ?? PackageVersion(tag: $0)
            }
            let affected = Affected(
                record: match, ranges: versionRanges, versions: versions,
                isUndecidable: !ranges.isEmpty && versionRanges.isEmpty && versions.isEmpty)
            let named = entry["package"].map(Self.keys) ?? []
            // A package of a registry has its own numbers, which need not be those of its repository's tags.
            let isInRegistry = named.contains { Self.registries.contains(Self.ecosystem(of: $0)) }
            for key in Set(named + (isInRegistry ? [] : repositories)) {
                byPackage[key, default: []].append(affected)
                ecosystems.insert(Self.ecosystem(of: key))
            }
        }
    }

    private static func events(of range: PlistValue) -> [Event] {
        (range["events"]?.array ?? []).flatMap(\.entries).compactMap { kind, value in
            // The first version of all comes before its own pre-releases too.
            value.text.flatMap { text in
                PackageVersion(text == "0" ? "0-0" : text).map { Event(kind: kind, text: text, version: $0) }
            }
        }.sorted { $0.version < $1.version }
    }

    private static func keys(of package: PlistValue) -> [String] {
        let ecosystem = package["ecosystem"]?.string?.trimmed.asciiLowercased ?? ""
        guard let name = package["name"]?.string?.trimmed else { return [] }
        if ["swifturl", "purl-type:swift"].contains(ecosystem) { return [key(ofRepository: name, in: "swift")] }
        if ecosystem == "git" { return [key(ofRepository: name, in: "git")] }
        if let type = purlTypes[ecosystem] { return [key(ofPurl: "pkg:\(type)/\(name)")] }
        return package["purl"]?.string.map { [key(ofPurl: $0)] } ?? []
    }

    private static func key(ofRepository address: String, in ecosystem: String) -> String {
        ecosystem + "/" + address.bareRepository.asciiLowercased
    }

    private static func key(ofPurl purl: String) -> String {
        let name = purl.asciiLowercased.substituting("%40", with: "@").substituting("%2b", with: "+")
        return name.removing(prefix: "pkg:swift/").map { key(ofRepository: $0, in: "swift") } ?? name
    }

    private static func ecosystem(of key: String) -> String { key.pieces(separatedBy: "/").first ?? "" }

    /// The names that records may give a component, each with the version that it has under that name.
    private static func identities(of component: Component) -> [(key: String, version: String?)] {
        var keys = component.purl.map { [key(ofPurl: $0)] } ?? []
        if let repository = component.swiftPackage ?? component.sdk?.repository {
            // Some Swift records have only the last part of the address.
            keys += [repository, repository.fileName].map { key(ofRepository: $0, in: "swift") }
        }
        let upstream = (component.sdk?.upstream ?? component.swiftPackage).map { key(ofRepository: $0, in: "git") }
        return keys.map { ($0, component.version) } + (upstream.map { [($0, component.upstreamVersion)] } ?? [])
    }

    /// Why the lack of a match says nothing about a component, if it does not.
    package func gap(for component: Component) -> String? {
        let identities = Self.identities(of: component)
        let named = identities.filter { $0.version != nil }.flatMap { byPackage[$0.key] ?? [] }
        if let open = named.first(where: \.isUndecidable) {
            return "\(open.record.id) names commits of \(component.name), and no versions"
        }
        let homes = [
            component.purl.map { Self.ecosystem(of: Self.key(ofPurl: $0)) },
            component.swiftPackage.map { _ in "swift" },
        ]
        let isInLoadedRegistry = homes.compactMap { $0 }.contains {
            Self.registries.contains($0) && ecosystems.contains($0)
        }
        // Records about a package's repository are no stand-in for those of npm or Pub.
        let needsOwnRegistry = homes.contains("pkg:npm") || homes.contains("pkg:pub")
        let isCovered = isInLoadedRegistry || (!named.isEmpty && !needsOwnRegistry)
        return isCovered ? nil : "the advisories hold no records of a kind that could name \(component.name)"
    }

    package func matches(for component: Component) -> [Match] {
        Self.identities(of: component).flatMap { key, text -> [Match] in
            guard let version = text.flatMap({ PackageVersion($0) }) else { return [] }
            return (byPackage[key] ?? []).compactMap { affected in
                let range = affected.ranges.first { Self.range($0, holds: version) }
                guard range != nil || affected.versions.contains(version) else { return nil }
                var match = affected.record
                match.fixedIn = range?.first { $0.kind == "fixed" && $0.version > version }?.text
                return match
            }
        }.uniqued(by: \.id).sorted { $0.id < $1.id }
    }

    private static func range(_ events: [Event], holds version: PackageVersion) -> Bool {
        events.reduce(false) { isAffected, event in
            switch event.kind {
            case "introduced" where version >= event.version: true
            case "fixed" where version >= event.version, "last_affected" where version > event.version: false
            default: isAffected
            }
        }
    }
}

extension String {
    /// A repository's address without scheme, user and `.git`: `github.com/owner/name`.
    package var bareRepository: String {
        var parts = pieces(separatedBy: "/")
        if parts.first?.ends(with: ":") == true { parts.removeFirst() }
        // What comes before an @ may hold a token.
        if let host = parts.first { parts[0] = (host.pieces(separatedBy: "@").last ?? "").substituting(":", with: "/") }
        let path = parts.joined(separator: "/")
        return path.removing(suffix: ".git") ?? path
    }
}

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
    }

    private static let purlTypes = ["npm": "npm", "pub": "pub", "cocoapods": "cocoapods", "nuget": "nuget"]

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
            let repositories = ranges.compactMap { $0["repo"]?.string.map(Self.key(ofRepository:)) }
            let affected = Affected(
                record: match, ranges: ranges.filter { $0["type"] != "GIT" }.map(Self.events),
                versions: (entry["versions"]?.strings ?? []).compactMap {
                    PackageVersion($0) ?? PackageVersion(tag: $0)
                })
            for key in Set(entry["package"].map(Self.keys) ?? repositories) {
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
        if ["swifturl", "purl-type:swift", "git"].contains(ecosystem) { return [key(ofRepository: name)] }
        if let type = purlTypes[ecosystem] { return [key(ofPurl: "pkg:\(type)/\(name)")] }
        return package["purl"]?.string.map { [key(ofPurl: $0)] } ?? []
    }

    private static func key(ofRepository address: String) -> String {
        var parts = address.asciiLowercased.pieces(separatedBy: "/")
        if parts.first?.ends(with: ":") == true { parts.removeFirst() }
        let path = parts.joined(separator: "/")
        let bare = path.removing(prefix: "git@")?.substituting(":", with: "/") ?? path
        return "git/" + (bare.removing(suffix: ".git") ?? bare)
    }

    private static func key(ofPurl purl: String) -> String {
        let name = purl.asciiLowercased.substituting("%40", with: "@").substituting("%2b", with: "+")
        return name.removing(prefix: "pkg:swift/").map(key(ofRepository:)) ?? name
    }

    private static func ecosystem(of key: String) -> String { key.pieces(separatedBy: "/").first ?? "" }

    /// A package that a registry of its own serves is not covered by records about repositories.
    private func keys(of component: Component) -> (all: [String], isCovered: Bool) {
        let own = component.purl.map(Self.key(ofPurl:))
        let all = [own, component.sdk?.repository.map(Self.key(ofRepository:))].compactMap { $0 }
        let hasRegistry = ["pkg:npm", "pkg:pub"].contains(own.map(Self.ecosystem))
        return (all, all.prefix(hasRegistry ? 1 : 2).contains { ecosystems.contains(Self.ecosystem(of: $0)) })
    }

    /// Whether the records hold anything from an ecosystem that the component is part of.
    package func cover(_ component: Component) -> Bool { keys(of: component).isCovered }

    package func matches(for component: Component) -> [Match] {
        guard let version = component.version.flatMap({ PackageVersion($0) }) else { return [] }
        return keys(of: component).all.flatMap { byPackage[$0] ?? [] }.compactMap { affected in
            let range = affected.ranges.first { Self.range($0, holds: version) }
            guard range != nil || affected.versions.contains(version) else { return nil }
            var match = affected.record
            match.fixedIn = range?.first { $0.kind == "fixed" && $0.version > version }?.text
            return match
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

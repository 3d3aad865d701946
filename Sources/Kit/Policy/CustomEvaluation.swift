import Bytes
import Documents
import Facts
import Report
import Rules
import Text

extension CustomRule {
    struct Place {
        var evidence: Evidence
        let origin: Origin
        /// What tells it from other places in its file, and stays the same across rebuilds.
        let identity: String
    }

    /// Adds the rule's findings and its check. Components and hosts are taken from the report's inventory.
    package func run(on app: AppFacts, secrets: CustomSecrets, into report: inout Report) {
        let places = places(in: app, report, secrets).uniqued {
            [$0.evidence.path, $0.identity, $0.evidence.excerpt]
        }
        let gap = gap(in: app) ?? (subject == .secret ? secrets.gap : nil)
        var check = Check(rule: id, title: title, status: !places.isEmpty ? .fail : gap == nil ? .pass : .notAssessed)
        (check.masvs, check.reason) = (masvs, places.isEmpty ? gap : places.count.counting("place"))
        report.checks.append(check)

        for (origin, places) in Dictionary(grouping: places, by: \.origin) {
            var finding = Finding(rule: id, title: title, severity: severity, owner: Owner(origin))
            (finding.component, finding.masvs, finding.why, finding.remedy) = (origin.component, masvs, why, remedy)
            finding.evidence = places.map { place in
                var evidence = place.evidence
                evidence.fingerprint = app.fingerprint(rule: id, path: evidence.path, identity: place.identity)
                return evidence
            }
            report.findings.append(finding)
        }
    }

    private func places(in app: AppFacts, _ report: Report, _ secrets: CustomSecrets) -> [Place] {
        let origins = Dictionary(app.files.map { ($0.path, $0.origin) }) { first, _ in first }
        func place(_ evidence: Evidence, _ identity: String) -> Place {
            Place(evidence: evidence, origin: origins[evidence.path] ?? .app, identity: identity)
        }
        switch subject {
        case .secret:
            return secrets.hits.filter { $0.rule == id }.map { place($0.evidence, $0.identity) }
        case .import:
            return app.binaries.filter { $0.origin.owner != .apple }.flatMap { binary in
                Set(binary.slices.flatMap(forbiddenImports)).sorted().map {
                    place(Evidence(path: binary.path, api: $0, detail: "imported"), $0)
                }
            }
        case .sdk:
            return forbiddenSDKs(in: app, report).map { name, path in
                Place(
                    evidence: Evidence(path: path, excerpt: name), origin: Origin(.thirdParty, component: name),
                    identity: name)
            }
        case .host:
            return report.hosts.filter { $0.name.fits(anyOf: patterns, ignoringCase: true) }.flatMap { host in
                host.paths.map { place(Evidence(path: $0, excerpt: host.name), host.name) }
            }
        case .entitlement:
            return app.binaries.filter { $0.origin.owner != .apple }.flatMap { binary in
                binary.slices.compactMap(\.entitlements).flatMap { forbiddenValues(in: $0, at: binary.path) }
            }.map { place($0, $0.keyPath ?? "") }
        case .plist:
            return app.programs.flatMap { forbiddenValues(in: $0.info ?? [:], at: $0.infoPath) }
                .map { place($0, $0.keyPath ?? "") }
        }
    }

    /// Symbols and Objective-C classes as source code or `nm` names them, and linked libraries by their file's name,
    /// with or without its endings.
    private func forbiddenImports(of slice: SliceFacts) -> [String] {
        let symbols = slice.imports.map {
            [$0.removing(prefix: "_OBJC_CLASS_$_") ?? $0.removing(prefix: "_") ?? $0, $0]
        }
        let libraries = slice.libraries.map {
            [
                $0.fileName, $0.fileName.pieces(separatedBy: ".").first ?? "",
                $0.includes(".framework/") ? $0.fileName + ".framework" : $0,
            ]
        }
        return (symbols + libraries).filter { $0.contains { $0.fits(anyOf: patterns) } }.map { $0[0] }
    }

    private func forbiddenSDKs(in app: AppFacts, _ report: Report) -> [(name: String, path: String)] {
        let components = report.components.map { (name: $0.name, path: $0.evidence.first?.path ?? ".") }
        let frameworks = app.bundles.filter { $0.kind == .framework }.map { (name: $0.path.fileStem, path: $0.path) }
        return (components + frameworks).filter { $0.name.fits(anyOf: patterns, ignoringCase: true) }
            .uniqued(by: \.name.asciiLowercased)
    }

    /// A key's path has dots between keys, and nothing for a position in an array. It covers all that is below it.
    private func forbiddenValues(in value: PlistValue, at path: String, key: String = "", isCovered: Bool = false)
        -> [Evidence]
    {
        let isCovered = isCovered || !key.isEmpty && key.fits(anyOf: patterns)
        if let items = value.array, !items.isEmpty {
            return items.flatMap { forbiddenValues(in: $0, at: path, key: key, isCovered: isCovered) }
        }
        if value.dictionary?.isEmpty == false {
            return value.entries.flatMap {
                forbiddenValues(in: $1, at: path, key: key.isEmpty ? $0 : key + "." + $0, isCovered: isCovered)
            }
        }
        guard isCovered, isForbidden(value) else { return [] }
        return [Evidence(path: path, keyPath: key, excerpt: value.summary)]
    }

    private func isForbidden(_ value: PlistValue) -> Bool {
        guard let values else { return value != .boolean(false) }
        return value.summary.fits(anyOf: values)
            || values.contains {
                Int($0) == nil && PlistValue.string($0).looseBoolean.map { $0 == value.looseBoolean } == true
            }
    }

    /// Why finding nothing would not be a pass.
    private func gap(in app: AppFacts) -> String? {
        guard app.isComplete else { return "the app could not be read completely" }
        switch subject {
        case .secret, .host:
            let unsearched = app.files.first { $0.searchGap != nil && $0.origin.owner != .apple }
            return unsearched.map { "\($0.path): \($0.searchGap ?? "")" } ?? app.codeGap
        case .sdk:
            return app.codeGap
        case .import:
            // Encryption hides code, but not what it imports.
            return app.binaries.contains { $0.slices.contains(where: \.isEncrypted) } ? nil : app.codeGap
        case .entitlement:
            let executables = app.programs.compactMap(app.executable) + [app.mainBinary].compactMap { $0 }
            let unread = executables.first { binary in
                binary.slices.contains { $0.hasUnreadableEntitlements || !$0.isSigned && $0.entitlements == nil }
            }
            return unread.map { "\($0.path): it is not signed, or its entitlements could not be read" }
        case .plist:
            return app.bundles.isEmpty ? "a bare binary has no bundle" : nil
        }
    }
}

extension AppFacts {
    fileprivate var codeGap: String? { hasUnreadCode ? "some of the app's code could not be read" : nil }
}

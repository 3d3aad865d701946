import Bytes
import Documents
import Facts
import Report
import Text

extension CustomRule {
    package func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let faults = faults(in: app).map { fault in
            var fault = fault
            fault.mayShareIdentity = true
            return fault
        }
        return .failing(faults) + (gap(in: app).map(Outcome.notAssessed) ?? .pass)
    }

    private func faults(in app: AppFacts) -> [Fault] {
        let binaries = app.binaries.filter { $0.origin.owner != .apple }
        switch subject {
        case .secret:
            return app.searchedFiles.flatMap { file in
                file.customMatches.filter { $0.rule == id }.map { fault(for: $0, in: file) }
            }
        case .import:
            return binaries.flatMap { binary in
                Set(binary.slices.flatMap(forbiddenImports)).sorted().map {
                    Fault(Evidence(path: binary.path, api: $0, detail: "imported"), origin: binary.origin, identity: $0)
                }
            }
        case .sdk:
            return forbiddenSDKs(in: app).map { name, path in
                Fault(Evidence(path: path, excerpt: name), origin: Origin(.thirdParty, component: name), identity: name)
            }
        case .host:
            return forbiddenHosts(in: app).sorted { $0.identity < $1.identity }
        case .entitlement:
            return binaries.flatMap { binary in
                binary.slices.compactMap(\.entitlements).flatMap { forbiddenValues(in: $0, at: binary.path) }
                    .map { Fault($0, origin: binary.origin, identity: $0.keyPath ?? "") }
            }
        case .plist:
            return app.programs.flatMap { bundle in
                forbiddenValues(in: bundle.info ?? [:], at: bundle.infoPath)
                    .map { Fault($0, origin: bundle.origin, identity: $0.keyPath ?? "") }
            }
        }
    }

    private func fault(for match: CustomPattern.Match, in file: FileFacts) -> Fault {
        let length = match.value.utf8.count
        var evidence = Evidence(path: file.path, keyPath: match.keyPath, line: match.line, excerpt: match.value)
        evidence.offset = match.offset
        // A short value could be guessed from its hash.
        return Fault(evidence, origin: file.origin, identity: length >= 20 ? match.value : match.keyPath ?? "")
    }

    private func forbiddenHosts(in app: AppFacts) -> [Fault] {
        app.searchedFiles.flatMap { file in
            file.sightings.compactMap(\.endpoint?.host).filter { $0.fits(anyOf: patterns, ignoringCase: true) }
                .map { Fault(Evidence(path: file.path, excerpt: $0), origin: file.origin, identity: $0) }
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

    private func forbiddenSDKs(in app: AppFacts) -> [(name: String, path: String)] {
        let components = app.components.map { (name: $0.name, path: $0.marks.first?.path ?? ".") }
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
            return app.firstGap(\.searchGap) ?? app.codeGap
                ?? (subject == .secret ? app.firstGap(\.customSearchGap) : nil)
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
    fileprivate func firstGap(_ reason: (FileFacts) -> String?) -> String? {
        searchedFiles.compactMap { file in reason(file).map { "\(file.path): \($0)" } }.first
    }

    fileprivate var codeGap: String? { hasUnreadCode ? "some of the app's code could not be read" : nil }
}

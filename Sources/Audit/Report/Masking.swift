extension Report {
    /// Edits every place of a finding or a check, and every step of a trace.
    package mutating func editPlaces(_ edit: (inout Evidence) -> Void) {
        func visit(_ place: inout Evidence) {
            edit(&place)
            place.trace?.editEach(visit)
        }
        findings.editEach { $0.evidence.editEach(visit) }
        suppressed.editEach { $0.evidence.editEach(visit) }
        checks.editEach { $0.evidence.editEach(visit) }
        surface?.editPlaces(visit)
    }

    /// Rewrites every piece of text that came from the app.
    package mutating func rewriteAppText(_ rewrite: (String) -> String) {
        func edit(_ text: inout String) { text = rewrite(text) }
        func edit(_ text: inout String?) { text = text.map(rewrite) }
        func edit(_ texts: inout [String]) { texts = texts.map(rewrite) }
        func edited(_ value: JSONValue) -> JSONValue {
            switch value {
            case .string(let text): .string(rewrite(text))
            case .array(let items): .array(items.map(edited))
            case .object: .object(Dictionary(value.members.map { (rewrite($0), edited($1)) }) { first, _ in first })
            default: value
            }
        }
        func edit(_ evidence: inout Evidence) {
            edit(&evidence.path)
            for field in [\Evidence.keyPath, \.function, \.api, \.excerpt, \.detail] { edit(&evidence[keyPath: field]) }
            edit(&evidence.sourceFile)
            evidence.code?.rewriteNotes(rewrite)
            evidence.arguments?.editEach { edit(&$0.value) }
            evidence.trace?.editEach(edit)
        }
        func edit(_ finding: inout Finding) {
            edit(&finding.component)
            finding.evidence.editEach(edit)
        }

        limitations = limitations.map { Limitation(path: rewrite($0.path), reason: rewrite($0.reason)) }
        for field in [\App.bundleId, \.name, \.version, \.build, \.minimumOs, \.executable, \.sdk] {
            edit(&app[keyPath: field])
        }
        edit(&app.urlSchemes)
        app.permissions = app.permissions.map { Permission(key: rewrite($0.key), purpose: $0.purpose.map(rewrite)) }
        bundles.editEach { bundle in
            edit(&bundle.path)
            for field in [\Bundle.bundleId, \.version] { edit(&bundle[keyPath: field]) }
            bundle.entitlements = bundle.entitlements.map(edited)
        }
        binaries.editEach { binary in
            edit(&binary.path)
            binary.slices.editEach { slice in
                for field in [\Slice.rpaths, \.libraries] { edit(&slice[keyPath: field]) }
            }
        }
        entitlements = entitlements.map(edited)
        if var profile = provisioning {
            for field in [\Provisioning.name, \.teamId, \.teamName] { edit(&profile[keyPath: field]) }
            provisioning = profile
        }
        ats?.domains.editEach { domain in
            edit(&domain.host)
            edit(&domain.minimumTls)
        }
        hosts = hosts.map { Host(name: rewrite($0.name), cleartext: $0.cleartext, paths: $0.paths.map(rewrite)) }
        components.editEach { component in
            edit(&component.name)
            for field in [\Component.version, \.purl, \.swiftPurl, \.cpe, \.repository] {
                edit(&component[keyPath: field])
            }
            component.advisories?.editEach { edit(&$0.summary) }
            component.evidence.editEach(edit)
        }
        for field in [\Signature.detail, \.signer, \.teamId] { edit(&signature[keyPath: field]) }
        for field in [\Privacy.manifests, \.trackingDomains] { edit(&privacy[keyPath: field]) }
        privacy.requiredReasonApis.editEach { edit(&$0.paths) }
        privacy.collectedData.editEach { data in
            edit(&data.type)
            for field in [\Privacy.CollectedData.purposes, \.manifests] { edit(&data[keyPath: field]) }
        }
        files.editEach { edit(&$0.path) }
        surface?.rewriteNames(rewrite)
        surface?.editPlaces(edit)
        findings.editEach(edit)
        suppressed.editEach(edit)
        checks.editEach { check in
            edit(&check.reason)
            check.evidence.editEach(edit)
        }
    }
}

extension Array {
    package mutating func editEach(_ edit: (inout Element) -> Void) {
        for index in indices { edit(&self[index]) }
    }
}

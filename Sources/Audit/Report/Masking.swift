import Bytes

/// Replaces known secrets wherever they turn up in a text.
package struct SecretMask: Sendable {
    private static let keyLength = 8

    /// By their first bytes, the longest first.
    private let secrets: [UInt64: [[UInt8]]]

    package init(_ values: some Sequence<String>) {
        let needles = Set(values).map { Array($0.utf8) }.filter { $0.count >= Self.keyLength }.sorted {
            $0.count > $1.count
        }
        secrets = Dictionary(grouping: needles) { $0.withView { $0.peek(UInt64.self, at: 0) ?? 0 } }
    }

    package func apply(to text: String) -> String {
        guard !secrets.isEmpty, text.utf8.count >= Self.keyLength else { return text }
        return text.withView { bytes in
            var masked: [UInt8] = []
            var (position, copied) = (0, 0)
            while let key = bytes.peek(UInt64.self, at: position) {
                guard let secret = secrets[key]?.first(where: bytes.clamped(from: position).buffer.starts) else {
                    position += 1
                    continue
                }
                masked += bytes.clamped(from: copied, to: position).buffer
                masked += Self.standIn(for: secret)
                position += secret.count
                copied = position
            }
            return copied == 0 ? text : String(decoding: masked + bytes.clamped(from: copied).buffer, as: UTF8.self)
        }
    }

    /// Only a long secret keeps its first four characters, which usually just name its provider.
    private static func standIn(for secret: [UInt8]) -> [UInt8] {
        if secret.starts(with: "://".utf8) { return Array("://********@".utf8) }
        return secret.prefix(secret.count >= 20 ? 4 : 0) + Array("********".utf8)
    }
}

extension Report {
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
        ats?.domains.editEach { edit(&$0.host) }
        hosts = hosts.map { Host(name: rewrite($0.name), cleartext: $0.cleartext, paths: $0.paths.map(rewrite)) }
        components.editEach { component in
            edit(&component.name)
            for field in [\Component.version, \.purl] { edit(&component[keyPath: field]) }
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
        surface?.flows.editEach { flow in
            edit(&flow.path)
            edit(&flow.function)
            flow.trace.editEach(edit)
        }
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

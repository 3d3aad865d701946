import Report
import Text

/// Whom the app talks to, what it asks for, and what it is made of.
struct ContentSections {
    let report: Report

    var all: [Page.Section] {
        [
            Page.Section("network", "Network") {
                transportSecurity
                hosts
            },
            Page.Section("privacy", "Privacy") {
                permissions
                manifests
            },
            Page.Section("components", "Components") { components },
            Page.Section("files", "Files") { files },
        ]
    }

    @MarkupBuilder private var transportSecurity: Markup {
        Tag.h3 { "App Transport Security, as it takes effect" }
        if let ats = report.ats {
            let columns: [Column] = [.path("Host"), "Plain HTTP", "Minimum TLS", "Forward secrecy", "Pins"]
            Table(label: "ATS by host", columns: columns).rows([nil] + ats.domains.map(Optional.some)) { domain in
                let isUnrestricted = domain == nil && ats.arbitraryLoads
                let version = domain?.minimumTls ?? (isUnrestricted ? "any" : "TLSv1.2")
                domain.map(name) ?? Markup(ats.domains.isEmpty ? "Every host" : "Every host not named below")
                domain?.allowsHttp ?? isUnrestricted ? Markup.mark(.bad, "allowed") : Markup.mark(.good, "blocked")
                Markup.mark(["TLSv1.2", "TLSv1.3"].contains(version) ? .good : .bad, version)
                domain?.forwardSecrecy ?? !isUnrestricted
                    ? Markup.mark(.good, "required") : Markup.mark(.warning, "optional")
                (domain?.pinCount ?? 0) > 0 ? String(domain?.pinCount ?? 0) : "none"
            }
            Markup.facts(["Exceptions in force": .names(ats.switches.filter(\.isOn).map(\.key))])
        } else {
            Tag.p { Markup.mark(.unknown, "Not assessed: no Info.plist of an app was read") }
        }
    }

    @MarkupBuilder private func name(of domain: Report.TransportSecurity.Domain) -> Markup {
        Markup.code(domain.host)
        if domain.includesSubdomains { Tag.span("note") { " and subdomains" } }
    }

    @MarkupBuilder private var hosts: Markup {
        Tag.h3 { "Hosts and links" }
        Markup.facts([
            "URL schemes that open the app": .names(report.app.urlSchemes),
            "Associated domains": .names(associatedDomains),
        ])
        if report.hosts.isEmpty { Markup.note(report.absence(of: "host")) }
        Markup.folded(report.hosts.filter(\.cleartext) + report.hosts.filter { !$0.cleartext }, "host") { hosts in
            Table(label: "Hosts", columns: [.path("Host"), .narrow("Scheme"), "Named in"]).rows(hosts) {
                Markup.code($0.name)
                $0.cleartext ? Markup.mark(.warning, "cleartext") : Markup("TLS")
                Markup.names($0.paths, limit: 3)
            }
        }
    }

    private var associatedDomains: [String] {
        let value = report.entitlements?.members.first { $0.key == "com.apple.developer.associated-domains" }?.value
        guard case .array(let items) = value else { return value.map { [$0.summary] } ?? [] }
        return items.map(\.summary)
    }

    @MarkupBuilder private var permissions: Markup {
        Tag.h3 { "Permissions" }
        if report.app.permissions.isEmpty { Markup.note(report.absence(of: "purpose string")) }
        Table(label: "Permissions", columns: [.path("Key"), "Purpose shown to the user"]).rows(report.app.permissions) {
            Markup.code($0.key)
            $0.purpose?.trimmed.isEmpty == false ? $0.purpose.map(Markup.init) : Markup.mark(.warning, "none given")
        }
    }

    @MarkupBuilder private var manifests: Markup {
        let privacy = report.privacy
        Tag.h3 { "What the privacy manifests declare" }
        if privacy.manifests.isEmpty {
            Markup.note(report.absence(of: "privacy manifest"))
        } else {
            Markup.facts([
                "Tracking": privacy.tracking ? .mark(.warning, "declared") : Markup("not declared"),
                "Tracking domains": .names(privacy.trackingDomains), "Manifests": .names(privacy.manifests, limit: 12),
            ])
        }
        let columns: [Column] = [
            "Collected data", .narrow("Linked to the user"), .narrow("For tracking"), "Purposes", "Declared in",
        ]
        Table(label: "Collected data", columns: columns).rows(privacy.collectedData) {
            $0.type
            $0.linked ? "yes" : "no"
            $0.tracking ? Markup.mark(.warning, "yes") : Markup("no")
            $0.purposes.joined(separator: ", ")
            Markup.names($0.manifests, limit: 3)
        }
        Table(label: "Required-reason APIs", columns: ["Required-reason APIs in use", "Used by"]).rows(
            privacy.requiredReasonApis
        ) {
            $0.category
            Markup.names($0.paths, limit: 3)
        }
    }

    @MarkupBuilder private var components: Markup {
        if report.components.isEmpty { Markup.note(report.absence(of: "known third-party component")) }
        let columns: [Column] = ["Component", .narrow("Version"), .narrow("Category"), "Package", "Recognised by"]
        Markup.folded(report.components, "component") { components in
            Table(label: "Components", columns: columns).rows(components) { component in
                Tag.b { component.name }
                component.version.map(Markup.init) ?? Tag.span("note") { "unknown" }
                component.category
                component.purl.map(Markup.code)
                Markup.names(component.evidence.map { $0.sentence.shortened(to: 160) }, limit: 2)
            }
        }
        if !report.bundles.isEmpty {
            Markup.disclosure("\(report.bundles.count.counting("bundle")) with code inside the app") {
                let columns: [Column] = [.path("Path"), .narrow("Kind"), .narrow("Owner"), "Identifier", "Version"]
                Table(label: "Bundles", columns: columns).rows(report.bundles) {
                    Markup.code($0.path)
                    $0.kind
                    $0.owner.rawValue
                    $0.bundleId
                    $0.version
                }
            }
        }
    }

    @MarkupBuilder private var files: Markup {
        let total = report.unpackedBytes
        Markup.note("\(report.files.count.counting("file")), \(total.byteSize) unpacked, the largest first.")
        Markup.folded(report.files.sorted { $0.bytes > $1.bytes }, "file") { files in
            let columns: [Column] = [Column("Path", "wide"), .number("Size"), .narrow("Share")]
            return Table(label: "Files", columns: columns, layout: .grid).rows(files) {
                Markup.code($0.path)
                $0.bytes.byteSize
                Markup.bar(percent: Int(Double(max(0, $0.bytes)) * 100 / Double(max(1, total))), tone: .neutral)
            }
        }
    }
}

import Bytes
import Report
import Text
import Time

/// The app's binaries, and how they were signed.
struct CodeSections {
    /// What a row of the table says of a slice. Slices that agree share a row.
    private struct Protections: Hashable {
        let pie: Bool?
        let canary: Bool?
        let arc: Bool?
        let isRestricted: Bool
        let isEncrypted: Bool
        let symbols: String

        init(_ slice: Report.Slice) {
            pie = slice.type == "executable" ? slice.pie : nil
            (canary, arc, isRestricted, isEncrypted) = (slice.canary, slice.arc, slice.restrict, slice.encrypted)
            symbols = slice.debugSymbolCount > 0 ? "debug" : slice.localSymbolCount > 0 ? "local" : "stripped"
        }
    }

    let report: Report

    var all: [Page.Section] {
        [
            Page.Section("binaries", "Binaries") { binaries },
            Page.Section("signing", "Signing") {
                Tag.div("pair") {
                    Markup.card("Signature") { signature }
                    Markup.card("Provisioning profile") { profile }
                }
                entitlements
            },
        ]
    }

    @MarkupBuilder private var binaries: Markup {
        // The app's own come first, and Apple's, on which nobody can act, last.
        let order: [Owner] = [.app, .unknown, .thirdParty, .apple]
        let others = order.flatMap { owner in report.binaries.filter { $0.owner == owner && $0.role != "main" } }
        let rows = (report.binaries.filter { $0.role == "main" } + others).flatMap { binary in
            binary.slices.map(Protections.init).uniqued().map { protections in
                (binary, protections, binary.slices.filter { Protections($0) == protections }.map(\.arch))
            }
        }
        let columns: [Column] =
            [.path("Binary"), .narrow("Owner"), "Slices"]
            + ["PIE", "Canary", "ARC", "__RESTRICT", "Encrypted", "Symbols", "Signature"].map(Column.narrow)
        Markup.folded(rows, "row") { rows in
            Table(label: "Protections", columns: columns, layout: .compact).rows(rows) {
                binary, protections, architectures in
                Tag.code(with: [.set(.title, binary.path)]) { Self.shortPath(of: binary) }
                binary.owner.rawValue
                architectures.joined(separator: ", ")
                presence(protections.pie)
                presence(protections.canary)
                presence(protections.arc)
                protections.isRestricted ? Markup.mark(.good, "yes") : Markup("no")
                protections.isEncrypted ? Markup.mark(.unknown, "yes") : Markup("no")
                protections.symbols == "debug" ? Markup.mark(.warning, "debug") : Markup(protections.symbols)
                Markup.status(binary.signature)
            }
        }
        Markup.note(
            rows.isEmpty
                ? "No binary could be read."
                : "n/a: the protection does not apply, or cannot be seen. Encrypted code cannot be checked.")
    }

    /// A framework's binary repeats the name of its folder.
    private static func shortPath(of binary: Report.Binary) -> String {
        let folder = binary.path.parentPath
        return !folder.isEmpty && folder.fileStem == binary.path.fileName ? folder : binary.path
    }

    private func presence(_ isPresent: Bool?) -> Markup {
        isPresent.map { .mark($0 ? .good : .bad, $0 ? "yes" : "no") } ?? Tag.span("note") { "n/a" }
    }

    private var signature: Markup {
        let signature = report.signature
        return .facts([
            "Status": .status(signature.status),
            "Detail": signature.detail.map(Markup.init), "Signer": signature.signer.map(Markup.init),
            "Team": signature.teamId.map(Markup.init),
            "Valid": Markup(
                [signature.validFrom.map { "from " + $0.day }, signature.validUntil.map { "until " + $0.day }]
                    .joinedIfPresent(by: " ")),
            "Root": signature.root.map(Markup.init),
        ])
    }

    private var profile: Markup {
        guard let profile = report.provisioning else { return .note("No profile was found in the app.") }
        let expiry = profile.expires.map { $0 < report.asOf ? Markup.mark(.bad, "\($0.day), expired") : Markup($0.day) }
        return .facts([
            "Type": Markup(profile.type), "Name": profile.name.map(Markup.init),
            "Team": Markup([profile.teamName, profile.teamId].joinedIfPresent(by: ", ")), "Expires": expiry,
            "Devices": profile.deviceCount.map { Markup(String($0)) },
        ])
    }

    @MarkupBuilder private var entitlements: Markup {
        Tag.h3 { "Entitlements" }
        if report.entitlements?.members.isEmpty ?? true { Markup.note("None were found in the app's executable.") }
        table(of: report.entitlements)
        for bundle in report.bundles where bundle.entitlements?.members.isEmpty == false {
            Markup.disclosure("Entitlements of \(bundle.path)") { table(of: bundle.entitlements) }
        }
    }

    private func table(of entitlements: JSONValue?) -> Markup {
        Table(label: "Entitlements", columns: [.path("Key"), "Value"]).rows(entitlements?.members ?? []) {
            Markup.code($0.key)
            Markup.code($0.value.summary.shortened(to: 2000))
        }
    }
}

import Report
import Text

/// The ways into the app, whom it calls, what it stores, and its cryptography. That of SDKs is folded.
struct SurfaceSection {
    private static let mostUnfoldedRows = 25
    private static let mostNames = 40

    let report: Report

    /// None for a report that was made without following data.
    var all: [Page.Section] {
        guard let surface = report.surface else { return [] }
        let topics = Surface.Topic.allCases.map { (topic: $0, lines: surface.lines(of: $0)) }
        let section = Page.Section("surface", "Attack surface") {
            Markup.note(report.surfaceCaveat)
            Markup.facts([
                "App extensions": .names(report.extensionNames),
                "None found": Markup(topics.filter(\.lines.isEmpty).map(\.topic.title).joined(separator: " · ")),
            ])
            for (topic, lines) in topics where !lines.isEmpty { list(lines, topic: topic) }
        }
        return [section]
    }

    @MarkupBuilder private func list(_ lines: [SurfaceLine], topic: Surface.Topic) -> Markup {
        let own = lines.filter(\.isOwn)
        let rest = Array(own.dropFirst(Self.mostUnfoldedRows))
        let foreign = lines.filter { !$0.isOwn }
        Tag.h3 { topic.title }
        if own.isEmpty { Markup.note("None found in the app's own code.") }
        table(Array(own.prefix(Self.mostUnfoldedRows)), topic: topic)
        if !rest.isEmpty { Markup.disclosure("\(rest.count) more in the app's own code") { table(rest, topic: topic) } }
        if !foreign.isEmpty {
            Markup.disclosure("\(foreign.count) in third-party code") { table(foreign, topic: topic) }
        }
    }

    /// A column that no line has a value for is left out.
    private func table(_ lines: [SurfaceLine], topic: Surface.Topic) -> Markup {
        let titles = (lines.first?.facts ?? []).map(\.title).filter { title in
            lines.contains { $0.facts.contains { $0.title == title && !$0.values.isEmpty } }
        }
        let columns =
            [Column("Name", titles.count > 3 ? "subject" : "subject long")] + titles.map { Column($0, nil) } + [
                Column("Where", "entry")
            ]
        return Table(label: topic.title, columns: columns).rows(lines) { line in
            Markup {
                Markup.code(line.name)
                line.kind.map { kind in Tag.span("note kind") { " " + kind.unhyphenated } }
            }
            for fact in line.facts where titles.contains(fact.title) { values(of: fact) }
            places(line.distinctPlaces)
        }
    }

    private func values(of fact: SurfaceLine.Fact) -> Markup {
        fact.vocabulary == .literal
            ? .names(fact.values, limit: Self.mostNames) : Markup(fact.names.joined(separator: ", "))
    }

    @MarkupBuilder private func places(_ places: [Evidence]) -> Markup {
        let rest = places.dropFirst()
        if let first = places.first, !rest.isEmpty {
            Tag.details("sites") {
                Tag.summary {
                    Tag.code("note") { first.site }
                    Tag.span { " +\(rest.count)" }
                }
                for place in rest { line(for: place) }
            }
        } else {
            places.first.map(line)
        }
    }

    private func line(for place: Evidence) -> Markup { Tag.p("site") { Tag.code("note") { place.site } } }
}

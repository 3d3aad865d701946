import Report
import Text

/// Each has a sign as well as a colour.
enum Tone: String {
    case good, bad, warning, unknown, neutral

    init(score: Int?) {
        self = score.map { $0 >= 80 ? .good : $0 >= 50 ? .warning : .bad } ?? .unknown
    }

    /// A group that was barely assessed is not shown as good.
    init(_ group: MASVSGroup, of score: Score?) {
        self.init(score: score?.groups[group.rawValue]?.score)
        if self == .good, score?.caveat(about: group) != nil { self = .unknown }
    }

    init(_ grade: Score.Grade?) {
        self = grade.map { $0 >= .b ? .good : $0 >= .d ? .warning : .bad } ?? .unknown
    }
}

// The small parts that all pages share.
extension Markup {
    static func mark(_ tone: Tone, _ text: String) -> Markup { Tag.span("mark " + tone.rawValue) { text } }

    static func note(_ text: String) -> Markup { Tag.p("note") { text } }

    static func code(_ text: String) -> Markup { Tag.code { text } }

    static func badge(_ severity: Severity, count: Int? = nil) -> Markup {
        Tag.span("badge " + severity.rawValue) { [count.map(String.init), severity.rawValue].joinedIfPresent(by: " ") }
    }

    static func status(_ status: Check.Status) -> Markup {
        switch status {
        case .pass: mark(.good, "No fault found")
        case .fail: mark(.bad, "Fails")
        case .notAssessed: mark(.unknown, "Not assessed")
        case .notApplicable: mark(.neutral, "Not applicable")
        }
    }

    static func status(_ status: Report.Signature.Status) -> Markup {
        mark(status == .intact ? .good : status == .notAssessed ? .unknown : .bad, status.rawValue.unhyphenated)
    }

    /// In SVG, since the policy allows no style attribute to give it a width.
    static func bar(percent: Int?, tone: Tone) -> Markup {
        Tag.svg("bar " + tone.rawValue, with: [.set(.hiddenFromReaders, "true")]) {
            if let percent {
                Tag.rect(with: [.set(.width, "\(min(max(percent, 1), 100))%"), .set(.height, "100%")])
            }
        }
    }

    static func banner(_ tone: Tone, _ title: String, _ text: String) -> Markup {
        Tag.p("banner " + tone.rawValue) {
            Tag.b { title }
            " " + text
        }
    }

    static func card(_ title: String, @MarkupBuilder content: () -> Markup) -> Markup {
        Tag.div("card") {
            Tag.h2 { title }
            content()
        }
    }

    static func disclosure(_ title: String, @MarkupBuilder content: () -> Markup) -> Markup {
        Tag.details("more") {
            Tag.summary { title }
            content()
        }
    }

    /// A table of the first items, and a folded one of the rest.
    @MarkupBuilder static func folded<Item>(_ items: [Item], _ noun: String, table: ([Item]) -> Markup) -> Markup {
        let mostUnfolded = 15
        let rest = Array(items.dropFirst(mostUnfolded))
        table(Array(items.prefix(mostUnfolded)))
        if !rest.isEmpty { disclosure(rest.count.counting("more " + noun)) { table(rest) } }
    }

    /// Terms without a value are left out.
    static func facts(_ facts: KeyValuePairs<String, Markup?>) -> Markup {
        Tag.dl("facts") {
            for (term, value) in facts where value?.isEmpty == false {
                Tag.div {
                    Tag.dt { term }
                    Tag.dd { value }
                }
            }
        }
    }

    /// Names in a row, of which only the first are shown.
    @MarkupBuilder static func names(_ names: [String], limit: Int = 200) -> Markup {
        for name in names.prefix(limit) {
            Tag.code("name") { name }
            " "
        }
        if names.count > limit { Tag.span("note") { "and \(names.count - limit) more" } }
    }

    static func omission(of count: Int, _ noun: String) -> Markup? {
        count > 0 ? note("The JSON report has \(count.counting("more " + noun)).") : nil
    }

    /// The grade, with the score and its coverage, and release readiness beside it.
    static func verdict(_ score: Score) -> Markup {
        let headline = score.headline
        return Tag.div("verdict") {
            Tag.div("grade \(Tone(headline.grade).rawValue)\(headline.provisional ? " provisional" : "")") {
                headline.grade?.rawValue ?? "?"
            }
            Tag.div {
                if score.security != nil { Tag.h4 { score.headlineTitle } }
                Tag.p("score") {
                    Tag.b { headline.score.map(String.init) ?? "No grade" }
                    if headline.score != nil { " of 100" }
                }
                if headline.provisional, headline.grade != nil { Tag.p { mark(.warning, "Provisional") } }
                note(score.coverage)
            }
            if let release = score.release, let points = release.score {
                Tag.div("readiness") {
                    Tag.h4 { Score.releaseTitle }
                    Tag.p("score") {
                        Tag.b { String(points) }
                        " "
                        Tag.span("badge " + Tone(release.grade).rawValue) { release.mark }
                    }
                    score.overall.map { note("\($0) overall") }
                }
            }
        }
    }
}

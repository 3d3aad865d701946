import Bytes

struct Column: ExpressibleByStringLiteral {
    let title: String
    var classes: String?

    init(_ title: String, _ classes: String?) { (self.title, self.classes) = (title, classes) }
    init(stringLiteral title: String) { self.title = title }

    static func number(_ title: String) -> Column { Column(title, "number") }
    static func narrow(_ title: String) -> Column { Column(title, "narrow") }
    static func path(_ title: String) -> Column { Column(title, "path") }
}

/// Each expression is one cell.
@resultBuilder
enum RowBuilder {
    static func buildExpression(_ cell: Markup?) -> [Markup] { [cell ?? Markup("")] }
    static func buildExpression(_ text: String?) -> [Markup] { [Markup(text ?? "")] }
    static func buildBlock(_ cells: [Markup]...) -> [Markup] { cells.flatMap { $0 } }
    static func buildArray(_ cells: [[Markup]]) -> [Markup] { cells.flatMap { $0 } }
}

struct Table {
    enum Layout: String {
        /// On a phone, it scrolls sideways.
        case grid
        /// On a phone, each row becomes a block of labelled lines.
        case stacked
        /// On a phone, the cells after the first flow as labelled tiles.
        case compact
        case sortable = "compact sortable"
    }

    let label: String
    let columns: [Column]
    var layout = Layout.stacked
    var mostRows = 1000

    /// Nothing for no items.
    @MarkupBuilder func rows<Item>(_ items: [Item], @RowBuilder cells: (Item) -> [Markup]) -> Markup {
        if !items.isEmpty {
            Tag.div(
                "table " + layout.rawValue, with: [.set(.role, "region"), .set(.label, label), .set(.tabindex, "0")]
            ) {
                Tag.table {
                    Tag.thead { heading }
                    Tag.tbody {
                        for item in items.prefix(mostRows) { row(cells(item)) }
                    }
                }
            }
            Markup.omission(of: items.count - mostRows, "row")
        }
    }

    private var heading: Markup {
        Tag.tr {
            for column in columns { Tag.th(column.classes, with: [.set(.scope, "col")]) { column.title } }
        }
    }

    private func row(_ cells: [Markup]) -> Markup {
        Tag.tr {
            for (column, cell) in zip(columns, cells) {
                Tag.td(column.classes, with: [layout == .grid ? nil : .data("label", column.title)]) { cell }
            }
        }
    }
}

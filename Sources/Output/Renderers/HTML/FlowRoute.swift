import Bytes
import Report

/// The flows from one kind of source to one kind of sink.
struct FlowRoute {
    let source: String
    let sink: String
    let anchor: String
    /// Those that are findings come first, and then the app's own. A card is the finding that a flow is part of.
    let flows: [(record: FlowRecord, card: FindingCard?)]

    /// In the order of `FlowKind`.
    static func all(of records: [FlowRecord], cards: [FindingCard]) -> [FlowRoute] {
        var cardsByEnd: [[String?]: FindingCard] = [:]
        for card in cards.worstFirst.reversed() {
            for place in card.group.places {
                cardsByEnd[[place.source, place.sink, place.path, place.address ?? place.function]] = card
            }
        }
        let groups = Dictionary(grouping: records) { [$0.source, $0.sink] }
        let firsts = records.uniqued { [$0.source, $0.sink] }.sorted { FlowKind.rank(of: $0) < FlowKind.rank(of: $1) }
        return firsts.enumerated().map { number, first in
            let flows = (groups[[first.source, first.sink]] ?? []).map { record in
                let end = [record.source, record.sink, record.path, record.address ?? record.function]
                // The rules on constants judge the call, and name no flow.
                let call =
                    record.source == "constant"
                    ? record.address.flatMap { cardsByEnd[[nil, nil, record.path, $0]] } : nil
                return (record: record, card: cardsByEnd[end] ?? call)
            }
            func rank(_ flow: (record: FlowRecord, card: FindingCard?)) -> Int {
                (flow.card == nil ? 2 : 0) + (flow.record.owner == .app ? 0 : 1)
            }
            return FlowRoute(
                source: first.source, sink: first.sink, anchor: "route_\(number + 1)",
                flows: flows.sorted { rank($0) < rank($1) })
        }
    }

    var title: String { FlowKind.name(ofSource: source) + " → " + FlowKind.name(ofSink: sink) }

    var isOwn: Bool { flows.contains { $0.record.owner == .app || $0.record.owner == .unknown } }

    /// Of the worst finding among its flows.
    var severity: Severity? { flows.compactMap { $0.card?.finding.severity }.max() }

    var tone: Tone { severity.map { $0 >= .high ? .bad : $0 >= .low ? .warning : .neutral } ?? .neutral }

    var attributes: [Attribute?] { [.data("source", source), .data("sink", sink)] }
}

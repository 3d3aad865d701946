/// A way that data takes from a source to a sink.
package struct Flow: Sendable {
    /// Where data passes from one binary of the app to another.
    package enum Boundary: Sendable, Hashable {
        case argument(of: String, port: Int)
        case result(of: String)
    }

    package struct Step: Sendable {
        /// An API, a field or a closure.
        package let title: String
        /// Nil for a field.
        package let place: CodePlace?
        /// Of the binary, once flows are linked.
        package var path = ""
    }

    /// A field that holds the control that the data was typed into.
    package struct Outlet: Sendable {
        package let className: String
        package let name: String
    }

    /// Nil where it begins or ends at a boundary.
    package var source: SourceKind?
    package internal(set) var sink: SinkKind?
    var origin: Boundary?
    var destination: Boundary?

    /// The first is the source, and the last the sink.
    package internal(set) var steps: [Step]
    /// Of the sink.
    package internal(set) var place: CodePlace
    package internal(set) var api: String
    /// What the data is stored or sent as: a key, a header's name or a format.
    package internal(set) var label = Value.unknown
    /// What is known of the whole that reaches the sink.
    package internal(set) var content = Value.unknown
    package internal(set) var treatments: Treatments = []
    /// The tests that every way to the sink passes.
    package internal(set) var guards: Set<GuardKind> = []
    /// Every call on the way has a model, or its code was read.
    package internal(set) var isCertain = true
    /// It is only moved and converted on the way, and nothing is computed from it or added to it.
    package internal(set) var isUnchanged = true
    /// It waits nowhere on the way: in no field, and in no closure but one that is run for it.
    package internal(set) var isDirect = true
    package internal(set) var outlets: [Outlet] = []
    /// The addresses of the calls of the binary's own functions that it goes through.
    package internal(set) var passedCalls: Set<UInt64> = []

    package var isWhole: Bool { source != nil && sink != nil }
}

/// How many of a binary's sinks of one kind were followed back to their ends.
package struct Coverage: Sendable {
    package internal(set) var sinkCount = 0
    package internal(set) var followedCount = 0
    /// What stopped the first of the others.
    package internal(set) var gap: String?
}

extension Flow {
    /// How many binaries one flow may pass through.
    private static let mostHops = 3
    private static let mostJoined = 4096

    /// Joins flows at the boundaries between binaries. Each result belongs to the binary of its sink.
    package static func link(_ binaries: [(path: String, flows: [Flow])]) -> [[Flow]] {
        let placed = binaries.enumerated().flatMap { index, binary in
            binary.flows.map { (binary: index, flow: $0.placed(in: binary.path)) }
        }
        let continuations = Dictionary(grouping: placed.filter { $0.flow.origin != nil }, by: \.flow.origin)
        var whole = placed.filter(\.flow.isWhole)
        var open = placed.filter { $0.flow.source != nil && $0.flow.destination != nil }
        for _ in 0..<mostHops {
            let joined = open.lazy.flatMap { first in
                (continuations[first.flow.destination] ?? []).lazy.filter { $0.binary != first.binary }.map {
                    (binary: $0.binary, flow: first.flow.continued(by: $0.flow))
                }
            }
            let next = Array(joined.prefix(mostJoined))
            whole += next.filter(\.flow.isWhole)
            open = next.filter { !$0.flow.isWhole }
        }
        let grouped = Dictionary(grouping: whole, by: \.binary)
        return binaries.indices.map { grouped[$0]?.map(\.flow) ?? [] }
    }

    package func placed(in path: String) -> Flow {
        var flow = self
        for step in flow.steps.indices { flow.steps[step].path = path }
        return flow
    }

    private func continued(by next: Flow) -> Flow {
        var flow = next
        flow.source = source
        flow.origin = nil
        flow.steps = steps + next.steps.dropFirst()
        flow.treatments.formUnion(treatments)
        flow.guards.formUnion(guards)
        flow.isCertain = isCertain && next.isCertain
        flow.isDirect = isDirect && next.isDirect
        flow.outlets = outlets
        return flow
    }
}

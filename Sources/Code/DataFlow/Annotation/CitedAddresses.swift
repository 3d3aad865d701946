import Bytes

extension CodeFacts {
    /// The bytes are gone by the time that rules choose their places, so these bound what is kept in case they do.
    private static let mostCited = 8000
    private static let mostCitedCalls = 400
    private static let mostCitedReferences = 40

    /// The instructions that a finding or a flow may name, the likeliest first.
    var citedAddresses: [UInt64] {
        func steps(_ flow: Flow) -> [UInt64] { flow.steps.compactMap(\.place?.address) }
        let apis = Set(calls.keys).union(references.keys).sorted { $0.name < $1.name }
        var addresses = flows.filter(\.isWhole).flatMap(steps) + implementations.map(\.function.address)
        for api in apis {
            for call in calls[api]?.prefix(Self.mostCitedCalls) ?? [] {
                addresses += [call.address] + call.callers.map(\.address)
                addresses += call.uses.map(\.address)
                for value in call.values { addresses += value.sources.filter(\.isTelling).prefix(3).map(\.address) }
            }
            addresses += references[api]?.prefix(Self.mostCitedReferences).map(\.address) ?? []
        }
        addresses += flows.filter { !$0.isWhole }.flatMap(steps)
        return Array(addresses.uniqued().prefix(Self.mostCited))
    }
}

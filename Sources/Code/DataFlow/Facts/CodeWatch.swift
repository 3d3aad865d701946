import Bytes

/// What to collect from code, ready for look-up.
package struct CodeWatch: Sendable {
    package let apis: [API]
    let models: ModelTable
    let symbols: NameTable<Int>
    let swiftNames: NameTable<Int>
    let selectors: NameTable<Int>
    /// Objective-C methods whose implementations are of interest.
    let implementations: NameTable<Bool>
    let systemCall: Int?
    let names: NameJudge
    package var skipsExcerpts = false

    package init(apis: [API], implementations: [String], models: ModelTable, names: NameJudge) {
        let merged = Dictionary(apis.map { ($0, $0) }) { $0.merged(with: $1) }
        self.apis = apis.uniqued().compactMap { merged[$0] }
        let indexed = self.apis.enumerated()
        func table(_ kinds: API.Kind...) -> NameTable<Int> {
            NameTable(indexed.filter { kinds.contains($1.kind) }.map { ($1.name, $0) })
        }
        symbols = table(.function, .symbol)
        swiftNames = table(.swift)
        selectors = table(.selector)
        self.implementations = NameTable(implementations.map { ($0, true) })
        systemCall = self.apis.firstIndex(of: .systemCall)
        self.models = models
        self.names = names
    }
}

/// What words say, which the analysis of code leaves to others.
package struct NameJudge: Sendable {
    /// For a field or a key: whether what it holds is a password, a token or the like.
    let holdsCredential: @Sendable (String) -> Bool
    /// For the name that a constant is given: whether that would make it a secret.
    let namesSecret: @Sendable (ByteView) -> Bool
    let looksRandom: @Sendable (ByteView) -> Bool

    package init(
        holdsCredential: @escaping @Sendable (String) -> Bool, namesSecret: @escaping @Sendable (ByteView) -> Bool,
        looksRandom: @escaping @Sendable (ByteView) -> Bool
    ) {
        self.holdsCredential = holdsCredential
        self.namesSecret = namesSecret
        self.looksRandom = looksRandom
    }
}

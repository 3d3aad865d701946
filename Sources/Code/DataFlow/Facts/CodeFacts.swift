/// What the code of one slice does with the watched APIs.
package struct CodeFacts: Sendable {
    /// A watched method that the binary implements.
    package struct Implementation: Sendable {
        package let selector: String
        package internal(set) var function: CodeFunction
        package let result: Value
    }

    /// A string that exists only as the operands of instructions, or a constant with the name that it goes by.
    package struct Literal: Sendable {
        package let text: String
        package let address: UInt64
        package var owner: String?
        /// The class or module whose code gives it that name.
        package var scope: String?
    }

    /// The watched APIs that its imports and selectors name, which can be known of any architecture.
    package internal(set) var mentions: Set<API> = []
    package internal(set) var implementations: [Implementation] = []
    package internal(set) var isDecoded = false
    package internal(set) var calls: [API: [Call]] = [:]
    /// The first places that use a passive API or a symbol, or take the address of a function.
    package internal(set) var references: [API: [CodePlace]] = [:]
    /// The APIs with calls in functions that were too large to analyse.
    package internal(set) var unfinished: Set<API> = []

    /// With those that begin or end in another binary, which `Flow.link` joins up.
    package var flows: [Flow] = []
    /// The ways from a link or a page's message to a comparison or a lookup. Only the app's own code has them.
    package var routes: [Flow] = []
    /// The kinds of source that it has.
    package internal(set) var sources: Set<SourceKind> = []
    package internal(set) var coverage: [SinkKind: Coverage] = [:]
    /// A bound kept some function from being analysed.
    package internal(set) var isCut = false

    /// The instructions around each address that a finding may name.
    package internal(set) var excerpts: [UInt64: AnnotatedCode] = [:]

    /// By a function's name, and then by its address.
    var releasedNames: [String: [UInt64: String]] = [:]

    package init() {}

    /// What fingerprints call the function with this name that is nearest before an address.
    package func releasedName(of function: String, near address: UInt64) -> String {
        releasedNames[function]?.min { address &- $0.key < address &- $1.key }?.value ?? function
    }
}

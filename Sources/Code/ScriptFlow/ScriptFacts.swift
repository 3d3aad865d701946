import DataFlow

/// What one script does. Places are those of native code, with an offset in the file for an address.
package struct ScriptFacts: Sendable {
    package enum Owner: Sendable, Hashable {
        case app
        case library(String)
        case unknown
    }

    package struct Location: Sendable {
        /// Nil in bytecode.
        package internal(set) var line: Int?
        /// The expression there, without the strings that could be secrets.
        package let excerpt: String?
        package let owner: Owner
    }

    /// A string, with the name that the script gives it.
    package struct NamedConstant: Sendable {
        package let name: String
        package let text: String
        package let place: CodePlace
    }

    package internal(set) var flows: [Flow] = []
    package internal(set) var uses: [ScriptUse] = []
    package internal(set) var constants: [NamedConstant] = []
    /// Of every place above.
    package internal(set) var locations: [UInt64: Location] = [:]
    /// Whose code holds each URL. They are without their queries.
    package internal(set) var urlOwners: [String: Owner] = [:]
    /// Why some of it was not analysed.
    package var gap: String?

    package init(gap: String? = nil) { self.gap = gap }
}

/// One call of a modelled API, as seen from one chain of callers.
package struct ScriptUse: Sendable {
    /// What it is about, beyond the kinds of sink.
    package enum Topic: Sendable, Hashable {
        case sink(SinkKind)
        case cipher, mac, derivation, webView
        /// A page's `script` element with a `src`.
        case scriptElement

        init?(rawValue: String) {
            let others: [String: Topic] = [
                "cipher": .cipher, "mac": .mac, "derivation": .derivation, "web-view": .webView,
            ]
            guard let topic = SinkKind(rawValue: rawValue).map(Topic.sink) ?? others[rawValue] else { return nil }
            self = topic
        }
    }

    package let topic: Topic
    package let api: String
    package let place: CodePlace
    /// By the names that its model gives them. A sink has `content` and `label`. What is not passed is absent.
    package let values: [String: Value]
}

/// Data of one kind that reaches one place. The kinds are text, so that a report with a kind of a later version opens.
package struct FlowRecord: Codable, Sendable, Equatable {
    package var source: String
    package var sink: String
    package var confidence: Confidence
    package var owner: Owner
    /// Where the sink is.
    package var path: String
    package var address: String?
    package var function: String?
    package var sourceFile: String?
    package var sourceLine: Int?
    /// From the source to the sink, in steps that each have a `role`.
    package var trace: [Evidence]

    package init(
        source: String, sink: String, confidence: Confidence, owner: Owner, path: String, address: String? = nil,
        function: String? = nil, trace: [Evidence] = []
    ) {
        self.source = source
        self.sink = sink
        self.confidence = confidence
        self.owner = owner
        self.path = path
        self.address = address
        self.function = function
        self.trace = trace
    }
}

extension Evidence {
    /// What a step of a trace is to its flow.
    package enum Role: String, Codable, Sendable {
        case from
        case via
        case to
    }

    /// A step of a flow. Its text says what is read, passed through or called: "URL.query", "Router.pendingPage".
    package init(
        _ role: Role, _ text: String, function: String? = nil, path: String, arch: String? = nil, address: String? = nil
    ) {
        self.init(path: path, arch: arch, detail: text)
        self.role = role
        self.function = function
        self.address = address
    }
}

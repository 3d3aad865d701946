import Report

extension SARIFLog {
    private static let mostFlowSteps = 20

    /// The way from source to sink, which GitHub shows under "Show paths". Nil for a place that ends no flow.
    static func codeFlows(of evidence: Evidence, in app: ScannedApp) -> JSONValue? {
        guard let steps = FlowWording(evidence)?.steps else { return nil }
        let shown = steps.dropLast().prefix(mostFlowSteps - 1) + steps.suffix(1)
        let locations = shown.map { step -> JSONValue in
            let text = "\(step.role?.rawValue ?? "via") \(step.stepText) (\(step.place))"
            var members = Dictionary(location(of: step, in: app).members.map { ($0.key, $0.value) }) { first, _ in first
            }
            members["message"] = message(text, limit: 400)
            return ["location": .object(members), "importance": step.role == .via ? "important" : "essential"]
        }
        return [["threadFlows": [["locations": .array(locations)]]]]
    }
}

import DataFlow
import Facts
import Nibs

extension AppFacts {
    /// Joins the flows that pass from one binary to another, and marks what is typed into a nib's secure field.
    mutating func linkFlows() {
        let secure = Set(outlets.filter(\.isSecure).map { [$0.ownerClass, $0.name] })
        let linked = Flow.link(auditedBinaries.map { ($0.path, $0.code.flows) })
        for (index, flows) in linked.enumerated() {
            auditedBinaries[index].code.flows = flows.map { flow in
                var flow = flow
                // A nib does not always say whose outlet it sets.
                let isSecure = flow.outlets.contains {
                    secure.contains([$0.className, $0.name]) || secure.contains(["", $0.name])
                }
                if isSecure { flow.source = .password }
                return flow
            }
            let path = auditedBinaries[index].path
            auditedBinaries[index].code.routes = auditedBinaries[index].code.routes.map { $0.placed(in: path) }
        }
    }
}

import Components
import Facts
import Report

extension Component {
    var origin: Origin { Origin(.thirdParty, component: name) }

    /// At the place where it was first seen.
    func evidence(_ detail: String) -> Evidence { Evidence(path: marks.first?.path ?? ".", detail: detail) }
}

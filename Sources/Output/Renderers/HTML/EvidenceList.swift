import Report
import Text

/// Places with what was seen there. All but the first are folded, which spares the browser their layout.
struct EvidenceList {
    private static let mostPlaces = 500
    private static let mostTraceSteps = 12

    let evidence: [Evidence]
    var mostUnfolded = 6

    @MarkupBuilder var markup: Markup {
        let folded = evidence.prefix(Self.mostPlaces).dropFirst(mostUnfolded)
        list(evidence.prefix(mostUnfolded))
        if !folded.isEmpty {
            Markup.disclosure(folded.count.counting("more place")) {
                list(folded)
                Markup.omission(of: evidence.count - Self.mostPlaces, "place")
            }
        }
    }

    private func list(_ places: ArraySlice<Evidence>) -> Markup {
        Tag.ul("places") {
            for place in places {
                Tag.li(with: place.attributes) {
                    description(of: place)
                    place.triage.map(Markup.triage)
                    let flow = FlowWording(place)
                    let support = (place.trace ?? []).filter { flow == nil || $0.role == nil }
                    flow.map(Markup.flow)
                    if !support.isEmpty { steps(support, behind: place) }
                    Markup.instructions(at: [place] + (place.trace ?? []))
                }
            }
        }
    }

    private func steps(_ trace: [Evidence], behind place: Evidence) -> Markup {
        Tag.ol("trace", with: [.set(.label, "Supporting places")]) {
            for step in trace.prefix(Self.mostTraceSteps) { Tag.li { line(for: step, behind: place) } }
            if trace.count > Self.mostTraceSteps {
                Tag.li { Markup.omission(of: trace.count - Self.mostTraceSteps, "step") }
            }
        }
    }

    /// A step in the same slice needs no more than its function and address.
    @MarkupBuilder private func line(for step: Evidence, behind place: Evidence) -> Markup {
        let isNear = step.address != nil && (step.path, step.arch) == (place.path, place.arch)
        if let quotation = step.quotation {
            Markup.code(quotation)
            " "
        }
        step.detail.map { $0 + " " }
        Tag.code("note") { isNear ? [step.function, step.address].joinedIfPresent(by: ", ") : step.place }
    }

    @MarkupBuilder private func description(of place: Evidence) -> Markup {
        Tag.p("where") {
            if place.new == true { Tag.span("badge new") { "new" } }
            Markup.code(place.place)
        }
        if let detail = place.detail { Tag.p { detail } }
        if place.api != nil || place.excerpt != nil || place.arguments != nil {
            Tag.pre {
                call(at: place)
                if let excerpt = place.excerpt { (place.api == nil ? "" : "\n") + excerpt }
            }
        }
    }

    @MarkupBuilder private func call(at place: Evidence) -> Markup {
        if let api = place.api { Tag.b { api } }
        if let arguments = place.arguments {
            "("
            for (index, argument) in arguments.enumerated() {
                Tag.span("note") { (index == 0 ? "" : ", ") + argument.name + ": " }
                argument.value
            }
            ")"
        }
    }
}

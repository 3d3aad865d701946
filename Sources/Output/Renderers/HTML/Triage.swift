import Report

extension Evidence {
    /// What the page's script, or a host's, needs to know of a place.
    var attributes: [Attribute?] {
        [
            fingerprint.map { .data("fingerprint", $0) }, identity.map { .data("identity", $0) },
            triage?.state.map { .data("triage", $0.rawValue) },
        ]
    }
}

extension Markup {
    static func triage(_ triage: Triage) -> Markup {
        Tag.p("decision") {
            if let state = triage.state { Tag.span("badge " + state.rawValue) { state.rawValue.unhyphenated } }
            triage.note.map { " " + $0 }
        }
    }
}

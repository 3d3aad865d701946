import Report

extension Evidence {
    /// What the page's script, or a host's, needs to know of a place.
    var attributes: [Attribute?] {
        [
            fingerprint.map { .data("fingerprint", $0) }, identity.map { .data("identity", $0) },
            triage?.state.map { .data("triage", $0.rawValue) }, triage?.note.map { .data("note", $0) },
            new.map { .data("baseline", $0 ? "new" : "known") },
        ]
    }
}

extension Markup {
    static func badge(_ state: Triage.State) -> Markup {
        Tag.span("badge " + state.rawValue) { state.rawValue.unhyphenated }
    }

    static func triage(_ triage: Triage) -> Markup {
        Tag.p("decision") {
            triage.state.map(Markup.badge)
            triage.note.map { note in Tag.span("prose") { " " + note } }
        }
    }

    /// A control's cell in the table of the controls: what is left to test, and what the policy records of that.
    static func manualTest(of control: MASVSControl, _ recorded: ManualResult?) -> Markup {
        let attributes: [Attribute?] = [
            .data("control", control.id), recorded?.result.map { .data("result", $0.rawValue) },
            recorded?.note.map { .data("note", $0) }, recorded?.release.map { .data("release", $0) },
        ]
        return Tag.div("manual", with: attributes) {
            Tag.p { control.leftToTest }
            Tag.p("decision") {
                recorded?.result.map { result in Tag.span("badge " + result.rawValue) { result.rawValue.unhyphenated } }
                recorded?.note.map { note in Tag.span("prose") { " " + note } }
                recorded?.release.map { release in Tag.span("note") { " (tested on \(release))" } }
            }
        }
    }
}

extension Page.Section {
    /// Its presence is what turns the triage of review.js on.
    static func review(of report: Report) -> Page.Section {
        let attributes: [Attribute?] = [
            .set(.id, "export"), .data("app", report.app.bundleId ?? report.input.name),
            report.app.bundleId.map { .data("bundle", $0) }, report.release.map { .data("release", $0) }, .hidden,
        ]
        return Page.Section("review", "Review") {
            Markup.note(
                "With script on, you can mark each finding, add notes, and record the result of each control's manual "
                    + "test. This browser keeps them for this app. To share them, and to see them in later reports, "
                    + "append the entries below to .ipascan.yml.")
            Tag.div("card policy", with: attributes) {
                Tag.p(with: [.set(.role, "status")])
                Tag.pre()
                Tag.button("copy", with: [.set(.type, "button")]) { "Copy" }
                Tag.button("download", with: [.set(.type, "button")]) { "Download" }
                Tag.button("forget", with: [.set(.type, "button")]) { "Forget the review" }
            }
        }
    }
}

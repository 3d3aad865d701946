import DataFlow
import Facts

/// A labelled text field, with what the code sets on it.
struct TextField {
    static let placeholder = API.method("setPlaceholder:", Parameter("label", 0))
    static let secureEntry = API.method("setSecureTextEntry:", .boolean("value", 0)).passive
    static let learning = ["setAutocorrectionType:", "setSpellCheckingType:"].map {
        API.method($0, .integer("value", 0, names: [0: "default", 1: "no", 2: "yes"])).passive
    }
    static let apis = [placeholder, secureEntry] + learning

    let label: String
    let site: Site
    private let settings: [Site]

    /// A field from a nib or a property may have been set up elsewhere, so what is not set here says nothing.
    var isSetUpHere: Bool {
        let field = site.call.receiver
        return field.className != nil || (field.identity != nil && field.dependsOnParameter && field.sources.isEmpty)
    }

    /// The last call of this setter.
    subscript(setter: API) -> Site? { settings.last { $0.call.api == setter } }

    static func each(in app: AppFacts, _ judge: (TextField) -> Outcome) -> Outcome {
        let settings = app.sites(of: [secureEntry] + learning)
        return app.eachCall(to: [placeholder]) { site in
            let label = site["label"].texts.first ?? site["label"].literals.first
            guard let label, let identity = site.call.receiver.identity else { return site.unknown("the field") }
            let own = settings.filter { $0.binary.path == site.binary.path && $0.call.receiver.identity == identity }
            return judge(TextField(label: label, site: site, settings: own))
        } + app.nibsWithFields
    }
}

extension AppFacts {
    static let fieldInNib = "UITextField"

    fileprivate var nibsWithFields: Outcome {
        let nib = notableFiles.first { $0.phrases[Self.fieldInNib] != nil }
        return .gap(
            nib.map { _ in "the labels of text fields in storyboards and nibs are not read" }, at: nib?.path ?? "")
            + scriptedCode
    }
}

// What the analysis of scripts needs, to state its results as that of native code does.

extension CodeFunction {
    package init(address: UInt64, name: String?) { self.init(address: address, name: name, scope: nil) }
}

extension Value {
    package init(form: Form) { self.init(form: form, sources: []) }
}

extension Flow.Step {
    package init(title: String, place: CodePlace) { self.init(title: title, place: place, path: "") }
}

extension Flow {
    package init(
        from source: SourceKind, to sink: SinkKind, steps: [Step], place: CodePlace, api: String, label: Value,
        content: Value, treatments: Treatments, guards: Set<GuardKind>, isCertain: Bool, isUnchanged: Bool
    ) {
        self.init(source: source, sink: sink, steps: steps, place: place, api: api)
        (self.label, self.content) = (label, content)
        (self.treatments, self.guards) = (treatments, guards)
        (self.isCertain, self.isUnchanged) = (isCertain, isUnchanged)
        // Where a script's data waits, and whether the user is asked meanwhile, is not known.
        isDirect = false
    }
}

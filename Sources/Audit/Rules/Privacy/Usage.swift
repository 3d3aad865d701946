import Components
import Facts
import Text

/// Every import that could account for a permission or a capability. It errs towards "used".
struct Usage: Sendable {
    private let prefixes: [String]
    private let modules: [String]

    /// `classes` and `symbols` are the beginnings of names; `modules` are Swift's.
    init(classes: String..., symbols: String..., modules: String...) {
        prefixes = classes.map { "_OBJC_CLASS_$_" + $0 } + symbols.map { "_" + $0 }
        self.modules = modules.map { "\($0.utf8.count)\($0)" }
    }

    fileprivate func explains(_ symbol: String) -> Bool {
        symbol.begins(with: "_$s") ? modules.contains(where: symbol.includes) : prefixes.contains(where: symbol.begins)
    }
}

extension AppFacts {
    /// These runtimes look classes up by name, and import none.
    private static let dynamicRuntimes: Set = [".NET", "NativeScript", "Kotlin/Native", "Titanium"]

    /// A fault if no binary shows the usage, provided that all of the code could be seen.
    func requiring(_ usage: Usage, else fault: () -> Fault) -> Outcome {
        if auditedBinaries.contains(where: { $0.preferredSlice.imports.contains(where: usage.explains) }) {
            return .pass
        }
        if let runtime = components.first(where: { Self.dynamicRuntimes.contains($0.name) }) {
            return .notAssessed("\(runtime.name) reaches the system's classes by name, without importing them")
        }
        let unread = eachBinary(reading: .imports) { _ in Outcome() }
        if bundles.isEmpty, binaries.contains(where: { $0.preferredSlice.libraries.contains { $0.begins(with: "@") } })
        {
            return .notAssessed("the frameworks that it loads are not here")
        }
        return unread.gap == nil ? .failing([fault().rated(nil, .review)]) : unread
    }
}

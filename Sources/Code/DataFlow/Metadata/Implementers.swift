/// The methods that answer to one selector. `init` has as many as the app has classes, and is sent as often, so no
/// message may go through them all.
final class Implementers {
    /// In order of address.
    let all: [MethodIndex.Method]
    /// Those that a category adds to a class of another image.
    let ofForeignClasses: [MethodIndex.Method]
    private var indicesByOwner: [CompositeID: [Int]] = [:]

    init(_ methods: [MethodIndex.Method], owner: (MethodIndex.Method) -> CompositeID?) {
        all = methods
        ofForeignClasses = methods.filter { $0.classAddress == 0 && owner($0) == nil }
        for (index, method) in methods.enumerated() {
            if let type = owner(method) { indicesByOwner[type, default: []].append(index) }
        }
    }

    /// In order of address.
    func methods(of owners: some Sequence<CompositeID>, isClassMethod: Bool) -> [MethodIndex.Method] {
        owners.flatMap { indicesByOwner[$0] ?? [] }.sorted().map { all[$0] }.filter {
            $0.isClassMethod == isClassMethod
        }
    }
}

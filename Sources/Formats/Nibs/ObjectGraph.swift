import Bytes

/// The objects of a nib, with only the values that outlets need. Both of a nib's encodings are read into this.
struct ObjectGraph {
    enum Key: String {
        case source = "UISource"
        case destination = "UIDestination"
        case label = "UILabel"
        case className = "UIClassName"
        case originalClassName = "UIOriginalClassName"
        case placeholder = "UIProxiedObjectIdentifier"
        case nibName = "UINibName"
        case externalObjects = "UIExternalObjectsTableForViewLoading"
    }

    struct Object {
        var className = ""
        var references: [Key: Int] = [:]
        /// Of an array. A dictionary's keys and values take turns.
        var elements: [Int] = []
        /// Of a string.
        var text: String?
        var isSecure = false
    }

    static let secureKey = "UISecureTextEntry"
    /// Only names are wanted, and each may be referred to any number of times.
    static let longestText = 512

    var objects: [Object] = []
    /// A table's prototype cells are nibs of their own, stored as data.
    var nested: [[UInt8]] = []

    subscript(index: Int) -> Object? { objects.indices.contains(index) ? objects[index] : nil }

    func object(_ key: Key, of object: Object) -> Object? { object.references[key].flatMap { self[$0] } }
    func text(_ key: Key, of object: Object) -> String? { self.object(key, of: object)?.text }

    /// The class that is made when the nib loads, which is the app's own if Interface Builder was given one.
    func runtimeClass(of object: Object) -> String { text(.className, of: object) ?? object.className }
}

import Bytes

/// UIKit's own encoding: a header, and a table each of objects, keys, values and class names.
struct NIBArchive {
    private enum Value {
        case reference(Int)
        case data(ByteView)
        case yes
        case other
    }

    private enum Table: Int {
        case objects, keys, values, classes
    }

    private static let tablesOffset = 18
    private static let elementKey = "UINibEncoderEmptyKey"

    static func isAnnounced(by head: ByteView) -> Bool { head.matches("NIBArchive") }

    private let bytes: ByteView

    init(_ bytes: ByteView) { self.bytes = bytes }

    func graph() throws -> ObjectGraph {
        let keys = try entries(of: .keys) { Self.text(try Self.data(from: &$0)) }
        let knownKeys = keys.map(ObjectGraph.Key.init)
        let classes = try entries(of: .classes, Self.className)
        var values = try entries(of: .values) { (key: try Self.number(from: &$0), value: try Self.value(from: &$0)) }
        var graph = ObjectGraph()
        var unclaimed = values.count
        let objects = try entries(of: .objects) { reader in
            let classIndex = try Self.number(from: &reader)
            let first = try Self.number(from: &reader)
            let count = try Self.number(from: &reader)
            unclaimed -= count
            guard classIndex < classes.count, first + count <= values.count, unclaimed >= 0 else { throw Self.damage }
            var object = ObjectGraph.Object(className: classes[classIndex])
            for index in first..<first + count {
                let (key, value) = values[index]
                guard key < keys.count else { throw Self.damage }
                switch value {
                case .reference(let target):
                    if let known = knownKeys[key] { object.references[known] = target }
                    if keys[key] == Self.elementKey { object.elements.append(target) }
                case .data(let data) where Self.isAnnounced(by: data):
                    graph.nested.append(data.array)
                    // Were objects to share it, it would be copied for each.
                    values[index].value = .other
                case .data(let data) where keys[key] == "NS.bytes":
                    object.text = Self.text(data)
                case .yes where keys[key] == ObjectGraph.secureKey:
                    object.isSecure = true
                default:
                    break
                }
            }
            return object
        }
        graph.objects = objects
        return graph
    }

    private static let damage = ReadError(.malformed, "it is a damaged nib")

    private func entries<Entry>(of table: Table, _ read: (inout ByteReader) throws -> Entry) throws -> [Entry] {
        let count = try bytes.uint32(at: Self.tablesOffset + 8 * table.rawValue)
        var reader = ByteReader(bytes, at: try bytes.uint32(at: Self.tablesOffset + 8 * table.rawValue + 4))
        guard count <= bytes.count else { throw Self.damage }
        return try (0..<count).map { _ in try read(&reader) }
    }

    /// Seven bits a byte, lowest first. Unlike in LEB128, it is the last byte that has its top bit set.
    private static func number(from reader: inout ByteReader) throws -> Int {
        var number = 0
        for shift in stride(from: 0, to: 35, by: 7) {
            let byte = try reader.byte()
            number |= Int(byte & 0x7f) << shift
            if byte >= 0x80 { return number }
        }
        throw damage
    }

    private static func data(from reader: inout ByteReader) throws -> ByteView {
        let length = try number(from: &reader)
        return try reader.slice(count: length)
    }

    private static func value(from reader: inout ByteReader) throws -> Value {
        let size: Int
        switch try reader.byte() {
        case 0: size = 1
        case 1: size = 2
        case 2, 6: size = 4
        case 3, 7: size = 8
        case 4, 9: size = 0
        case 5: return .yes
        case 8: return .data(try data(from: &reader))
        case 10: return .reference(try reader.uint32())
        default: throw damage
        }
        _ = try reader.slice(count: size)
        return .other
    }

    /// The name follows the indices of the classes to fall back on.
    private static func className(from reader: inout ByteReader) throws -> String {
        let length = try number(from: &reader)
        let fallbacks = try number(from: &reader)
        _ = try reader.slice(count: 4 * fallbacks)
        return text(try reader.slice(count: length))
    }

    private static func text(_ bytes: ByteView) -> String {
        bytes.cString(at: 0, limit: ObjectGraph.longestText).string
    }
}

import Bytes
import Container
import Documents
import Facts
import Inspection
import Nibs
import Testing

struct NibTests {
    /// An object of a nib: its class, and its values. A number refers to the object at that place.
    private typealias Object = (className: String, values: KeyValuePairs<String, PlistValue>)

    private static func string(_ text: String) -> Object { ("NSString", ["NS.bytes": .data(Array(text.utf8))]) }

    private static let view: [Object] = [
        ("UIRuntimeOutletConnection", ["UISource": 1, "UIDestination": 3, "UILabel": 4]),
        ("UIProxyObject", ["UIProxiedObjectIdentifier": 2]), string("UpstreamPlaceholder-1"),
        ("UIClassSwapper", ["UIClassName": 5, "UIOriginalClassName": 6, "UISecureTextEntry": true]),
        string("pin"), string("_TtC4Shop8PinField"), string("UITextField"),
        ("UIRuntimeOutletConnection", ["UISource": 1, "UIDestination": 8, "UILabel": 9]),
        ("UITextField", ["UISecureTextEntry": false]), string("user"),
    ]

    private static let controller: [Object] = [
        ("UIClassSwapper", ["UIClassName": 1, "UINibName": 2, "UIExternalObjectsTableForViewLoading": 3]),
        string("_TtC4Shop5Login"), string("a-view-b"),
        ("NSDictionary", ["UINibEncoderEmptyKey": 4, "UINibEncoderEmptyKey": 0]), string("UpstreamPlaceholder-1"),
    ]

    private static func archive(_ objects: [Object]) -> [UInt8] {
        func number(_ value: Int) -> [UInt8] { [UInt8(value & 0x7f), UInt8(value >> 7) | 0x80] }
        func word(_ value: Int) -> [UInt8] { (0..<4).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
        var tables: [[[UInt8]]] = [[], [], [], []]
        for (index, object) in objects.enumerated() {
            tables[0].append(number(index) + number(tables[2].count) + number(object.values.count))
            tables[3].append(number(object.className.utf8.count + 1) + number(0) + Array(object.className.utf8) + [0])
            for (key, value) in object.values {
                let encoded: [UInt8] =
                    switch value {
                    case .integer(let target): [10] + word(Int(target))
                    case .data(let bytes): [8] + number(bytes.count) + bytes
                    default: value == true ? [5] : [4]
                    }
                tables[2].append(number(tables[1].count) + encoded)
                tables[1].append(number(key.utf8.count) + key.utf8)
            }
        }
        var header = Array("NIBArchive".utf8) + word(1) + word(10)
        var body: [UInt8] = []
        for table in tables {
            header += word(table.count) + word(50 + body.count)
            body += table.joined()
        }
        return header + body
    }

    private static func keyedArchive(_ objects: [Object]) -> [UInt8] {
        let entries = objects.enumerated().map { index, object -> PlistValue in
            if let text = object.values.first?.value.data { return .string(String(decoding: text, as: UTF8.self)) }
            var entry: [String: PlistValue] = ["$class": ["CF$UID": .integer(Int64(objects.count + index))]]
            for (key, value) in object.values { entry[key] = value.text == nil ? value : ["CF$UID": value] }
            return .dictionary(entry)
        }
        let classes = objects.map { PlistValue.dictionary(["$classname": .string($0.className)]) }
        return Array(PlistValue.dictionary(["$objects": .array(entries + classes)]).xmlDocument.utf8)
    }

    private func describe(_ outlets: [Outlet]) -> [String] {
        outlets.map { "\($0.ownerClass).\($0.name) \($0.viewClass) \($0.baseClass) \($0.isSecure)" }
    }

    @Test func bothEncodingsAndANestedNibGiveTheSameOutlets() {
        let table = Self.archive([("UINib", ["archiveData": .data(Self.archive(Self.view))])])
        for nib in [Self.archive(Self.view), Self.keyedArchive(Self.view), table] {
            let outlets = describe(nib.withView(Nib.outlets))
            #expect(outlets == [".pin _TtC4Shop8PinField UITextField true", ".user UITextField UITextField false"])
        }
    }

    @Test func aSceneIsOwnedByTheControllerOfItsOwnStoryboard() throws {
        let scratch = try Scratch()
        let app = try AppFiles.minimal
            .setting("Main.storyboardc/Login.nib", to: Self.archive(Self.controller))
            .setting("Main.storyboardc/a-view-b.nib/runtime.nib", to: Self.archive(Self.view))
            .setting("Other.storyboardc/a-view-b.nib", to: Self.archive(Self.view))
        let tree = try AppTree(opening: app.write(to: "Shop.app", in: scratch), limits: Limits())
        let facts = try Inspection(limits: Limits(), watchlist: Watchlist(), threadCount: 1).run(on: tree)
        let secure = facts.outlets.filter(\.isSecure)
        #expect(secure.map(\.ownerClass) == ["_TtC4Shop5Login", ""])
    }

    @Test func aCutNibIsAnError() {
        let whole = Self.archive(Self.view)
        for length in 10..<whole.count {
            #expect(throws: ReadError.self) {
                try Array(whole.prefix(length)).withView { try Nib.Contents(parsing: $0, limits: Limits()) }
            }
        }
    }
}

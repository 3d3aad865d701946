import Bytes
import Container
import Documents
import Foundation
import Testing
import Text
import Time

@Suite struct PlistReadingTests {
    private static let value: PlistValue = ["name": "Café & <co>", "lines": "a\nb", "list": ["x", "y"], "none": [:]]
    private static let openStep =
        "// Shop\n{ name = \"Caf\\U00e9 & <co>\";\n lines = \"a\\nb\"; /* c */ list = (x, 'y',);\n none = {}; }\n"
    private static let folder = Project.sharedData + "/libplist"

    private func parse(_ bytes: some Sequence<UInt8>, limits: Limits = Limits()) throws -> PlistValue {
        try Array(bytes).withView { try PlistValue(parsing: $0, limits: limits) }
    }

    @Test(arguments: ["\n", "\r\n", "\r"]) func everyEncodingAndLineEndReadsTheSame(lineEnd: String) throws {
        let wide: [String.Encoding] = [.utf16LittleEndian, .utf16BigEndian, .utf32LittleEndian, .utf32BigEndian]
        for form in [Self.value.xmlDocument, Self.openStep] {
            let text = form.substituting("\n", with: lineEnd)
            for encoding in wide + [.utf8] {
                #expect(try parse(text.encoded(as: encoding)) == Self.value, "\(encoding)")
                #expect(try parse(("\u{feff}" + text).encoded(as: encoding)) == Self.value, "\(encoding) with a mark")
            }
            #expect(try parse(text.encoded(as: .isoLatin1)) == Self.value)
            #expect(try parse(("\n  " + text + "\0\0").utf8) == Self.value)
        }
    }

    @Test(
        arguments: [
            ("<dict><key/><true></true></dict>", ["": true]),
            ("<plist><!-- <a> --><string><![CDATA[<&]]>&#233;&#x41;</string></plist>junk", "<&éA"),
            ("<plist><dict><key>a</key><true/><key>a</key><false/></dict></plist>", ["a": false]),
            ("<plist><array><integer>-1</integer><integer>0x10</integer><string/></array></plist>", [-1, 16, ""]),
            ("<plist><integer>18446744073709551615</integer></plist>", .unsigned(.max)),
            ("<plist><data>\n\tAAEC\n\t/w==\n</data></plist>", .data([0, 1, 2, 255])),
            ("\"a\" = \"b\";\n/* note */ c;\n\"d\" = \"\\Ud83d\\Ude00\\101\"", ["a": "b", "c": "c", "d": "😀A"]),
            ("{ a = <00 ff>; }", ["a": .data([0, 255])]), ("/* nothing yet */", [:]),
        ] as [(String, PlistValue)])
    func readsEachSpelling(text: String, expected: PlistValue) throws { #expect(try parse(text.utf8) == expected) }

    @Test(arguments: [
        ("<dict>\n<key>a</key><true/> oops</dict>", "outside any value (line 2)"),
        ("<dict><key>a</key>\n\n<string>R&D</string></dict>", "&amp; (line 3)"),
        ("<dict><key>a</key>\n<bool>1</bool></dict>", "unknown tag (line 2)"),
        ("<dict><key>a</key>\n<string>b</key></dict>", "does not match the open one (line 2)"),
        ("\"a\" = \"b\"\n\"c\" = \"d\";", "a semicolon is missing on line 2"),
        ("\"a\" = \"b;", "a closing quote is missing"),
    ])
    func aMistakeIsNamedWithItsLine(text: String, cause: String) {
        let reason = readError { try parse(text.utf8) }?.reason ?? ""
        #expect(reason.includes(cause))
    }

    @Test(arguments: 0..<40) func readsWhatFoundationWrites(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        func word() -> String {
            let letters = Array("ab <>&\"'\\\n]é商😀")
            return String(
                (0..<Int.random(in: 0..<20, using: &random)).compactMap { _ in letters.randomElement(using: &random) })
        }
        func make(depth: Int) -> (ours: PlistValue, theirs: Any) {
            let number = Int64.random(in: -5_000_000_000...5_000_000_000, using: &random)
            let text = word()
            switch Int.random(in: (depth == 0 ? 5 : 0)..<(depth < 3 ? 7 : 5), using: &random) {
            case 0: return (.string(text), text)
            case 1: return (.integer(number), number)
            case 2: return (.boolean(number > 0), number > 0)
            case 3: return (.data(Array(text.utf8)), Data(text.utf8))
            case 4:
                let seconds = Int(abs(number))
                return (.date(Timestamp(secondsSince1970: seconds)), Date(timeIntervalSince1970: Double(seconds)))
            case 5:
                let items = (0..<text.count / 3).map { _ in make(depth: depth + 1) }
                return (.array(items.map(\.ours)), items.map(\.theirs))
            default:
                let entries = Dictionary((0..<text.count / 3).map { _ in (word(), make(depth: depth + 1)) }) { $1 }
                return (.dictionary(entries.mapValues(\.ours)), entries.mapValues(\.theirs))
            }
        }
        let (ours, theirs) = make(depth: 0)
        for format in [PropertyListSerialization.PropertyListFormat.binary, .xml] {
            #expect(
                try parse(PropertyListSerialization.data(fromPropertyList: theirs, format: format, options: 0)) == ours)
        }
        #expect(try parse(ours.xmlDocument.utf8) == ours)
    }

    @Test(.needsSharedData) func readsLibplistsTestFilesAsPlutilDoes() throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        var accepted = 0
        for name in try FileManager.default.contentsOfDirectory(atPath: Self.folder) {
            let path = Self.folder + "/" + name
            guard try run(["plutil", "-convert", "xml1", "-o", scratch[name], path]).status == 0 else { continue }
            accepted += 1
            #expect(try parse(contents(of: path)) == parse(contents(of: scratch[name])), "\(name)")
        }
        #expect(accepted >= 30)
    }

    /// A binary list of objects given whole, with references of one byte.
    private func binary(_ objects: [[UInt8]]) -> [UInt8] {
        var (list, offsets): ([UInt8], [UInt8]) = (Array("bplist00".utf8), [])
        func bigEndian(_ value: Int) -> [UInt8] {
            (0..<8).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
        }
        for object in objects {
            offsets += bigEndian(list.count)
            list += object
        }
        let trailer = [0, 0, 0, 0, 0, 0, 8, 1] + bigEndian(objects.count) + bigEndian(0) + bigEndian(list.count)
        return list + offsets + trailer
    }

    @Test func readsABinaryListWithANullOrPadding() throws {
        let list = binary([[0xa2, 1, 2], [0], [9]])
        #expect(try parse(list) == [.data([]), true])
        #expect(try parse(list + [0, 0, 0]) == [.data([]), true])
    }

    @Test func aNULEndsNeitherAKeyNorAValue() throws {
        let (narrow, wide): ([UInt8], [UInt8]) = ([0x53, 0x61, 0, 0x62], [0x63, 0, 0x61, 0, 0, 0, 0x62])
        let xml = Array("<dict><key>a\0b</key><string>a\0b</string></dict>".utf8)
        for list in [binary([[0xd1, 1, 2], wide, narrow]), binary([[0xd1, 1, 2], narrow, wide]), xml] {
            #expect(try parse(list) == ["a\u{1a}b": "a\u{1a}b"])
        }
    }

    @Test func onlyTheSpaceOfXMLMayStandBetweenTags() throws {
        #expect(try parse(Array("<dict> \t\r\n<key>a</key><true/></dict>".utf8)) == ["a": true])
        #expect(readError { try parse(Array("<dict>\u{c}<key>a</key><true/></dict>".utf8)) } != nil)
    }

    @Test func listsThatExpandWithoutEndAreRefused() {
        let doubling = binary((1...60).map { [0xa2, $0, $0] } + [[9]])
        let blob = [0x4f, 0x12, 0, 0x10, 0, 0] + [UInt8](repeating: 1, count: 1 << 20)
        let repeated = binary([[0xaf, 0x11, 0x27, 0x10] + [UInt8](repeating: 1, count: 10_000), blob])
        for list in [doubling, repeated] {
            #expect(readError { try parse(list) }?.reason.includes("document-size") == true)
        }
        let deep = ["<array>", "("].map { Array(String(repeating: $0, count: 100_000).utf8) }
        for list in deep + [binary([[0xa1, 0]]), binary((1...200).map { [0xa1, $0] } + [[9]])] {
            #expect(readError { try parse(list) }?.reason.includes("document-depth") == true)
        }
    }

    @Test func noEntityIsResolved() throws {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        let declaration =
            "<!DOCTYPE a [<!ENTITY e SYSTEM \"file://\(try scratch.write("private", text: "private"))\">]>"
        #expect(readError { try parse((declaration + "<plist><string>&e;</string></plist>").utf8) }?.code == .malformed)
        #expect(try parse((declaration + "<plist><true/></plist>").utf8) == true)
        for encoding in [String.Encoding.utf8, .utf16] {
            let document = (declaration + "<widget id=\"&e;\"/>").encoded(as: encoding)
            let error = readError { try document.withView { try XMLTag.all(in: $0, limits: Limits()) } }
            #expect(error?.reason.includes("never resolved") == true)
        }
    }

    @Test func costlyXMLIsRefused() {
        let wide = "<a " + (0..<5000).map { "a\($0)='' " }.joined() + "/>"
        let deep = String(repeating: "<a>", count: 200) + String(repeating: "</a>", count: 200)
        for (text, cause) in [(wide, "attributes"), (deep, "document-depth")] {
            let error = readError { try text.withView { try XMLTag.all(in: $0, limits: Limits()) } }
            #expect(error?.reason.includes(cause) == true)
        }
    }
}

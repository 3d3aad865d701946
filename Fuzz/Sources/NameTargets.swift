import Bytes
import Demangling
import Documents
import Nibs

extension FuzzTarget {
    /// The input is taken as a symbol, and without its prefix as a type with symbolic references.
    static let swiftNames = FuzzTarget(name: "swift-names") { _ in
        [
            "$sSo12NSURLSessionC10FoundationE4data3for8delegateAC4DataV_So13NSURLResponseCtAC10URLRequestV_So0A12TaskDelegate_pSgtYaKFTu",
            "$s7SwiftUI4ViewPAAE9onOpenURL7performQry10Foundation0F0Vc_tFQOMQ", "$sSS1poiyS2S_SStFZ",
            "$sSayxGSlsMc", "$s4main0012vergenza_JFayyFyycfU_TA", "$sSiSSIegyo_SiSSIegnr_TR",
            "$sSTsSy7ElementRpzrlE6joined9separatorS2S_tF", "$s\u{1}abcdy\u{2}abcdSgACG",
        ].map { Array($0.utf8) }
    } run: { bytes in
        _ = SwiftSymbol(bytes.string)
        _ = SwiftTypeName(mangled: bytes.clamped(from: 2).array) { control, offset in
            SwiftTypeName(name: "Shop.T\(bytes.peek(offset))", kind: control == 1 ? .structure : .other)
        }
    }

    static let nibs = FuzzTarget(name: "nibs") { sample in
        sample.files(endingIn: ".nib") + [nibArchive, Array(keyedNib.xmlDocument.utf8)]
    } run: { bytes in
        let contents = try Nib.Contents(parsing: bytes, limits: limits)
        _ = Nib.outlets(in: [("a.nib", contents), ("view.nib/objects.nib", contents)])
    }

    /// A connection whose source, destination and label are all one string.
    private static var nibArchive: [UInt8] {
        func counted(_ text: String, gap: [UInt8] = []) -> [UInt8] { [0x80 | UInt8(text.utf8.count)] + gap + text.utf8 }
        let references: [[UInt8]] = (0..<3).map { [0x80 | $0, 10, 1, 0, 0, 0] }
        let tables: [[[UInt8]]] = [
            [[0x80, 0x80, 0x83], [0x81, 0x83, 0x81]],
            ["UISource", "UIDestination", "UILabel", "NS.bytes", "UINibName"].map { counted($0) },
            references + [[0x83, 8] + counted("view")],
            ["UIRuntimeOutletConnection", "NSString"].map { counted($0, gap: [0x80]) },
        ]
        var header = Array("NIBArchive".utf8)
        header.appendFields((1, 4), (10, 4))
        var body: [UInt8] = []
        for table in tables {
            header.appendFields((table.count, 4), (50 + body.count, 4))
            body += table.joined()
        }
        return header + body
    }

    private static let keyedNib: PlistValue = [
        "$objects": [
            ["$classname": "UIRuntimeOutletConnection"], "view",
            [
                "$class": ["CF$UID": 0], "UILabel": ["CF$UID": 1], "UISource": ["CF$UID": 2],
                "UIDestination": ["CF$UID": 2], "NS.objects": [["CF$UID": 1]],
            ],
        ]
    ]
}

import Demangling
import Foundation
import Testing
import Text

struct DemanglingTests {
    /// Imports of apps that Xcode built, with the registers that their call sites use.
    @Test(arguments: [
        ("_$s10Foundation3URLV6stringACSgSSh_tcfC", "Foundation.URL.init(string:)", "0+2 | - | *8"),
        ("$s10Foundation3URLV5querySSSgvg", "Foundation.URL.query", " | *20 | 0+2"),
        ("$sSS6appendyySSF", "Swift.String.append(_:)", "0+2 | *20 | -"),
        ("$sSS9hasPrefixySbSSF", "Swift.String.hasPrefix(_:)", "0+2 | 2+2 | 0+1"),
        ("$sSS1poiyS2S_SStFZ", "Swift.String.+(_:_:)", "0+2 2+2 | - | 0+2"),
        ("$sSayxSicig", "Swift.Array.subscript(_:)", "0+1 | 1+1 | *8"),
        ("$ss5print_9separator10terminatoryypd_S2StF", "Swift.print(_:separator:terminator:)", "0+1 1+2 3+2 | - | -"),
        ("$s10Foundation10URLRequestV8httpBodyAA4DataVSgvs", "Foundation.URLRequest.httpBody", "0+2 | *20 | -"),
        (
            "$sSy10FoundationE4data5using20allowLossyConversionAA4DataVSgSSAAE8EncodingV_SbtF",
            "Swift.StringProtocol.data(using:allowLossyConversion:)", "*0 1+1 | *20 | 0+2"
        ),
        (
            "$s7SwiftUI4ViewPAAE9onOpenURL7performQry10Foundation0F0Vc_tF", "SwiftUI.View.onOpenURL(perform:)",
            "0+2 | *20 | *8"
        ),
        (
            "$sSo12NSURLSessionC10FoundationE4data3for8delegateAC4DataV_So13NSURLResponseCtAC10URLRequestV_So0A12TaskDelegate_pSgtYaKFTu",
            "__C.NSURLSession.data(for:delegate:)", "*0 1+1 | 20+1 | 0+3"
        ),
        ("$sSh6insertySb8inserted_x17memberAfterInserttxnF", "Swift.Set.insert(_:)", "*1 | *20 | 0+1"),
    ])
    func namesAndRegisters(mangled: String, name: String, registers: String) throws {
        let symbol = try #require(SwiftSymbol(mangled))
        let convention = try #require(symbol.convention)
        let parameters = convention.parameters.map(describe).joined(separator: " ")
        #expect(symbol.name == name)
        #expect("\(parameters) | \(describe(convention.receiver)) | \(describe(convention.result))" == registers)
        #expect(convention.isExact)
    }

    private func describe(_ location: SwiftConvention.Location) -> String {
        switch location {
        case .registers(let first, let count): "\(first)+\(count)"
        case .indirect(let register): "*\(register)"
        case .none: "-"
        }
    }

    @Test func thunksKeepWhatTheyWrap() throws {
        let thunk = try #require(SwiftSymbol("$s10Foundation11JSONDecoderC6decode_4fromxxm_AA4DataVtKSeRzlFTj"))
        #expect(thunk.isDispatchThunk && thunk.kind == .function && thunk.module == "Foundation")
        #expect(thunk.parameterTypes.map(\.kind) == [.metatype, .structure])
        let specialized = try #require(SwiftSymbol("$sSa6appendyyxnFSS_Tg5"))
        #expect(specialized.name == "Swift.Array.append(_:)" && specialized.convention == nil)
        #expect(SwiftSymbol("$s4main0012vergenza_JFayyF")?.name == "main.vergüenza()")
    }

    @Test func anotherModulesStructIsAGuess() {
        #expect(SwiftSymbol("$s4Shop3payyyAA4CardVF")?.convention?.isExact == false)
    }

    @Test func symbolicReferencesCountAsSubstitutions() throws {
        let bytes = Array("SDy\u{1}\0\0\0\0AASgG\0ignored".utf8)
        let type = SwiftTypeName(mangled: bytes) { _, offset in
            SwiftTypeName(name: "Shop.Card", kind: .structure, descriptor: UInt64(offset))
        }
        let card = SwiftTypeName(name: "Shop.Card", kind: .structure, descriptor: 4)
        #expect(type?.name == "Swift.Dictionary")
        #expect(
            type?.arguments == [card, SwiftTypeName(name: "Swift.Optional", arguments: [card], kind: .enumeration)])
    }

    @Test func aTypeThatDoublesAtEachLevelIsCut() throws {
        let tuple = "SiSg_" + "ABCDEFGHIJKLMNOPQRSTUVWXY".map { "SDyA2\($0)G" }.joined() + "t"
        let type = try #require(SwiftTypeName(mangled: Array(tuple.utf8)) { _, _ in nil })
        func size(_ type: SwiftTypeName) -> Int { type.arguments.reduce(1) { $0 + size($1) } }
        #expect((100..<1000).contains(size(type)))
    }

    /// The compiler that built ipascan mangled these, and its demangler is the reference.
    @Test func agreesWithSwiftDemangleOnOurOwnSymbols() throws {
        let all = try run(["nm", "-j", Project.executable]).checked().pieces(separatedBy: "\n")
        let candidates = all.filter {
            $0.drop { $0 == "_" }.hasPrefix("$s") && ($0.ends(with: "F") || $0.ends(with: "vg"))
        }
        var random = SeededRandom(seed: 1)
        let symbols = Array(candidates.shuffled(using: &random).prefix(1500))
        let scratch = try Scratch()
        let input = try scratch.write("symbols", text: symbols.joined(separator: "\n"))
        let expected = try run(["swift", "demangle"], input: input).checked().pieces(separatedBy: "\n")
        var compared = 0
        for (mangled, text) in zip(symbols, expected) {
            let symbol = try #require(SwiftSymbol(mangled), "\(text)")
            guard symbol.kind == .function || symbol.kind == .getter, !text.includes(" in "), !text.includes("fix")
            else {
                continue
            }
            let base = symbol.name.prefix { $0 != "(" }
            #expect((text.removing(prefix: "static ") ?? text).hasPrefix(base), "\(symbol.name)")
            #expect(text.begins(with: "static ") == symbol.isStatic, "\(text)")
            for label in symbol.name.dropFirst(base.count + 1).dropLast().split(separator: ":") where label != "_" {
                #expect(text.includes(label + ": "), "\(symbol.name)")
            }
            compared += 1
        }
        #expect(compared > 500)
    }
}

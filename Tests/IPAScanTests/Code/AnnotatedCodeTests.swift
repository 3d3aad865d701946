import Bytes
import Renderers
import Report
import Rules
import Testing
import Text

@Suite struct AnnotatedCodeTests {
    private static let weak = Result { try audit(Project.weakSample) }

    private func places(in report: Report) -> [Evidence] {
        report.findings.flatMap(\.evidence).flatMap { [$0] + ($0.trace ?? []) }
    }

    @Test func theInstructionAtAnAddressIsTheAPIThatIsNamed() throws {
        var checked = 0
        for place in try places(in: Self.weak.get()) {
            guard let api = place.role == .to ? place.detail : place.api, let lines = place.code?.lines,
                place.function?.includes(api) != true
            else { continue }
            let line = lines.first { $0.address.hexAddress == place.address }
            // A rule may leave out a type's module or an argument's label, and writes an initialiser as it is called.
            let name = api.pieces(separatedBy: "(")[0].pieces(separatedBy: ".").last ?? api
            #expect(line?.note?.includes(name) == true, "\(api) at \(place.place)")
            checked += 1
        }
        #expect(checked > 40)
    }

    @Test func aStoredReportGivesTheSamePageWithItsInstructions() throws {
        let report = try Self.weak.get()
        let stored = try JSON.decode(Report.self, from: Array(Format.json.render(report).utf8))
        let page = try Format.html.render(stored)
        #expect(try page == Format.html.render(report))
        #expect(page.pieces(separatedBy: "<").contains { $0.begins(with: "b>0x") && $0.includes("  bl  ") })
    }

    @Test func aScanThatShowsNoCodeDiffersInNothingElse() throws {
        var quoted = try Self.weak.get()
        let plain = try audit(Project.weakSample) { $0.quotesCode = false }
        #expect(plain != quoted)
        quoted.editPlaces { $0.code = nil }
        #expect(plain == quoted)
    }

    @Test func showCodeAgreesWithLLVMOnEveryCall() throws {
        let scratch = try Scratch()
        let binary = try scratch.write("WeakShop", AppFiles(at: Project.weakSample)["WeakShop"])
        let address = try #require(try Self.weak.get().evidence(of: "webview.script-injection").first?.address)
        let ours = try ipascan("show", "code", Project.weakSample, address).checked().pieces(separatedBy: "\n")
        #expect(ours.contains { $0.begins(with: "> " + address) && $0.includes("; evaluateJavaScript") })

        var compared = 0
        for line in try run(["llvm-objdump-19", "--macho", "-d", binary]).checked().pieces(separatedBy: "\n") {
            guard let symbol = line.pieces(separatedBy: " ").last?.removing(prefix: "_"), line.includes("symbol stub"),
                !symbol.begins(with: "$s"), !symbol.begins(with: "objc_msgSend"),
                let match = ours.first(where: { $0.includes(" 0x" + line.pieces(separatedBy: ":")[0].trimmed + " ") })
            else { continue }
            #expect((match + " ").includes("; \(symbol) "))
            compared += 1
        }
        #expect(compared > 3)
    }

    @Test func fieldsStringsAndSelectorsAreNamed() throws {
        let app = try ExampleApp([
            .swift(
                """
                open class Store {
                    final var owner = NSObject()
                    open func save() { UserDefaults.standard.set(owner, forKey: "lastOwner") }
                    open func forget() { UserDefaults.standard.set(owner, forKey: "a key that is too long to be short") }
                }
                """)
        ])
        let starts = try run(["llvm-objdump-19", "--macho", "--function-starts", app.executable]).checked()
        let strings = try ipascan("show", "strings", app.path).checked().pieces(separatedBy: "\n")
        let inline = try #require(strings.first { $0.ends(with: " lastOwner") }?.pieces(separatedBy: " ").first)
        let short = try ipascan("show", "code", app.path, inline).checked()
        for note in ["; \"lastOwner\"", "; Store.owner", "; NSUserDefaults", "; setObject:forKey:"] {
            #expect(short.includes(note))
        }
        let later = starts.pieces(separatedBy: "\n").compactMap { UInt64($0, radix: 16) }
        let next = try #require(later.first { $0 > UInt64(hexAddress: inline) ?? 0 })
        #expect(try ipascan("show", "code", app.path, next.hexAddress).checked().includes("; \"a key that is too long"))
        #expect(try ipascan("show", "code", app.path, "0x10").status == 3)
    }

    /// No two neighbouring bytes of it are in an immediate, and no four in a note.
    @Test(arguments: [
        ("Backroom-2019!", ExampleApp.SwiftLevel.speed), ("Qz7!kXw9#", .size), ("Zq9$x", .speed),
        ("Backroom-2019!Backroom-2020?", .speed),
    ])
    func aSecretStaysMasked(secret: String, level: ExampleApp.SwiftLevel) throws {
        let source = """
            public struct SignIn: View {
                @State private var typed = ""

                public var body: some View {
                    VStack {
                        SecureField("Word", text: $typed)
                        Button("Go") { if typed == "\(secret)" { print("Welcome") } }
                    }
                }
            }
            """
        let app = try ExampleApp([.swift(source)], swiftLevel: level)
        let report = try app.audit()
        let place = try #require(report.evidence(of: "auth.hardcoded-credential").first)
        let address = try #require(place.address)
        let shown = try ipascan("show", "code", app.path, address, "--show-secrets").checked()
        #expect(shown.includes(secret))

        let bytes = Array(secret.utf8)
        let pairs = stride(from: 0, to: bytes.count - 1, by: 2).map { [bytes[$0 + 1], bytes[$0]].hex }
        #expect(bytes.count > 15 || pairs.allSatisfy { shown.includes("#0x" + $0) })
        let masked = try ipascan("show", "code", app.path, address).checked()
        #expect(masked.includes("********"))
        for text in try [masked, Format.html.render(report), Format.json.render(report)] {
            #expect(pairs.filter { text.includes("#0x" + $0) } == [])
            #expect(!text.includes(String(secret.suffix(5))))
        }
        let lines = places(in: report).flatMap { $0.code?.lines ?? [] }
        let moves = lines.filter { $0.word & 0x1f80_0000 == 0x1280_0000 }.map {
            String($0.word >> 5 & 0xffff, radix: 16)
        }
        #expect(!lines.isEmpty && moves.filter(pairs.contains) == [])
    }

    @Test func piecesOfASecretAreMasked() {
        let mask = ConstantMask(SecretMask(["q7Vd2LxR9mKc4TzH", "admin", "00ff10e2a1b4c5d6"]))
        for text in ["admin", "2LxR9mKc"] { #expect(mask.apply(to: text) == "********") }
        #expect(mask.apply(toPiece: "key=q7Vd") == "********")
        for number: UInt64 in [0xe210_ff00, 0x487a] { #expect(mask.apply(to: number) == "********") }
        #expect(mask.apply(to: "administrator") == "administrator" && mask.apply(to: 100_000) == "100000")
    }

    @Test func showStringsTakesAnyFile() throws {
        let work = try Workspace()
        let text = "première ligne\nsecond line"
        try work.scratch.write(
            "narrow.bin", [0, 1, 2] + text.utf8 + [0xff, 0] + "wide".encoded(as: .utf16LittleEndian))
        try work.scratch.write("wide.txt", text.encoded(as: .utf16))
        #expect(
            try work.shell("ipascan show strings narrow.bin").checked()
                == "0x3 première ligne\n0x13 second line\n0x20 wide\n")
        #expect(try work.shell("ipascan show strings wide.txt").checked() == "0x0 première ligne\n0x10 second line\n")
        #expect(try work.shell("ipascan show strings weak.ipa Info.plist").checked().includes("dev.ipascan.weakshop"))
    }
}

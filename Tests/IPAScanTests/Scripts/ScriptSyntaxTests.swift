import Bytes
import ScriptFlow
import Testing

@Suite struct ScriptSyntaxTests {
    private static let probe = "\nfunction handleOpenURL(u) { eval(u) }"

    @Test(arguments: [
        "a = b / c / d; e = /[/'\"]\\//g.test(f); if (g) /=/.exec(h); i /= 2; j = k++ / 2",
        "a = `x${`y${{b: 1}.b}`}}\\`$`; tag`z`", "a = b ? .5 : c?.d?.[0]?.(1) ?? 1e-3 + 0xe+1 + 1_000n + 1..toFixed()",
        "class A extends (B || C) { static #x = 1; static { go() } get get() {} async *[k]() {} static async = 2\n y }",
        "import a, {b as c, default as d} from 'e'; import * as f from 'g'; import 'h'; import('i'); import.meta.url",
        "export default async function () {}\nexport const a = 1; export {a as b}; export * from 'c'",
        "outer: for await (const [a, {b = 1}] of c) { continue outer }\nfor (var k in o) ; do x(); while (y) z()",
        "a = async (b, ...c) => d, e = async f => { await g }, async(1); try {} catch {} finally {}",
        "a\n++b\nvar c = 1\nlet d\nswitch (e) { case 1: default: break }\nnew new A()(); x = {get: 1, async, 1: 2}",
        "\u{feff}// größe\r\nvar größe\u{a0}= 'a\\\r\nb\\u{1F600}' /* \n */\r\n<!-- old",
    ])
    func whatFollowsUnusualSyntaxIsStillRead(source: String) {
        let facts = analyse(source + Self.probe)
        #expect(facts.gap == nil && facts.pairs == ["link script"])
    }

    @Test func aSyntaxErrorNamesItsLineAndKeepsWhatCameBefore() {
        let facts = analyse(Self.probe + "\nconst a = <View/>")
        #expect(facts.gap?.contains("line 3") == true && facts.pairs == ["link script"])
    }

    @Test func escapesAreDecoded() {
        let facts = analyse(#"localStorage.getItem("\x61\u0062\u{63}\/")"#)
        #expect(facts.uses.map { $0.values["label"]?.text } == ["abc/"])
    }

    @Test func longChainsAreNoNesting() {
        let chains = [
            String(repeating: "if (a) b(); else ", count: 5000) + "c();",
            "x = " + String(repeating: "a ? b : ", count: 5000) + "c;",
            "x = " + String(repeating: "a + ", count: 5000) + "b;",
        ]
        #expect(analyse(chains.joined() + Self.probe).gap == nil)
    }

    @Test func aPageHasItsScriptsReadAndTheRestLeftAlone() {
        let facts = analyse(
            """
            <!-- <script>eval(prompt())</script> --><script type="text/template"><%= a %></script>
            <SCRIPT defer src='https://cdn.shop.dev/a.js'></SCRIPT><script>var run = eval</script>
            <script type=module>function handleOpenURL(u) { run(u) }</script>
            """, as: .page)
        #expect(facts.gap == nil && facts.pairs == ["link script"])
        #expect(facts.flows.map { facts.locations[$0.place.address]?.line } == [3])
        #expect(facts.uses.compactMap { $0.values["src"]?.text } == ["https://cdn.shop.dev/a.js"])
    }
}

import Bytes
import DataFlow
import ScriptFlow
import Secrets
import Testing

func analyse(_ source: String, as form: ScriptAnalysis.Form = .source, isOwnFile: Bool = true) -> ScriptFacts {
    let judge = ScriptNameJudge(
        holdsCredential: { $0.namesStoredCredential }, keysCredential: { $0.namesStoredCredential },
        namesSecret: { SecretName($0) != nil })
    return source.withView { ScriptAnalysis.run(on: $0, as: form, isOwnFile: isOwnFile, judge: judge) }
}

extension ScriptFacts {
    /// Such as "link script".
    var pairs: Set<String> { Set(flows.map { "\($0.source?.rawValue ?? "") \($0.sink?.rawValue ?? "")" }) }
}

@Suite struct ScriptFlowTests {
    /// Each takes `x` to `eval`, and leaves `y` alone.
    static let carriers = [
        "eval(`go(${x})`)", "let t = 'a'; t += x; eval(t)", "eval('go('.concat(x, ')'))", "eval([1, x].join(''))",
        "const o = {a: x, b: y}; eval(o.a)", "const {a: [b]} = {a: [x, y]}; eval(b)", "eval({...{a: x}, b: y}.a)",
        "const id = v => v; id(y); eval(id(x))", "function run(v) { eval(v) } run(x)",
        "run.call(null, x); function run(v) { eval(v) }", "(function () { eval(arguments[1]) })(y, x)",
        "class A { constructor(v) { this.v = v; this.w = y } go() { eval(this.v) } } new A(x).go()",
        "function A(v) { this.v = v } A.prototype.go = function () { eval(this.v) }; new A(x)",
        "Promise.resolve(x).then(v => [v]).then(([v]) => eval(v))", "[x].forEach(v => eval(v))",
        "(async () => eval(await (async v => v)(x)))()", "for (const v of [x]) eval(v)",
        "eval(JSON.parse(JSON.stringify({a: x, b: y})).a)", "const l = []; l.push(x); eval(l.join())",
        "const [v, set] = React.useState(''); set(x); eval(v)",
        "function Page({code}) { eval(code) } R.jsx(Page, {code: x, other: y})",
        "const C = R.createContext(); R.jsx(C.Provider, {value: {a: x, b: y}}); eval(R.useContext(C).a)",
        "class P { a() { this.setState({v: x, w: y}) } b() { eval(this.state.v) } }",
        "function ask(done) { done(x) } ask(v => eval(v))",
        // As Babel writes classes, spreading and async functions.
        "function A() {} h(A, [{key: 'go', value: function (v) { eval(v) }}]); new A().go(x)",
        "eval(h(h({}, {a: x}), {}, {b: y}).a)", "var f = h(function* (v) { eval(yield v) }); f.apply(this, [x])",
        """
        rt.async(function (c) { for (;;) switch (c.prev = c.next) {
          case 0: return c.next = 2, Promise.resolve(x); case 2: eval(c.sent) } }, null, this)
        """,
    ]

    @Test(arguments: carriers) func dataIsFollowedAndKeptApart(carrier: String) {
        func program(x: String, y: String) -> String {
            "Linking.getInitialURL().then(function (link) { var x = \(x), y = \(y); \(carrier) })"
        }
        #expect(analyse(program(x: "link", y: "'a'")).pairs == ["link script"])
        #expect(analyse(program(x: "'a'", y: "link")).pairs == [])
    }

    @Test(arguments: [
        ("R.jsx(T, {secureTextEntry: !0, onChangeText: t => console.log(t)})", "password log"),
        ("R.jsx(T, {secureTextEntry: !1, onChangeText: t => console.log(t)})", "input log"),
        ("R.jsx('input', {type: 'password', onChange: e => CryptoJS.MD5(e.target.value)})", "password hash"),
        ("S.getItemAsync('a').then(v => localStorage.setItem('b', v))", "keychain defaults"),
        ("new M.MMKV().set('authToken', f())", "secret defaults"),
        ("register('Preferences').set({key: 'jwt', value: f()})", "secret defaults"),
        ("var x = new XMLHttpRequest; x.open('GET', base + '?api_key=' + f())", "secret url"),
        ("require('axios').get(base, {params: {token: f()}})", "secret url"),
        ("const q = new URLSearchParams; q.append('password', f()); fetch('/in?' + q)", "password url"),
        ("fetch(u).then(r => r.json()).then(j => { e.innerHTML = j.name })", "network web-content"),
        ("R.jsx(W.WebView, {onMessage: e => L.openURL(e.nativeEvent.data)})", "page open-url"),
        ("function handleOpenURL(u) { location.href = u }", "link web-content"),
        ("App.addListener('appUrlOpen', e => db.executeSql('x' + e.url))", "link sql"),
        ("if (form.password === 'Backroom-2019') go()", "password comparison"),
    ])
    func modelsGiveSourcesAndSinks(source: String, pair: String) { #expect(analyse(source).pairs == [pair]) }

    @Test(arguments: [
        "const words = {password: 'Your password'}; console.log(words.password)",
        "console.log(form.password.length, typeof form.token, !!form.token)", "console.log('reset password', f())",
        "const {password, ...rest} = f(); console.log(rest)", "localStorage.setItem('authToken', '')",
        "sessionStorage.setItem('authToken', f())", "function fetch2(v) {} const o = {fetch: fetch2}; o.fetch(a.token)",
        "const cache = {setItem(k, v) {}}; cache.setItem('authToken', f())", "new Map().get(a.token)",
        "Keychain.getGenericPassword().then(c => console.log(c.username))",
        "App.addListener('pause', e => eval(e.url))", "if (typeof a.password === 'string') go()",
        "R.jsx(Image, {source: {uri: a.token}})",
    ])
    func nearMissesGiveNothing(source: String) {
        let facts = analyse(source)
        #expect(facts.gap == nil && facts.pairs == [])
    }

    @Test func aHelperIsJudgedForEachOfItsCallers() {
        let facts = analyse(
            """
            function save(key, value) { localStorage.setItem('shop.' + key, value) }
            save('theme', f())
            save('accessToken', f())
            """)
        #expect(facts.uses.map { $0.values["label"]?.text } == ["shop.theme", "shop.accessToken"])
        #expect(facts.flows.map { facts.locations[$0.place.address]?.line } == [3])
    }

    @Test func escapingAndTestsOfTheHostAreNoted() throws {
        func flow(_ body: String) throws -> Flow {
            try #require(analyse("function handleOpenURL(u) { \(body) }").flows.first)
        }
        #expect(try flow("eval('go(\"' + encodeURIComponent(u) + '\")')").treatments == .escaped)
        #expect(try flow("if (new URL(u).host == 'shop.dev') L.openURL(u)").guards == [.host])
        #expect(try flow("if (new URL(other).host == 'shop.dev') L.openURL(u)").guards == [])
    }

    @Test func modulesAreFollowedAndLibrariesLeftOut() {
        let facts = analyse(
            """
            __d(function(g,r,i,a,m,e,d){e.isAxiosError=r(d[0]);console.log(g.a.token)},0,[1]);
            __d(function(g,r,i,a,m,e,d){m.exports=function(t){console.log(t.password)}},1,[]);
            __d(function(g,r,i,a,m,e,d){Object.defineProperty(e,"keep",{get:function(){return f}});
              function f(t){localStorage.setItem("a",t)}},2,[]);
            __d(function(g,r,i,a,m,e,d){var x=r(d[2])(r(d[0]));x.default(g.c).then(r(d[1]).keep);
              e.field={placeholder:"Your name"};console.log(g.b.token)},3,[0,2,1]);
            __r(3);
            """, isOwnFile: false)
        #expect(facts.flows.filter { $0.sink == .log }.map { facts.locations[$0.place.address]?.line } == [6])
        #expect(facts.flows.allSatisfy { facts.locations[$0.place.address]?.owner == .app })
    }

    @Test func webpacksModulesAreFollowed() {
        let facts = analyse(
            """
            (self.chunks=self.chunks||[]).push([[1],{7:(m,e,r)=>{r.d(e,{Z:()=>f});function f(t){eval(t)}},
            8:(m,e,r)=>{var x=r(7);window.handleOpenURL=u=>(0,x.Z)(u)}}])
            """, isOwnFile: false)
        #expect(facts.pairs == ["link script"])
        #expect(facts.flows.map { facts.locations[$0.place.address]?.owner } == [.unknown])
    }

    @Test func everyModelIsUnderstood() {
        #expect(ScriptAnalysis.malformedModels == [])
    }
}

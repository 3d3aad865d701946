import Facts
import Report
import Rules
import Testing
import Text

@Suite struct StaticLibraryTests {
    private static let stripped = Example.Part.linkerFlags("-S -x -exported_symbol __mh_execute_header")
    private static let readsDefaults = "+ (id)defaults { return NSUserDefaults.standardUserDefaults; }"

    private func owners(_ example: Example, of rule: String = "privacy.undeclared-api") throws -> [String] {
        try ExampleApp(example).audit().findings(of: rule).map { "\($0.owner.rawValue) \($0.component ?? "-")" }
    }

    /// Ten functions that call each other, of which the first hashes with MD5 and the last quotes the banner.
    private func library(banner: String) -> Example.Part {
        let padding = (1...12).map { "total = total * \($0 + 2) + state;" }.joined()
        let functions = (0..<10).map { index in
            let work = index == 0 ? "CC_MD5(text, total, (unsigned char *)text);" : "total += step\(index - 1)(text);"
            let quote = index == 9 ? #"step0("\#(banner)");"# : ""
            return
                "__attribute__((noinline)) int step\(index)(char *text) { int total = state; \(padding) \(work) \(quote) return total; }"
        }
        return .declarations("volatile int state;\n" + functions.joined(separator: "\n"))
    }

    @Test func aStrippedCLibraryOwnsItsCodeAndNoMore() throws {
        let own = Example.Part.code("unsigned char digest[20]; CC_SHA1(input.UTF8String, step9(0), digest);")
        let rule = "crypto.weak-hash"
        #expect(
            Set(try owners([library(banner: "libgit2 1.9.2"), own, Self.stripped], of: rule)) == [
                "app -", "third-party libgit2",
            ])
        #expect(Set(try owners([library(banner: "shelf 1.9.2"), own, Self.stripped], of: rule)) == ["app -"])
    }

    @Test func codeThatQuotesABannerIsStillTheApps() throws {
        let code = #"unsigned char digest[16]; CC_MD5("libgit2 1.9.2", input.length, digest);"#
        #expect(try owners([.code(code), Self.stripped], of: "crypto.weak-hash") == ["app -"])
    }

    @Test func theClassesAroundAPluginsEmptyOneAreItsOwn() throws {
        func app(reading reader: String) -> Example {
            let classes = [
                "Battery", "GeneratedPluginRegistrant", "AudioManager", "PodsDummy_fluttertoast", "ToastView",
                "PodsDummy_Pods_Runner",
            ].map { Example.Part.objCClass($0, methods: $0 == reader ? Self.readsDefaults : "") }
            return [classes[0], classes[1], classes[2], classes[3], classes[4], classes[5]]
        }
        #expect(try owners(app(reading: "Battery")) == ["app -"])
        #expect(try owners(app(reading: "AudioManager")) == ["third-party fluttertoast"])
        #expect(try owners(app(reading: "ToastView")) == ["third-party fluttertoast"])
    }

    @Test func aPodThatMayBeTheTeamsIsNotCalledThirdParty() throws {
        let example: Example = [
            .objCClass("PodsDummy_Checkout"), .objCClass("CheckoutStore", methods: Self.readsDefaults),
            .objCClass("PodsDummy_Masonry"),
        ]
        #expect(try owners(example) == ["unknown Checkout"])
    }

    @Test func aHelperBetweenTheClassesOfAnSDKIsItsOwn() throws {
        let methods = (1...3).map { "- (int)size\($0) { return \($0); }" }.joined(separator: "\n")
        let helper = Example.Part.declarations("id helper(void) { return NSUserDefaults.standardUserDefaults; }")
        func app(endingWith last: String) -> Example {
            [
                .objCClass("AFURLSessionManager", methods: methods), helper, .objCClass(last, methods: methods),
                Self.stripped,
            ]
        }
        #expect(try owners(app(endingWith: "AFCache")) == ["third-party AFNetworking"])
        #expect(try owners(app(endingWith: "Basket")) == ["app -"])
    }

    @Test func aPlaceThatAnSDKTakesOverStillMatchesItsBaseline() throws {
        let reader = Example.Part.objCClass("AFCache", methods: Self.readsDefaults)
        let before = try ExampleApp([reader]).audit().findings(of: "privacy.undeclared-api")
        let after = try ExampleApp([reader, .objCClass("AFURLSessionManager")]).audit().findings(
            of: "privacy.undeclared-api")
        #expect(before.map(\.owner) == [.app] && after.map(\.owner) == [.thirdParty])
        #expect(KnownPlaces(before).recognise(after) == [true])
    }

    @Test func anInnerRangeWinsOverTheOneAroundIt() {
        let (outer, inner) = (Origin(.thirdParty, component: "libpng"), Origin(.thirdParty, component: "zlib"))
        var code = LinkedCode()
        code.setSpans([.init(20..<30, inner), .init(10..<40, outer), .init(50..<60, inner)])
        let found = [9, 10, 20, 29, 30, 40, 50, 60].map { code.origin(ofAddress: $0) }
        #expect(found == [nil, outer, inner, inner, outer, nil, inner, nil])
    }

    @Test func whatAnSDKKeepsForItselfIsRatedLow() throws {
        func severities(inClass name: String, extra: String) throws -> [Severity] {
            let method = """
                + (void)store:(id)value {
                    SecItemAdd((__bridge CFDictionaryRef)@{
                        (__bridge id)kSecAttrAccessible: (__bridge id)kSecAttrAccessibleAlways, (__bridge id)\(extra): value}, NULL);
                }
                """
            return try ExampleApp([
                .declarations("extern const CFStringRef kSecReturnAttributes;"),
                .linkerFlags("-U _kSecReturnAttributes"), .objCClass(name, methods: method),
            ]).audit().findings(
                of: "keychain.weak-accessibility"
            ).map(\.severity)
        }
        #expect(try severities(inClass: "ADJConfig", extra: "kSecValueData") == [.low])
        #expect(try severities(inClass: "OIDAuthState", extra: "kSecReturnAttributes") == [.low])
        #expect(try severities(inClass: "OIDAuthState", extra: "kSecValueData") == [.medium])
    }

    @Test func firebasesPlaceholderIsNoFindingUnlessItIsMadeAURL() throws {
        let held = Example.Part.code(#"NSLog(@"%@", @"http://www.google.com/");"#)
        let used = Example.Part.code(#"NSLog(@"%@", [NSURL URLWithString:@"http://www.google.com/"]);"#)
        #expect(try owners([held, .objCClass("FIRAuth")], of: "network.cleartext-url").isEmpty)
        #expect(try owners([used, .objCClass("FIRAuth")], of: "network.cleartext-url") == ["app -"])
        #expect(try owners([held], of: "network.cleartext-url") == ["app -"])
    }
}

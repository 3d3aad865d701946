import Report
import Rules
import Testing
import Text

/// What the engine makes of the same source at each level of optimisation.
@Suite struct ValueTrackingTests {
    private static let source = """
        #define NOINLINE __attribute__((noinline))
        #define CRYPT(algorithm, key) CCCrypt(kCCEncrypt, algorithm, 1, key, 24, NULL, out, 8, out, 64, NULL)
        static char out[64];
        static int setting = kCCAlgorithmDES;
        void configure(int value) { setting = value; }

        void direct(char *key) { CRYPT(kCCAlgorithm3DES, key); }
        void bothBroken(char *key, int old) { CRYPT(old ? kCCAlgorithmRC2 : kCCAlgorithmBlowfish, key); }
        NOINLINE void wrapper(int algorithm, char *key) { CRYPT(algorithm, key); }
        void throughWrapper(char *key) { wrapper(kCCAlgorithmRC4, key); puts("sealed"); }
        void acrossCalls(char *key) { int algorithm = kCCAlgorithmDES; puts(key); puts(out); CRYPT(algorithm, key); }
        void stackKey(void) {
            char key[24] = "Hq3mVx8KdT5wRz2LbN7cYf4";
            CRYPT(kCCAlgorithmAES, key);
        }

        void overwrittenByCallee(char *key) {
            int algorithm = kCCAlgorithmDES;
            SecRandomCopyBytes(NULL, 4, &algorithm);
            CRYPT(algorithm, key);
        }
        void keyOverwritten(void) {
            char key[24] = {0};
            SecRandomCopyBytes(NULL, 24, key);
            CRYPT(kCCAlgorithmAES, key);
        }
        void keyChangedInLoop(char *mask, int count) {
            char key[24] = "Hq3mVx8KdT5wRz2LbN7cYf4";
            for (int index = 0; index < count; index++) key[index] ^= mask[index];
            CRYPT(kCCAlgorithmAES, key);
        }
        void changedInLoop(char *key, int count) {
            int algorithm = kCCAlgorithmDES;
            do algorithm *= puts(key); while (count--);
            CRYPT(algorithm, key);
        }
        void writableGlobal(char *key) { CRYPT(setting, key); }
        """

    private func functions(of rule: String, in report: Report) -> Set<String> {
        Set(report.evidence(of: rule).map { "\($0.function ?? "nameless"): \($0.detail ?? "")" })
    }

    @Test(arguments: ["-O0", "-O2", "-Oz"]) func reportsConstantsAndNoStaleOnes(level: String) throws {
        let report = try ExampleApp([.declarations(Self.source), .compilerFlags(level)]).audit()
        let ciphers = functions(of: "crypto.broken-cipher", in: report)
        #expect(
            ciphers.filter { !$0.begins(with: "bothBroken") }.sorted() == [
                "acrossCalls: DES", "direct: 3DES", "wrapper: RC4",
            ])
        #expect(ciphers.contains { $0.begins(with: "bothBroken") })
        #expect(functions(of: "crypto.hardcoded-key", in: report) == ["stackKey: the key is a constant"])
        let wrapped = try #require(report.evidence(of: "crypto.broken-cipher").first { $0.function == "wrapper" })
        #expect(wrapped.trace?.map(\.function) == ["throughWrapper"])
    }

    @Test func anUnknownArgumentIsNotAssessed() throws {
        let report = try ExampleApp([.code("CCCrypt(0, (int)input.length, 0, 0, 32, 0, 0, 0, 0, 0, 0);")]).audit()
        #expect(report.status(of: "crypto.broken-cipher") == .notAssessed)
        #expect(report.status(of: "crypto.ecb-mode") == .pass)
    }

    @Test func evidenceCitesTheCallInstruction() throws {
        let app = try ExampleApp([.code("CCCrypt(0, 2, 1, input.UTF8String, 24, 0, 0, 0, 0, 0, 0); puts(\"\");")])
        let evidence = try #require(try app.audit().evidence(of: "crypto.broken-cipher").first)
        let listing = try run(["llvm-objdump-19", "--macho", "-d", app.executable]).checked().pieces(separatedBy: "\n")
        let line = try #require(listing.first { $0.includes("stub for: _CCCrypt") })
        #expect(evidence.address == "0x" + line.prefix { $0 != ":" })
        #expect(evidence.arguments?.map(\.value) == ["encrypt", "3DES", "PKCS7", "unknown", "24", "null"])
    }

    @Test(arguments: ["-x", "-no_fixup_chains", "-objc_stubs_small", "-objc_stubs_fast"]) func readsEachWayOfLinking(
        flag: String
    ) throws {
        let stub = #"void inspect(id, SEL, BOOL) asm("_objc_msgSend$setInspectable:");"#
        let statement = flag.includes("stubs") ? "inspect(input, NULL, YES);" : "[WKWebView new].inspectable = YES;"
        let report = try ExampleApp([.declarations(stub), .code(statement), .linkerFlags(flag)]).audit()
        #expect(report.evidence(of: "webview.inspectable").map(\.arguments) == [[Evidence.Argument("value", "true")]])
    }

    @Test func aLogCallIsPassedOverOnlyIfEveryTextIsIdle() throws {
        let code =
            #"if (input.length > 3) puts("Ready"); NSLog(input.length ? @"Signing in with password %@" : @"Done %@", input);"#
        #expect(try ExampleApp([.code(code)]).audit().status(of: "logging.sensitive") == .fail)
    }

    @Test func aShortSwiftStringIsFoundInItsInstructions() throws {
        // "http://shop.dev" in two registers, as swiftc leaves it.
        let moves = """
            void shortString(void) {
                asm volatile("mov x0, #0x7468\\n movk x0, #0x7074, lsl #16\\n movk x0, #0x2f3a, lsl #32\\n"
                    "movk x0, #0x732f, lsl #48\\n mov x1, #0x6f68\\n movk x1, #0x2e70, lsl #16\\n"
                    "movk x1, #0x6564, lsl #32\\n movk x1, #0xef76, lsl #48\\n bl _swift_release");
            }
            """
        let report = try ExampleApp([.declarations(moves)]).audit()
        #expect(report.evidence(of: "network.cleartext-url").map(\.excerpt) == ["http://shop.dev"])
    }

    @Test func aHardcodedKeyIsMaskedInEveryFinding() throws {
        let key = "q7Vd2LxR9mKc4TzH8bNw3YfJ"
        let app = try ExampleApp([.code("CCCrypt(0, 2, 3, \"\(key)\", 24, 0, 0, 0, 0, 0, 0);")])
        #expect(try !JSON.text(of: app.audit()).includes(key))
        #expect(try JSON.text(of: app.audit { $0.showsSecrets = true }).includes(key))
    }

    @Test func aFunctionPastTheBoundIsNotAssessed() throws {
        let padding = "asm volatile(\".rept 250000\\n nop\\n .endr\");"
        let report = try ExampleApp([.code(padding + "CCCrypt(0, 0, 0, 0, 32, 0, 0, 0, 0, 0, 0);")]).audit()
        #expect(report.status(of: "crypto.broken-cipher") == .notAssessed)
        #expect(report.limitations.contains { $0.reason.includes("too large") })
    }
}

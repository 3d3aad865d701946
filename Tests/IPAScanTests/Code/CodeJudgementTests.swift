import Report
import Rules
import Testing
import Text

/// The cases that a rule's examples leave open.
@Suite struct CodeJudgementTests {
    private func delegate(_ body: String, flags: String = "-Os") throws -> Report {
        let source = """
            @interface Client : NSObject
            @property BOOL allowsInvalid;
            @end
            @implementation Client
            - (void)URLSession:(id)session didReceiveChallenge:(NSURLAuthenticationChallenge *)challenge
                completionHandler:(void (^)(NSInteger, NSURLCredential *))done {
                SecTrustRef trust = challenge.protectionSpace.serverTrust;
                \(body) done(0, [NSURLCredential credentialForTrust:trust]);
            }
            @end
            """
        return try ExampleApp([.declarations(source), .compilerFlags(flags)]).audit()
    }

    @Test(
        arguments: [
            ("SecTrustEvaluateWithError(trust, NULL);", Check.Status.fail),
            ("if (done && trust)", .fail),
            ("if (_allowsInvalid)", .notAssessed),
            ("if (_allowsInvalid || SecTrustEvaluateWithError(trust, NULL))", .notAssessed),
            ("if (!SecTrustEvaluateWithError(trust, NULL)) return done(2, nil);", .pass),
        ], ["-O0", "-Os"])
    func trustIsJudgedByWhatGuardsIt(guarded: (code: String, status: Check.Status), level: String) throws {
        let checks = try delegate(guarded.code, flags: level).checks
        #expect(checks.first { $0.mastg == ["MASTG-TEST-0396"] }?.status == guarded.status)
    }

    @Test func aWrapperThatListsEveryKeychainClassIsNoFinding() throws {
        let classes = ["Always", "WhenUnlocked", "AfterFirstUnlock", "WhenUnlockedThisDeviceOnly"]
        let list = classes.map { "(__bridge id)kSecAttrAccessible" + $0 }.joined(separator: ", ")
        let report = try ExampleApp([.code("NSLog(@\"%@\", @[\(list)]);")]).audit()
        #expect(report.findings(of: "keychain.weak-accessibility").isEmpty)
    }

    @Test(arguments: [(true, Severity.high), (false, .low)]) func aCategoryThatIsNeverCalledIsLow(
        isCalled: Bool, severity: Severity
    ) throws {
        let category = """
            @interface NSData (Legacy) - (void)sealWithDES; @end
            @implementation NSData (Legacy)
            - (void)sealWithDES { CCCrypt(0, 1, 1, self.bytes, 8, 0, 0, 0, 0, 0, 0); }
            @end
            """
        let report = try ExampleApp([.declarations(category), .code(isCalled ? "[(NSData *)input sealWithDES];" : "")])
            .audit()
        #expect(report.findings(of: "crypto.broken-cipher").map(\.severity) == [severity])
    }

    @Test func onlyLogLinesWithASecretValueCount() throws {
        let leaking = ["password: %@", "Got refresh token %@", "token=%@", "apiKey = %@"]
        let harmless = [
            "Password changed for %@", "Device token: %@", "Failed to refresh the access token: %@", "Read token %@",
        ]
        let statements = (leaking + harmless).map { "NSLog(@\"\($0)\", input);" }.joined()
        let cited = try ExampleApp([.code(statements)]).audit().evidence(of: "logging.sensitive")
        #expect(cited.map { $0.arguments?.first?.value } == leaking.map { "\"\($0)\"" })
    }

    @Test func codeForAnotherProcessorFallsBackToNames() throws {
        let report = try ExampleApp([
            .code("uint8_t sum[16]; CC_MD5(sum, 8, sum); CCCrypt(0, 1, 0, sum, 8, 0, 0, 0, 0, 0, 0);"),
            .compilerFlags("-target x86_64-apple-ios18.0-simulator"),
            .linkerFlags("-arch x86_64 -platform_version ios-simulator 18.0 26.0"),
        ]).audit { $0.profile = .hardened }
        #expect(report.findings(of: "crypto.weak-hash").map(\.confidence) == [.review])
        #expect(report.status(of: "crypto.broken-cipher") == .notAssessed)
        #expect(report.status(of: "resilience.no-debugger-detection") == .notAssessed)
        #expect(report.score.provisional)
    }

    @Test func logicInJavaScriptIsNotTakenForSound() throws {
        let report = try ExampleApp([.file("main.jsbundle", "var basket = [];")]).audit()
        #expect(report.status(of: "crypto.broken-cipher") == .notAssessed)
    }

    @Test func theWeakSampleHasEveryWeaknessAndTheSoundOneNone() throws {
        let topics = [
            "crypto", "keychain", "storage", "logging", "auth", "tls", "webview", "pasteboard", "input", "code",
        ]
        let rules = Catalogue.descriptions.map(\.id).filter { id in topics.contains { id.begins(with: $0 + ".") } }
        let weak = try audit(Project.weakSample) { $0.profile = .hardened }
        let sound = try audit(Project.soundSample) { $0.profile = .hardened }
        #expect(rules.filter { weak.findings(of: $0).isEmpty } == [])
        #expect(rules.filter { !sound.findings(of: $0).isEmpty } == [])
        #expect(sound.checks.filter { $0.rule.begins(with: "resilience.") && $0.evidence.isEmpty }.map(\.rule) == [])
    }
}

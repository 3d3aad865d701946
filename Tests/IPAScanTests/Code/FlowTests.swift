import Policy
import Report
import Rules
import Testing
import Text

@testable import DataFlow

/// What the solver promises, beyond the carriers of `Tests/Flows`.
@Suite struct FlowTests {
    private static let helpers = """
        __attribute__((noinline)) NSString *decorated(NSString *text) {
            for (int round = 0; round < text.length; round++) text = [text stringByAppendingString:@"!"];
            return text;
        }
        NSString *(*hook)(void);
        """

    private func app(_ statements: String) throws -> ExampleApp {
        let delegate = """
            @interface Links : NSObject @end
            @implementation Links
            - (BOOL)application:(id)app openURL:(NSURL *)url options:(NSDictionary *)options {
                \(statements)
                return YES;
            }
            @end
            """
        return try ExampleApp([.declarations(Self.helpers + delegate)])
    }

    private func flows(in report: Report) -> [String] { report.surface?.flows.map { "\($0.source) \($0.sink)" } ?? [] }

    @Test func twoCallersOfOneHelperDoNotShareTheirData() throws {
        let report = try app(
            """
            NSLog(@"%@", decorated(url.query));
            [[WKWebView new] evaluateJavaScript:decorated(@"reload()") completionHandler:nil];
            """
        ).audit()
        #expect(flows(in: report) == ["link log"])
        #expect(report.status(of: "webview.script-injection") == .pass)
    }

    @Test func aCallThatCannotBeFollowedLeavesNoPass() throws {
        let report = try app("[[WKWebView new] evaluateJavaScript:hook() completionHandler:nil];").audit()
        #expect(report.status(of: "webview.script-injection") == .notAssessed)
    }

    @Test func aTraceLeadsFromTheSourceToTheSink() throws {
        let report = try app("[[WKWebView new] evaluateJavaScript:decorated(url.query) completionHandler:nil];").audit()
        let trace = try #require(report.evidence(of: "webview.script-injection").first?.trace)
        #expect(trace.first?.detail == "application:openURL:options:")
        #expect(trace.last?.detail == "evaluateJavaScript:completionHandler:")
    }

    @Test(arguments: [("", false), ("!", true)]) func aGuardKnowsItsDirection(negation: String, isFound: Bool) throws {
        let report = try app(
            """
            if (\(negation)[url.host isEqualToString:@"shop.dev"])
                [[WKWebView new] loadRequest:[NSURLRequest requestWithURL:url]];
            """
        ).audit()
        #expect(report.findings(of: "webview.untrusted-content").isEmpty != isFound)
    }

    @Test func aPolicyAddsASink() throws {
        let app = try app("puts(url.query.UTF8String); [url.query stringByAppendingString:@\"\"];")
        let policy = try Policy(yaml: "models:\n  - 'sink objc stringByAppendingString: Self sql'")
        #expect(!flows(in: try app.audit()).contains("link sql"))
        #expect(flows(in: try app.audit { $0.models = policy.models }).contains("link sql"))
    }

    @Test(arguments: ["sink objc write: Argument[0] disk", "sink write: Self log", "source c read Buffer socket"])
    func aMistakeInAModelIsRefused(line: String) {
        #expect(throws: (any Error).self) { try Policy(yaml: "models:\n  - '\(line)'") }
    }

    @Test(arguments: ["library", "sources", "sinks", "swiftui", "wrappers"])
    func everyBuiltInModelIsWellFormed(file: String) throws {
        let lines = try text(of: Project.root + "/Sources/Code/DataFlow/Models/\(file).models")
        #expect(lines.pieces(separatedBy: "\n").filter { (try? ModelTable.check($0)) == nil } == [])
    }

    @Test func theGraphOfAFunctionCanBePrinted() throws {
        let app = try app("[[WKWebView new] evaluateJavaScript:url.query completionHandler:nil];")
        let address = try #require(try app.audit().evidence(of: "webview.script-injection").first?.address)
        let lines = try ipascan("show", "ir", app.path, address).checked().pieces(separatedBy: "\n")
        #expect(lines.contains { $0.includes(address) && $0.includes("call evaluateJavaScript:completionHandler:") })
        #expect(try ipascan("show", "ir", app.path, "0x10").status == 3)
    }
}

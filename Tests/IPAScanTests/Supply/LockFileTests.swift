import Bytes
import Components
import Documents
import Report
import Rules
import Scanning
import Testing
import Text

@Suite struct LockFileTests {
    private static let pods = """
        PODS:
          - Alamofire (5.9.1)
          - "GoogleUtilities/NSData+zlib (7.7.0)":
            - GoogleUtilities/Logger
          - rare-kit (2.0.1)
          - RNShelf (3.1.0)
          - share_plus (0.0.1)
          - Unused (4.0.0)
        EXTERNAL SOURCES:
          RNShelf:
            :path: "../node_modules/@shop/shelf"
          share_plus:
            :path: ".symlinks/plugins/share_plus/ios"
        COCOAPODS: 1.16.2
        """

    private func lockFile(_ text: String) throws -> LockFile {
        try text.withView { try LockFile(parsing: $0, named: "lock") }
    }

    private func audit(_ example: Example, with text: String) throws -> Report {
        let lock = try lockFile(text)
        return try ExampleApp(example).audit { $0.lockFiles = [lock] }
    }

    @Test func whatIsInTheBuildGetsItsVersionAndNothingElseIsListed() throws {
        let classes = ["GoogleUtilities", "rare_kit", "RNShelf", "share_plus"].map {
            Example.Part.objCClass("PodsDummy_" + $0)
        }
        let report = try audit([classes[0], classes[1], classes[2], classes[3]], with: Self.pods)
        #expect(
            report.components.map(\.purl) == [
                "pkg:cocoapods/GoogleUtilities@7.7.0", "pkg:cocoapods/rare-kit@2.0.1", "pkg:npm/%40shop/shelf@3.1.0",
                "pkg:pub/share_plus",
            ])
    }

    @Test func theBuildWinsOverALockFileOfAnotherTime() throws {
        func app(_ version: String) -> Example {
            [
                .advisory(
                    #"{"id": "S", "affected": [{"package": {"ecosystem": "SwiftURL", "name": "github.com/a/b"}}]}"#),
                .plist(
                    "Frameworks/Alamofire.framework/Info.plist",
                    ["CFBundleIdentifier": "org.cocoapods.Alamofire", "CFBundleShortVersionString": "\(version)"]),
            ]
        }
        func status(_ report: Report) -> Check.Status? {
            report.checks.first { $0.rule == "dependency.vulnerable" }?.status
        }
        let stale = try audit(app("5.4.0"), with: Self.pods)
        #expect(stale.components.map(\.version) == ["5.4.0"] && status(stale) == .notAssessed)
        #expect(
            stale.limitations.map(\.reason) == [
                "it may be from another build: it has Alamofire 5.9.1, and the build 5.4.0"
            ])
        #expect(try status(audit(app("1.0"), with: Self.pods)) == .pass)
    }

    @Test(arguments: [
        (
            #"{"pins": [{"location": "https://jo:pw@github.com/a/b.git", "state": {"version": "1.2.0"}}, {"location": "c", "state": {"branch": "main"}}]}"#,
            "swift github.com/a/b 1.2.0"
        ),
        (
            #"{"object": {"pins": [{"repositoryURL": "git@github.com:a/b", "state": {"branch": null, "version": "1.2.0"}}]}}"#,
            "swift github.com/a/b 1.2.0"
        ),
        (
            #"{"lockfileVersion": 3, "packages": {"": {}, "node_modules/@a/b": {"version": "2.0.0"}, "node_modules/c/node_modules/d": {"version": "1.1.0"}}}"#,
            "npm @a/b 2.0.0"
        ),
        (
            #"{"lockfileVersion": 1, "dependencies": {"b": {"version": "2.0.0"}, "c": {"version": "file:../c"}}}"#,
            "npm b 2.0.0"
        ),
        (
            "packages:\n  dio:\n    source: hosted\n    version: \"5.4.0+1\"\n  own:\n    source: path\n    version: \"1.1.0\"\n",
            "pub dio 5.4.0+1"
        ),
    ])
    func eachFormatGivesItsPublishedVersions(text: String, expected: String) throws {
        #expect(try lockFile(text).pins.map { "\($0.registry) \($0.name) \($0.version)" } == [expected])
    }

    @Test func aSwiftPackageIsFoundByItsModule() throws {
        let lock = try lockFile(
            #"{"pins": [{"location": "https://github.com/a/swift-shelf-kit", "state": {"version": "1.2.0"}}]}"#)
        #expect(lock.package(named: "ShelfKit")?.version == "1.2.0")
        #expect(lock.package(named: "swift-shelf-kit_Shelf")?.version == "1.2.0" && lock.package(named: "Shelf") == nil)
    }

    @Test func theWayThatAFileIsSavedChangesNothing() throws {
        let windows = "\u{feff}" + Self.pods.substituting("\n", with: "\r\n")
        let wide = windows.utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] }
        #expect(try lockFile(windows).pins == lockFile(Self.pods).pins)
        #expect(try wide.withView { try LockFile(parsing: $0, named: "lock") }.pins == lockFile(Self.pods).pins)
    }

    @Test(arguments: [
        ("", "it is not a Podfile.lock"), (#"{"name": "shop"}"#, "it is not a Podfile.lock"),
        ("PODS:\n  - Alamofire\n", "line 2: a pod is written as"), ("PODS:\n<<<<<<< HEAD\n", "merge conflict"),
    ])
    func aBadFileIsAMistakeInTheOptions(text: String, cause: String) throws {
        let scratch = try Scratch()
        var options = ScanOptions()
        options.lockFilePaths = [try scratch.write("Podfile.lock", text: text)]
        let error = withExtendedLifetime(scratch) { #expect(throws: UsageError.self) { try Auditor(options) } }
        #expect(error?.description.begins(with: "--lock-file: ") == true && error?.description.includes(cause) == true)
    }
}

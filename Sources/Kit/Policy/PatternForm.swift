import Bytes
import Rules
import Secrets
import Text

extension CustomRule.Subject {
    /// Why a pattern could never match, as the end of a sentence. Such a rule would pass every app.
    func flaw(of pattern: String) -> String? {
        switch self {
        case .secret: nil
        case .import: Self.flaw(ofImport: pattern)
        case .sdk: Self.flaw(ofSDK: pattern)
        case .host: Self.flaw(ofHost: pattern.asciiLowercased)
        case .entitlement, .plist: Self.flaw(ofKey: pattern)
        }
    }

    private static func flaw(ofImport pattern: String) -> String? {
        let isLibrary =
            pattern.includes("/") || pattern.begins(with: "lib") || pattern.ends(with: "*")
            || ["dylib", "framework"].contains(pattern.fileExtension)
        if ["h", "tbd", "a", "xcframework"].contains(pattern.fileExtension) || pattern.includes("import ") {
            return "an app links a framework or a dylib; give its bare name, such as AdSupport or libsqlite3"
        }
        guard pattern.has(anyOf: ":()[]<>=,|^\\") || pattern.includes(".") && !isLibrary else { return nil }
        return "import takes the name of a C function, a class, a symbol or a library; selectors, methods and "
            + "expressions are not imported"
    }

    private static func flaw(ofSDK pattern: String) -> String? {
        let words = pattern.substituting("@", with: " ").pieces(separatedBy: " ")
        let last = words.last.map { $0.removing(prefix: "v") ?? $0 } ?? ""
        let endsInVersion = words.count > 1 && last.utf8.first?.isDigit == true && last.includes(".")
        guard endsInVersion || pattern.has(anyOf: "<>=~^:,|\\") else { return nil }
        return "sdk takes a component's name alone; to forbid some versions, give --advisories an OSV record"
    }

    private static func flaw(ofHost pattern: String) -> String? {
        if pattern.includes("/") { return "host takes a host's name, not a URL" }
        guard pattern.utf8.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: ".-_*") }), !pattern.begins(with: ".") else {
            return "host takes a name such as api.acme.com or *.acme.com, in ASCII and without a port"
        }
        // A star in the last label may stand for any ending.
        guard pattern.pieces(separatedBy: ".").last?.includes("*") != true else { return nil }
        let samples = ["a", "1", "1.1", "1.1.1"].map { pattern.substituting("*", with: $0) }
        return samples.contains(where: Endpoint.isHostName)
            ? nil : "only hosts with a known top-level domain are listed; use secret for a pattern of any text"
    }

    private static func flaw(ofKey pattern: String) -> String? {
        let hasEmptyStep = pattern.begins(with: ".") || pattern.ends(with: ".") || pattern.includes("..")
        guard hasEmptyStep || pattern.has(anyOf: "[]<>=|\\") || pattern.begins(with: ":") || pattern.includes(": ")
        else { return nil }
        return "write keys with dots between them, no positions in arrays, and what they hold under value"
    }
}

extension String {
    fileprivate func has(anyOf characters: StaticString) -> Bool { utf8.contains { $0.isOne(of: characters) } }
}

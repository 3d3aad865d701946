import Bytes
import Text

/// What the name of a key, variable or symbol says about its value.
package enum SecretName {
    /// Often chosen by a person.
    case password
    /// Issued by a machine.
    case key
    /// Identifies the app to a service whose SDK is meant to hold it.
    case clientKey

    private static let passwordWords: Set = ["password", "passwd", "pwd", "pass", "passphrase", "secret", "secretkey"]
    private static let keyWords: Set = [
        "token", "credential", "credentials", "apikey", "accesskey", "privatekey", "appsecret", "apisecret",
        "clientsecret", "authtoken", "accesstoken", "apitoken", "authkey",
    ]
    private static let wordsBeforeKey: Set = [
        "api", "private", "access", "auth", "encryption", "encrypt", "decryption", "signing", "sign", "signature",
        "master", "aes", "des", "hmac", "crypto", "cipher", "subscription", "server", "admin", "account", "service",
        "jwt", "shared", "session",
    ]
    private static let trailingWords: Set = [
        "prod", "production", "dev", "development", "staging", "live", "release", "debug", "ios", "value", "string",
        "str", "base", "b", "hex", "v",
    ]
    private static let publicWords: Set = [
        "public", "publishable", "pub", "anon", "site", "page", "csrf", "xsrf", "hash", "hashed", "sha", "address",
        "design", "color", "render",
    ]
    /// A key with one of these finds something, and grants nothing.
    private static let lookUpWords: Set = [
        "for", "cache", "defaults", "storage", "store", "keychain", "idempotency", "primary", "sort", "dictionary",
        "association", "associated", "websocket", "localized", "license",
    ]
    private static let clientServices = [
        "facebookclient", "fabric", "crashlytics", "bugsnag", "appcenter", "hockey", "amplitude", "mixpanel", "flurry",
        "adjust", "appsflyer", "instabug", "braze", "appboy", "clevertap", "newrelic", "firebase", "googlemaps",
        "gmsapi", "posthog", "segment", "branch", "applovin", "revenuecat", "datadog", "bugsee", "embrace",
        "appmetrica",
    ]

    /// `context` is where the name stands, such as its key path.
    package init?(_ name: ByteView, context: @autoclosure () -> String = "") {
        var words = Self.words(in: name)
        while let last = words.last, Self.trailingWords.contains(last) || last.utf8.allSatisfy(\.isDigit) {
            words.removeLast()
        }
        guard let last = words.last, !words.contains(where: Self.publicWords.contains) else { return nil }
        let previous = words.dropLast().last ?? ""
        if last == "pass" && previous.isEmpty { return nil }
        if Self.passwordWords.contains(last) || (last == "key" && previous == "secret") {
            self = .password
        } else if Self.keyWords.contains(last) || (last == "key" && Self.wordsBeforeKey.contains(previous)) {
            self = .key
        } else {
            return nil
        }
        let letters = (context() + name.string).utf8.filter(\.isLetter).withView(\.string).asciiLowercased
        let isForClients = self == .key || letters.includes("appcenter")
        if isForClients, Self.clientServices.contains(where: letters.includes) { self = .clientKey }
    }

    /// For the name that compiled code gives a constant. A plain "key" says more there than it does in a file, where
    /// most keys are names.
    package init?(inCode name: ByteView) {
        if let usual = SecretName(name) {
            self = usual
            return
        }
        let words = Self.words(in: name)
        guard let last = words.last, last == "key" || last == "authorization",
            !words.contains(where: { Self.publicWords.contains($0) || Self.lookUpWords.contains($0) })
        else { return nil }
        self = Self.clientServices.contains(where: words.joined().includes) ? .clientKey : .key
    }

    /// Splits camel case, snake case and digits apart, in lower case.
    package static func words(in name: ByteView) -> [String] { runs(in: name).map(\.string.asciiLowercased) }

    static func runs(in name: ByteView) -> [ByteView] {
        var runs: [ByteView] = []
        var start = 0
        while start < name.count {
            var end = name.endOfRun(from: start, while: name[start].isDigit ? \.isDigit : \.isUppercase)
            if !name[start].isDigit, name.peek(end).isLowercase {
                end = end - start > 1 ? end - 1 : name.endOfRun(from: end, while: \.isLowercase)
            }
            if end > start { runs.append(name.clamped(from: start, to: end)) }
            start = max(end, start + 1)
        }
        return runs
    }
}

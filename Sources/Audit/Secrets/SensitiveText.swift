import Bytes

// What a key, label or message says about the data that goes with it.
extension String {
    private static let credentialWords: Set = [
        "password", "passwd", "pwd", "passphrase", "passcode", "pin", "pincode", "secret", "credential", "credentials",
        "jwt",
        "otp", "cvv", "cvc", "ssn", "mnemonic", "apikey", "accesstoken", "authtoken", "refreshtoken", "authorization",
        "bearer",
    ]
    private static let credentialPairs: Set = [
        "access token", "auth token", "authentication token", "refresh token", "session token", "bearer token",
        "id token",
        "api token", "oauth token", "jwt token", "user token", "login token", "api key", "private key", "secret key",
        "encryption key", "session key", "aes key", "card number", "credit card", "security code", "pin code",
        "seed phrase", "session id",
    ]
    private static let personalWords: Set = [
        "name", "email", "mail", "phone", "address", "iban", "passport", "birth", "birthday", "username",
    ]
    /// A name with one of these is about a secret, and does not hold it.
    private static let aboutWords: Set = [
        "has", "is", "should", "did", "show", "shown", "enabled", "remember", "forgot", "use", "needs", "last", "count",
        "hint", "map",
    ]

    package var words: [String] { withView(SecretName.words) }

    /// Whether its last words name a password, token or the like.
    package var endsInCredential: Bool {
        let last = words.suffix(2)
        return last.last.map(Self.credentialWords.contains) == true
            || Self.credentialPairs.contains(last.joined(separator: " "))
    }

    /// For the key under which something is stored.
    package var namesStoredCredential: Bool {
        var words = words
        guard !words.contains(where: Self.aboutWords.contains) else { return false }
        if words == ["token"] || endsInCredential { return true }
        while let last = words.last, ["key", "value", "string", "defaults", "user"].contains(last) {
            words.removeLast()
        }
        return words.joined(separator: " ").endsInCredential
    }

    /// For a field that holds an address or a name, which is no secret wherever it is kept.
    package var namesPublicData: Bool {
        words.last.map(["url", "server", "host", "address", "endpoint", "name", "username", "email", "id"].contains)
            == true
    }

    /// For the label of a field.
    package var asksForCredential: Bool {
        let words = words
        guard words.count <= 6, !words.contains(where: ["hint", "card", "forgot", "postal", "email"].contains) else {
            return false
        }
        return words.contains(where: Self.credentialWords.contains)
    }

    package var asksForPrivateData: Bool {
        asksForCredential || endsInCredential || words.prefix(6).contains(where: Self.personalWords.contains)
    }
}

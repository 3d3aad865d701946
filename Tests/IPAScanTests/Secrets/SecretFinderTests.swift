import Bytes
import Secrets
import Testing
import Text

@Suite struct SecretFinderTests {
    private static let random = "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc"

    @Test(arguments: [
        #"clientSecret = "@""#, #"{"api_key":"@"}"#, "const authToken=`@`;", "DB_PASSWORD=@\n", "export API_TOKEN=@",
        "  signing_key: @\r\n", #"{\"access_token\":\"@\"}"#, "/v1/orders?api_key=@&page=2", "'secretKey': '@',",
        "let apiKey: String = \"@\"", "'password' => '@'", #"<add apiKey="@"/>"#,
    ])
    func aNamedValueIsFoundInEachSyntaxAndLength(template: String) throws {
        let hex = "9f3b7c1e5a8d2046bd7e91c3f5a60284"
        for value in [Self.random, hex, hex + String(hex.reversed()), Self.random + "+/" + Self.random + "=="] {
            #expect(try secrets(in: template.substituting("@", with: value)).map(\.value) == [value])
        }
    }

    @Test(arguments: [
        #"password = "$(DB_PASSWORD)""#, #"apiKey: "YOUR_API_KEY_GOES_HERE""#, #"secret="{{vault.secret}}""#,
        #""password" = "Enter your password";"#, #"tokenKey = "com.shop.auth.accessToken""#,
        #"accessToken: "kShopAccessTokenDefaultsKey""#, #"token: "https://shop.dev/oauth2/token""#,
        #"publicKey = "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc""#, #"cacheKey: "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc""#,
        "password = getPassword(user1, 22);\n", "AKIA" + "IOSFODNN7EXAMPLE", "sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc",
        "postgres://user:password@db.shop.dev", "redis://shop:Vq7rT2mKx9@localhost", "https://%@:%@@api.shop.dev",
        "-----BEGIN PRIVATE KEY-----\n%@\n-----END PRIVATE KEY-----",
    ])
    func aStandInOrANameIsNoSecret(text: String) throws { #expect(try secrets(in: text) == []) }

    @Test func aChosenPasswordAndASelfLabelledLiteralAreFound() throws {
        #expect(try secrets(in: "DB_PASSWORD=Winter2024!\n").map(\.name) == ["DB_PASSWORD"])
        #expect(try secrets(in: "\0api_secret_\(Self.random)\0").map(\.kind) == [.generic])
        #expect(try secrets(in: "mixpanelToken: '\(Self.random)'").map(\.kind) == [.publicIdentifier])
        #expect(try secrets(in: "mongodb+srv://shop:Vq7rT2mKx9@db.shop.dev/a").map(\.kind) == [.credential])
    }

    @Test(
        arguments: [
            (#"{"sub":"42"}"#, .credential), (#"{"role":"service_role"}"#, .criticalCredential),
            (#"{"role":"anon"}"#, .publicIdentifier), (#"{"sub":"1234567890","name":"John Doe"}"#, nil),
        ] as [(String, Secret.Kind?)])
    func aWebTokenIsJudgedByItsClaims(claims: String, kind: Secret.Kind?) throws {
        let token = [#"{"alg":"HS256"}"#, claims, Self.random + Self.random].map {
            Base64.encode(Array($0.utf8)).substituting("=", with: "")
        }.joined(separator: ".")
        #expect(try secrets(in: "Bearer " + token).first?.kind == kind)
    }

    @Test(
        arguments: [
            ("fetch('http://api.shop.dev:8080/cart?id=1')", "http://api.shop.dev:8080/cart"),
            ("\0wss://Live.Shop.io\0", "wss://live.shop.io"), ("url = https://10.0.0.2/a", "https://10.0.0.2/a"),
            ("See http://shop.dev/help for more", nil), ("// http://shop.dev/bug/1", nil),
            ("'http://example.com'", nil),
            ("<a xmlns=\"http://shop.dev/ns\">", nil), ("'http://www.w3.org/2000/svg'", nil), ("'https://%@/a'", nil),
            ("'http://crl.shop.dev/a.crl'", nil), ("\0http://www.\0", nil), ("'http://words.thatfollow'", nil),
        ] as [(String, String?)])
    func onlyAURLThatMayBeFetchedIsAnEndpoint(text: String, url: String?) throws {
        let found = try text.withView { try TextScanner().scan($0, limit: 10) }.compactMap { match in
            if case .endpoint(let endpoint) = match.discovery { endpoint.url } else { nil }
        }
        #expect(found.first == url)
    }
}

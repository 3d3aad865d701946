extension TokenFormat {
    static let mobileServices: [TokenFormat] = [
        TokenFormat("RevenueCat", "secret key", #"sk_[A-Za-z]{29}"#, .high, .random(after: 3)),
        TokenFormat(
            "RevenueCat", "public SDK key", #"(?:appl|goog)_[A-Za-z]{27}"#, .publicIdentifier, .random(after: 5)),
        TokenFormat("Adapty", "secret key", #"secret_live_[A-Za-z0-9]{8}\.[A-Za-z0-9]{32}"#, .high),
        TokenFormat("Adapty", "public SDK key", #"public_live_[A-Za-z0-9]{8}\.[A-Za-z0-9]{20}"#, .publicIdentifier),
        TokenFormat("Branch", "secret", #"secret_(?:live|test)_[A-Za-z0-9]{32}"#, .high),
        TokenFormat("Branch", "key", #"key_(?:live|test)_[A-Za-z0-9]{32}"#, .publicIdentifier),
        TokenFormat("Mapbox", "secret token", #"sk\.eyJ[\w-]{30,}\.[\w-]{22}"#, .high, .base64JSON(after: 3)),
        TokenFormat(
            "Mapbox", "public token", #"pk\.eyJ[\w-]{30,}\.[\w-]{22}"#, .publicIdentifier, .base64JSON(after: 3)),
        TokenFormat("AdMob", "app or ad unit ID", #"ca-app-pub-[0-9]{16}[~/][0-9]{10}"#, .publicIdentifier),
        TokenFormat("Facebook", "access token", #"EAA[B-Za-z][A-Za-z0-9]{100,}"#, .high, .facebookEscapes),
        TokenFormat("Instagram", "access token", #"IG(?:QVJ|QWR)[\w-]{100,}"#, .high, .random(after: 5)),
        TokenFormat(
            "X", "bearer token", #"AAAAAAAAAAAAAAAAAAAAA[A-Za-z0-9%]{30,}%3D[A-Za-z0-9]{42,50}"#, .high,
            .random(after: 21)),
        TokenFormat("Ionic", "personal access token", #"ion_[A-Za-z0-9]{42}"#, .high, .random(after: 4)),
        TokenFormat("LaunchDarkly", "server SDK key", #"sdk-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .high),
        TokenFormat(
            "LaunchDarkly", "mobile key", #"mob-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .publicIdentifier),
        TokenFormat("DevCycle", "server SDK key", #"dvc_server_[0-9a-f_-]{36,}"#, .high),
        TokenFormat("ConfigCat", "SDK key", #"configcat-sdk-1/[\w-]{22}/[\w-]{22}"#, .publicIdentifier),
        TokenFormat("Clerk", "live secret key", #"sk_live_[A-Za-z0-9]{41,50}"#, .critical),
        TokenFormat("Clerk", "test secret key", #"sk_test_[A-Za-z0-9]{41,50}"#, .high),
        TokenFormat(
            "Clerk", "live publishable key", #"pk_live_Y2xlcmsu[A-Za-z0-9]{8,}={0,2}"#, .publicIdentifier, .clerkHost),
        TokenFormat(
            "Clerk", "test publishable key",
            #"pk_test_[A-Za-z0-9]{8,}(?:Y2xlcmsu|NsZXJrL|jbGVyay)[A-Za-z0-9]{16,}={0,2}"#, .publicIdentifier, .clerkHost
        ),
        TokenFormat("WorkOS", "API key", #"sk_(?:live_|test_)?a2V5Xz[A-Za-z0-9]{60,76}"#, .high),
        TokenFormat("Stytch", "secret", #"secret-(?:live|test)-[\w-]{35}="#, .high),
        TokenFormat("Onfido", "live API token", #"api_live(?:_us|_ca)?\.[\w-]{11}\.[\w-]{32}"#, .high),
        TokenFormat("MaxMind", "licence key", #"[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk"#, .high),
    ]
}

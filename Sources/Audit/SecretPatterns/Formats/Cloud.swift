extension TokenFormat {
    static let cloud: [TokenFormat] = [
        TokenFormat("AWS", "access key ID", #"AKIA[A-Z2-7]{16}"#, .critical),
        TokenFormat("AWS", "temporary access key ID", #"ASIA[A-Z2-7]{16}"#, .high),
        TokenFormat("AWS", "AppSync API key", #"da2-[a-z2-7]{26}"#, .publicIdentifier),
        TokenFormat(
            "AWS", "Cognito identity pool ID",
            #"(?:us|eu|ap|ca|sa)-(?:east|west|central|north|south|northeast|southeast)-[1-4]:"#
                + #"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .publicIdentifier),
        TokenFormat("Google", "API key", #"AIza[\w-]{35}"#, .publicIdentifier),
        TokenFormat(
            "Google", "OAuth client ID", #"[0-9]{6,14}-[a-z0-9]{32}\.apps\.googleusercontent\.com"#, .publicIdentifier),
        TokenFormat("Google", "OAuth client secret", #"GOCSPX-[\w-]{28}"#, .high),
        TokenFormat("Google", "OAuth access token", #"ya29\.(?:c\.)?[\w-]{60,}"#, .high),
        TokenFormat("Google", "OAuth refresh token", #"1//0[\w-]{30,}-L9I[\w-]{40,}"#, .critical),
        TokenFormat(
            "Azure", "storage or Cosmos DB account key", #"AccountKey=[A-Za-z0-9+/]{86}=="#, .critical, .azureAccountKey
        ),
        TokenFormat(
            "Azure", "shared access signature",
            #"sv=20[0-9]{2}-[0-9]{2}-[0-9]{2}&(?:[\w%=:.-]+&)*sig=[A-Za-z0-9%+/]{43,}(?:%3[Dd]|=)"#, .high),
        TokenFormat(
            "Azure", "Service Bus or IoT Hub owner key",
            #"(?:RootManageSharedAccessKey|iothubowner);SharedAccessKey=[A-Za-z0-9+/]{43}="#, .critical),
        TokenFormat(
            "Azure", "Notification Hubs full access key",
            #"DefaultFullSharedAccessSignature;SharedAccessKey=[A-Za-z0-9+/]{43}="#, .high),
        TokenFormat(
            "Azure", "Notification Hubs listen key",
            #"DefaultListenSharedAccessSignature;SharedAccessKey=[A-Za-z0-9+/]{43}="#, .publicIdentifier),
        TokenFormat("Azure", "Entra client secret", #"[\w~.-]{3}[78]Q~[\w~.-]{31,34}"#, .critical),
        TokenFormat("Azure", "Functions key", #"[\w-]{44}AzFu[\w-]{5}[AQgw]=="#, .high),
        TokenFormat("Azure", "service key", #"[A-Za-z0-9]{52}JQQJ9[9DH][A-Za-z0-9]{26}"#, .high),
        TokenFormat("Alibaba Cloud", "access key ID", #"LTAI(?:[A-Za-z0-9]{12}|[A-Za-z0-9]{20})"#, .critical),
        TokenFormat("Tencent Cloud", "secret ID", #"AKID[A-Za-z0-9]{32}"#, .critical, .random(after: 4)),
        TokenFormat("Volcengine", "access key ID", #"AKLT[A-Za-z0-9]{43}"#, .critical, .random(after: 4)),
        TokenFormat("Yandex Cloud", "API key", #"AQVN[\w-]{35,38}"#, .high, .random(after: 4)),
        TokenFormat("DigitalOcean", "token", #"do[opr]_v1_[0-9a-f]{64}"#, .critical),
        TokenFormat("Cloudflare", "origin CA key", #"v1\.0-[0-9a-f]{24}-[0-9a-f]{146}"#, .critical),
        TokenFormat("Akamai", "EdgeGrid token", #"akab-[a-z0-9]{16}-[a-z0-9]{16}"#, .high),
        TokenFormat("Heroku", "API key", #"HRKU-(?:[\w-]{60}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"#, .critical),
        TokenFormat("Fly.io", "access token", #"fm2_[A-Za-z0-9+/]{100,}={0,2}"#, .critical),
        TokenFormat("Vercel", "token", #"vc[aikpr]_[A-Za-z0-9]{56}"#, .critical),
        TokenFormat("Netlify", "personal access token", #"nfp_[A-Za-z0-9]{36}"#, .critical),
        TokenFormat("Render", "API key", #"rnd_[A-Za-z0-9]{28}"#, .critical, .random(after: 4)),
        TokenFormat("Deno Deploy", "access token", #"dd[pw]_[A-Za-z0-9]{36}"#, .critical),
        TokenFormat("Scalingo", "API token", #"tk-us-[\w-]{48}"#, .critical),
        TokenFormat(
            "Tailscale", "key", #"tskey-(?:api|auth|client|scim|webhook)-[A-Za-z0-9]{10,18}-[A-Za-z0-9]{24,}"#,
            .critical),
        TokenFormat("HashiCorp", "Vault token", #"hv[bs]\.[\w-]{90,}"#, .critical),
        TokenFormat("HashiCorp", "Terraform token", #"[A-Za-z0-9]{14}\.atlasv1\.[A-Za-z0-9]{60,}"#, .critical),
        TokenFormat("Pulumi", "access token", #"pul-[0-9a-f]{40}"#, .critical),
        TokenFormat(
            "Doppler", "token", #"dp\.(?:ct|pt|sa|scim|audit|st|st\.[a-z0-9_-]+)\.[A-Za-z0-9]{40,44}"#, .critical),
        TokenFormat(
            "1Password", "service account token", #"ops_eyJ[\w+/-]{250,}={0,2}"#, .critical, .base64JSON(after: 4)),
        TokenFormat("age", "secret key", #"AGE-SECRET-KEY-1[02-9AC-HJ-NP-Z]{58}"#, .critical, .bech32),
    ]
}

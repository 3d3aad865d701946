extension TokenFormat {
    static let monitoring: [TokenFormat] = [
        TokenFormat(
            "Sentry", "DSN", #"https://[0-9a-f]{32}@(?:o[0-9]+\.ingest\.(?:[a-z]{2}\.)?)?sentry\.io/[0-9]+"#,
            .publicIdentifier),
        TokenFormat(
            "Sentry", "organization token", #"sntrys_eyJ[A-Za-z0-9+/]{60,}={0,2}_[A-Za-z0-9+/]{43}"#, .high,
            .base64JSON(after: 7)),
        TokenFormat("Sentry", "user token", #"sntry[au]_[0-9a-f]{64}"#, .high),
        TokenFormat("Datadog", "client token", #"pub[0-9a-f]{32}"#, .publicIdentifier),
        TokenFormat("New Relic", "user key", #"NRAK-[A-Z0-9]{27}"#, .high),
        TokenFormat("New Relic", "licence key", #"[0-9a-fux]{32}FFFFNRAL"#, .high),
        TokenFormat("New Relic", "mobile app token", #"AA[0-9a-f]{40}-NRMA"#, .publicIdentifier),
        TokenFormat("Grafana", "service account token", #"glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}"#, .high, .grafanaCRC32),
        TokenFormat("Grafana", "cloud access token", #"glc_eyJ[A-Za-z0-9+/]{60,}={0,2}"#, .high, .base64JSON(after: 4)),
        TokenFormat("Grafana", "API key", #"eyJrIjoi[A-Za-z0-9+/]{60,}={0,2}"#, .high, .base64JSON(after: 0)),
        TokenFormat("Dynatrace", "token", #"dt0[cs][0-9]{2}\.[A-Z0-9]{24}\.[A-Z0-9]{64}"#, .high),
        TokenFormat("PostHog", "personal API key", #"phx_[A-Za-z0-9]{41,49}"#, .high),
        TokenFormat("PostHog", "project key", #"phc_[A-Za-z0-9]{41,47}"#, .publicIdentifier),
        TokenFormat("Segment", "public API token", #"sgp_[A-Za-z0-9]{64}"#, .high),
        TokenFormat("Rootly", "API key", #"rootly_[0-9a-f]{64}"#, .high),
    ]
}

extension TokenFormat {
    static let productivity: [TokenFormat] = [
        TokenFormat("Notion", "integration token", #"ntn_[0-9]{11}[A-Za-z0-9]{35}"#, .high),
        TokenFormat("Linear", "API key", #"lin_api_[A-Za-z0-9]{40}"#, .high),
        TokenFormat("Figma", "personal access token", #"figd_[\w-]{40}"#, .high),
        TokenFormat("ClickUp", "personal token", #"pk_[0-9]{7,9}_[A-Z0-9]{32}"#, .high),
        TokenFormat(
            "HubSpot", "private app token", #"pat-(?:na|eu)[1-3]-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .high),
        TokenFormat("Salesforce", "access token", #"00D[A-Za-z0-9]{12}!A[\w.]{95}"#, .high),
        TokenFormat("Salesforce", "refresh token", #"5Aep861[\w.]{80}"#, .high),
        TokenFormat("Zoho", "OAuth token", #"1000\.[0-9a-f]{32}\.[0-9a-f]{32}"#, .high),
        TokenFormat("Typeform", "personal access token", #"tfp_[A-Za-z0-9]{43,44}_[A-Za-z0-9]{12,14}"#, .high),
        TokenFormat("Adobe", "client secret", #"p8e-[\w-]{32}"#, .high, .random(after: 4)),
        TokenFormat("Canva", "client secret", #"cnvca[\w-]{51}"#, .high),
        TokenFormat("Frame.io", "developer token", #"fio-u-[\w-]{64}"#, .high),
        TokenFormat("ReadMe", "API key", #"rdme_[a-z0-9]{70}"#, .high),
        TokenFormat("Adafruit IO", "key", #"aio_[A-Za-z0-9]{28}"#, .high, .random(after: 4)),
    ]
}

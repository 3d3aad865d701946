extension TokenFormat {
    static let commerce: [TokenFormat] = [
        TokenFormat("Shopify", "access token", #"shp(?:at|ca|pa)_[0-9A-Fa-f]{32}"#, .critical),
        TokenFormat("Shopify", "app secret", #"shpss_[0-9A-Fa-f]{32}"#, .high),
        TokenFormat("WooCommerce", "consumer secret", #"cs_[0-9a-f]{40}"#, .critical),
        TokenFormat("Amazon MWS", "auth token", #"amzn\.mws\.[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .critical),
        TokenFormat("EasyPost", "API key", #"EZ[AT]K[A-Za-z0-9]{54}"#, .high),
        TokenFormat("Shippo", "API token", #"shippo_(?:live|test)_[0-9a-f]{40}"#, .high),
        TokenFormat("Duffel", "access token", #"duffel_(?:live|test)_[\w-]{43}"#, .high),
    ]
}

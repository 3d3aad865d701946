extension TokenFormat {
    static let dataStores: [TokenFormat] = [
        TokenFormat("Supabase", "secret key", #"sb_secret_[\w-]{31}"#, .critical),
        TokenFormat("Supabase", "personal access token", #"sbp_(?:v0_)?[0-9a-f]{40}"#, .critical),
        TokenFormat("Supabase", "publishable key", #"sb_publishable_[\w-]{31}"#, .publicIdentifier),
        TokenFormat("PlanetScale", "token or password", #"pscale_(?:tkn|oauth|pw)_[\w-]{43}"#, .critical),
        TokenFormat("Neon", "API key", #"napi_[a-z0-9]{64}"#, .critical),
        TokenFormat("MongoDB Atlas", "service account secret", #"mdb_sa_sk_[\w-]{40}"#, .critical),
        TokenFormat("CockroachDB", "API key", #"CCDB1_[A-Za-z0-9]{22}_[A-Za-z0-9]{40}"#, .critical),
        TokenFormat("DataStax", "Astra token", #"AstraCS:[A-Za-z0-9]{24}:[0-9a-f]{64}"#, .critical),
        TokenFormat("Databricks", "personal access token", #"dapi[0-9a-f]{32}(?:-[0-9])?"#, .critical),
        TokenFormat("Pinecone", "API key", #"pcsk_[A-Za-z0-9]{5,6}_[A-Za-z0-9]{63}"#, .high),
        TokenFormat("Airtable", "personal access token", #"pat[A-Za-z0-9]{14}\.[0-9a-f]{64}"#, .high),
        TokenFormat("Dropbox", "access token", #"sl\.(?:u\.)?[AB][\w-]{129,}"#, .high, .random(after: 3)),
        TokenFormat("Contentful", "personal access token", #"CFPAT-[\w-]{43}"#, .high),
    ]
}

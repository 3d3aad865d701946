extension TokenFormat {
    static let payments: [TokenFormat] = [
        // Stripe, Paystack, Clerk and WorkOS share prefixes, so length and alphabet tell their keys apart.
        TokenFormat(
            "Stripe", "live secret key", #"[rs]k_live_(?:[A-Za-z0-9]{24}|[A-Za-z0-9]{32,34}|[A-Za-z0-9]{90,})"#,
            .critical),
        TokenFormat(
            "Stripe", "test secret key", #"[rs]k_test_(?:[A-Za-z0-9]{24}|[A-Za-z0-9]{32,34}|[A-Za-z0-9]{90,})"#, .high),
        TokenFormat("Stripe", "webhook signing secret", #"whsec_(?:[A-Za-z0-9]{32}|[0-9a-f]{64})"#, .high),
        // Clerk's live publishable keys start with Y2 and can be as long as Stripe's older ones.
        TokenFormat(
            "Stripe", "publishable key",
            #"pk_(?:live|test)_(?:[A-XZa-z0-9][A-Za-z0-9]|Y[A-Za-z013-9])(?:"#
                + #"[A-Za-z0-9]{22}|[A-Za-z0-9]{32}|[A-Za-z0-9]{97})"#, .publicIdentifier),
        TokenFormat("Paystack", "live secret key", #"sk_live_[0-9a-f]{40}"#, .critical),
        TokenFormat("Paystack", "test secret key", #"sk_test_[0-9a-f]{40}"#, .high),
        TokenFormat("Paystack", "public key", #"pk_(?:live|test)_[0-9a-f]{40}"#, .publicIdentifier),
        TokenFormat("Square", "access token", #"EAAA[EFl][\w-]{59}"#, .critical, .random(after: 5)),
        TokenFormat("Square", "legacy access token", #"sq0atp-[\w-]{22}"#, .critical),
        TokenFormat("Square", "application secret", #"sq0csp-[\w-]{43}"#, .critical),
        TokenFormat("Square", "application ID", #"sq0id[bp]-[\w-]{22}"#, .publicIdentifier),
        TokenFormat(
            "Braintree", "production access token", #"access_token\$production\$[a-z0-9]{16}\$[0-9a-f]{32}"#, .critical),
        TokenFormat("Braintree", "sandbox access token", #"access_token\$sandbox\$[a-z0-9]{16}\$[0-9a-f]{32}"#, .high),
        TokenFormat("Razorpay", "key ID", #"rzp_(?:live|test)_[A-Za-z0-9]{14}"#, .publicIdentifier),
        TokenFormat("Flutterwave", "live secret key", #"FLWSECK-[0-9a-f]{32}-(?:[a-z0-9]{11,14}-)?X"#, .critical),
        TokenFormat("Flutterwave", "test secret key", #"FLWSECK_TEST-[0-9a-f]{32}-X"#, .high),
        TokenFormat("Flutterwave", "public key", #"FLWPUBK(?:_TEST)?-[0-9a-f]{32}-X"#, .publicIdentifier),
        TokenFormat(
            "Mercado Pago", "access token", #"APP_USR-[0-9]{12,16}-[0-9]{6}-[0-9a-f]{32}-[0-9]{6,10}"#, .critical),
        TokenFormat(
            "Mercado Pago", "public key", #"APP_USR-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .publicIdentifier),
        TokenFormat(
            "Paddle", "live API key", #"pdl_live_apikey_[a-z0-9]{26}_[A-Za-z0-9]{22}_[A-Za-z0-9]{3}"#, .critical),
        TokenFormat(
            "Paddle", "sandbox API key", #"pdl_sdbx_apikey_[a-z0-9]{26}_[A-Za-z0-9]{22}_[A-Za-z0-9]{3}"#, .high),
        TokenFormat(
            "Plaid", "production access token", #"access-production-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#,
            .critical),
        TokenFormat("Xendit", "production secret key", #"xnd_production_[A-Za-z0-9]{50,}"#, .critical),
        TokenFormat("Xendit", "development secret key", #"xnd_development_[A-Za-z0-9]{50,}"#, .high),
        TokenFormat("Midtrans", "server key", #"Mid-server-[\w-]{24}"#, .high),
        TokenFormat("Omise", "live secret key", #"skey_[0-9][a-z0-9]{18}"#, .critical),
        TokenFormat("Pagar.me", "live API key", #"ak_live_[A-Za-z0-9]{30}"#, .critical),
        TokenFormat("Polar", "access token", #"polar_[op]at_[A-Za-z0-9]{43}"#, .critical),
        TokenFormat("Ramp", "client secret", #"ramp_sec_[A-Za-z0-9]{48}"#, .critical),
        TokenFormat("Mercury", "API token", #"mercury_production_[a-z]{3,6}_[A-Za-z0-9]{40,50}_yrucrem"#, .critical),
    ]
}

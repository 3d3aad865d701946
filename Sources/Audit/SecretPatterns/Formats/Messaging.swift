extension TokenFormat {
    static let messaging: [TokenFormat] = [
        TokenFormat("Firebase", "Cloud Messaging server key", #"AAAA[\w-]{7}:APA91b[\w-]{134}"#, .high),
        TokenFormat("OneSignal", "API key", #"os_v2_(?:app|org)_[a-z2-7]{103}"#, .high),
        TokenFormat("Twilio", "API key SID", #"SK[0-9a-f]{32}"#, .high),
        TokenFormat("Twilio", "account SID", #"AC[0-9a-f]{32}"#, .publicIdentifier),
        TokenFormat("SendGrid", "API key", #"SG\.[\w-]{22}\.[\w-]{43}"#, .high),
        TokenFormat("Mailgun", "API key", #"key-[0-9a-f]{32}"#, .high),
        TokenFormat("Mailchimp", "API key", #"[0-9a-f]{32}-us[0-9]{1,2}"#, .high),
        TokenFormat("Brevo", "API or SMTP key", #"x(?:key|smtp)sib-[0-9a-f]{64}-[A-Za-z0-9]{16}"#, .high),
        TokenFormat("MailerSend", "API token", #"mlsn\.[0-9a-f]{64}"#, .high),
        TokenFormat(
            "Resend", "API key", #"re_[1-9A-HJ-NP-Za-km-z]{8}_[1-9A-HJ-NP-Za-km-z]{24}"#, .high, .random(after: 3)),
        TokenFormat("Klaviyo", "private API key", #"pk_(?:[A-Za-z0-9]{6}_)?[0-9a-f]{34}"#, .high),
        TokenFormat("Slack", "bot token", #"xoxb-[0-9]{8,14}-(?:[0-9]{8,14}-)?[A-Za-z0-9]{24}"#, .high),
        TokenFormat("Slack", "user token", #"xox[cps]-[0-9]{8,14}-[0-9]{8,14}-[0-9]{8,14}-[0-9a-f]{32,}"#, .high),
        TokenFormat("Slack", "app token", #"xapp-1-A[A-Z0-9]{8,12}-[0-9]{10,14}-[0-9a-f]{64}"#, .high),
        TokenFormat("Slack", "configuration or refresh token", #"xoxe(?:\.xox[bp])?-1-[A-Za-z0-9]{140,}"#, .high),
        TokenFormat(
            "Slack", "webhook", #"hooks\.slack\.com/services/T[A-Z0-9]{8,12}/B[A-Z0-9]{8,12}/[A-Za-z0-9]{24}"#, .high),
        TokenFormat("Discord", "webhook", #"discord(?:app)?\.com/api/webhooks/[0-9]{17,20}/[\w-]{68}"#, .high),
        TokenFormat("Discord", "bot token", #"[MNO][A-Za-z0-9]{23,25}\.G[\w-]{5}\.[\w-]{38}"#, .high, .discordUserID),
        // The Bot API's URLs put "bot" straight before the token.
        TokenFormat("Telegram", "bot token", #"(?:bot)?[0-9]{8,10}:AA[\w-]{33}"#, .high),
        TokenFormat(
            "Microsoft Teams", "webhook",
            #"webhook\.office\.com/webhookb2/[0-9a-f@-]{73}/IncomingWebhook/[0-9a-f]{32}/[0-9a-f-]{36}"#, .high),
        TokenFormat(
            "Feishu", "bot webhook",
            #"open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#,
            .high),
        TokenFormat("DingTalk", "robot webhook", #"oapi\.dingtalk\.com/robot/send\?access_token=[0-9a-f]{64}"#, .high),
        TokenFormat(
            "WeCom", "robot webhook",
            #"qyapi\.weixin\.qq\.com/cgi-bin/webhook/send\?key=[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#, .high),
        TokenFormat("PubNub", "secret key", #"sec-c-[A-Za-z0-9]{48}"#, .high),
        TokenFormat(
            "PubNub", "publish or subscribe key", #"[ps]ub-c-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"#,
            .publicIdentifier),
    ]
}

extension TokenFormat {
    static let sourceControl: [TokenFormat] = [
        TokenFormat("GitHub", "personal access token", #"ghp_[A-Za-z0-9]{36}"#, .critical, .base62CRC32),
        TokenFormat("GitHub", "OAuth or app token", #"gh[osu]_[A-Za-z0-9]{36}"#, .critical, .base62CRC32),
        TokenFormat("GitHub", "refresh token", #"ghr_[A-Za-z0-9]{36}(?:[A-Za-z0-9]{40})?"#, .critical),
        TokenFormat(
            "GitHub", "fine-grained personal access token", #"github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{59}"#, .critical),
        TokenFormat("GitLab", "personal access token", #"glpat-[\w-]{20}"#, .critical),
        TokenFormat(
            "GitLab", "routable token", #"gl(?:pat|rt)-[\w-]{27,}\.(?:[0-9a-z]{2}\.)?[0-9a-z]{9}"#, .critical,
            .gitLabRoutable),
        TokenFormat("GitLab", "deploy or runner token", #"(?:gldt-|glrt-|GR1348941)[\w-]{20}"#, .critical),
        TokenFormat("GitLab", "pipeline trigger token", #"glptt-[0-9a-f]{40}"#, .high),
        TokenFormat("GitLab", "OAuth application secret", #"gloas-[0-9a-f]{64}"#, .high),
        TokenFormat("Bitbucket", "app password", #"ATBB[A-Za-z0-9]{24}[0-9A-F]{8}"#, .critical, .hexCRC32),
        TokenFormat("Atlassian", "API or access token", #"AT[AC]TT3xFfG[\w-]{80,}=[0-9A-F]{8}"#, .critical, .hexCRC32),
        TokenFormat("npm", "access token", #"npm_[A-Za-z0-9]{36}"#, .critical, .base62CRC32),
        TokenFormat("PyPI", "upload token", #"pypi-AgE[\w-]{100,}"#, .critical, .macaroon),
        TokenFormat("RubyGems", "API key", #"rubygems_[0-9a-f]{48}"#, .critical),
        TokenFormat("NuGet", "API key", #"oy2[a-z2-7]{43}"#, .critical),
        TokenFormat("Clojars", "deploy token", #"CLOJARS_[0-9a-f]{60}"#, .critical),
        TokenFormat("Docker Hub", "access token", #"dckr_(?:pat_[\w-]{27}|oat_[\w-]{32})"#, .critical),
        TokenFormat("JFrog", "API key", #"AKCp[A-Za-z0-9]{69}"#, .critical, .random(after: 4)),
        TokenFormat("JFrog", "reference token", #"cmVmdGtuO[A-Za-z0-9]{55}"#, .critical),
        TokenFormat("Cloudsmith", "API key", #"csa_[0-9a-f]{30}[A-Za-z0-9]{6}"#, .critical),
        TokenFormat("CircleCI", "API token", #"CCIP(?:AT|RJ)_[A-Za-z0-9]{21,22}_[0-9a-f]{40}"#, .critical),
        TokenFormat("Buildkite", "API token", #"bkua_[a-z0-9]{40}"#, .critical),
        TokenFormat("Sourcegraph", "access token", #"sgp_(?:[0-9a-f]{16}_|local_)?[0-9a-f]{40}"#, .critical),
        TokenFormat("SonarQube", "token", #"sq[apu]_[0-9a-f]{40}"#, .high),
        TokenFormat("Postman", "API key", #"PMAK-[0-9a-f]{24}-[0-9a-f]{34}"#, .high),
    ]
}

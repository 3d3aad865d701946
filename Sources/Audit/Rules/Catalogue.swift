import Facts
import Report

/// Every rule. A new one needs its file and a line here.
package enum Catalogue {
    package static let rules: [any Rule] = [
        NoPIE(), ExecutableData(), NoStackCanary(), NoARC(), NoRestrict(), DebugSymbols(), DebugBuild(),
        BuildPath(),
        UnsafeRunPath(), UnsafeFunction(), InjectedLibrary(), TestCode(),
        Debuggable(), Unsigned(), DevelopmentProfile(), ProfileExpired(), EnterpriseProfile(),
        WildcardEntitlement(), PrivateEntitlement(), WeakDataProtection(), SharedData(),
        ArbitraryLoads(), PartialArbitraryLoads(), InsecureDomain(), WeakTLS(), IneffectiveATSKey(),
        InvalidPin(), NoBackupPin(), CleartextURL(),
        CustomScheme(), FileSharing(), OldMinimumOS(), KeyboardFullAccess(), OpenNavigation(), LeftoverFile(),
        Credential(), ShippedPrivateKey(), SecretLikeValue(), PublicIdentifier(),
        Modified(), SigningMismatch(), OldSignatureFormat(), WildcardProfile(), UnusedEntitlement(),
        UndeclaredAPI(), NoManifest(), InvalidManifest(), SDKWithoutManifest(), PurposeString(), UnusedPermission(),
        Fingerprinting(), Tracker(), UploadRejection(), ExportCompliance(), SignInWithApple(), VulnerableDependency(),
        BrokenCipher(), ECBMode(), HardcodedKey(), StaticIV(), ShortKey(), WeakDerivation(), WeakHash(), WeakRandom(),
        KeychainAccessibility(), SensitiveDefaults(), NoFileProtection(), Backup(), SensitiveLog(), VerboseLog(),
        BooleanBiometrics(), WeakAccessControl(), OAuthWithoutPKCE(), NoPasscodeCheck(),
        TrustAll(), OldTLSVersion(), RawCleartext(), PinningAbsent(),
        LegacyWebView(), FileOriginAccess(), BroadFileAccess(), UntrustedContent(), ScriptBridge(), ScriptExposure(),
        UnboundNavigation(), Inspectable(),
        UnvalidatedLink(), GeneralPasteboard(), UnmaskedInput(), KeyboardCache(), ThirdPartyKeyboards(),
        UnsafeUnarchiving(),
        ScriptInjection(), PathTraversal(), SQLInjection(), OpenUntrustedURL(), SensitiveFile(), URLCache(),
        SecretInURL(),
        HardcodedCredential(), PasswordHash(), UndeclaredCollection(),
        JailbreakDetection(), DebuggerDetection(), HookDetection(), Attestation(), StorageIntegrity(), ReadableLogic(),
        SnapshotCover(), ForcedUpdate(),
    ]

    private static let standardWatchlist = Watchlist(
        merging: rules.filter { !$0.restsUnlessHardened }.map(\.watchlist) + [AttackSurface.watchlist])
    private static let hardenedWatchlist = Watchlist(merging: rules.map(\.watchlist) + [AttackSurface.watchlist])

    package static func watchlist(for profile: Profile) -> Watchlist {
        profile == .hardened ? hardenedWatchlist : standardWatchlist
    }

    package static var descriptions: [RuleDescription] { rules.map(\.description).sorted { $0.id < $1.id } }

    /// What must be masked although no search for secrets would find it.
    package static func secrets(in app: AppFacts) -> [String] {
        HardcodedKey().secrets(in: app) + HardcodedCredential().secrets(in: app)
            + app.searchedFiles.flatMap { $0.customMatches.map(\.value) }
    }
}

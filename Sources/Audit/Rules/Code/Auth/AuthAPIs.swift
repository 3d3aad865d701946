import DataFlow

/// LocalAuthentication, and the keychain's access control.
enum AuthAPIs {
    private static let policy = Parameter.integer("policy", 0, names: [1: "biometrics", 2: "biometricsOrPasscode"])

    static let evaluation = API.method("evaluatePolicy:localizedReason:reply:", policy, Parameter("reason", 1))
    static let availability = API.method("canEvaluatePolicy:error:", policy)
    static let accessControl = API.function(
        "SecAccessControlCreateWithFlags", Parameter("accessibility", 1),
        .flags(
            "flags", 2,
            names: [
                1: "userPresence", 2: "biometryAny", 8: "biometryCurrentSet", 0x10: "devicePasscode", 0x4000: "or",
                0x8000: "and", 1 << 30: "privateKeyUsage", 1 << 31: "applicationPassword",
            ])
    )

    /// The flags that tie a keychain item to Face ID or Touch ID.
    static let demandsUser = 0xb
}

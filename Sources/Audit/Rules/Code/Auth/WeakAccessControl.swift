import Facts

struct WeakAccessControl: Rule {
    let description = RuleDescription(
        id: "auth.weak-access-control", title: "A keychain item can be unlocked with the passcode or a new fingerprint",
        severity: .low, isHardenedOnly: true,
        why: "Someone who has watched the passcode being typed can use it, or enrol their own face or finger.",
        remedy: "Pass biometryCurrentSet alone to SecAccessControlCreateWithFlags.",
        standards: Standards(.auth2, maswe: 21, 22, mastg: 268, 270, cwe: 287, risk: .authentication),
        triggering: [
            .code(
                """
                SecAccessControlCreateWithFlags(NULL, kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
                    kSecAccessControlUserPresence, NULL);
                """)
        ],
        nearMiss: [
            .code(
                """
                SecAccessControlCreateWithFlags(NULL, kSecAttrAccessibleWhenUnlockedThisDeviceOnly,
                    kSecAccessControlBiometryCurrentSet, NULL);
                """)
        ])

    var watchlist: Watchlist { Watchlist(apis: [AuthAPIs.accessControl]) }

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachCall(to: [AuthAPIs.accessControl]) { site in
            let fallback = site.judging("flags") {
                $0 & 0x11 != 0 && $0 & 0x8000 == 0 ? site.fault("the passcode is enough").violating(268) : nil
            }
            return fallback
                + site.judging("flags") {
                    $0 & 0x3 != 0 && $0 & 0x8 == 0 ? site.fault("it survives a new enrolment").violating(270) : nil
                }
        }
    }
}

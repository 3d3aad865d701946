import Facts
import MachO
import Report

struct NoRestrict: Rule {
    let description = RuleDescription(
        id: "binary.no-restrict", title: "The executable has no __RESTRICT segment", severity: .info,
        category: .release,
        isHardenedOnly: true,
        why: """
            Some hardening baselines ask for it. iOS already ignores DYLD_ variables for release apps, and the \
            segment stops neither a debugger nor injection on a jailbroken device.
            """,
        remedy: """
            If your baseline demands it, add -Wl,-sectcreate,__RESTRICT,__restrict,/dev/null to Other Linker Flags.
            """,
        standards: Standards(.resilience4, maswe: 58, cwe: 693, risk: .binaryProtection),
        triggering: [.linkerFlags("-sectcreate __RESTRICT __other /dev/null")],
        nearMiss: [.linkerFlags("-sectcreate __RESTRICT __restrict /dev/null")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        guard let main = app.mainBinary else { return app.missingCode }
        guard main.preferredSlice.header.fileType == .executable else {
            return .notApplicable("it applies only to executables")
        }
        guard let slice = main.slicesByPreference.first(where: { !$0.isRestricted }) else {
            return .defended(by: [Evidence(path: main.path, detail: "it has __RESTRICT,__restrict")])
        }
        return .failing([main.fault("it has no __RESTRICT,__restrict", in: slice)])
    }
}

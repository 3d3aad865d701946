import Facts
import MachO

struct NoPIE: Rule {
    let description = RuleDescription(
        id: "binary.no-pie", title: "The executable is not position independent", severity: .high,
        why: "Its code loads at a fixed address, so an attacker who finds a memory fault knows where everything is.",
        remedy: """
            Set Generate Position-Dependent Executable (LD_NO_PIE) to No, and remove -no_pie from Other Linker \
            Flags.
            """,
        standards: Standards(.code3, .code4, maswe: 45, mastg: 228, cwe: 693, risk: .binaryProtection)
            .deciding(only: .code4),
        triggering: [.headerFlag(name: "MH_PIE", bit: 0x200000, isSet: false)],
        nearMiss: [.linkerFlags("-pie")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .headers) { binary in
            let slices = binary.slicesByPreference.filter { $0.header.fileType == .executable && !$0.isSimulator }
            guard !slices.isEmpty else { return .notApplicable("it applies only to executables for a device") }
            return .failing(slices.filter { !$0.isPIE }.map { binary.fault("MH_PIE is not set", in: $0) })
        }
    }
}

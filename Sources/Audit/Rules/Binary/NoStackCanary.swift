import Facts

struct NoStackCanary: Rule {
    let description = RuleDescription(
        id: "binary.no-stack-canary", title: "Code is built without stack protection", severity: .low,
        category: .release,
        why: """
            A canary stops the app when a buffer on the stack overflows, before the overwritten return address is \
            used.
            """,
        remedy: """
            Add -fstack-protector-strong to Other C Flags and remove -fno-stack-protector, or ask the library's \
            vendor to.
            """,
        standards: Standards(.code3, .code4, maswe: 45, mastg: 229, cwe: 693, 121, risk: .binaryProtection)
            .deciding(only: .code4),
        triggering: [
            .code("char name[32]; snprintf(name, 32, \"%s\", input.UTF8String); puts(name);"),
            .compilerFlags("-fno-stack-protector"),
        ],
        nearMiss: [
            .code("char name[32]; snprintf(name, 32, \"%s\", input.UTF8String); puts(name);"),
            .compilerFlags("-fstack-protector-strong"),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .imports) { binary in
            let slices = binary.slicesByPreference.filter { $0.canary != nil }
            guard !slices.isEmpty else { return .notApplicable("no C or Objective-C code handles buffers") }
            return .failing(
                slices.filter { $0.canary == false }.map { slice in
                    binary.fault(
                        "it fills buffers, and does not import ___stack_chk_fail", in: slice,
                        excerpt: slice.bufferFunctions.joined(separator: ", ")
                    )
                    .rated(nil, .likely)
                })
        }
    }
}

import Facts
import Text

struct DebugSymbols: Rule {
    let description = RuleDescription(
        id: "binary.debug-symbols", title: "Debug symbols are shipped", severity: .low,
        category: .release,
        why: """
            They name the app's source files, functions and variables, which makes it much easier to reverse \
            engineer.
            """,
        remedy: """
            Set Strip Linked Product and Deployment Postprocessing to Yes for Release, and keep dSYM files out of \
            Copy Bundle Resources.
            """,
        standards: Standards(.resilience3, maswe: 61, mastg: 219, cwe: 215, risk: .binaryProtection),
        triggering: [.compilerFlags("-g")],
        nearMiss: [.compilerFlags("-g"), .linkerFlags("-S")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        let shipped = app.binaries.filter { $0.role == .debugSymbols }.map { $0.fault("it is a dSYM") }
        return .failing(shipped)
            + app.eachBinary(reading: .headers) { binary in
                binary.eachSlice { slice in
                    if slice.section("__debug_info") != nil {
                        return [binary.fault("it has DWARF sections", in: slice)]
                    }
                    let count = slice.debugEntryCount.counting("STABS entry", "STABS entries")
                    return slice.debugEntryCount == 0
                        ? [] : [binary.fault("its symbol table is not stripped", in: slice, excerpt: count)]
                }
            }
    }
}

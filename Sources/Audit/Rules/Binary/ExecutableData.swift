import Facts
import MachO

struct ExecutableData: Rule {
    let description = RuleDescription(
        id: "binary.executable-data", title: "Writable memory is executable", severity: .high,
        why: "Where memory can be both written and run, a memory fault lets an attacker supply code of their own.",
        remedy: """
            Remove -allow_stack_execute, -allow_heap_execute and any -segprot that grants both w and x from Other \
            Linker Flags.
            """,
        standards: Standards(.code4, maswe: 45, cwe: 693, risk: .binaryProtection),
        triggering: [.declarations("int counter = 1;"), .linkerFlags("-segprot __DATA rwx rwx")],
        nearMiss: [.declarations("int counter = 1;"), .linkerFlags("-segprot __DATA rw rw")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .headers) { binary in
            binary.eachSlice { slice in
                let segments = slice.segments.filter { $0.isWritable && $0.isExecutable && $0.size > 0 }
                var causes = segments.map { "the segment \($0.name) is writable and executable" }
                if slice.header.flags.contains(.allowsStackExecution) {
                    causes.append("MH_ALLOW_STACK_EXECUTION is set")
                }
                // Every other architecture forbids running the heap, with or without the flag.
                if slice.arch == "i386", !slice.isSimulator, slice.header.fileType == .executable,
                    !slice.header.flags.contains(.forbidsHeapExecution)
                {
                    causes.append("MH_NO_HEAP_EXECUTION is not set")
                }
                return causes.map { binary.fault($0, in: slice) }
            }
        }
    }
}

import Facts

struct NoARC: Rule {
    let description = RuleDescription(
        id: "binary.no-arc", title: "Objective-C code is built without ARC", severity: .low,
        category: .release,
        why: "Counting references by hand is the usual source of use-after-free faults in Objective-C.",
        remedy: """
            Set Objective-C Automatic Reference Counting (CLANG_ENABLE_OBJC_ARC) to Yes, or ask the library's vendor \
            to.
            """,
        standards: Standards(.code3, .code4, maswe: 45, mastg: 230, cwe: 416, risk: .binaryProtection)
            .deciding(only: .code4),
        triggering: [
            .declarations(
                "@interface Cart : NSObject @end\n@implementation Cart\n- (id)total { return [NSObject new]; }\n@end"),
            .compilerFlags("-fno-objc-arc"),
        ],
        nearMiss: [
            .declarations(
                "@interface Cart : NSObject @end\n@implementation Cart\n- (id)total { return [NSObject new]; }\n@end"),
            .compilerFlags("-fobjc-arc"),
        ])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.eachBinary(reading: .imports) { binary in
            let slices = binary.slicesByPreference.filter { $0.arc != nil }
            guard !slices.isEmpty else {
                return binary.codeGap == nil
                    ? .notApplicable("there is no Objective-C code") : .gap(binary.codeGap, at: binary.path)
            }
            return .failing(
                slices.filter { $0.arc == false }.map { slice in
                    let classes = slice.objCClassNames.prefix(3).joined(separator: ", ")
                    return binary.fault("none of its classes is compiled with ARC", in: slice, excerpt: classes)
                })
        }
    }
}

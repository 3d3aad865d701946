import Report
import Text

// The tables of Mach-O protections.
extension MobSFReport {
    var binaries: [String: JSONValue] {
        func tables(_ roles: String...) -> JSONValue {
            .array(report.binaries.filter { roles.contains($0.role) }.map(protections))
        }
        let slice = main?.slices.first
        return [
            "binary_info": slice.map(Self.architecture) ?? [:], "libraries": .strings(slice?.libraries ?? []),
            "macho_analysis": main.map(protections) ?? [:], "framework_analysis": tables("framework"),
            "dylib_analysis": tables("library", "debug-dylib"),
        ]
    }

    private static func architecture(of slice: Report.Slice) -> JSONValue {
        let is64Bit = slice.arch.includes("64") && slice.arch != "arm64_32"
        let family = slice.arch.begins(with: "arm") ? (is64Bit ? "ARM64" : "ARM") : slice.arch.uppercased()
        return .object(texts: [
            "endian": "<", "bit": is64Bit ? "64-bit" : "32-bit", "arch": family, "subarch": slice.arch,
        ])
    }

    /// A flag states the fact. Its severity is that of our finding about it, so what does not apply stays `info`.
    private func protections(of binary: Report.Binary) -> JSONValue {
        func finding(_ rule: String?) -> Finding? {
            report.findings.first { $0.rule == rule && $0.evidence.contains { $0.path == binary.path } }
        }
        func column(_ flag: String, _ isSet: Bool, rule: String? = nil) -> JSONValue {
            let found = finding(rule)
            let texts = ["severity": found?.level ?? "info", "description": found?.title ?? "No finding."]
            return .object(texts: texts, [flag: .boolean(isSet)])
        }
        let slices = binary.slices
        let hasExecutableData = (report.findings + report.suppressed).contains {
            $0.rule == "binary.executable-data" && $0.evidence.contains { $0.path == binary.path }
        }
        return .object([
            "name": .string(binary.path),
            "nx": column("has_nx", !hasExecutableData, rule: "binary.executable-data"),
            "pie": column("has_pie", slices.allSatisfy(\.pie), rule: "binary.no-pie"),
            "stack_canary": column(
                "has_canary", slices.allSatisfy { $0.canary == true }, rule: "binary.no-stack-canary"),
            "arc": column("has_arc", slices.allSatisfy { $0.arc == true }, rule: "binary.no-arc"),
            "rpath": column("has_rpath", slices.contains { !$0.rpaths.isEmpty }, rule: "binary.unsafe-rpath"),
            "code_signature": column("has_code_signature", slices.allSatisfy(\.signed), rule: "signing.unsigned"),
            "encrypted": column("is_encrypted", slices.contains(where: \.encrypted)),
            "symbol": column(
                "is_stripped", slices.allSatisfy { $0.debugSymbolCount == 0 }, rule: "binary.debug-symbols"),
        ])
    }
}

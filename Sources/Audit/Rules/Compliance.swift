import Report

/// The clauses of laws and standards that a finding bears on. They follow from its MASVS controls and its CWEs, so a
/// new rule needs no entry.
package enum Compliance {
    package struct Clause: Sendable {
        package let name: String
        package let subject: String
        package let controls: [String]
        package let weaknesses: [Int]

        fileprivate init(_ name: String, _ subject: String, _ controls: MASVSControl..., cwe: Int...) {
            (self.name, self.subject, self.controls, weaknesses) = (name, subject, controls.map(\.id), cwe)
        }
    }

    package static let clauses = [
        Clause("GDPR Art. 5(1)(c)", "Data minimisation", .privacy1, .privacy2),
        Clause("GDPR Art. 6(1)", "A lawful basis, such as consent", .privacy4, cwe: 359),
        Clause("GDPR Art. 13", "Telling people what is collected", .privacy3),
        Clause("GDPR Art. 25", "Data protection by design and by default", .privacy1, .privacy2, .storage2, .platform3),
        Clause("GDPR Art. 32(1)(a)", "Encryption of personal data", .crypto1, .crypto2, .network1, .storage1),
        Clause(
            "GDPR Art. 32(1)(b)", "Confidentiality and integrity of systems", .auth1, .auth2, .auth3, .network2,
            .platform1, .platform2, .code3, .code4, .storage2),
        Clause("CCPA §1798.100(a)", "Notice at collection", .privacy3),
        Clause("CCPA §1798.100(c)", "Collection that is necessary and proportionate", .privacy1, .privacy2),
        Clause(
            "CCPA §1798.100(e)", "Reasonable security", .storage1, .storage2, .crypto1, .crypto2, .network1, .auth1,
            .auth2, .code3),
        Clause("CCPA §1798.120", "Opting out of sale and sharing", .privacy4, cwe: 359),
        Clause("HIPAA §164.308(a)(1)(ii)(B)", "Risk management", .code1, .code3),
        Clause("HIPAA §164.312(a)(1)", "Access control", .storage2, .platform1, .platform3, cwe: 798),
        Clause("HIPAA §164.312(a)(2)(iv)", "Encryption of stored data", .storage1, .crypto1, .crypto2),
        Clause("HIPAA §164.312(c)(1)", "Integrity", cwe: 345, 353, 354, 502),
        Clause("HIPAA §164.312(d)", "Authentication", .auth1, .auth2, .auth3),
        Clause("HIPAA §164.312(e)(1)", "Transmission security", .network1, .network2),
        Clause("PCI DSS 3.5.1", "Stored card numbers are unreadable", .storage1, .storage2, .crypto1),
        Clause("PCI DSS 3.6.1", "Keys are protected", .crypto2),
        Clause("PCI DSS 4.2.1", "Strong cryptography in transit", .network1, .network2),
        Clause(
            "PCI DSS 6.2.4", "Software resists common attacks", .code4, .platform1, .platform2, .crypto1, .auth1, .auth2
        ),
        Clause("PCI DSS 6.3.3", "Known vulnerabilities are patched", .code1, .code3),
        Clause("PCI DSS 6.5.6", "Test data and accounts are removed before release", cwe: 489),
        Clause("PCI DSS 8.6.2", "No hard-coded passwords", cwe: 259, 798),
        Clause(
            "SOC 2 CC6.1", "Logical access and encryption", .storage1, .storage2, .crypto1, .crypto2, .auth1, .auth2,
            .auth3, .platform3),
        Clause("SOC 2 CC6.6", "Threats from outside the system", .platform1, .platform2, .code4),
        Clause("SOC 2 CC6.7", "Data in transit", .network1, .network2),
        Clause("SOC 2 CC6.8", "Unauthorised or malicious software", .resilience1, .resilience2, cwe: 506),
        Clause("SOC 2 CC7.1", "Detection of vulnerabilities", .code1, .code3),
        Clause("SOC 2 CC8.1", "Change management", cwe: 489),
        Clause("SOC 2 P1.1", "Privacy notice", .privacy3),
        Clause("SOC 2 P2.1", "Choice and consent", .privacy4, cwe: 359),
        Clause("SOC 2 P3.1", "Collection is limited to its purpose", .privacy1, .privacy2),
    ]

    /// The clauses that a rule's findings bear on. One that decides no control bears on none.
    static func regulations(for standards: Standards) -> [String] {
        guard standards.bearsOnRegulations, !standards.controls.isEmpty else { return [] }
        return clauses.filter { clause in
            clause.controls.contains(where: standards.controls.contains)
                || clause.weaknesses.contains { standards.cwe.contains("CWE-\($0)") }
        }.map(\.name)
    }

    /// A mere observation bears on nothing, unless it is about personal data.
    static func regulations(for standards: Standards, at severity: Severity) -> [String] {
        severity > .info || MASVSGroup.privacy.covers(standards.controls) ? regulations(for: standards) : []
    }
}

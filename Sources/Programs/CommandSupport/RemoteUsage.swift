import Bytes
import Platform
import Scanning
import Text

// Both executables know these commands: `ipascan` for its help, and `ipascan-remote` to run them.
extension Usage {
    package static let serve = Usage(
        name: "serve", operands: "", operandCount: 0...0, summary: "Run the team server, which speaks MobSF's API",
        details: "The administrator's key comes from IPASCAN_API_KEY, or else is made and kept in the data folder.",
        options: [
            .host, .port, .data, .tlsCertificate, .tlsKey, .profile, .serverPolicy, .advisories, .keepDays,
            .maxUpload, .workers,
            .queue, .scanMemory, .clientTimeout, .limit, .rescanInterval, .trustedProxy, .userHeader,
        ],
        examples: [
            "ipascan serve --port 8000 --data /var/lib/ipascan",
            "ipascan serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem --keep-days 90",
        ])

    package static let upload = Usage(
        name: "upload", operands: "INPUT...", operandCount: 0...Int.max, summary: "Audit apps on a team server",
        details: "The inputs, formats, gate and exit status are those of scan. The token comes from IPASCAN_API_KEY.",
        options: [.server, .format, .output, .all, .outputDir, .profile] + Option.judging + [
            .asOf, .inputsFrom, .authorities, .retries,
        ],
        examples: [
            "ipascan upload Shop.ipa --server https://scans.example.com --fail-on high",
            "ipascan upload builds/ --server http://127.0.0.1:8000 --output-dir results",
        ])

    package static let backup = Usage(
        name: "backup", operands: "DIR", operandCount: 1...1, summary: "Copy a team server's data while it runs",
        details: "DIR is new, or an earlier backup, which is brought up to date. To restore, serve a copy of it.",
        options: [.data], examples: ["ipascan backup --data /var/lib/ipascan /mnt/backup/ipascan"])
}

extension Environment {
    /// The path of an executable beside the running one.
    package static func executable(besideThis name: String) throws -> String {
        let path = executablePath.parentPath + "/" + name
        guard FileStatus(of: path)?.kind == .file else {
            throw UsageError("\(path) is missing; ipascan and ipascan-remote must be installed in one folder")
        }
        return path
    }
}

extension Option {
    package static let host = Option(
        name: "--host", value: .text("ADDRESS"), help: "Where to listen; default 127.0.0.1, this machine only")
    package static let port = Option(name: "--port", value: .text("N"), help: "Default 8000; 0 takes a free one")
    package static let data = Option(
        name: "--data", value: .path("DIR"), help: "Where apps and reports are kept; default ipascan-data")
    package static let tlsCertificate = Option(
        name: "--tls-cert", value: .path("FILE"), help: "Serve HTTPS with this certificate chain, in PEM")
    package static let tlsKey = Option(name: "--tls-key", value: .path("FILE"), help: "The certificate's key, in PEM")
    package static let serverPolicy = Option(
        name: "--config", value: .path("FILE"), help: "The policy under which the server shows every report")
    package static let keepDays = Option(
        name: "--keep-days", value: .text("N"), help: "Delete a scan this long after its last upload; default never")
    package static let maxUpload = Option(
        name: "--max-upload", value: .text("SIZE"), help: "The largest file to take; default 8G")
    package static let workers = Option(
        name: "--jobs", value: .text("N"), help: "How many scans run at once; default one for each core")
    package static let queue = Option(
        name: "--queue", value: .text("N"), help: "How many scans may wait before more are refused; default 64")
    package static let scanMemory = Option(
        name: "--scan-memory", value: .text("SIZE"), help: "The memory that one scan may take; default 4G")
    package static let clientTimeout = Option(
        name: "--client-timeout", value: .text("SECONDS"), help: "How long to wait for a silent client; default 30")
    package static let rescanInterval = Option(
        name: "--rescan-every", value: .text("SECONDS"),
        help: "How often to look for new rules or advisories; default 60, and 0 for never")
    package static let trustedProxy = Option(
        name: "--trusted-proxy", value: .text("ADDRESS"), help: "Believe this proxy on who a client is",
        isRepeatable: true)
    package static let userHeader = Option(
        name: "--sso-header", value: .text("NAME"), help: "The header in which a trusted proxy names the user")

    package static let server = Option(name: "--server", value: .text("URL"), help: "The server; required")
    package static let authorities = Option(
        name: "--ca-cert", value: .path("FILE"), help: "Trust these certificates, in PEM, for the server's")
    package static let retries = Option(
        name: "--retries", value: .text("N"), help: "How often to try again if the server is busy or away; default 5")
}

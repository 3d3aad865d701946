// swift-tools-version: 6.0
import PackageDescription

func system(_ name: String, pkgConfig: String, apt: String, brew: String) -> Target {
    .systemLibrary(
        name: name, path: "Sources/Support/System/\(name)", pkgConfig: pkgConfig,
        providers: [.apt([apt]), .brew([brew])])
}

func targets(_ names: String) -> [Target.Dependency] {
    names.split(whereSeparator: \.isWhitespace).map { .target(name: String($0)) }
}

/// A folder of `Sources`. Its targets use only their own floor and those below it.
struct Floor {
    let folder: String

    func target(_ name: String, uses: String = "", embeds: [String] = [], plugins: [Target.PluginUsage] = []) -> Target
    {
        .target(
            name: name, dependencies: targets(uses), path: "Sources/\(folder)/\(name)",
            resources: embeds.isEmpty ? nil : embeds.map { .embedInCode($0) }, plugins: plugins)
    }

    func executable(_ name: String, uses: String) -> Target {
        .executableTarget(name: name, dependencies: targets(uses), path: "Sources/\(folder)/\(name)")
    }
}

let support = Floor(folder: "Support")
let formats = Floor(folder: "Formats")
let code = Floor(folder: "Code")
let audit = Floor(folder: "Audit")
let output = Floor(folder: "Output")
let kit = Floor(folder: "Kit")
let programs = Floor(folder: "Programs")

let package = Package(
    name: "ipascan",
    platforms: [.macOS(.v13)],
    products: [
        .executable(name: "ipascan", targets: ["ipascan"]),
        .executable(name: "ipascan-remote", targets: ["ipascan-remote"]),
        .library(name: "IPAScanKit", targets: ["IPAScanKit"]),
    ],
    targets: [
        .systemLibrary(name: "CPlatform", path: "Sources/Support/System/CPlatform"),
        system("CZip", pkgConfig: "libzip", apt: "libzip-dev", brew: "libzip"),
        system("CDeflate", pkgConfig: "libdeflate", apt: "libdeflate-dev", brew: "libdeflate"),
        system("CISAL", pkgConfig: "libisal", apt: "libisal-dev", brew: "isa-l"),
        system("CPlist", pkgConfig: "libplist-2.0", apt: "libplist-dev", brew: "libplist"),
        system("CXML", pkgConfig: "libxml-2.0", apt: "libxml2-dev", brew: "libxml2"),
        system("COpenSSL", pkgConfig: "libcrypto", apt: "libssl-dev", brew: "openssl@3"),
        system("CYAML", pkgConfig: "yaml-0.1", apt: "libyaml-dev", brew: "libyaml"),
        system("CVectorscan", pkgConfig: "libhs", apt: "libvectorscan-dev", brew: "vectorscan"),
        system("CHTTPServer", pkgConfig: "libmicrohttpd", apt: "libmicrohttpd-dev", brew: "libmicrohttpd"),
        system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev", brew: "sqlite"),
        system("CCurl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev", brew: "curl"),

        support.target("Bytes", uses: "CPlatform"),
        support.target("Platform", uses: "Bytes CPlatform"),
        support.target("Compression", uses: "Bytes CDeflate CISAL"),
        support.target("CKernels"),
        support.target("Cryptography", uses: "Bytes CKernels COpenSSL"),
        support.target("Vectorscan", uses: "Bytes CVectorscan"),

        formats.target("Documents", uses: "Bytes CPlist CXML"),
        formats.target("Container", uses: "Bytes Compression CPlatform CZip Documents Platform"),
        formats.target("MachO", uses: "Bytes"),
        formats.target("Signing", uses: "Bytes Cryptography Documents"),

        code.target("CallSites", uses: "Bytes CKernels MachO"),

        audit.target("SecretPatterns", uses: "Vectorscan"),
        audit.executable("PatternCompiler", uses: "Platform SecretPatterns Vectorscan"),
        .plugin(name: "EmbedPatterns", capability: .buildTool(), dependencies: ["PatternCompiler"]),
        audit.target(
            "Secrets", uses: "Bytes CKernels Compression Cryptography Documents SecretPatterns Vectorscan",
            plugins: ["EmbedPatterns"]),
        audit.target("Components", uses: "Bytes Documents", embeds: ["catalog.tsv"]),
        audit.target(
            "Inspection",
            uses: "Bytes CallSites Components Container Cryptography Documents MachO Platform Secrets Signing"),
        audit.target("Report", uses: "Bytes"),
        audit.target(
            "Rules",
            uses: "Bytes CallSites Components Container Cryptography Documents Inspection MachO Report Secrets Signing"),

        output.target(
            "Renderers", uses: "Bytes Cryptography Documents Report",
            embeds: ["page.html", "page.css", "page.js"].map { "HTML/Assets/" + $0 }),

        kit.target("Policy", uses: "Bytes Container CYAML Documents Inspection Platform Report Rules Vectorscan"),
        kit.target(
            "IPAScanKit",
            uses: """
                Bytes Components Compression Container Documents Inspection Platform Policy Report Rules Secrets Signing
                """),

        programs.target(
            "Commands",
            uses: """
                Bytes Container Cryptography Documents Inspection IPAScanKit MachO Platform Policy Renderers Report
                Rules Signing
                """),
        programs.executable("ipascan", uses: "Commands Platform"),
        programs.target(
            "Remote",
            uses: """
                Bytes CCurl CHTTPServer Commands Components Container Cryptography CSQLite IPAScanKit Platform Policy
                Renderers Report
                """,
            embeds: ["scans.html", "sign-in.html", "site.css", "site.js", "openapi.json"].map { "Assets/" + $0 }),
        programs.executable("ipascan-remote", uses: "Platform Remote"),

        .testTarget(
            name: "IPAScanTests",
            dependencies: targets(
                """
                Bytes CDeflate Commands Components Compression Container Cryptography Documents Inspection ipascan
                ipascan-remote IPAScanKit MachO Platform Policy Renderers Report Rules SecretPatterns Secrets Signing
                """)),
    ]
)

// The fuzzers link only with the sanitizers, which Fuzz/run.sh turns on.
if Context.environment["IPASCAN_FUZZ"] != nil {
    package.targets += [
        .systemLibrary(name: "LibFuzzer", path: "Fuzz/LibFuzzer"),
        .executableTarget(
            name: "Fuzz",
            dependencies: targets(
                """
                Bytes CallSites Commands Components Compression Container Cryptography Documents Inspection IPAScanKit
                LibFuzzer MachO Platform Policy Renderers Report Rules Secrets Signing
                """), path: "Fuzz/Sources"),
    ]
}

// swift-tools-version: 6.0
import PackageDescription

/// `brew` is nil for a library that macOS has itself.
func system(_ name: String, pkgConfig: String?, apt: String, brew: String?) -> Target {
    .systemLibrary(
        name: name, path: "Sources/Support/System/\(name)", pkgConfig: pkgConfig,
        providers: [.apt([apt]), .brew(brew.map { [$0] } ?? [])])
}

/// On Linux, pkg-config is not asked: it would link Capstone, which is loaded on demand, and it lacks libdwarf.
func unconfigured(_ name: String, pkgConfig: String, apt: String, brew: String) -> Target {
    #if os(Linux)
        system(name, pkgConfig: nil, apt: apt, brew: brew)
    #else
        system(name, pkgConfig: pkgConfig, apt: apt, brew: brew)
    #endif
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
        system("CXML", pkgConfig: "libxml-2.0", apt: "libxml2-dev", brew: nil),
        system("COpenSSL", pkgConfig: "libcrypto", apt: "libssl-dev", brew: "openssl@3"),
        system("CYAML", pkgConfig: "yaml-0.1", apt: "libyaml-dev", brew: "libyaml"),
        system("CVectorscan", pkgConfig: "libhs", apt: "libvectorscan-dev", brew: "vectorscan"),
        unconfigured("CCapstone", pkgConfig: "capstone", apt: "libcapstone-dev", brew: "capstone"),
        unconfigured("CDwarf", pkgConfig: "libdwarf", apt: "libdwarf-dev", brew: "dwarfutils"),
        system("CHTTPServer", pkgConfig: "libmicrohttpd", apt: "libmicrohttpd-dev", brew: "libmicrohttpd"),
        system("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev", brew: nil),
        system("CCurl", pkgConfig: "libcurl", apt: "libcurl4-openssl-dev", brew: nil),
        system("CArgon2", pkgConfig: "libargon2", apt: "libargon2-dev", brew: "argon2"),

        support.target("Bytes", uses: "CPlatform"),
        support.target("Text", uses: "Bytes"),
        support.target("Time", uses: ""),
        support.target("Platform", uses: "Bytes CPlatform Text Time"),
        support.target("Compression", uses: "Bytes CDeflate CISAL"),
        support.target("CKernels"),
        support.target("Cryptography", uses: "Bytes CKernels COpenSSL Time"),
        .target(
            name: "CDwarfLookup", dependencies: targets("CDwarf"), path: "Sources/Support/CDwarfLookup",
            linkerSettings: [.linkedLibrary("dwarf")]),
        support.target("Disassembly", uses: "Bytes CCapstone Platform Text"),
        support.target("Vectorscan", uses: "Bytes CVectorscan"),

        formats.target("Documents", uses: "Bytes CPlist CXML Text Time"),
        formats.target("Container", uses: "Bytes Compression CPlatform CZip Documents Platform Text"),
        formats.target("DebugSymbols", uses: "Bytes CDwarfLookup MachO Text"),
        formats.target("Demangling"),
        formats.target("Hermes", uses: "Bytes Text", embeds: ["opcodes.txt"]),
        formats.target("JavaScript", uses: "Bytes Text"),
        formats.target("MachO", uses: "Bytes Text"),
        formats.target("Nibs", uses: "Bytes Documents Text"),
        formats.target("PNG", uses: "Bytes Compression"),
        formats.target("Signing", uses: "Bytes Cryptography Documents Text Time"),

        code.target(
            "DataFlow", uses: "Bytes CKernels Demangling MachO Text",
            embeds: ["library", "sources", "sinks", "swiftui", "wrappers"].map { "Models/\($0).models" }),
        code.target(
            "ScriptFlow", uses: "Bytes DataFlow Hermes JavaScript Text",
            embeds: ["Models/script.models", "Models/libraries.tsv"]),

        audit.target("SecretPatterns", uses: "Vectorscan"),
        audit.executable("PatternCompiler", uses: "Platform SecretPatterns Vectorscan"),
        .plugin(name: "EmbedPatterns", capability: .buildTool(), dependencies: ["PatternCompiler"]),
        audit.target(
            "Secrets", uses: "Bytes CKernels Compression Cryptography Documents SecretPatterns Text Time Vectorscan",
            plugins: ["EmbedPatterns"]),
        audit.target("Components", uses: "Bytes Documents Text", embeds: ["catalog.tsv", "flutter-releases.txt"]),
        audit.target(
            "Facts",
            uses: """
                Bytes Components Container Cryptography DataFlow Documents MachO Nibs ScriptFlow Secrets Signing Text
                Vectorscan
                """),
        audit.target(
            "Inspection",
            uses: """
                Bytes Components Container Cryptography DataFlow Demangling Documents Facts Hermes MachO Nibs Platform
                ScriptFlow Secrets Signing Text Vectorscan
                """),
        audit.target("Report", uses: "Bytes Text Time"),
        audit.target(
            "Rules",
            uses: """
                Bytes Components Container Cryptography DataFlow Documents Facts MachO Platform Report ScriptFlow
                Secrets Signing Text Time Vectorscan
                """),

        output.target(
            "Renderers", uses: "Bytes Cryptography Disassembly Documents Report Text Time",
            embeds: ["page.html", "page.css", "print.css", "page.js", "filters.js", "flows.js", "review.js"].map {
                "HTML/Assets/" + $0
            }),

        kit.target("Policy", uses: "Bytes CYAML DataFlow Report Rules Secrets Text Time Vectorscan"),
        kit.target(
            "Scanning",
            uses: """
                Bytes Components Container Cryptography DataFlow DebugSymbols Documents Facts Inspection MachO Platform
                PNG Policy Renderers Report Rules Secrets Signing Text Time
                """),
        kit.target(
            "Batches",
            uses: "Bytes Container Cryptography Documents Platform Policy Renderers Report Scanning Text Time"),
        kit.target("IPAScanKit", uses: "Bytes Platform Policy Renderers Report Scanning Time"),

        programs.target("CommandSupport", uses: "Batches Bytes Platform Policy Renderers Report Scanning Text Time"),
        programs.target(
            "Commands",
            uses: """
                Batches Bytes CommandSupport Container Cryptography DataFlow Documents Inspection MachO Platform
                Policy Renderers Report Rules Scanning Signing Text Time
                """),
        programs.executable("ipascan", uses: "Commands CommandSupport Platform"),
        programs.target(
            "Remote",
            uses: """
                Batches Bytes CArgon2 CCurl CHTTPServer CommandSupport Components Container Cryptography CSQLite Platform
                Policy Renderers Report Scanning Text Time
                """,
            embeds: [
                "account.html", "accounts.js", "audit.html", "builds.js", "common.js", "layout.html", "navigation.html",
                "openapi.json",
                "people.html", "portfolio.html", "portfolio.js", "review.css", "review.js", "scans.html", "scans.js",
                "sign-in.html", "site.css", "site.js",
            ].map { "Assets/" + $0 }),
        programs.executable("ipascan-remote", uses: "CommandSupport Platform Remote"),

        .testTarget(
            name: "IPAScanTests",
            dependencies: targets(
                """
                Batches Bytes CDeflate Commands CommandSupport Components Compression Container Cryptography DataFlow
                DebugSymbols Demangling Disassembly Documents Facts Inspection ipascan ipascan-remote IPAScanKit MachO Nibs Platform PNG Policy Renderers
                Report Rules Scanning ScriptFlow SecretPatterns Secrets Signing Text Time
                """)),
    ]
)

// A package that others depend on may have no unsafe flags, so the fuzzers are there only on request.
if Context.environment["IPASCAN_FUZZ"] != nil {
    package.targets += [
        .systemLibrary(name: "LibFuzzer", path: "Fuzz/LibFuzzer"),
        .executableTarget(
            name: "Fuzz",
            dependencies: targets(
                """
                Bytes Commands Components Compression Container Cryptography DataFlow Demangling Documents Inspection
                DebugSymbols LibFuzzer MachO Nibs Platform PNG Policy Remote Renderers Report Rules Scanning Secrets
                ScriptFlow Signing Text
                """), path: "Fuzz/Sources",
            // The linker must drop libFuzzer's own main function.
            linkerSettings: [.unsafeFlags(["-sanitize=fuzzer", "-use-ld=lld", "-Xlinker", "--gc-sections"])]),
    ]
}

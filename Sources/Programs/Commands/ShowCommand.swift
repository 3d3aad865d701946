import Bytes
import CommandSupport
import Container
import Cryptography
import DataFlow
import Documents
import Inspection
import MachO
import Policy
import Renderers
import Report
import Rules
import Scanning
import Signing
import Text

struct ShowCommand: Command {
    private enum Subject: String, CaseIterable {
        case files, plist, entitlements, profile, signature
        case loadCommands = "load-commands"
        case symbols, strings, classes, code, surface, flows, ir
    }

    static let usage = Usage(
        name: "show", operands: "WHAT INPUT [PATH]", operandCount: 2...3, summary: "Look inside an app without a Mac",
        details: """
            WHAT is one of \(Subject.allCases.map(\.rawValue).joined(separator: ", ")). PATH is a file or a bundle in \
            the app; without it, the app's own Info.plist, profile or executable is shown. For code, the instructions \
            of one function, and ir, its data-flow graph, PATH is an address, or a binary's path, a colon and an \
            address. Secrets are masked only in code, in surface, which lists the attack surface, and in flows, which \
            lists where the app's data goes. These last two also take a JSON report. strings also takes any file as \
            INPUT.
            """,
        options: [.dsym, .sourceRoot, .showSecrets, .limit],
        examples: [
            "ipascan show entitlements Shop.ipa", "ipascan show classes Shop.ipa Frameworks/Kit.framework",
            "ipascan show code Shop.ipa 0x100004a20 --dsym Shop.app.dSYM",
        ],
        subjects: Subject.allCases.map(\.rawValue))

    private let subject: Subject
    private let input: String
    private let path: String
    private var address: UInt64 = 0
    private let limits: Limits
    private let flows: ShowSurface?
    private let auditor: Auditor

    init(_ arguments: Arguments) throws {
        guard let subject = Subject(rawValue: arguments.operands[0]) else {
            throw UsageError(unknown: "thing to show", arguments.operands[0], among: Self.usage.subjects)
        }
        self.subject = subject
        input = arguments.operands[1]
        var place = arguments.operands.dropFirst(2).first ?? ""
        if subject == .ir || subject == .code {
            let parts = place.pieces(separatedBy: ":")
            guard let address = parts.last.flatMap({ UInt64(hexAddress: $0.asciiLowercased) }) else {
                throw UsageError("show \(subject.rawValue) needs the address of an instruction, such as 0x100004a20")
            }
            self.address = address
            place = parts.dropLast().joined(separator: ":")
        }
        path = place.resolvedPath ?? place
        limits = try arguments.limits()
        flows = [.flows, .surface].contains(subject) ? try ShowSurface(arguments) : nil
        // A policy's own rules may name secrets that have to be masked.
        let policy = subject == .code ? try arguments.judge(scanning: [input], isBatch: false).policy : Policy()
        auditor = try Auditor(arguments.scanOptions(), policy: policy)
    }

    func run() throws -> ExitStatus {
        if let flows { return try flows.run() }
        let tree = try concerning(input, open)
        try Console.print(lines: concerning(input) { try lines(of: tree) }.map(\.inert))
        for problem in tree.limitations { Console.tell("\(problem.path): \(problem.reason)") }
        return tree.limitations.contains(where: \.isFatal) ? .unreadable : .success
    }

    private func open() throws -> AppTree {
        do {
            return try AppTree(opening: input, limits: limits)
        } catch let error as ReadError where error.code == .notAnApp && subject == .strings && path.isEmpty {
            guard let file = try AppTree(loneFile: input) else { throw error }
            return file
        }
    }

    private func lines(of tree: AppTree) throws -> [String] {
        func xml(_ value: PlistValue) -> [String] { value.xmlDocument.pieces(separatedBy: "\n") }
        switch subject {
        case .files:
            let files = tree.files.filter { $0.path == path || $0.path.relative(to: path) != nil }
            guard !files.isEmpty else { throw missing(path, in: tree) }
            return files.map { String($0.size).rightAligned(to: 12) + "  " + $0.path }
        case .plist:
            return try read(file(named: "Info.plist", in: tree)) { xml(try PlistValue(parsing: $0, limits: limits)) }
        case .profile:
            return try read(file(named: "embedded.mobileprovision", in: tree)) {
                xml(try ProvisioningProfile(parsing: $0, limits: limits).contentWithoutDevices)
            }
        case .entitlements:
            return try read(executable(in: tree)) { bytes in
                let images = try MachOFile.slices(of: bytes)
                let image = images.first(where: \.header.isARM64) ?? images[0]
                if image.signature == nil { Console.tell("the binary is not signed") }
                return xml(try image.entitlements(limits: limits) ?? [:])
            }
        case .signature where path.fileExtension == "mobileprovision":
            return try read(file(named: "", in: tree)) { try SignedMessage($0).certificateListing }
        case .signature:
            return try eachSlice(in: tree) {
                try $0.signature.map(CodeSignature.init)?.listing(limits: limits) ?? ["not signed"]
            }
        case .loadCommands: return try eachSlice(in: tree) { $0.loadCommandListing }
        case .symbols: return try eachSlice(in: tree) { try $0.symbolListing(definedSymbols(of: $0, in: tree)) }
        case .classes: return try eachSlice(in: tree) { try $0.classListing(definedSymbols(of: $0, in: tree)) }
        case .strings:
            let entry = try executable(in: tree)
            if try entry.head().withView(FileSignature.isMachO) { return try eachSlice(in: tree) { $0.stringListing } }
            return try read(entry, FileStrings.listing)
        case .code:
            let (listing, warnings) = try auditor.listing(
                at: address, in: tree, binary: path.isEmpty ? nil : executable(in: tree)
            ) { try executable(in: tree) }
            for warning in warnings { Console.tell(warning) }
            return try listing.text()
        case .flows, .surface: return []
        case .ir:
            return try read(executable(in: tree)) { bytes in
                let watch = WatchTables(Catalogue.watchlist(for: .hardened)).code
                let image = try MachOFile.slices(of: bytes).first(where: \.header.isARM64)
                guard let lines = image.flatMap({ CodeAnalysis.listing(of: address, in: $0, watch: watch) }) else {
                    throw ReadError(
                        .unsupported, "there is no arm64 function at \(address.hexAddress) that can be read")
                }
                return lines
            }
        }
    }

    /// A dSYM has those that were stripped.
    private func definedSymbols(of image: Image, in tree: AppTree) throws -> [DefinedSymbol] {
        var restored: [DefinedSymbol]?
        let unread = auditor.debugSymbols.adding(thoseOf: tree)
            .forEachSlice(matching: [image.uuid ?? ""], limits: limits) { restored = try? $0.definedSymbols() }
        for problem in unread { Console.tell("\(problem.path): \(problem.reason)") }
        if restored == nil, !auditor.debugSymbols.isEmpty {
            Console.tell("no usable dSYM has the UUID of the \(image.header.architecture) code")
        }
        return try restored ?? image.definedSymbols()
    }

    private func eachSlice(in tree: AppTree, _ list: (Image) throws -> [String]) throws -> [String] {
        try read(executable(in: tree)) { bytes in
            let images = try MachOFile.slices(of: bytes)
            if [.strings, .classes].contains(subject), images.contains(where: { $0.encryptedRange != nil }) {
                Console.tell("the binary is encrypted, so its strings and names cannot be shown")
            }
            return try images.flatMap { (images.count > 1 ? ["# \($0.header.architecture)"] : []) + (try list($0)) }
        }
    }

    private func read<R>(_ entry: FileEntry, _ body: (ByteView) throws -> R) throws -> R {
        try concerning(entry.path) { try EntryReader(limits: limits).withContents(of: entry, body) }
    }

    /// The file at PATH, or else the one of this name in the bundle there.
    private func file(named name: String, in tree: AppTree) throws -> FileEntry {
        if let entry = tree.file(at: path) ?? tree.file(at: path.appending(path: name)) { return entry }
        throw missing(
            tree.files.contains { $0.path.relative(to: path) != nil } ? path.appending(path: name) : path, in: tree)
    }

    /// A debug build has its code in a dylib, and its entitlements in the stub.
    private func executable(in tree: AppTree) throws -> FileEntry {
        if let entry = tree.packaging == .bareBinary ? tree.files.first : tree.file(at: path) { return entry }
        let name = try read(file(named: "Info.plist", in: tree)) {
            try PlistValue(parsing: $0, limits: limits)["CFBundleExecutable"]?.text
        }
        guard let name else { throw ReadError(.malformed, "Info.plist names no executable") }
        let dylib =
            [.symbols, .strings, .classes, .code, .ir].contains(subject)
            ? tree.file(at: path.appending(path: name + ".debug.dylib")) : nil
        return try dylib ?? file(named: name, in: tree)
    }

    private func missing(_ path: String, in tree: AppTree) -> ReadError {
        let hint = path.closest(among: tree.files.prefix(5000).map(\.path)).map { "; did you mean \($0)?" } ?? ""
        return ReadError(.notAnApp, "the app has no file \(path)" + hint)
    }
}

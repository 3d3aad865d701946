import Bytes
import DataFlow
import Documents
import MachO
import Signing

package struct BinaryFacts: Sendable {
    package enum Role: String, Sendable {
        case main
        case appExtension = "extension"
        case watchApp = "watch-app"
        case appClip = "app-clip"
        case framework
        case debugDylib = "debug-dylib"
        case library
        case tests
        case debugSymbols = "debug-symbols"
        case other
    }

    package let path: String
    package var slices: [SliceFacts]
    package var role = Role.other
    package var origin = Origin.app
    /// Apple's launcher for code that is elsewhere: in a debug dylib, or in a WatchKit extension.
    package var isStub = false
    /// The first byte of a fat file that is neither padding nor in a slice, where no signature covers it.
    package var strayOffset: Int?
    /// The pod that it is, as an identifier.
    package var pod: String?

    package init(path: String, slices: [SliceFacts]) {
        self.path = path
        self.slices = slices
    }

    /// The slice that current devices run.
    package var preferredSlice: SliceFacts { _read { yield slices[preferredIndex] } }
    /// Rules ask for it thousands of times, so it spares the copy of a whole slice.
    package var code: CodeFacts {
        _read { yield slices[preferredIndex].code }
        set { slices[preferredIndex].code = newValue }
    }
    package var linkedCode: LinkedCode { _read { yield slices[preferredIndex].linkedCode } }
    private var preferredIndex: Int { slices.count == 1 ? 0 : slices.firstIndex(where: \.header.isARM64) ?? 0 }
    /// The preferred slice first, so that evidence which is the same in all cites that one.
    package var slicesByPreference: [SliceFacts] {
        slices.filter(\.header.isARM64) + slices.filter { !$0.header.isARM64 }
    }
    package var languages: [Language] {
        Language.allCases.filter { language in slices.contains { $0.languages.contains(language) } }
    }

    /// Why some of its code cannot be read.
    package var codeGap: String? {
        if slices.contains(where: \.isEncrypted) {
            return "its code is encrypted by the App Store; scan the build that was uploaded"
        }
        if slices.contains(where: \.isBitcodeOnly) {
            return "it holds bitcode but no machine code; scan an ad hoc export"
        }
        return nil
    }
}

package enum Language: String, CaseIterable, Sendable {
    case swift
    case objectiveC = "objective-c"
    case cxx = "c++"
    case c
    case dart
}

package struct SliceFacts: Sendable {
    package let header: Header
    package let target: BuildTarget?
    package let isEncrypted: Bool
    package let libraries: [String]
    package let runPaths: [String]
    package let installName: String?
    package let segments: [Segment]

    /// Those without which it cannot be loaded, as opposed to the weakly linked.
    package var requiredLibraries: [String] = []
    /// With the leading underscore.
    package var imports: Set<String> = []
    package var listedImportCount = 0
    package var debugEntryCount = 0
    package var localSymbolCount = 0
    /// Those of its exported symbols that end in one of the watched endings, or are one.
    package var watchedExports: [String] = []
    package var languages: Set<Language> = []
    /// Swift's classes are not among them.
    package var objCClassNames: [String] = []
    package var objCMethodCount = 0
    package var hasClassCompiledWithARC = false
    package var swiftModules: Set<String> = []

    /// Its Dart snapshot is of a profile build.
    package var hasDartService = false

    /// These three are filled in only for the preferred slice.
    package var linkedCode = LinkedCode()
    package var code = CodeFacts()
    package var phrases = PhraseHits()

    /// Why a part of its calls is not seen, although the rest is.
    package var coverageGap: String?

    package var uuid: String?
    package var fileOffset = 0
    package var hasEncryptionCommand = false
    package var signature: SliceSignature?
    /// Those in the signature, or in the section where a simulator build keeps them.
    package var entitlements: PlistValue?
    package var hasUnreadableEntitlements = false

    package init(
        header: Header, target: BuildTarget?, isEncrypted: Bool, libraries: [String], runPaths: [String],
        installName: String?, segments: [Segment]
    ) {
        self.header = header
        self.target = target
        self.isEncrypted = isEncrypted
        self.libraries = libraries
        self.runPaths = runPaths
        self.installName = installName
        self.segments = segments
    }

    package var arch: String { header.architecture }
    package var isSimulator: Bool { target?.isSimulator ?? header.isIntel }
    package var isSigned: Bool { signature != nil }
    package var isPIE: Bool { header.flags.contains(.positionIndependent) }
    package var isRestricted: Bool {
        segments.contains { $0.name == "__RESTRICT" && $0.sections.contains { $0.name == "__restrict" } }
    }
    package var codeSize: Int { section("__text")?.size ?? 0 }
    package var isBitcodeOnly: Bool {
        codeSize == 0 && section("__bundle") != nil && segments.contains { $0.name == "__TEXT" && $0.fileSize == 0 }
    }

    package func section(_ name: String) -> Section? {
        for segment in segments {
            if let index = segment.sections.firstIndex(where: { $0.name == name }) { return segment.sections[index] }
        }
        return nil
    }
}

extension SliceFacts {
    /// Why its calls cannot be read, although its code is there in the clear.
    package var decodingGap: String? {
        guard !code.isDecoded, !isEncrypted, codeSize > 0, header.fileType != .object else { return nil }
        return header.isARM64
            ? "it has no table of function starts, so its calls cannot be read"
            : "its \(arch) code is not decoded, so its calls cannot be read; scan an arm64 build"
    }
}

extension BinaryFacts {
    package var isDebugStub: Bool { slices.contains { $0.section("__debug_dylib") != nil } }

    package func lacksDebugDylib(among binaries: [BinaryFacts]) -> Bool {
        isDebugStub && !binaries.contains { $0.path == path + ".debug.dylib" }
    }
}

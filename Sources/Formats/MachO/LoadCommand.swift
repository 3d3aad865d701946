import Bytes

package struct LoadCommand {
    package enum Kind: UInt32 {
        case segment = 0x1
        case symbolTable = 0x2
        case unixThread = 0x5
        case dynamicSymbolTable = 0xb
        case loadDylib = 0xc
        case idDylib = 0xd
        case loadDynamicLinker = 0xe
        case loadWeakDylib = 0x8000_0018
        case segment64 = 0x19
        case uuid = 0x1b
        case runPath = 0x8000_001c
        case codeSignature = 0x1d
        case segmentSplitInfo = 0x1e
        case reexportDylib = 0x8000_001f
        case lazyLoadDylib = 0x20
        case encryptionInfo = 0x21
        case dyldInfo = 0x22
        case dyldInfoOnly = 0x8000_0022
        case loadUpwardDylib = 0x8000_0023
        case minimumMacOS = 0x24
        case minimumIOS = 0x25
        case functionStarts = 0x26
        case main = 0x8000_0028
        case dataInCode = 0x29
        case sourceVersion = 0x2a
        case encryptionInfo64 = 0x2c
        case minimumTVOS = 0x2f
        case minimumWatchOS = 0x30
        case buildVersion = 0x32
        case exportsTrie = 0x8000_0033
        case chainedFixups = 0x8000_0034
        case lazyLoadDylibInfo = 0x3a
    }

    private static let headerSize = 8

    package let number: UInt32
    package let kind: Kind?
    /// With the command's number and size, since offsets in a command count from there.
    package let bytes: ByteView

    init(parsing commands: inout ByteReader) throws {
        let size = try commands.bytes.uint32(at: commands.offset + 4)
        guard size >= Self.headerSize else { throw ReadError(.malformed, "a load command has an impossible size") }
        bytes = try commands.slice(count: size)
        number = try bytes.load(UInt32.self, at: 0)
        kind = Kind(rawValue: number)
    }

    /// The path in a library, run path or linker command.
    package var path: String? {
        switch kind {
        case .loadDylib, .loadWeakDylib, .reexportDylib, .lazyLoadDylib, .loadUpwardDylib, .idDylib, .runPath,
            .loadDynamicLinker:
            (try? bytes.uint32(at: Self.headerSize)).map { bytes.cString(at: $0).string }
        default: nil
        }
    }
}

/// The system that a slice was built for.
package struct BuildTarget: Sendable {
    package enum System: String, Sendable {
        case macOS, iOS, tvOS, watchOS, visionOS
    }

    package let system: System
    package let isSimulator: Bool
    package let minimumVersion: Version
    package let sdkVersion: Version

    init?(_ command: LoadCommand, header: Header) throws {
        let legacy: [LoadCommand.Kind?: Int] = [.minimumMacOS: 1, .minimumIOS: 2, .minimumTVOS: 3, .minimumWatchOS: 4]
        let isLegacy = command.kind != .buildVersion
        let platform = try legacy[command.kind] ?? command.bytes.uint32(at: 8)
        switch platform {
        case 1, 6: system = .macOS
        case 2, 7: system = .iOS
        case 3, 8: system = .tvOS
        case 4, 9: system = .watchOS
        case 11, 12: system = .visionOS
        default: return nil
        }
        isSimulator = [7, 8, 9, 12].contains(platform) || (header.isIntel && system != .macOS)
        func version(at offset: Int) throws -> Version {
            let packed = try command.bytes.uint32(at: offset)
            return Version(packed >> 16, packed >> 8 & 0xff, packed & 0xff)
        }
        minimumVersion = try version(at: isLegacy ? 8 : 12)
        sdkVersion = try version(at: isLegacy ? 12 : 16)
    }
}

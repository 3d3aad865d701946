import Bytes
import Documents

/// How an app differs from a minimal sound one. The tests build each example with a real compiler and linker.
package struct Example: Sendable, ExpressibleByArrayLiteral {
    package enum Part: Sendable {
        /// Entries for Info.plist.
        case info(PlistValue)
        /// Entries for the Info.plist of an extension.
        case extensionInfo(PlistValue)
        case entitlements(PlistValue)
        /// Entries for the provisioning profile.
        case profile(PlistValue)
        case file(String, String)
        case plist(String, PlistValue)
        /// An OSV record, given with `--advisories`.
        case advisory(String)
        /// A file that holds a new private key, or else the public half of one.
        case keyFile(String, isPrivate: Bool)
        /// Objective-C statements, in a function that has `NSString *input`.
        case code(String)
        /// Objective-C at the top level of a file.
        case declarations(String)
        /// Swift at the top level of a file that imports the whole SDK. The compiler drops what is unused, unless it is
        /// public or visible to Objective-C. An example with Swift is stripped, and tested at each `-O` level.
        case swift(String)
        /// For Objective-C.
        case compilerFlags(String)
        case linkerFlags(String)
        /// For what no current linker will write.
        case headerFlag(name: String, bit: UInt32, isSet: Bool)
        case unsigned
    }

    package let parts: [Part]

    package init(arrayLiteral parts: Part...) { self.parts = parts }

    static func ats(_ settings: PlistValue) -> Example { [.info(["NSAppTransportSecurity": settings])] }

    package var hasSwift: Bool {
        parts.contains { part in
            if case .swift = part { true } else { false }
        }
    }

    /// Each part as a caption and the text under it.
    package var listings: [(caption: String, text: String)] {
        func xml(_ value: PlistValue) -> String { value.xmlEntryLines.joined(separator: "\n") }
        return parts.map { part in
            switch part {
            case .info(let entries): ("Info.plist", xml(entries))
            case .extensionInfo(let entries): ("An extension's Info.plist", xml(entries))
            case .entitlements(let entries): ("Entitlements", xml(entries))
            case .profile(let entries): ("Provisioning profile", xml(entries))
            case .file(let path, let text): (path, text)
            case .advisory(let record): ("An OSV record, given with --advisories", record)
            case .plist(let path, let entries): (path, xml(entries))
            case .keyFile(let path, let isPrivate): (path, isPrivate ? "a private key in PEM" : "a public key in PEM")
            case .code(let source), .declarations(let source): ("Code", source)
            case .swift(let source): ("Swift", source)
            case .compilerFlags(let flags): ("Compiler flags", flags)
            case .linkerFlags(let flags): ("Linker flags", flags)
            case .headerFlag(let name, _, let isSet): ("Mach-O header", "\(name) is \(isSet ? "set" : "clear")")
            case .unsigned: ("Build setting", "CODE_SIGNING_ALLOWED = NO")
            }
        }
    }
}

import Bytes
import MachO
import Text

/// What kind of section an address is in.
struct SectionMap {
    struct Traits {
        let holdsCode: Bool
        let isText: Bool
        let isConstant: Bool
        let isZeroFill: Bool
        let holdsOnlyPointers: Bool
        /// Such as Swift's metadata and its pointers to async functions.
        let mayHoldRecords: Bool
    }

    private static let pointerSections: Set = [
        "__got", "__auth_got", "__la_symbol_ptr", "__objc_selrefs", "__objc_classrefs", "__objc_superrefs",
    ]

    private let starts: [UInt64]
    private let entries: [(end: UInt64, index: Int, traits: Traits)]

    init(_ image: Image) {
        let sections = image.sections.enumerated().filter { $1.size > 0 && $1.address < Location.limit }
            .sorted { $0.element.address < $1.element.address }
        starts = sections.map(\.element.address)
        entries = sections.map { index, section in
            let isText = section.segmentName == "__TEXT" || section.holdsCode
            let holdsOnlyPointers = Self.pointerSections.contains(section.name)
            let isConstant =
                isText || holdsOnlyPointers || section.segmentName.ends(with: "_CONST")
                || ["__const", "__cfstring"].contains(section.name)
            let traits = Traits(
                holdsCode: section.holdsFunctions, isText: isText, isConstant: isConstant,
                isZeroFill: section.isZeroFill, holdsOnlyPointers: holdsOnlyPointers,
                mayHoldRecords: ["__const", "__data"].contains(section.name))
            return (section.address + UInt64(section.size), index, traits)
        }
    }

    private func position(of address: UInt64) -> Int? {
        starts.lastIndex(atMost: address).flatMap { address < entries[$0].end ? $0 : nil }
    }

    func traits(at address: UInt64) -> Traits? { position(of: address).map { entries[$0].traits } }

    /// Among the image's sections.
    func index(at address: UInt64) -> Int? { position(of: address).map { entries[$0].index } }
}

extension Section {
    var holdsFunctions: Bool {
        name == "__text" || (holdsCode && kind == .regular && name != "__objc_stubs" && name != "__stub_helper")
    }
}

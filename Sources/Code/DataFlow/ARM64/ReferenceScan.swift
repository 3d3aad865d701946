import Bytes
import MachO

/// A set of addresses that is quick to miss.
struct AddressSet {
    private var filter = [UInt64](repeating: 0, count: 1024)
    private var tags = IntegerMap<Int>()
    private(set) var members: [UInt64] = []

    var isEmpty: Bool { members.isEmpty }

    mutating func insert(_ address: UInt64, tag: Int) {
        tags.insert(tag, for: address)
        members.append(address)
        filter[Int(address >> 8 & 1023)] |= 1 << (address >> 2 & 63)
    }

    @inline(__always) func mayContain(_ address: UInt64) -> Bool {
        filter[Int(truncatingIfNeeded: address &>> 8 & 1023)] &>> (address &>> 2 & 63) & 1 != 0
    }

    @inline(__always) subscript(address: UInt64) -> Int? { mayContain(address) ? tags[address] : nil }
}

/// Finds the instructions that refer to given addresses.
struct ReferenceScan {
    /// In bytes.
    private static let longestPageUse: UInt64 = 16 << 10

    struct Hit {
        let address: UInt64
        let tag: Int
        /// A branch, as opposed to the loading of a pointer or a selector.
        let isCall: Bool
    }

    /// The targets of branches.
    var targets = AddressSet()
    /// The pointers to symbols and selectors.
    var slots = AddressSet()
    var systemCallTag: Int?
    var findsShortStrings = false

    private(set) var hits: [Hit] = []
    /// The instructions that may finish a short Swift string.
    private(set) var shortStringEnds: [UInt64] = []

    mutating func run(over code: CodeMap) {
        for region in code.regions {
            findBranches(in: region)
            findSlotLoads(in: region, of: code)
            findOthers(in: region)
        }
        hits.sort { $0.address < $1.address }
    }

    private mutating func findOthers(in region: CodeMap.Region) {
        for mark in region.landmarks.others {
            let (address, next) = (region.range.lowerBound &+ UInt64(mark.offset), mark.instruction)
            if next.isSystemCall {
                if let systemCallTag { hits.append(Hit(address: address, tag: systemCallTag, isCall: true)) }
            } else if next.isMoveWide {
                if findsShortStrings { shortStringEnds.append(address) }
            } else if let tag = slots[next.literalAddress(at: address)] {
                hits.append(Hit(address: address, tag: tag, isCall: false))
            }
        }
    }

    private mutating func findBranches(in region: CodeMap.Region) {
        guard !targets.isEmpty else { return }
        let (base, targets) = (region.range.lowerBound, targets)
        for mark in region.landmarks.branches {
            let (address, next) = (base &+ UInt64(mark.offset), mark.instruction)
            if let tag = targets[next.branchTarget(at: address)] {
                hits.append(Hit(address: address, tag: tag, isCall: true))
            }
        }
    }

    private mutating func findSlotLoads(in region: CodeMap.Region, of code: CodeMap) {
        guard !slots.isEmpty else { return }
        let base = region.range.lowerBound
        // Shifted to where the set's filter looks.
        var pages = AddressSet()
        for slot in slots.members { pages.insert((slot & ~0xfff) >> 10, tag: 0) }
        for mark in region.landmarks.pageAddresses {
            let (address, next) = (base &+ UInt64(mark.offset), mark.instruction)
            guard next.isPageAddress else { continue }
            let page = next.computedAddress(at: address)
            if pages.mayContain(page >> 10) { follow(page, in: next.rd, from: address, code) }
        }
    }

    /// Reads on from an `adrp` until its register is given something else.
    private mutating func follow(_ page: UInt64, in register: Int, from start: UInt64, _ code: CodeMap) {
        for address in stride(from: start + 4, to: min(code.end, start + Self.longestPageUse), by: 4) {
            let next = code.instruction(at: address)
            if next.rn == register, next.isPointerLoad || next.isAddImmediate,
                let tag = slots[page &+ next.pointerOffset]
            {
                guard code.function(containing: address) == code.function(containing: start) else { return }
                hits.append(Hit(address: address, tag: tag, isCall: false))
            }
            guard next.rd == register else { continue }
            let isData = next.matches(0x1c00_0000, 0x1000_0000) || next.matches(0x0e00_0000, 0x0a00_0000)
            if isData || next.isPointerLoad { return }
        }
    }
}

extension CodeMap {
    /// Calls `body` with each stub's address and its slots.
    func forEachStub(_ body: (UInt64, _ symbol: UInt64?, _ selector: UInt64?) -> Void) {
        for section in stubSections {
            var address = section.address
            let end = address + UInt64(image.contents(of: section).count)
            while address < end {
                let slots = stubSlots(at: address)
                if let slots { body(address, slots.symbol, slots.selector) }
                address = slots?.end ?? address + 4
            }
        }
    }
}

extension Image {
    func forEachSlot(in names: Set<String>, _ body: (UInt64) -> Void) {
        for section in sections.filter({ names.contains($0.name) }).uniqued(by: \.name) {
            for offset in stride(from: 0, to: contents(of: section).count, by: pointerSize) {
                body(section.address &+ UInt64(offset))
            }
        }
    }
}

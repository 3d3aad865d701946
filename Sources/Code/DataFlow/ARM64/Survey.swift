import Bytes
import MachO

/// Finds, without lifting anything, where a slice's code uses the imports and selectors that are watched or are sinks.
struct Survey {
    struct Hit {
        let address: UInt64
        let function: FunctionID
        let callee: CalleeID
        /// A branch, as opposed to the loading of a pointer or a selector.
        let isCall: Bool
    }

    private(set) var callees: [CalleeID] = []
    /// In order of address.
    private(set) var hits: [Hit] = []
    private(set) var sources: Set<SourceKind> = []
    /// It has a secure field, or a field of UIKit, which a nib may make secure.
    private(set) var mayAskForPassword = false
    private(set) var shortStrings: [CodeFacts.Literal] = []
    private let table: CalleeTable

    init(_ frontEnd: ARM64FrontEnd, watch: CodeWatch) {
        let (code, image) = (frontEnd.code, frontEnd.code.image)
        table = frontEnd.callees
        var scan = ReferenceScan()
        scan.findsShortStrings = code.isSwift
        if watch.systemCall != nil {
            scan.systemCallTag = Int(table.systemCall)
        }
        image.forEachSlot(in: ["__objc_selrefs"]) { slot in
            guard let address = image.target(at: slot) else { return }
            let text = image.cString(at: address)
            guard watch.selectors[text] != nil || !watch.models.models(of: text, in: .objc).isEmpty else { return }
            consider(table.selector(at: address), in: slot, for: &scan)
        }
        image.forEachSlot(in: ["__got", "__auth_got", "__la_symbol_ptr", "__objc_classrefs"]) { slot in
            guard case .symbol(let name) = image.pointer(at: slot), table.mayBeWatched(name) else { return }
            consider(table.symbol(name), in: slot, for: &scan)
        }
        for method in frontEnd.types.methods.all {
            for case .source(let access, let kind) in watch.models.models(of: method.selector, in: .objc).map(\.effect)
            {
                if case .parameter = access.base { sources.insert(kind) }
            }
        }
        // A stub counts as its slot.
        code.forEachStub { stub, symbol, selector in
            if let tag = (selector ?? symbol).flatMap({ scan.slots[$0] }) {
                scan.targets.insert(stub, tag: tag)
            }
        }
        scan.run(over: code)
        hits = scan.hits.compactMap { hit in
            code.function(containing: hit.address).map {
                Hit(address: hit.address, function: $0, callee: CalleeID(hit.tag), isCall: hit.isCall)
            }
        }
        callees = (callees + hits.map(\.callee)).uniqued()
        shortStrings = scan.shortStringEnds.compactMap { address in
            code.shortString(endingAt: address).map { CodeFacts.Literal(text: $0, address: address) }
        }
    }

    private mutating func consider(_ id: CalleeID, in slot: UInt64, for scan: inout ReferenceScan) {
        let callee = table[id]
        let summaries =
            [callee.summary]
            + callee.classSummaries.filter { $0.receivers.contains { $0 == "?" || table.isImported(className: $0) } }
        sources.formUnion(summaries.flatMap(\.sources).filter { $0.place.side != .parameter }.map(\.kind))
        let kinds = callee.summaries.flatMap(\.sources).map(\.kind)
        if kinds.contains(.password) || (kinds.contains(.input) && callee.isSelector) { mayAskForPassword = true }
        guard callee.api != nil || callee.summaries.contains(where: { !$0.sinks.isEmpty || $0.compares }) else {
            return
        }
        callees.append(id)
        if callee.api != nil || !callee.summary.compares { scan.slots.insert(slot, tag: Int(id)) }
    }

    /// Whether the image imports a class on which this selector is a sink, and nothing common has it too.
    func importsReceiver(of id: CalleeID) -> Bool {
        table[id].summary.isAssumed
            && table[id].classSummaries.contains { !$0.sinks.isEmpty && $0.receivers.contains(where: table.isImported) }
    }
}

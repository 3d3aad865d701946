import Bytes
import MachO
import Text

/// Names what an address in a binary stands for.
struct ReferenceNames {
    /// A nameless function this short is code that the compiler outlined, in bytes.
    private static let largestOutlined = 64

    private let frontEnd: ARM64FrontEnd

    init(_ frontEnd: ARM64FrontEnd) { self.frontEnd = frontEnd }

    private var code: CodeMap { frontEnd.code }
    private var image: Image { frontEnd.code.image }

    func note(forAddress address: UInt64) -> AnnotatedCode.Note? {
        guard let section = code.section(containing: address) else { return nil }
        if section.kind == .cStrings {
            let text = image.memory(at: address).cString(at: 0, limit: Bounds.literalLength)
            let isStart = address == section.address || image.memory(at: address - 1).peek(0) == 0
            return isStart && !text.isEmpty ? .text(text.string) : nil
        }
        if let literal = image.cfString(at: address) { return .text(literal.text.shortened(to: Bounds.literalLength)) }
        if let id = frontEnd.types.classObject(at: address) { return .name(frontEnd.types[composite: id].title) }
        switch code.target(at: address, callees: frontEnd.callees) {
        case .local(let function): return note(for: function)
        case .named(let callee): return .name(frontEnd.callees[callee].title)
        case .unknown: return section.holdsNames ? note(forSlot: address) : nil
        }
    }

    func note(forSlot slot: UInt64) -> AnnotatedCode.Note? {
        if let field = frontEnd.types.field(withOffsetAt: slot) { return .name(frontEnd.types.title(of: field)) }
        guard let section = code.section(containing: slot) else { return nil }
        if section.kind == .cStrings { return note(forAddress: slot) }
        if let selector = selector(in: slot) { return .name(selector) }
        guard let target = code.initialValue(at: slot, size: 8, callees: frontEnd.callees).address else { return nil }
        if let callee = Location.importedSymbol(at: target).flatMap(frontEnd.callees.find) {
            return .name(callee.title.removing(prefix: "OBJC_CLASS_$_") ?? callee.title)
        }
        return code.section(containing: target)?.holdsNames == false ? note(forAddress: target) : nil
    }

    /// `callees` are those that the analysis found behind this call.
    func note(forCallOf target: ConstantTracker.Content, selectorSlot: UInt64?, reaching callees: [Callee])
        -> AnnotatedCode.Note?
    {
        let titles = callees.map(\.title)
        var direct: AnnotatedCode.Note?
        switch target {
        case .slot(let slot): direct = note(forSlot: slot)
        case .address(let address): direct = note(forAddress: address)
        default: break
        }
        switch direct {
        case .name(let name) where name.begins(with: "objc_msgSend"):
            return .name(titles.first ?? selectorSlot.flatMap(selector) ?? name)
        case .function(let start):
            let reached = titles.isEmpty ? outlinedCalls(at: start) : titles
            let isOutlined = code.function(at: start).map { code.range(of: $0).count <= Self.largestOutlined } ?? false
            return isOutlined && !reached.isEmpty ? .name("calls " + reached.joined(separator: ", ")) : direct
        case nil: return titles.first.map(AnnotatedCode.Note.name)
        default: return direct
        }
    }

    /// Of the Objective-C class of another image that a slot holds.
    func className(in slot: UInt64) -> String? {
        guard case .symbol(let name) = image.pointer(at: slot) else { return nil }
        return name.string.removing(prefix: "_OBJC_CLASS_$_")
    }

    private func note(for function: FunctionID) -> AnnotatedCode.Note {
        let start = frontEnd.address(of: function)
        if let name = frontEnd.describe(function).name { return .name(name) }
        guard let descriptor = frontEnd.types.descriptorsByAccessor[start],
            let type = image.swiftContextPath(descriptor).last
        else { return .function(start) }
        return .name(type.string + ".self")
    }

    private func selector(in slot: UInt64) -> String? {
        code.section(containing: slot)?.name == "__objc_selrefs"
            ? image.cString(at: image.target(at: slot)).string : nil
    }

    private func outlinedCalls(at start: UInt64) -> [String] {
        guard let function = code.function(at: start), code.range(of: function).count <= Self.largestOutlined else {
            return []
        }
        return code.directCalls(in: function).compactMap { target in
            guard case .named(let callee) = code.target(at: target, callees: frontEnd.callees) else { return nil }
            return frontEnd.callees[callee].title
        }.uniqued()
    }
}

extension Section {
    /// It has pointers to imports, selectors or classes.
    fileprivate var holdsNames: Bool {
        ["__got", "__auth_got", "__objc_selrefs", "__objc_classrefs"].contains(name)
    }
}

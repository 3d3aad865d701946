import Bytes
import DataFlow
import JavaScript

/// What is known of a value's text: each form that it can have, in the pieces that it is put together from.
struct Reading {
    enum Piece: Equatable {
        case text(String)
        case hole(Query)
    }

    static let mostForms = 4

    var forms: [[Piece]] = []
    var number: Int?
    /// It is computed from its pieces, and is not their text itself.
    var isDerived = false
    /// A function on whose arguments it depends.
    var dependsOn: FunctionID?

    /// It is nothing: null, undefined, or a property that its object lacks.
    var isAbsent: Bool { forms.isEmpty }

    var value: Value {
        if let number, forms.count == 1 { return Value(form: .integer(number)) }
        let values = forms.map(Self.value).uniqued()
        let whole = values.count > 1 ? Value(form: .either(values)) : values.first ?? .unknown
        guard isDerived else { return whole }
        return whole.constantData == nil ? whole : Value(form: .derived(whole))
    }

    private static func value(of form: [Piece]) -> Value {
        var pieces: [String?] = []
        for piece in form {
            switch (piece, pieces.last) {
            case (.text(let text), let earlier??): pieces[pieces.count - 1] = earlier + text
            case (.text(let text), _): if !text.isEmpty || form.count == 1 { pieces.append(text) }
            case (.hole, .some(nil)): break
            case (.hole, _): pieces.append(nil)
            }
        }
        guard pieces.count == 1 else { return Value(form: .template(pieces)) }
        return pieces[0].map { Value(form: .text($0)) } ?? .unknown
    }

    fileprivate mutating func addAlternative(_ other: Reading) {
        number = forms.isEmpty ? other.number : other.isAbsent || number == other.number ? number : nil
        let all = forms.isEmpty ? other.forms : forms + other.forms.filter { !forms.contains($0) }
        // What is left out must not leave the rest looking like all there is.
        var open: [Piece]? { all.first { $0.contains { if case .hole = $0 { true } else { false } } } }
        forms = all.count > Self.mostForms ? all.prefix(Self.mostForms - 1) + [open ?? [.hole(Query(node: 0))]] : all
        isDerived = isDerived || other.isDerived
        dependsOn = dependsOn ?? other.dependsOn
    }
}

final class TextReader {
    private static let deepest = 48
    private static let mostSteps = 200

    private let origins: Origins
    private var stepsLeft = 0
    private var open: [Query] = []

    init(_ origins: Origins) { self.origins = origins }

    func read(_ query: Query) -> Reading {
        stepsLeft = Self.mostSteps
        return visit(query)
    }

    private func visit(_ query: Query) -> Reading {
        let record = origins.resolver.graph[query.node]
        var hole: Reading { Reading(forms: [[.hole(query)]]) }
        switch record.kind {
        case .nothing: return Reading()
        case .text:
            guard query.path.isEmpty else { return Reading() }
            let text = origins.resolver.names[record.first]
            origins.resolver.stepsLeft -= text.utf8.count / 16
            return Reading(forms: [[.text(text)]])
        case .integer, .true, .false:
            let number = record.kind == .integer ? Int(record.first) : record.kind == .true ? 1 : 0
            return query.path.isEmpty ? Reading(forms: [[.text(String(number))]], number: number) : Reading()
        default: break
        }
        stepsLeft -= 1
        guard stepsLeft > 0, origins.resolver.stepsLeft > 0, open.count < Self.deepest, !open.contains(query)
        else { return hole }
        open.append(query)
        defer { open.removeLast() }
        if record.kind == .sum {
            return join(visit(query.moved(to: record.first)), visit(query.moved(to: record.second)))
        }

        var reading = Reading()
        let steps = origins.steps(from: query)
        for step in steps {
            switch step {
            case .same(let other): reading.addAlternative(visit(other))
            case .computed(let other, _, let title):
                var part = visit(other)
                // These keep the text of a URL, as far as it matters.
                part.isDerived =
                    part.isDerived || !["URL", "Request", "String", "toString", "encodeURI", "trim"].contains(title)
                part.number = nil
                reading.addAlternative(part)
            case .passed(_, let invocation):
                reading.dependsOn = reading.dependsOn ?? invocation.function
                reading.addAlternative(hole)
            case .holds where record.kind == .construct: break
            case .holds, .source, .named, .unknown: reading.addAlternative(hole)
            }
        }
        // Only a literal is known to lack what is not stored in it.
        let isLiteral =
            (record.kind == .object || record.kind == .array || record.kind == .function) && !query.path.isEmpty
        if steps.isEmpty, !isLiteral { return hole }
        let isOpen = !reading.isAbsent && reading.forms.allSatisfy { form in form.count == 1 && Self.isHole(form[0]) }
        if isOpen { reading.forms = hole.forms }
        return reading
    }

    private static func isHole(_ piece: Reading.Piece) -> Bool { if case .hole = piece { true } else { false } }

    private func join(_ left: Reading, _ right: Reading) -> Reading {
        func forms(_ side: Reading) -> [[Reading.Piece]] { side.isAbsent ? [[.hole(Query(node: 0))]] : side.forms }
        var reading = Reading(
            isDerived: left.isDerived || right.isDerived, dependsOn: left.dependsOn ?? right.dependsOn)
        for first in forms(left) {
            reading.addAlternative(Reading(forms: forms(right).map { Array((first + $0).prefix(64)) }))
        }
        return reading
    }
}

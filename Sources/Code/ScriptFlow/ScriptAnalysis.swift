import Bytes
import DataFlow
import Hermes
import JavaScript

/// Finds the flows of a script, and its calls of the APIs that have models.
package enum ScriptAnalysis {
    package enum Form: Sendable {
        case bytecode
        case source
        /// HTML, with scripts in it.
        case page
    }

    /// Positions and the numbers of nodes have 32 bits, and the graph takes several times a script's size.
    package static let largestScript = 96 << 20

    /// The lines of `script.models` that say nothing, which a test holds to be none.
    package static var malformedModels: [String] { ScriptModel.lines.filter { ScriptModel.parse($0).isEmpty } }

    /// `isOwnFile` says that nothing in its path speaks of a library.
    package static func run(on bytes: ByteView, as form: Form, isOwnFile: Bool, judge: ScriptNameJudge) -> ScriptFacts {
        guard bytes.count <= largestScript else {
            return ScriptFacts(gap: "a script of more than \(largestScript >> 20) MiB is too large to analyse")
        }
        let page = form == .page ? PageScripts(bytes) : nil
        let isHandWritten = isOwnFile && form != .bytecode && (form == .page || looksHandWritten(bytes))
        let resolver: Resolver
        let gap: String?
        do {
            let script =
                form == .bytecode
                ? try HermesFrontEnd.lift(HermesFile(bytes))
                : SourceFrontEnd.lift(page?.inline ?? [0..<bytes.count], of: bytes)
            gap = script.gap
            resolver = Resolver(script, isHandWritten: isHandWritten)
        } catch {
            return ScriptFacts(gap: ReadError(error).reason)
        }
        var facts = FactCollector(resolver, judge: judge).collect()
        facts.gap = gap ?? facts.gap
        for reference in page?.references.prefix(1000) ?? [] {
            facts.add(reference, owner: isOwnFile ? .app : .unknown)
        }
        if form != .bytecode { facts.countLines(in: bytes) }
        return facts
    }

    /// It has lines of a usual length, and no banner with a version, as a copied library does.
    private static func looksHandWritten(_ bytes: ByteView) -> Bool {
        let head = bytes.clamped(from: 0, to: 1024)
        let hasBanner = head.offset(ofText: "/*!") != nil || head.offset(ofText: "@license") != nil
        return !hasBanner && bytes.count < 200_000 && bytes.count <= 200 * (bytes.buffer.count { $0 == 10 } + 1)
    }
}

extension ScriptFacts {
    fileprivate mutating func add(_ reference: PageScripts.Reference, owner: Owner) {
        let place = CodePlace(address: UInt64(reference.offset), function: CodeFunction(address: 0, name: nil))
        locations[place.address] = Location(excerpt: nil, owner: owner)
        let values = [
            "src": Value(form: .text(reference.url)), "integrity": Value(form: .integer(reference.isPinned ? 1 : 0)),
        ]
        uses.append(ScriptUse(topic: .scriptElement, api: "<script>", place: place, values: values))
    }

    fileprivate mutating func countLines(in bytes: ByteView) {
        var (line, position) = (1, 0)
        for offset in locations.keys.sorted() {
            line += bytes.clamped(from: position, to: Int(offset)).buffer.count { $0 == 10 }
            position = Int(offset)
            locations[offset]?.line = line
        }
    }
}

import Bytes
import Demangling
import MachO
import Text

/// Analyses the code of one slice: the calls of watched APIs, and the flows from sources to sinks.
package final class CodeAnalysis {
    /// Whose code it is, which decides how much of it is read.
    package enum Ownership: Sendable {
        case own
        case library
    }

    /// In a library, the flows to these are followed only where it has a source that is worth it.
    private static let frequentSinks: Set<SinkKind> = [.log, .url, .request, .filePath, .file, .hash, .cryptoKey]
    /// In a library these are few and matter most, so they get a budget of their own.
    private static let injectionSinks: Set<SinkKind> = [.webContent, .script, .openURL, .sql, .unarchive]
    private static let commonSources: Set<SourceKind> = [.network, .input, .pasteboard, .document]

    private let image: Image
    private let watch: CodeWatch
    private let ownership: Ownership
    private let frontEnd: ARM64FrontEnd
    private let program: Program
    private let solvers: Solvers
    private let evaluator: Evaluator
    private let guards: Guards
    private let places: PlaceNamer
    private let tracer: FlowTracer
    private var facts = CodeFacts()
    private var literals: [CodeFacts.Literal] = []

    package static func run(
        on image: Image, imports: Set<String>, phrases: Set<String>, watch: CodeWatch, ownership: Ownership
    )
        -> (facts: CodeFacts, literals: [CodeFacts.Literal])
    {
        guard let code = CodeMap(image) else { return (namesOnly(in: image, imports: imports, watch: watch), []) }
        let analysis = CodeAnalysis(
            ARM64FrontEnd(code, imports: imports, watch: watch), watch: watch, ownership: ownership)
        analysis.run(imports: imports, phrases: phrases)
        return (analysis.facts, analysis.literals)
    }

    /// The graph of the function at an address, as text. Nil if there is none.
    package static func listing(of address: UInt64, in image: Image, watch: CodeWatch) -> [String]? {
        guard let code = CodeMap(image), let function = code.function(containing: address) else { return nil }
        let program = Program(ARM64FrontEnd(code, imports: [], watch: watch), scope: .onDemand, steps: Bounds.freeSteps)
        program.lift(function)
        let owner = program.lifted.first { $0 == function } ?? program.lifted.first
        return owner.map(Listing(program: program).lines)
    }

    private init(_ frontEnd: ARM64FrontEnd, watch: CodeWatch, ownership: Ownership) {
        image = frontEnd.code.image
        self.watch = watch
        self.ownership = ownership
        self.frontEnd = frontEnd
        let rate = ownership == .own ? Bounds.stepsPerOwnInstruction : Bounds.stepsPerLibraryInstruction
        program = Program(
            frontEnd,
            scope: ownership == .own && frontEnd.code.instructionCount <= Bounds.wholeProgramInstructions
                ? .whole : .onDemand,
            isLibrary: image.header.fileType != .executable,
            steps: Bounds.freeSteps + rate * frontEnd.code.instructionCount)
        solvers = Solvers(program)
        evaluator = Evaluator(solvers)
        guards = Guards(evaluator)
        places = PlaceNamer(program)
        tracer = FlowTracer(evaluator: evaluator, guards: guards, places: places)
    }

    /// What can be said of code that is not decoded.
    private static func namesOnly(in image: Image, imports: Set<String>, watch: CodeWatch) -> CodeFacts {
        var facts = CodeFacts()
        facts.mentions = mentions(in: image, imports: imports, watch: watch) { name in
            SwiftSymbol(name)?.modelName.withView { watch.swiftNames[$0] }
        }
        facts.implementations = MethodIndex(image, classes: image.objCClasses).all.filter {
            watch.implementations[$0.selector] != nil
        }.map {
            CodeFacts.Implementation(
                selector: $0.selector.string,
                function: CodeFunction(address: $0.address, name: $0.name, scope: $0.className.string), result: .unknown
            )
        }
        return facts
    }

    private static func mentions(in image: Image, imports: Set<String>, watch: CodeWatch, swift: (String) -> Int?)
        -> Set<API>
    {
        var found = Set(
            imports.compactMap {
                $0.begins(with: "_$") ? swift($0) : $0.withView { watch.symbols[$0.clamped(from: 1)] }
            })
        image.forEachSlot(in: ["__objc_selrefs"]) { slot in
            if let api = watch.selectors[image.cString(at: image.target(at: slot))] { found.insert(api) }
        }
        return Set(found.map { watch.apis[$0] })
    }

    private func run(imports: Set<String>, phrases: Set<String>) {
        facts.isDecoded = true
        let survey = Survey(frontEnd, watch: watch)
        facts.mentions = Self.mentions(in: image, imports: imports, watch: watch) { _ in nil }
        facts.mentions.formUnion(survey.callees.compactMap { program.callees[$0].api }.map { watch.apis[$0] })
        facts.sources = survey.sources
        literals = survey.shortStrings
        readImplementations()
        noteReferences(survey)
        readCalls(survey, phrases: phrases.union(literals.map(\.text)))
        findFlows(survey)
        readConstants()
        if program.scope == .whole { takeInventory(survey) }
        facts.releasedNames = frontEnd.names.releasedNames
        facts.isCut = program.firstCut != nil || program.stepsLeft <= 0
        if !watch.skipsExcerpts {
            facts.excerpts = Annotator(frontEnd, program: program).excerpts(at: facts.citedAddresses)
        }
    }

    private func readImplementations() {
        let methods = program.types.methods.all.filter { watch.implementations[$0.selector] != nil }
        let found = methods.compactMap { method in
            frontEnd.function(calledThrough: method.address).map { (method.selector.string, $0) }
        }
        for (selector, function) in found { places.noteReach(of: selector, from: function, resolver: solvers.resolver) }
        facts.implementations = found.map { selector, function in
            let exits = program.graph.functions[Int(function)].calls.filter { program.graph[call: $0].kind == .return }
            let results = exits.map { evaluator.evaluate(Place(side: .argument, reading: .integer(bits: 1)), at: $0) }
            return CodeFacts.Implementation(
                selector: selector, function: places.function(function), result: Value(either: results))
        }
    }

    /// Whether some rule looks at its calls in this binary.
    private func isJudged(_ api: API) -> Bool {
        guard api.extent == .ownCode else { return api.extent == .everywhere }
        return ownership == .own || facts.implementations.contains { api.handlers.contains($0.selector) }
    }

    private func noteReferences(_ survey: Survey) {
        for hit in survey.hits {
            guard let api = program.callees[hit.callee].api.map({ watch.apis[$0] }), isJudged(api) else {
                continue
            }
            let isTaken = api.isFunction && !hit.isCall
            guard api.isPassive || api.kind == .symbol || isTaken else { continue }
            if isTaken, facts.references[api]?.last?.function.address == frontEnd.address(of: hit.function) { continue }
            guard facts.references[api]?.count ?? 0 < Bounds.placesPerAPI else {
                facts.unfinished.insert(api)
                continue
            }
            facts.references[api, default: []].append(places.place(hit.address))
        }
    }

    /// Lifts the functions that use a callee. Returns false if one of them is cut short.
    private func lift(_ hits: [Survey.Hit]) -> Bool {
        for hit in hits { program.liftWithInliners(hit.function) }
        return !hits.contains { program.graph.functions[Int($0.function)].state == .cut }
    }

    /// The code of a helper is read where it is inlined, if that is all that calls it.
    private func calls(to callee: CalleeID) -> [CallID] {
        let calls = program.liftedCalls(to: callee)
        let inlined = Set(calls.map { program.graph[call: $0] }.filter { $0.address != $0.outerAddress }.map(\.address))
        return calls.filter { id in
            let call = program.graph[call: id]
            return !inlined.contains(call.address) || !frontEnd.isInlined(call.function)
                || !solvers.resolver.namedCallers(of: call.function).isEmpty
                || !program.selectors(of: call.function).isEmpty
        }
    }

    private func readCalls(_ survey: Survey, phrases: Set<String>) {
        let hits = Dictionary(grouping: survey.hits, by: \.callee)
        let watched = watched(in: survey).filter { $1.extent != .inventory }
        func isActive(_ api: API) -> Bool {
            !api.isPassive && (api.phrases.isEmpty || api.phrases.contains(where: phrases.contains))
        }
        // Code that handles files and URLs is worth lifting in any library, since flows go through it.
        for (callee, api) in watched where isActive(api) && !lift(hits[callee] ?? []) { facts.unfinished.insert(api) }
        read(watched.filter { isJudged($1) && (isActive($1) || !$1.parameters.isEmpty) })
    }

    private func watched(in survey: Survey) -> [(CalleeID, API)] {
        survey.callees.compactMap { callee in program.callees[callee].api.map { (callee, watch.apis[$0]) } }
    }

    private func read(_ watched: [(CalleeID, API)]) {
        let reader = CallReader(evaluator: evaluator, guards: guards, places: places)
        for (api, calls) in watched.map({ ($1, calls(to: $0)) }) where !calls.isEmpty {
            facts.calls[api, default: []] += calls.flatMap { reader.read($0, of: api) }
            facts.calls[api]?.sort { $0.address < $1.address }
            if program.stepsLeft <= 0 { facts.unfinished.insert(api) }
        }
    }

    private func takeInventory(_ survey: Survey) {
        read(watched(in: survey).filter { $1.extent == .inventory })
        guard !survey.sources.isDisjoint(with: [.link, .page]) else { return }
        facts.routes = RouteSearch(evaluator: evaluator, tracer: tracer).run()
    }

    private func findFlows(_ survey: Survey) {
        let search = FlowSearch(evaluator: evaluator, tracer: tracer)
        solvers.data.namesCredential = watch.names.holdsCredential
        solvers.data.constantTexts = { [unowned evaluator] place, call in
            let key = evaluator.evaluate(place, at: call)
            return key.texts + key.symbols
        }
        var kinds = Set(SinkKind.allCases)
        if !survey.mayAskForPassword || program.scope == .onDemand { kinds.remove(.comparison) }
        if program.scope == .onDemand, survey.sources.isSubset(of: Self.commonSources) {
            kinds.subtract(Self.frequentSinks)
        }
        let hits = Dictionary(grouping: survey.hits, by: \.callee)
        var sinkCalls: [CallID] = []
        for callee in survey.callees {
            let summaries = program.callees[callee].summaries
            let sinks = Set(
                summaries.flatMap(\.sinks).map(\.kind) + (summaries.contains(where: \.compares) ? [.comparison] : []))
            // In a library, a common selector is read only in code that is lifted for another reason.
            let isCertain = !program.callees[callee].summary.sinks.isEmpty || survey.importsReceiver(of: callee)
            guard isCertain || program.scope == .whole else { continue }
            if sinks.isDisjoint(with: kinds) || !lift(hits[callee] ?? []) {
                for kind in sinks where kind != .comparison {
                    search.count(kind, gap: "its calls of \(program.callees[callee].title) were not all followed")
                }
            }
            if !sinks.isDisjoint(with: kinds) { sinkCalls += calls(to: callee) }
        }
        if program.scope == .onDemand {
            for call in sinkCalls { search.addSinks(at: call, of: kinds.intersection(Self.injectionSinks)) }
            solvers.data.solve()
            kinds.subtract(Self.injectionSinks)
        }
        for call in sinkCalls { search.addSinks(at: call, of: kinds) }
        if program.scope == .whole { addBoundaries(to: search) }
        search.run()
        facts.flows = search.flows
        facts.coverage = search.coverage
    }

    private func addBoundaries(to search: FlowSearch) {
        let resolver = solvers.resolver
        for function in program.lifted {
            for call in program.graph.functions[Int(function)].calls where resolver.leavesBinary(call) {
                search.addBoundary(at: call)
            }
            guard resolver.isEntry(function) else { continue }
            let selector = program.selectors(of: function).first.map { program.callees[$0].name }
            if let name = selector ?? frontEnd.exportedName(of: function) {
                search.addResult(of: function, named: name)
            }
        }
    }

    private func readConstants() {
        var constants = NamedConstants(evaluator: evaluator, places: places, names: watch.names)
        constants.readGetters(in: image)
        if program.scope == .whole, hasRandomLiteral {
            constants.readFields()
            for function in program.lifted { constants.readCalls(in: function) }
        }
        literals += constants.literals
    }

    /// Without one, there is no secret to find a name for.
    private var hasRandomLiteral: Bool {
        image.sections.filter { $0.name == "__cstring" }.contains { section in
            let text = image.contents(of: section)
            var start = 0
            while start < text.count {
                let end = text.endOfRun(from: start) { $0 > 0x20 && !$0.isOne(of: "=&") }
                if end - start >= 16, watch.names.looksRandom(text.clamped(from: start, to: end)) { return true }
                start = end + 1
            }
            return false
        }
    }
}

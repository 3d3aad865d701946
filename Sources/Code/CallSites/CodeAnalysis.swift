import Bytes
import MachO
import Text

/// Finds the functions of a slice that reach a watched API, and analyses only those.
package struct CodeAnalysis {
    private static let callerRounds = 3
    private static let mostCallers = 24
    private static let mostReferences = 50
    /// A function this short that ends in a call is a thunk or outlined code, in bytes.
    private static let largestThunk = 48

    package private(set) var facts = CodeFacts()
    package private(set) var literals: [CodeFacts.Literal] = []

    private let code: CodeMap
    private var machine: Machine
    /// Keeps the work linear in the size of the code, whatever the code is.
    private var stepsLeft: Int
    private var calls: [Call] = []

    /// `isSecretName` picks the getters whose results are to be reported as literals.
    package static func run(
        on image: Image, imports: Set<String>, phrases: Set<String>, watch: CodeWatch, isSecretName: (ByteView) -> Bool
    )
        -> (
            facts: CodeFacts, literals: [CodeFacts.Literal]
        )
    {
        var mentions = Set(imports.compactMap { $0.withView { watch.symbols[$0] } })
        var selectorSlots: [UInt64: Int] = [:]
        image.forEachSlot(in: ["__objc_selrefs"]) {
            selectorSlots[$0] = watch.selectors[image.cString(at: image.target(at: $0))]
        }
        mentions.formUnion(selectorSlots.values)

        guard let code = CodeMap(image, watch: watch) else {
            var facts = CodeFacts()
            facts.mentions = Set(mentions.map { watch.apis[$0] })
            facts.implementations = MethodIndex(image, watch: watch).watched.map {
                CodeFacts.Implementation(
                    selector: $0.selector.string,
                    function: CodeFunction(address: $0.address, name: $0.name, scope: $0.className.string),
                    result: .unknown)
            }
            return (facts, [])
        }
        var analysis = CodeAnalysis(
            code: code, machine: Machine(code), stepsLeft: 4 * Machine.stepBudget + 2 * code.text.count)
        analysis.facts.isDecoded = true
        analysis.facts.mentions = Set(mentions.map { watch.apis[$0] })
        analysis.findCalls(selectorSlots: selectorSlots, phrases: phrases)
        analysis.readImplementations(isSecretName: isSecretName)
        analysis.nameFunctions()
        return (analysis.facts, analysis.literals)
    }

    private mutating func findCalls(selectorSlots: [UInt64: Int], phrases: Set<String>) {
        let (image, watch) = (code.image, code.watch)
        var scan = ReferenceScan()
        scan.systemCallTag = watch.systemCall
        scan.findsShortStrings =
            image.sections.contains { $0.name.begins(with: "__swift") }
            || image.libraries.contains { $0.includes("libswift") }
        for (slot, api) in selectorSlots { scan.slots.insert(slot, tag: api) }
        image.forEachSlot(in: ["__got", "__auth_got", "__la_symbol_ptr", "__objc_classrefs"]) { slot in
            if case .symbol(let name) = image.pointer(at: slot), let api = watch.symbols[name] {
                scan.slots.insert(slot, tag: api)
            }
        }
        watchStubs(in: &scan)
        scan.run(over: code)
        literals = scan.shortStringEnds.compactMap { address in
            code.shortString(endingAt: address).map { CodeFacts.Literal(text: $0, address: address) }
        }

        var roots: [UInt64: [ReferenceScan.Hit]] = [:]
        let known = phrases.union(literals.map(\.text))
        for hit in scan.hits {
            guard let function = code.function(containing: hit.address) else { continue }
            let api = watch.apis[hit.tag]
            let isTaken = api.kind == .function && !hit.isCall
            let isRepeat = isTaken && facts.references[api]?.last?.function.address == function.lowerBound
            let isReference = (api.isPassive || api.kind == .symbol || isTaken) && !isRepeat
            if isReference,
                facts.references[api]?.count ?? 0 < Self.mostReferences
                    || code.reachingSelectors[function.lowerBound] != nil
            {
                facts.references[api, default: []].append(place(hit.address))
            }
            if !api.isPassive, api.phrases.isEmpty || api.phrases.contains(where: known.contains) {
                roots[function.lowerBound, default: []].append(hit)
            }
        }
        analyse(roots)
    }

    /// A stub counts as its slot.
    private func watchStubs(in scan: inout ReferenceScan) {
        code.forEachStub { stub, symbol, selector in
            if let tag = (selector ?? symbol).flatMap({ scan.slots.members[$0] }) {
                scan.targets.insert(stub, tag: tag)
            }
        }
    }

    /// Analyses each function alone, and then from its callers where that may tell more.
    private mutating func analyse(_ roots: [UInt64: [ReferenceScan.Hit]]) {
        var open: [UInt64: [Call]] = [:]
        for (start, hits) in roots.sorted(by: { $0.key < $1.key }) {
            guard let function = code.function(at: start), !areIdle(hits, in: function) else { continue }
            let found = calls(in: function) { $0.chain.isEmpty }
            if found == nil { facts.unfinished.formUnion(hits.map { code.watch.apis[$0.tag] }) }
            sort(found ?? [], of: function, into: &open)
            if isThunk(function) { open[start] = open[start] ?? [] }
        }
        for _ in 0..<Self.callerRounds where !open.isEmpty {
            machine.followed.formUnion(open.keys)
            open = followCallers(of: open)
        }
        calls += open.sorted { $0.key < $1.key }.flatMap(\.value)
        machine.followed = []
    }

    /// Whether the blocks of these calls alone show that each has a text of no interest.
    private mutating func areIdle(_ hits: [ReferenceScan.Hit], in function: Range<UInt64>) -> Bool {
        guard function.count / 4 <= Machine.stepBudget, stepsLeft > 0,
            hits.allSatisfy({ $0.isCall && code.watch.apis[$0.tag].isTelling != nil })
        else { return false }
        var idle: Set<UInt64> = []
        var pending = hits[...]
        for block in code.flow(of: function).blocks {
            guard let first = pending.first else { break }
            guard first.address < block.end else { continue }
            machine.glance(at: block, of: function)
            stepsLeft -= machine.steps + 50
            for record in machine.records where machine.log[record.call].chain.isEmpty && isIdle(record) {
                idle.insert(machine.log[record.call].address)
            }
            while let hit = pending.first, hit.address < block.end {
                guard idle.contains(hit.address), stepsLeft > 0 else { return false }
                pending.removeFirst()
            }
        }
        return pending.isEmpty
    }

    private func isIdle(_ record: Machine.Record) -> Bool {
        guard let isTelling = code.watch.apis[record.api].isTelling,
            let text = record.arguments.last.flatMap(machine.text)
        else { return false }
        return !isTelling(text)
    }

    private func isThunk(_ function: Range<UInt64>) -> Bool {
        function.count <= Self.largestThunk && code.methods.method(at: function.lowerBound) == nil
    }

    private mutating func sort(_ found: [Call], of function: Range<UInt64>, into open: inout [UInt64: [Call]]) {
        for call in found {
            let isWrapper = function.count <= Machine.largestHelper
            let needsCaller = call.values.contains {
                $0.dependsOnParameter && $0.constantData == nil && $0.texts.isEmpty
            }
            let returnsResult = call.api.tracksUses && isWrapper && call.uses.isEmpty
            if returnsResult || (needsCaller && ((isWrapper && !call.api.isPassive) || call.api.followsCallers)) {
                open[function.lowerBound, default: []].append(call)
            } else {
                calls.append(call)
            }
        }
    }

    private mutating func followCallers(of open: [UInt64: [Call]]) -> [UInt64: [Call]] {
        let targets = open.keys.sorted()
        var scan = ReferenceScan()
        var selectors: [Int: Int] = [:]
        for (tag, start) in targets.enumerated() {
            scan.targets.insert(start, tag: tag)
            if let method = code.methods.method(at: start),
                code.methods.soleImplementation(of: method.selector, in: code.image) == start
            {
                selectors[code.image.offset(of: method.selector)] = tag
            }
        }
        if !selectors.isEmpty {
            code.image.forEachSlot(in: ["__objc_selrefs"]) { slot in
                let text = code.image.target(at: slot).map(code.image.memory)
                if let tag = text.flatMap({ selectors[code.image.offset(of: $0)] }) {
                    scan.slots.insert(slot, tag: tag)
                }
            }
            watchStubs(in: &scan)
        }
        scan.run(over: code)

        var callers: [UInt64: Set<UInt64>] = [:]
        var isCovered = Set<UInt64>()
        for (tag, hits) in Dictionary(grouping: scan.hits, by: \.tag) {
            let starts = hits.compactMap { code.function(containing: $0.address)?.lowerBound }.filter {
                $0 != targets[tag]
            }.uniqued()
            let limit = code.function(at: targets[tag]).map(isThunk) == true ? .max : Self.mostCallers
            for start in starts.prefix(limit) { callers[start, default: []].insert(targets[tag]) }
            if starts.count <= limit { isCovered.insert(targets[tag]) }
        }
        var stillOpen: [UInt64: [Call]] = [:]
        var explained = Set<UInt64>()
        for (start, callees) in callers.sorted(by: { $0.key < $1.key }) {
            guard let function = code.function(at: start) else { continue }
            let sites = Set(callees.flatMap { open[$0] ?? [] }.map(\.address))
            let hasThunk = callees.contains { code.function(at: $0).map(isThunk) == true }
            let found = calls(in: function) {
                sites.contains($0.address) ? !$0.chain.isEmpty : hasThunk && $0.chain.isEmpty
            }
            if found == nil { isCovered.subtract(callees) }
            explained.formUnion((found ?? []).map(\.address))
            sort(found ?? [], of: function, into: &stillOpen)
        }
        for target in targets {
            calls += (open[target] ?? []).filter { !isCovered.contains(target) || !explained.contains($0.address) }
        }
        return stillOpen
    }

    /// Nil if a bound on the work was hit.
    private mutating func calls(in function: Range<UInt64>, where isWanted: (Machine.LoggedCall) -> Bool) -> [Call]? {
        guard run(function).isFinished else { return nil }
        // Where a function's address is taken, each call counts as a sign that it was followed.
        let records = machine.records.filter { record in
            let logged = machine.log[record.call]
            return isWanted(logged)
                && !(logged.chain.isEmpty && isIdle(record) && facts.references[code.watch.apis[record.api]] == nil)
        }
        let tested = records.contains { code.watch.apis[$0.api].tracksUses } ? machine.testedNodes() : []
        return records.map { record in
            let (api, logged) = (code.watch.apis[record.api], machine.log[record.call])
            var call = Call(api: api, name: machine.name(of: logged), place: place(logged.address))
            call.callers = logged.chain.reversed().map(place)
            call.isConditional = logged.condition != 0
            call.receiver = machine.value(of: record.receiver)
            call.values = zip(api.parameters, record.arguments).map { parameter, word in
                if case .integer = parameter.passing {
                    machine.value(of: word, isNumber: true)
                } else {
                    machine.value(of: word)
                }
            }
            if api.tracksUses, stepsLeft > 0 {
                stepsLeft -= machine.graph.nodes.count
                (call.uses, call.conditions) = (
                    machine.uses(of: logged, tested: tested), machine.testedValues(before: logged)
                )
                call.isResultTested = tested[Int(logged.node)]
                call.bitsTested = code.bitsTested(after: logged.address)
            }
            return call
        }
    }

    private mutating func run(_ function: Range<UInt64>) -> (isFinished: Bool, exit: Machine.State?) {
        guard stepsLeft > 0, function.count / 4 <= Machine.stepBudget else { return (false, nil) }
        let exit = machine.analyse(function)
        stepsLeft -= machine.steps + 50
        return (!machine.isExhausted, exit)
    }

    private mutating func result(of start: UInt64, passing: Parameter.Passing) -> Value {
        guard let function = code.function(at: start), let exit = run(function).exit else { return .unknown }
        machine.state = exit
        let word = machine.argument(0, passing)
        if case .integer = passing { return machine.value(of: word, isNumber: true) }
        return machine.value(of: word)
    }

    private mutating func readImplementations(isSecretName: (ByteView) -> Bool) {
        for method in code.methods.watched {
            let result = result(of: method.address, passing: .integer(bits: 1))
            facts.implementations.append(
                CodeFacts.Implementation(
                    selector: method.selector.string, function: CodeFunction(address: method.address), result: result))
        }
        var getters = code.methods.all.filter { isSecretName($0.selector) }.map {
            ($0.selector.string, $0.address, Parameter.Passing.object)
        }
        let symbols = code.image.symbols
        for symbol in symbols where symbol.isDefined && symbols.names.matches("_$s", at: symbol.nameOffset) {
            let name = symbols.name(of: symbol)
            guard
                name.matches("SSvg", at: name.count - 4) || name.matches("SSvgZ", at: name.count - 5)
                    || name.matches("SSvpfi", at: name.count - 6),
                let member = SwiftName(name)?.member, member.withView(isSecretName)
            else { continue }
            getters.append((member, symbol.address, .swiftPair))
        }
        for (name, address, passing) in getters where code.function(at: address)?.count ?? .max <= Machine.largestHelper
        {
            if let text = result(of: address, passing: passing).text {
                literals.append(CodeFacts.Literal(text: text, address: address, owner: name))
            }
        }
    }

    private func place(_ address: UInt64) -> CodePlace {
        CodePlace(
            address: address, function: CodeFunction(address: code.function(containing: address)?.lowerBound ?? address)
        )
    }

    private mutating func nameFunctions() {
        let places = calls.flatMap { [$0.place] + $0.callers } + facts.references.values.joined()
        let names = FunctionNames(
            of: Set(places.map(\.function.address) + facts.implementations.map(\.function.address)), in: code)
        func named(_ place: CodePlace) -> CodePlace {
            CodePlace(address: place.address, function: names[place.function.address])
        }
        facts.references = facts.references.mapValues { $0.map(named) }
        for index in facts.implementations.indices {
            facts.implementations[index].function = names[facts.implementations[index].function.address]
        }
        for var call in calls.sorted(by: { $0.address < $1.address }) {
            (call.place, call.callers) = (named(call.place), call.callers.map(named))
            // Where the compiler moved the call into a nameless scrap, the place that matters is its caller.
            while call.function.name == nil, !call.callers.isEmpty,
                code.function(at: call.function.address).map(isThunk) == true
            {
                call.place = call.callers.removeFirst()
            }
            facts.calls[call.api, default: []].append(call)
        }
    }
}

/// Where a value lies at a call, in ports.
struct Place: Equatable {
    enum Side: Equatable {
        case argument
        case result
        /// Of the closure in `closurePort`.
        case closureParameter
        case closureResult
        /// Of the app's own method.
        case parameter
        /// The call itself, as the key of a cell.
        case call
    }

    var side: Side
    var port = 0
    var count = 1
    /// The port holds the value's address.
    var isIndirect = false
    /// For a value on the stack: where it begins among the overflowing arguments.
    var offset: Int64 = 0
    /// Of an indirect value; zero where it depends on the call's generic arguments.
    var size: Int64 = 0
    var closurePort = 0
    /// How the closure is given.
    var closureForm = ClosureForm.pair
    var isElement = false
    /// A part of an opaque value that models tell apart, such as the URL of a request.
    var member: Int?
    /// It is a binding, and what is meant is the cell behind it.
    var isStored = false
    var reading = Reading.value
    /// The port that holds the length of bytes, or the number of words behind an indirect place.
    var lengthPort: Int?

    enum ClosureForm: Equatable {
        case pair
        case block
        case selector
    }

    func covers(_ port: Int) -> Bool { port >= self.port && port < self.port + count }

    /// One bit for each argument that it takes up.
    var ports: UInt16 {
        side == .argument && port < Port.count ? UInt16(truncatingIfNeeded: (1 << count - 1) << port) : 0
    }
}

/// A way in which data moves at a call.
struct Transfer {
    enum Kind: String {
        /// The value itself moves, with all its structure.
        case moves = "="
        /// The same content, in another type.
        case converts = "as"
        case appends = "+="
        /// The output is a path, of which the inputs are the components.
        case joinsPath = "/="
        /// The output is a format with its blanks filled in.
        case formats = "%"
        /// Anything in the input may be anywhere in the output.
        case derives = "->"
    }

    /// Nil for an output that comes from nothing known.
    let input: Place?
    let kind: Kind
    let output: Place
}

/// How a call makes a collection, which is then read item by item.
struct Builder {
    enum Shape: String {
        /// From C arrays of keys and of values, and a count.
        case pairs
        /// From a C array and a count.
        case items
        /// From values and keys in turn, up to a nil.
        case list
        /// From one key and one value.
        case pair
        /// Adds a key and a value to the first place.
        case insertion
        /// An empty string.
        case nothing
        /// The union of an array's members.
        case optionSet = "option-set"
    }

    let shape: Shape
    let places: [Place]
}

/// What an import or a method of another image does with data: its models, in ports.
final class Summary {
    var receivers: [String] = []
    var transfers: [Transfer] = []
    var sources: [(place: Place, kind: SourceKind)] = []
    var sinks: [(place: Place, kind: SinkKind, label: Place?)] = []
    var loads: [(key: Place, output: Place)] = []
    var stores: [(value: Place, key: Place)] = []
    var treatments: Treatments = []
    var resultClass: String?
    var guardKind: GuardKind?
    var builder: Builder?
    var namingArgument: Place?
    var pair: (value: Place, key: Place)?
    var extracts = false
    var secures = false
    var prompts = false
    var compares = false
    var isZeroWhereEqual = false
    /// It has no model, and is taken to pass its arguments on to its result.
    var isAssumed = false

    /// One bit for each argument through which it writes.
    private(set) var writtenPorts: UInt16 = 0
    /// One bit for each argument that is part of an output.
    private(set) var outputPorts: UInt16 = 0

    private(set) var indirectOutputPorts: UInt16 = 0
    /// It converts, joins or formats something, so that a constant may come out of it.
    private(set) var keepsContent = false
    /// It gives data to a closure.
    private(set) var callsBack = false

    /// It only hands a value on, or joins strings, which a reader of a trace would not look for.
    var isPlumbing: Bool {
        !loads.isEmpty || !stores.isEmpty || transfers.allSatisfy { $0.kind == .moves || $0.kind == .appends }
    }

    var outputs: [Place] { transfers.map(\.output) + sources.map(\.place) + loads.map(\.output) }

    /// One bit for each argument that its models name.
    var namedPorts: UInt16 {
        var ports = transfers.reduce(outputPorts) { $0 | ($1.input?.ports ?? 0) }
        for sink in sinks { ports |= sink.place.ports | (sink.label?.ports ?? 0) }
        for load in loads { ports |= load.key.ports }
        for store in stores { ports |= store.value.ports | store.key.ports }
        return builder?.places.reduce(ports) { $0 | $1.ports } ?? ports
    }

    init(_ models: [Model], shape: CallShape) {
        var passes = false
        var isDescribed = false
        for model in models {
            if case .passes = model.effect { passes = true }
            isDescribed = add(model.effect, shape: shape) || isDescribed
        }
        isAssumed = models.isEmpty
        if passes || !isDescribed {
            transfers = transfers.isEmpty ? shape.defaultTransfers : transfers + shape.defaultTransfers
        }
        keepsContent = transfers.contains { $0.kind != .derives && $0.kind != .moves }
        for transfer in transfers { note(output: transfer.output) }
        for source in sources { note(output: source.place) }
        for load in loads { note(output: load.output) }
        if let result = shape.result, result.side == .argument { writtenPorts |= 1 << result.port }
    }

    private func note(output: Place) {
        outputPorts |= output.ports
        if output.isIndirect { indirectOutputPorts |= output.ports }
        if output.side == .argument, output.port < Port.count { writtenPorts |= 1 << output.port }
        if output.side == .closureParameter { callsBack = true }
    }

    /// Returns whether the effect says what the call does with its arguments.
    private func add(_ effect: Model.Effect, shape: CallShape) -> Bool {
        switch effect {
        case .source(let access, let kind):
            if let place = shape.place(of: access) { sources.append((place, kind)) }
        case .sink(let access, let kind, let label):
            if let place = shape.place(of: access) { sinks.append((place, kind, label.flatMap(shape.place))) }
        case .transfer(let from, let kind, let to):
            if let input = shape.place(of: from), let output = shape.place(of: to) {
                transfers.append(Transfer(input: input, kind: kind, output: output))
            }
        case .load(let key, let into):
            if let key = shape.place(of: key), let output = shape.place(of: into) { loads.append((key, output)) }
        case .store(let value, let key):
            if let value = shape.place(of: value), let key = shape.place(of: key) { stores.append((value, key)) }
        case .passes, .opaque: break
        case .secures: secures = true
        case .compares(let isZero):
            compares = true
            isZeroWhereEqual = isZero
        default:
            annotate(effect, shape: shape)
            return false
        }
        return true
    }

    private func annotate(_ effect: Model.Effect, shape: CallShape) {
        switch effect {
        case .treats(let added): treatments.formUnion(added)
        case .returns(let className): resultClass = className
        case .guards(let kind): guardKind = kind
        case .extracts: extracts = true
        case .pairs(let value, let key):
            if let value = shape.place(of: value), let key = shape.place(of: key) { pair = (value, key) }
        case .prompts: prompts = true
        case .named(let access): namingArgument = shape.place(of: access)
        case .builds(let kind, let accesses): builder = Builder(shape: kind, places: accesses.compactMap(shape.place))
        default: break
        }
    }
}

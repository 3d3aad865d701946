/// The main bounds on the work of the analysis. `docs/code-analysis.md` says what a cut does to a check.
enum Bounds {
    // The budget. A step is one instruction lifted, or one fact solved.

    /// What any binary may spend, however small.
    static let freeSteps = 2_000_000
    /// What the app's own code may spend besides, for each of its instructions.
    static let stepsPerOwnInstruction = 12
    static let stepsPerLibraryInstruction = 2
    /// The app's own code is lifted whole up to this size, and beyond it only as far as the queries reach.
    static let wholeProgramInstructions = 8_000_000
    /// What one function may spend, with all that is inlined into it and every pass over its loops.
    static let stepsPerFunction = 200_000

    // Lifting.

    /// A function with loops is lifted again until no loop turns out to change anything more.
    static let liftingPasses = 6
    /// In instructions. Outlined code keeps to no calling convention, so it has to be inlined.
    static let inlinedStraightLine = 48
    static let inlinedWithBranches = 28
    /// Merged code is inlined where it is given its constants, or the functions that share it would share their data.
    static let inlinedMergedFunction = 3000
    static let inlinedForClosure = 600
    static let inliningDepth = 4
    static let jumpTableCases = 256
    /// The stack slots that are told apart in one function.
    static let frameCells = 1024
    /// In bytes: how far a callee is taken to read or write from a pointer into the stack.
    static let stackObject: Int64 = 1024

    // Solving.

    /// The fields and elements in one access path. What lies deeper is taken as a whole.
    static let pathDepth = 5
    /// The same in C code, whose pointers have no types to keep them apart.
    static let pathDepthInC = 1
    /// The different paths that one value is asked about. Pointer arithmetic in a loop or a recursion makes no end of them.
    static let pathsPerValue = 96
    static let pathsPerValueInC = 6
    /// A function with no call of a runtime within so many functions of it is taken to be C.
    static let runtimeNeighbourhood = 24
    static let longestWithoutRuntime = 512
    /// How deep behind a captured variable a closure's writes are looked for.
    static let aliasDepth = 3
    /// The facts of one summary or query, in the search for classes and in the others.
    static let factsPerClassGoal = 256
    static let factsPerGoal = 4096
    /// The new facts of one query, with all the summaries that it needs.
    static let factsPerClassQuery = 1024
    static let factsPerQuery = 4096
    /// In a library, the steps of one query with all that it lifts, and those of its sinks: once for the injections,
    /// and once for all others.
    static let stepsPerLibraryQuery = 1200
    static let stepsForLibrarySinks = 40_000
    /// What may be lifted to find the users of one function or global. With more, its callers or writers are unknown.
    static let stepsPerSearch = 3000
    /// The facts behind pointers in one function, over all summaries and queries.
    static let factsPerFunction = 24_000
    /// A call with more possible targets than this is unresolved.
    static let callTargets = 32
    /// A message to an object of unknown class may go to this many methods with its selector.
    static let untypedMessageTargets = 4
    /// The functions behind a view's body that are searched for its children.
    static let functionsPerView = 200
    /// The summaries that are visited to collect the definitions of one value.
    static let summariesPerQuery = 600

    // Constants.

    /// The definitions that are looked at to describe one argument.
    static let definitionsPerValue = 120
    static let definitionsPerLibraryValue = 80
    /// A call whose arguments are its function's parameters is reported once for each of so many callers.
    static let callersPerCall = 24
    static let callerDepth = 3
    /// The places that are listed for an API whose arguments are not read.
    static let placesPerAPI = 10_000
    /// In bytes.
    static let literalLength = 16 << 10
    static let collectionItems = 64
}

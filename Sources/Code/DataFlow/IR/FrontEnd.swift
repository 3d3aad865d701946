/// Turns the code of one language or processor into graphs. The solver knows a binary through this alone.
protocol FrontEnd: AnyObject {
    var functionCount: Int { get }
    var instructionCount: Int { get }
    var types: TypeTable { get }
    var callees: CalleeTable { get }

    /// Adds the function's graph, and returns the steps that this took.
    func lift(_ function: FunctionID, into graph: inout Graph) -> Int

    func address(of function: FunctionID) -> UInt64
    /// The function that a call of this constant would run.
    func function(calledThrough address: UInt64) -> FunctionID?
    /// The functions whose code names a function, a global or the offset of a field.
    func referrers(of address: UInt64) -> [FunctionID]
    func senders(of selector: CalleeID) -> [FunctionID]
    /// Whether callers have its code inlined, so that what it does is reported there.
    func isInlined(_ function: FunctionID) -> Bool
    /// Whether it resumes an async function, and so is no function of its own.
    func isContinuation(_ function: FunctionID) -> Bool
    /// Whether it belongs to a C or C++ library, which knows nothing of objects and their fields.
    func isPlainC(_ function: FunctionID) -> Bool
    func role(of function: FunctionID) -> FunctionRole
    /// Whether it is a dictionary's search for a string.
    func hashesString(_ function: FunctionID) -> Bool

    /// What the image holds at an address before it runs.
    func initialValue(at address: UInt64, size: Int) -> Operand
    func isWritable(_ address: UInt64) -> Bool
    func keyPath(at address: UInt64) -> KeyPathPattern?
    /// The string, number or collection that the image holds at an address.
    func literal(at address: UInt64) -> Value.Form
    /// Whether `literal` would give a string.
    func isText(at address: UInt64) -> Bool
    /// Nil where the bytes are not fixed. With no count, they end before a zero.
    func bytes(at address: UInt64, count: Int?) -> [UInt8]?
    func describe(_ function: FunctionID) -> CodeFunction
    func function(containing address: UInt64) -> FunctionID?
    /// The name by which other binaries call it.
    func exportedName(of function: FunctionID) -> String?
}

/// The compiler copies parts of the standard library into a binary. These are treated as the calls that they were.
enum FunctionRole {
    case ordinary
    /// Makes a dictionary or a set of an array literal.
    case collectionLiteral
    /// Makes `Data` of a string or of bytes.
    case dataInitialiser
    /// Reorders an array in place, which puts nothing new into it.
    case sort
}

struct KeyPathPattern {
    /// The same for all patterns that name one property.
    let identity: UInt64
    var getter: FunctionID?
    var setter: FunctionID?
}

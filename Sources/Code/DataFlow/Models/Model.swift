/// One line of a model file: something that an API does with data. `docs/code-analysis.md` has the format.
struct Model: Sendable {
    enum Language: String, Sendable {
        case c
        case objc
        case swift
    }

    enum Effect: Sendable {
        case source(Access, SourceKind)
        /// The label is the argument that says what the data is stored or sent as.
        case sink(Access, SinkKind, label: Access?)
        case transfer(Access, Transfer.Kind, Access)
        /// The arguments reach the result, as is assumed of an API with no model.
        case passes
        /// No data comes out of it.
        case opaque
        case treats(Treatments)
        case returns(className: String)
        /// It reads or writes a cell that a framework keeps, and that the key stands for.
        case load(key: Access, into: Access)
        case store(Access, key: Access)
        /// Its result is what a guard of this kind tests.
        case guards(GuardKind)
        /// It compares its receiver and arguments. Most say true where they match, and some say zero.
        case compares(isZeroWhereEqual: Bool)
        case builds(Builder.Shape, [Access])
        /// Its result is a credential if this argument is named like one.
        case named(by: Access)
        /// It gives a value a name, as a header or a query item does.
        case pairs(Access, key: Access)
        /// It takes a part out of a URL or a message, of which earlier tests say nothing.
        case extracts
        /// It masks what is typed into its receiver.
        case secures
        /// It asks the user before it runs its closure.
        case prompts
    }

    /// For a method that has this effect on some classes only. Empty for all.
    var receivers: [String] = []
    let effect: Effect
}

/// A value at a call, as a model names it.
struct Access: Sendable {
    enum Base: Sendable, Equatable {
        case argument(Int)
        case labelled(String)
        /// The values after a format.
        case variadic
        case receiver
        case result
        /// Where a function of the runtime puts a Swift value.
        case resultAddress
        /// The first floating-point argument or result.
        case floatArgument
        case floatResult
        /// Of the app's own method, which the system calls.
        case parameter(Int)
        /// As a key: the call itself.
        case call
    }

    enum Suffix: Sendable, Equatable {
        case pointee
        case element
        /// A C array, with the argument that counts its pointers.
        case words(Int)
        case member(String)
        /// Of a closure; with no index, any of them.
        case parameter(Int?)
        case result
        /// The cell that a binding stands for.
        case stored
        /// The method that a selector names.
        case method
        case reading(Reading)
    }

    let base: Base
    var suffixes: [Suffix] = []
}

/// How the words of an argument are to be read as a constant.
package enum Reading: Sendable, Equatable {
    /// An object, a Swift string or data, or a collection.
    case value
    case integer(bits: Int)
    case cString
    /// With the argument that holds the length, or else the length itself.
    case bytes(lengthArgument: Int?, length: Int = 0)
}

import JavaScript

/// The names that have a meaning in the language itself, or in what compilers and bundlers write.
struct Vocabulary {
    let apply, arguments, call, concat, eval, prototype: Name
    let hermesInternal, define, run, require, exports, `default`: Name
    let defineProperty, get, key, value, props, state, provider: Name
    let regeneratorSent, regeneratorValue, abrupt, mark, wrap, async: Name
    /// The names of the global object.
    let windows: [Name]
    /// Properties that stand for their object.
    let views: [Name]
    /// Properties that unwrap an event, a reference or a form's control.
    let wrappers: [Name]
    /// Those of the first items of an array.
    let indices: [Name]

    init(_ names: inout StringPool) {
        func name(_ text: String) -> Name { names.intern(text) }
        (apply, arguments, call, concat) = (name("apply"), name("arguments"), name("call"), name("concat"))
        (eval, prototype, hermesInternal) = (name("eval"), name("prototype"), name("HermesInternal"))
        (define, run, require) = (name("__d"), name("__r"), name("require"))
        (exports, `default`, defineProperty) = (name("exports"), name("default"), name("defineProperty"))
        (get, key, value) = (name("get"), name("key"), name("value"))
        (props, state, provider) = (name("props"), name("state"), name("Provider"))
        (regeneratorSent, regeneratorValue, abrupt) = (name("sent"), name("v"), name("abrupt"))
        (mark, wrap, async) = (name("mark"), name("wrap"), name("async"))
        windows = ["window", "globalThis", "self", "global"].map(name)
        views = ["prototype", "searchParams"].map(name)
        wrappers = ["value", "current", "target", "currentTarget", "detail", "nativeEvent", "text"].map(name)
        indices = (0..<256).map { name(String($0)) }
    }
}

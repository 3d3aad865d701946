import Bytes
import Text

/// A mistake in how ipascan was called or configured.
package struct UsageError: Error, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }

    package init(unknown what: String, _ word: String, among known: [String]) {
        let hint =
            word.closest(among: known).map { "; did you mean \($0)?" }
            ?? (known.count <= 12 ? "; use one of \(known.joined(separator: ", "))" : "")
        description = "unknown \(what) '\(word)'" + hint
    }
}

/// Puts the name of the file that a failure concerns before its cause.
package func concerning<R>(_ path: String, _ body: () throws -> R) throws -> R {
    do {
        return try body()
    } catch let error as ReadError {
        throw ReadError(error.code, "\(path): \(error.reason)")
    }
}

/// Turns any failure into a mistake in the configuration, with the name of the setting or file before its cause.
package func configuring<R>(_ name: String, _ body: () throws -> R) throws -> R {
    do {
        return try body()
    } catch {
        throw UsageError("\(name): \(error)")
    }
}

import Bytes
import CVectorscan

/// Regular expressions that Vectorscan searches for all at once.
package final class PatternSet: @unchecked Sendable {
    package struct Expression: Sendable {
        package let text: String
        /// Knowing where a match starts costs speed, and rules out wide repeats.
        package let reportsStart: Bool

        package init(_ text: String, reportsStart: Bool) {
            self.text = text
            self.reportsStart = reportsStart
        }
    }

    fileprivate let database: OpaquePointer

    /// Compiles for the plainest CPU of this architecture, so that the result loads on any other.
    package init(compiling expressions: [Expression]) throws {
        let texts = expressions.map { expression in
            let copy = UnsafeMutableBufferPointer<CChar>.allocate(capacity: expression.text.utf8CString.count)
            _ = copy.initialize(from: expression.text.utf8CString)
            return UnsafePointer(copy.baseAddress)
        }
        defer { for text in texts { text?.deallocate() } }
        let flags = expressions.map { UInt32(HS_FLAG_DOTALL | ($0.reportsStart ? HS_FLAG_SOM_LEFTMOST : 0)) }
        var platform = hs_platform_info_t()
        var database: OpaquePointer?
        var failure: UnsafeMutablePointer<hs_compile_error_t>?
        hs_compile_multi(
            texts, flags, texts.indices.map(UInt32.init), UInt32(texts.count), UInt32(HS_MODE_BLOCK), &platform,
            &database, &failure)
        defer { hs_free_compile_error(failure) }
        guard let database else {
            let cause = failure.map { "pattern \($0.pointee.expression): \(String(cString: $0.pointee.message))" }
            throw ReadError(.malformed, "the search patterns do not compile: \(cause ?? "unknown cause")")
        }
        self.database = database
    }

    /// Nil if another version of Vectorscan wrote the bytes.
    package init?(serialized bytes: ByteView) {
        var database: OpaquePointer?
        hs_deserialize_database(bytes.buffer.baseAddress?.assumingMemoryBound(to: CChar.self), bytes.count, &database)
        guard let database else { return nil }
        self.database = database
    }

    deinit { hs_free_database(database) }

    package var serialized: [UInt8] {
        var bytes: UnsafeMutablePointer<CChar>?
        var count = 0
        hs_serialize_database(database, &bytes, &count)
        defer { free(bytes) }
        return Array(UnsafeRawBufferPointer(start: bytes, count: count))
    }
}

/// Searches with one pattern set. Each thread has its own.
package final class PatternMatcher {
    /// Gets the expression's index and the match's offsets, and returns whether to go on.
    package typealias Handler = (_ expression: Int, _ start: Int, _ end: Int) -> Bool

    private let patterns: PatternSet
    private var scratch: OpaquePointer?

    package init(_ patterns: PatternSet) {
        self.patterns = patterns
        hs_alloc_scratch(patterns.database, &scratch)
    }

    deinit { hs_free_scratch(scratch) }

    package func search(_ bytes: ByteView, _ handler: Handler) throws {
        guard let start = bytes.buffer.baseAddress?.assumingMemoryBound(to: CChar.self) else { return }
        guard let count = UInt32(exactly: bytes.count) else {
            throw ReadError(.unsupported, "4 GiB or more cannot be searched at once")
        }
        let status = withoutActuallyEscaping(handler) { handler in
            withUnsafePointer(to: (handler, 0)) { context in
                hs_scan(
                    patterns.database, start, count, 0, scratch,
                    { expression, start, end, _, context in
                        let handler = context?.assumingMemoryBound(to: (Handler, Int).self).pointee.0
                        return handler?(Int(expression), Int(start), Int(end)) == true ? 0 : 1
                    }, UnsafeMutableRawPointer(mutating: context))
            }
        }
        guard status == HS_SUCCESS || status == HS_SCAN_TERMINATED else {
            throw ReadError(.system, "Vectorscan failed with status \(status)")
        }
    }
}

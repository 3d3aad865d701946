import Bytes
import CSQLite

/// An SQLite connection. Not thread-safe.
final class Database {
    enum Value {
        case text(String?)
        case integer(Int?)
    }

    struct Row {
        fileprivate let statement: OpaquePointer?

        func integer(_ column: Int32) -> Int? {
            sqlite3_column_type(statement, column) == SQLITE_NULL ? nil : Int(sqlite3_column_int64(statement, column))
        }

        func bytes(_ column: Int32) -> [UInt8]? {
            guard let start = sqlite3_column_text(statement, column) else { return nil }
            return Array(UnsafeBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
        }

        func text(_ column: Int32) -> String? { bytes(column).map { String(decoding: $0, as: UTF8.self) } }
    }

    private var handle: OpaquePointer?

    init(at path: String) throws {
        try check(sqlite3_open(path, &handle))
        // A backup may hold a lock for a moment.
        sqlite3_busy_timeout(handle, 10_000)
    }

    deinit { sqlite3_close(handle) }

    /// Whether that is why the last statement failed.
    var isDiskFull: Bool { sqlite3_errcode(handle) == SQLITE_FULL }

    /// Runs statements that have no parameters.
    func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

    func run(_ sql: String, _ values: [Value]) throws { _ = try rows(sql, values) { _ in } }

    func rows<Item>(_ sql: String, _ values: [Value] = [], _ read: (Row) -> Item) throws -> [Item] {
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
        defer { sqlite3_finalize(statement) }
        for (index, value) in zip(Int32(1)..., values) { try check(bind(value, at: index, in: statement)) }
        var items: [Item] = []
        while true {
            let status = sqlite3_step(statement)
            if status == SQLITE_DONE { return items }
            if status != SQLITE_ROW { try check(status) }
            items.append(read(Row(statement: statement)))
        }
    }

    func transaction(_ body: () throws -> Void) throws {
        try execute("BEGIN IMMEDIATE")
        do {
            try body()
            try execute("COMMIT")
        } catch {
            try? execute("ROLLBACK")
            throw error
        }
    }

    private func bind(_ value: Value, at index: Int32, in statement: OpaquePointer?) -> Int32 {
        let makesCopy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        return switch value {
        case .text(let text?):
            sqlite3_bind_text64(statement, index, text, UInt64(text.utf8.count), makesCopy, UInt8(SQLITE_UTF8))
        case .integer(let number?): sqlite3_bind_int64(statement, index, Int64(number))
        case .text(nil), .integer(nil): sqlite3_bind_null(statement, index)
        }
    }

    private func check(_ status: Int32) throws {
        guard status != SQLITE_OK else { return }
        throw ReadError(.system, "the store's database failed: " + String(cString: sqlite3_errmsg(handle)))
    }
}

import Bytes
import CSQLite
import Time

/// What can be bound to a parameter of a statement.
protocol SQLValue {
    func bind(at index: Int32, in statement: OpaquePointer?) -> Int32
}

/// An SQLite connection. Not thread-safe.
final class Database {
    typealias Fields = KeyValuePairs<String, (any SQLValue)?>

    /// Its columns go by name. It is valid only while it is being read.
    struct Row {
        fileprivate let statement: OpaquePointer?
        fileprivate let columns: [String: Int32]

        func integer(_ name: String) -> Int? {
            guard let column = columns[name], sqlite3_column_type(statement, column) != SQLITE_NULL else { return nil }
            return Int(sqlite3_column_int64(statement, column))
        }

        func text(_ name: String) -> String? { buffer(name).map { String(decoding: $0, as: UTF8.self) } }

        func bytes(_ name: String) -> [UInt8]? { buffer(name).map(Array.init) }

        func time(_ name: String) -> Timestamp? { integer(name).map(Timestamp.init(secondsSince1970:)) }

        private func buffer(_ name: String) -> UnsafeBufferPointer<UInt8>? {
            guard let column = columns[name], let start = sqlite3_column_text(statement, column) else { return nil }
            return UnsafeBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
        }
    }

    private var handle: OpaquePointer?

    init(at path: String) throws {
        try check(sqlite3_open(path, &handle))
        // A backup keeps the log from being emptied, and the server should not stand still for all of it.
        sqlite3_busy_timeout(handle, 2000)
    }

    deinit { sqlite3_close(handle) }

    /// Runs statements that have no parameters.
    func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

    func run(_ sql: String, _ values: [(any SQLValue)?]) throws { _ = try rows(sql, values) { _ in } }

    func rows<Item>(_ sql: String, _ values: [(any SQLValue)?] = [], _ read: (Row) -> Item) throws -> [Item] {
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
        defer { sqlite3_finalize(statement) }
        for (index, value) in zip(Int32(1)..., values) {
            try check(value?.bind(at: index, in: statement) ?? sqlite3_bind_null(statement, index))
        }
        var columns: [String: Int32] = [:]
        for column in 0..<sqlite3_column_count(statement) {
            columns[sqlite3_column_name(statement, column).map { String(cString: $0) } ?? ""] = column
        }
        var items: [Item] = []
        while true {
            let status = sqlite3_step(statement)
            if status == SQLITE_DONE { return items }
            if status != SQLITE_ROW { try check(status) }
            items.append(read(Row(statement: statement, columns: columns)))
        }
    }

    /// The result of a query for one number.
    func integer(_ sql: String, _ values: [(any SQLValue)?] = []) throws -> Int {
        try rows(sql, values) { Int(sqlite3_column_int64($0.statement, 0)) }.first ?? 0
    }

    /// - Returns: The new row's id.
    @discardableResult
    func insert(into table: String, _ fields: Fields) throws -> Int {
        let names = fields.map(\.key).joined(separator: ", ")
        let slots = fields.map { _ in "?" }.joined(separator: ", ")
        try run("INSERT INTO \(table) (\(names)) VALUES (\(slots))", fields.map(\.value))
        return Int(sqlite3_last_insert_rowid(handle))
    }

    func update(_ table: String, id: Int, _ fields: Fields) throws {
        let assignments = fields.map { $0.key + " = ?" }.joined(separator: ", ")
        try run("UPDATE \(table) SET \(assignments) WHERE id = ?", fields.map(\.value) + [id])
    }

    func transaction<R>(_ body: () throws -> R) throws -> R {
        try execute("BEGIN IMMEDIATE")
        do {
            let result = try body()
            try execute("COMMIT")
            return result
        } catch {
            try? execute("ROLLBACK")
            throw error
        }
    }

    private func check(_ status: Int32) throws {
        guard status != SQLITE_OK else { return }
        throw ReadError(.system, "the store's database failed: " + String(cString: sqlite3_errmsg(handle)))
    }
}

extension ReadError {
    var isDatabaseFull: Bool { reason.hasSuffix(String(cString: sqlite3_errstr(SQLITE_FULL))) }
}

extension String: SQLValue {
    func bind(at index: Int32, in statement: OpaquePointer?) -> Int32 {
        let makesCopy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        return sqlite3_bind_text64(statement, index, self, UInt64(utf8.count), makesCopy, UInt8(SQLITE_UTF8))
    }
}

extension Int: SQLValue {
    func bind(at index: Int32, in statement: OpaquePointer?) -> Int32 {
        sqlite3_bind_int64(statement, index, Int64(self))
    }
}

extension Bool: SQLValue {
    func bind(at index: Int32, in statement: OpaquePointer?) -> Int32 { (self ? 1 : 0).bind(at: index, in: statement) }
}

extension Timestamp: SQLValue {
    func bind(at index: Int32, in statement: OpaquePointer?) -> Int32 {
        secondsSince1970.bind(at: index, in: statement)
    }
}

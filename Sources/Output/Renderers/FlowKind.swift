import Report

/// What people call the ends of a flow. A kind of a later version keeps its own name.
enum FlowKind {
    /// What an attacker controls comes first, and then what is private.
    private static let sources: KeyValuePairs<String, String> = [
        "link": "Deep link", "page": "Web page", "socket": "Socket", "network": "Response", "document": "Document",
        "pasteboard": "Pasteboard", "input": "Text field", "password": "Password", "keychain": "Keychain",
        "secret": "Credential", "location": "Location", "contacts": "Contacts", "health": "Health data",
        "device-id": "Device ID", "constant": "Constant",
    ]
    private static let sinks: KeyValuePairs<String, String> = [
        "web-content": "Web view", "script": "JavaScript", "open-url": "Opened URL", "file-path": "File path",
        "sql": "SQL query", "unarchive": "Unarchiver", "file": "File", "defaults": "UserDefaults",
        "keychain": "Keychain", "database": "Database", "log": "Log", "pasteboard": "Pasteboard", "url": "URL",
        "request": "Request", "hash": "Hash", "crypto-key": "Crypto key",
    ]

    static func name(ofSource kind: String) -> String { sources.first { $0.key == kind }?.value ?? kind }

    static func name(ofSink kind: String) -> String { sinks.first { $0.key == kind }?.value ?? kind }

    static func rank(of flow: FlowRecord) -> (Int, Int) {
        (
            sources.firstIndex { $0.key == flow.source } ?? sources.count,
            sinks.firstIndex { $0.key == flow.sink } ?? sinks.count
        )
    }
}

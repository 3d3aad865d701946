import Bytes
import Components
import Container
import Documents
import Text

/// So that whoever can make an `AuditContext` can name what goes into it.
package typealias Advisories = Components.Advisories

extension Advisories {
    /// Reads the OSV records in a folder, a zip or one JSON file. A record that cannot be read is an error, because
    /// skipping it could hide a match.
    package init(loading path: String) throws {
        self.init()
        let limits = Limits()
        let reader = EntryReader(limits: limits)
        let records = try FileEntry.all(at: path, limits: limits).filter { entry in
            entry.path.fileExtension == "json" && !entry.path.pathComponents.contains { $0.begins(with: ".") }
        }
        guard !records.isEmpty else { throw ReadError(.malformed, "it holds no OSV records (.json files)") }
        for entry in records {
            do {
                let document =
                    entry.isLink
                    ? try FileEntry.all(at: path.appending(path: entry.path), limits: limits).first ?? entry : entry
                for record in try reader.withContents(of: document, { try PlistValue(json: $0, limits: limits) }).items
                {
                    try add(record)
                }
            } catch {
                throw ReadError(ReadError(error).code, "\(entry.path): \(ReadError(error).reason)")
            }
        }
    }
}

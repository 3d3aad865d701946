import Bytes
import CPlatform
import CZip
import Platform
import Text

extension Folder {
    /// Writes a zip of the folder at `path`, under the folder's own name. The same contents give the same bytes.
    package static func pack(_ path: String, named name: String, into archivePath: String, limits: Limits) throws {
        let listing = try Listing(folder: Folder(path), limits: limits)
        if let gap = listing.limitations.first(where: \.isFatal) {
            throw ReadError(.system, "\(gap.path): \(gap.reason)")
        }
        guard !listing.entries.isEmpty else { throw ReadError(.notAnApp, "not an iOS app: the folder is empty") }
        guard let archive = zip_open(archivePath, ZIP_CREATE | ZIP_EXCL, nil) else {
            throw ReadError(.system, "\(archivePath) cannot be made")
        }
        do {
            for entry in listing.entries {
                try entry.add(to: archive, as: name.appending(path: entry.path), under: path)
            }
            guard zip_close(archive) == 0 else { throw packingError(of: archive) }
        } catch {
            zip_discard(archive)
            throw error
        }
    }
}

extension FileEntry {
    fileprivate func add(to archive: OpaquePointer, as name: String, under root: String) throws {
        let source: OpaquePointer?
        if case .folder(_, let route) = storage {
            let place =
                root.utf8.map(CChar.init(truncatingIfNeeded:))
                + route.flatMap { [0x2f] + $0.bytes.map(CChar.init(truncatingIfNeeded:)) }
            source = zip_source_file(archive, place + [0], 0, -1)
        } else {
            let target = try head().withView(\.string)
            source = zip_source_buffer(archive, strdup(target), UInt64(target.utf8.count), 1)
        }
        guard let source else { throw packingError(of: archive) }
        guard let index = UInt64(exactly: zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8)) else {
            zip_source_free(source)
            throw packingError(of: archive)
        }
        let (mode, midnight, firstOf1980): (UInt32, UInt16, UInt16) = (isLink ? 0o120777 : 0o100644, 0, 0x21)
        zip_file_set_external_attributes(archive, index, 0, UInt8(ZIP_OPSYS_UNIX), mode << 16)
        zip_file_set_dostime(archive, index, midnight, firstOf1980, 0)
        zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1)
    }
}

private func packingError(of archive: OpaquePointer) -> ReadError {
    ReadError(.system, "the folder cannot be zipped: " + String(cString: zip_strerror(archive)))
}

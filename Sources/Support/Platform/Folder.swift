import Bytes
import CPlatform
import Text

/// An open folder. Nothing reached through it follows a symbolic link, or a name that leads elsewhere.
package struct Folder: Sendable {
    /// A name as the file system has it, which need not be UTF-8.
    package struct Name: Sendable {
        let characters: [CChar]

        init(_ name: UnsafePointer<CChar>) {
            characters = Array(UnsafeBufferPointer(start: name, count: strlen(name) + 1))
        }

        package init(_ name: String) { characters = Array(name.utf8CString) }

        package var bytes: [UInt8] { characters.dropLast().map(UInt8.init(bitPattern:)) }
        package var text: String { String(decoding: bytes, as: UTF8.self) }

        /// For the system, which would end the name at a NUL, and take `..` or a slash as a way out.
        fileprivate var checked: [CChar] {
            get throws {
                guard text != "..", !bytes.contains(where: { $0 == 0 || $0.is("/") }) else {
                    throw ReadError(.malformed, "its name is not safe to write")
                }
                return characters
            }
        }
    }

    private let file: File

    private init(_ file: File) { self.file = file }

    package init(_ path: String) throws { file = try File(path, in: AT_FDCWD, flags: O_RDONLY | O_DIRECTORY) }

    /// Opens the folder, first making it and its parents where they are missing.
    package init(creating path: String) throws {
        var partial = path.begins(with: "/") ? "/" : ""
        for component in path.pathComponents {
            partial += component + "/"
            if FileStatus(of: partial) == nil, mkdir(partial, 0o777) != 0, ipascan_errno() != EEXIST {
                throw ReadError.lastSystemError
            }
        }
        try self.init(path)
    }

    /// Its entries, ordered by name.
    package func children() throws -> [(name: Name, status: FileStatus)] {
        guard let stream = fdopendir(ipascan_open(file.descriptor, ".", O_RDONLY | O_DIRECTORY, 0)) else {
            throw ReadError.lastSystemError
        }
        defer { closedir(stream) }
        var children: [(name: Name, status: FileStatus)] = []
        while let entry = readdir(stream) {
            let name = Name(ipascan_entry_name(entry))
            if strcmp(name.characters, ".") == 0 || strcmp(name.characters, "..") == 0 { continue }
            var status = stat()
            guard fstatat(file.descriptor, name.characters, &status, AT_SYMLINK_NOFOLLOW) == 0 else {
                throw ReadError.lastSystemError
            }
            children.append((name, FileStatus(status)))
        }
        return children.sorted { strcmp($0.name.characters, $1.name.characters) < 0 }
    }

    package func folder(_ name: Name, creating: Bool = false) throws -> Folder {
        if creating, try mkdirat(file.descriptor, name.checked, 0o777) != 0, ipascan_errno() != EEXIST {
            throw ReadError.lastSystemError
        }
        return Folder(try File(name.checked, in: file.descriptor, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW))
    }

    package func open(_ name: Name) throws -> File {
        try File(name.checked, in: file.descriptor, flags: O_RDONLY | O_NOFOLLOW | O_NONBLOCK)
    }

    /// Fails rather than replace anything.
    package func create(_ name: Name) throws -> File {
        try File(name.checked, in: file.descriptor, flags: O_WRONLY | O_CREAT | O_EXCL)
    }

    package func remove(_ name: Name) { unlinkat(file.descriptor, name.characters, 0) }

    package func createLink(_ name: Name, to target: String) throws {
        guard try symlinkat(target, file.descriptor, name.checked) == 0 else { throw ReadError.lastSystemError }
    }

    package func linkTarget(_ name: Name) throws -> [UInt8] {
        var target = [CChar](repeating: 0, count: 4096)
        let length = readlinkat(file.descriptor, name.characters, &target, target.count)
        guard length >= 0 else { throw ReadError.lastSystemError }
        return target.prefix(length).map(UInt8.init(bitPattern:))
    }
}

extension File {
    /// Writes `name` whole or not at all. A device or a pipe is written through, since a rename would replace it.
    package static func writeAtomically(_ text: String, to name: String) throws {
        try text.withView { try writeAtomically($0, to: name) }
    }

    package static func writeAtomically(_ bytes: ByteView, to name: String) throws {
        // A link stays a link. One such as /dev/stdout stands for an open file, whatever it leads to.
        let isOpenFile = name.begins(with: "/dev/") || name.begins(with: "/proc/")
        let path = isOpenFile ? name : Environment.absolutePath(name) ?? name
        if let existing = FileStatus(of: path, followingLinks: false), existing.kind != .file {
            return try File(path, in: AT_FDCWD, flags: O_WRONLY | O_CREAT | O_TRUNC).write(bytes)
        }
        let folder = path.removing(suffix: path.fileName) ?? ""
        let draft = folder + "\(draftPrefix)\(getpid())-\(UInt32.random(in: 0 ... .max)).tmp"
        try Signals.deferringInterruption {
            do {
                let file = try File(draft, in: AT_FDCWD, flags: O_WRONLY | O_CREAT | O_EXCL)
                try file.write(bytes)
                // A network file system tells of a full disk only on closing.
                let isFlushed = withExtendedLifetime(file) { close(dup(file.descriptor)) == 0 }
                guard isFlushed, rename(draft, path) == 0 else { throw ReadError.lastSystemError }
            } catch {
                unlink(draft)
                throw error
            }
        }
    }

    /// Whether it is the name of what `writeAtomically` leaves behind when it is killed outright.
    package static func isDraft(_ name: String) -> Bool { name.begins(with: draftPrefix) && name.ends(with: ".tmp") }

    private static let draftPrefix = ".ipascan-"
}

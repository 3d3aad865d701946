import Bytes

extension Image {
    /// In hexadecimal. The linker gives each build its own, and dsymutil copies it to the dSYM.
    package var uuid: String? { command(.uuid)?.bytes.clamped(from: 8, to: 24).hex }
}

extension MachOFile {
    /// What the first bytes of a thin file say of it. Nil for a fat one, or if they hold no UUID.
    package static func identity(fromHead head: ByteView) -> (fileType: Header.FileType, uuid: String)? {
        var reader = ByteReader(head)
        guard let header = try? Header(parsing: &reader) else { return nil }
        for _ in 0..<header.commandCount {
            guard let command = try? LoadCommand(parsing: &reader) else { return nil }
            if command.kind == .uuid { return (header.fileType, command.bytes.clamped(from: 8, to: 24).hex) }
        }
        return nil
    }
}

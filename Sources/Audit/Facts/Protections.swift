import Text

// Whether a slice has each compiler protection, or nil where it has no code that would need it.
extension SliceFacts {
    /// `memcpy` and `memset` are left out, since compilers call them for any structure.
    private static let bufferWriters = [
        "gets", "strcpy", "strncpy", "strlcpy", "strcat", "strncat", "strlcat", "sprintf", "snprintf", "vsprintf",
        "vsnprintf", "sscanf", "fscanf", "fgets", "fread", "read", "recv", "recvfrom", "readlink", "realpath", "getcwd",
    ]

    package var bufferFunctions: [String] {
        Self.bufferWriters.filter { imports.contains("_\($0)") || imports.contains("___\($0)_chk") }
    }

    package var canary: Bool? {
        if imports.contains("___stack_chk_fail") || imports.contains("___stack_chk_guard") { return true }
        return languages.isDisjoint(with: [.c, .cxx, .objectiveC]) || bufferFunctions.isEmpty ? nil : false
    }

    /// Newer compilers may import only the forms of retain and release that take another register.
    package var arc: Bool? {
        guard languages.contains(.objectiveC) else { return nil }
        return hasClassCompiledWithARC || imports.contains("_objc_storeStrong") || imports.contains("_objc_release")
            || imports.contains { $0.begins(with: "_objc_retain") || $0.begins(with: "_objc_release_x") }
    }
}

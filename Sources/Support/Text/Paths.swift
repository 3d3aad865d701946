import Bytes

// Paths inside an app use "/", and the app's own folder is "".
extension String {
    package var pathComponents: [String] { pieces(separatedBy: "/") }

    package var fileName: String {
        withView { $0.clamped(from: $0.startOfRun(before: $0.count) { !$0.is("/") }).string }
    }

    package var parentPath: String {
        withView { $0.clamped(from: 0, to: $0.startOfRun(before: $0.count) { !$0.is("/") } - 1).string }
    }

    /// The path itself, then each folder above it, ending with "".
    package var lineage: some Sequence<String> { sequence(first: self) { $0.isEmpty ? nil : $0.parentPath } }

    /// In lower case, without the dot.
    package var fileExtension: String {
        withView { path in
            let start = path.startOfRun(before: path.count) { !$0.is("/") && !$0.is(".") }
            guard path.peek(start - 1).is(".") else { return "" }
            let ending = path.clamped(from: start)
            return ending.contains(where: \.isUppercase) ? ending.string.asciiLowercased : ending.string
        }
    }

    package var fileStem: String {
        let name = fileName
        let length = name.fileExtension.utf8.count
        return length == 0 ? name : name.withView { $0.clamped(from: 0, to: $0.count - length - 1).string }
    }

    package func appending(path: String) -> String { isEmpty ? path : path.isEmpty ? self : self + "/" + path }

    package func relative(to folder: String) -> String? { folder.isEmpty ? self : removing(prefix: folder + "/") }

    /// The path with `.` and `..` resolved, or nil if it climbs above where it starts.
    package var resolvedPath: String? {
        var kept: [String] = []
        for component in pathComponents where component != "." {
            if component != ".." {
                kept.append(component)
            } else if kept.popLast() == nil {
                return nil
            }
        }
        return kept.joined(separator: "/")
    }
}

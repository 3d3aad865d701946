import Bytes
import Text

/// Turns the paths of a build machine into those of a repository, and picks the line that a developer would look for.
package struct SourceTree: Sendable {
    /// The folders into which package managers check code out.
    private static let dependencyFolders = [
        "/SourcePackages/checkouts/", "/.build/checkouts/", "/Carthage/Checkouts/", "/node_modules/", "/Pods/",
    ]
    private static let systemFolders = [".sdk/", ".xctoolchain/", "/usr/include/", "/swift-generated-sources/"]

    private let roots: [String]

    /// Without a `root`, a file is named from the outermost of the `folders` that the compiler ran in.
    package init(root: String?, folders: Set<String>) {
        let own = folders.filter { $0.begins(with: "/") && !Self.isDependency($0 + "/") }.map(Self.normalised)
        let guessed = own.compactMap(Self.gitHubWorkspace) + own
        roots = (root.map { [Self.normalised($0)] } ?? []) + guessed.filter { $0 != "/" }.sorted()
    }

    /// The innermost frame in the app's own files, or else in a dependency's. Its file is named from the root.
    package func best(of frames: [DebugInfo.Frame]) -> DebugInfo.Frame? {
        let written = frames.filter { $0.line > 0 && Self.isWrittenByHand($0.file) }.map { frame in
            var frame = frame
            frame.file = name(of: Self.normalised(frame.file))
            return frame
        }
        return written.first { !$0.file.begins(with: "/") && !Self.isDependency("/" + $0.file) } ?? written.first
    }

    /// It stays absolute if it lies in no root and in no dependency.
    private func name(of file: String) -> String {
        if let relative = roots.lazy.compactMap(file.relative).first { return relative }
        let start = file.withView { path in
            Self.dependencyFolders.compactMap { $0.withView { path.offset(of: $0) } }.min()
        }
        return start.map { start in file.withView { $0.clamped(from: start + 1).string } } ?? file
    }

    private static func normalised(_ path: String) -> String {
        path.resolvedPath.map { (path.begins(with: "/") ? "/" : "") + $0 } ?? path
    }

    /// GitHub Actions checks a repository out as `work/NAME/NAME`, and the project may lie deeper.
    private static func gitHubWorkspace(around folder: String) -> String? {
        let steps = folder.pathComponents
        let start = steps.indices.dropLast(2).first {
            ["work", "_work"].contains(steps[$0]) && steps[$0 + 1] == steps[$0 + 2]
        }
        return start.map { "/" + steps[...($0 + 2)].joined(separator: "/") }
    }

    private static func isDependency(_ path: String) -> Bool { dependencyFolders.contains(where: path.includes) }

    /// Not `<compiler-generated>`, a macro's expansion, a name that bitcode hid, or a file of Apple's.
    private static func isWrittenByHand(_ file: String) -> Bool {
        !file.isEmpty && !["<", "@__swiftmacro", "__hidden#"].contains(where: file.fileName.begins)
            && file.fileExtension != "swiftinterface" && !systemFolders.contains(where: file.includes)
    }
}

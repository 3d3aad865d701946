import Bytes
import Documents
import Text

/// Reads the outlets of compiled nibs and storyboards.
///
/// A storyboard keeps each scene in two nibs. That of the view has the outlets, with a placeholder for their owner. That
/// of the controller names the view's nib, and says what each placeholder stands for.
package enum Nib {
    /// What one file says.
    package struct Contents: Sendable {
        /// Each with the placeholder that owns it, if its owner is not in this file.
        fileprivate var outlets: [(outlet: Outlet, placeholder: String?)] = []
        /// For the name of another nib, the class behind each of its placeholders.
        fileprivate var owners: [String: [String: String]] = [:]

        package init(parsing bytes: ByteView, limits: Limits) throws {
            try limits.require(bytes.count, within: .documentSize, "the nib's size")
            try read(bytes, limits: limits, depth: 0)
        }
    }

    fileprivate static let filesOwner = "IBFilesOwner"
    fileprivate static let deepestNesting = 2

    package static func isAnnounced(by head: ByteView) -> Bool {
        NIBArchive.isAnnounced(by: head) || head.matches("bplist")
    }

    /// A nib is one file, or a folder with a file for each range of iOS versions.
    package static func canBe(at path: String) -> Bool { path.fileExtension == "nib" }

    /// Those of one file alone. A damaged file has none.
    package static func outlets(in bytes: ByteView) -> [Outlet] {
        guard let contents = try? Contents(parsing: bytes, limits: Limits()) else { return [] }
        return outlets(in: [("", contents)])
    }

    /// Those of all files, each once, with the owners that the other nibs of their storyboard name.
    package static func outlets(in files: [(path: String, contents: Contents)]) -> [Outlet] {
        var owners: [String: [String: String]] = [:]
        for (path, contents) in files {
            let folder = nibPath(of: path).parentPath
            for (name, classes) in contents.owners { owners[folder.appending(path: name + ".nib")] = classes }
        }
        let all = files.flatMap { path, contents in
            let classes = owners[nibPath(of: path)] ?? [:]
            return contents.outlets.map { outlet, placeholder in
                var outlet = outlet
                if let placeholder { outlet.ownerClass = classes[placeholder] ?? "" }
                return outlet
            }
        }
        return all.uniqued()
    }

    private static func nibPath(of file: String) -> String { canBe(at: file.parentPath) ? file.parentPath : file }
}

extension Nib.Contents {
    fileprivate mutating func read(_ bytes: ByteView, limits: Limits, depth: Int) throws {
        let graph =
            NIBArchive.isAnnounced(by: bytes)
            ? try NIBArchive(bytes).graph() : ObjectGraph(keyedArchive: try PlistValue(parsing: bytes, limits: limits))
        // A crafted nib could have all its objects share one long list.
        var listsRead: Set<Int> = []
        func elements(_ key: ObjectGraph.Key, of object: ObjectGraph.Object) -> [ObjectGraph.Object] {
            guard let list = object.references[key], listsRead.insert(list).inserted else { return [] }
            return graph[list]?.elements.map { graph[$0] ?? ObjectGraph.Object() } ?? []
        }
        for object in graph.objects {
            if object.className == "UIRuntimeOutletConnection", let view = graph.object(.destination, of: object) {
                addOutlet(object, to: view, in: graph)
            } else if object.className == "UIRuntimeOutletCollectionConnection" {
                for view in elements(.destination, of: object) { addOutlet(object, to: view, in: graph) }
            } else if let name = graph.text(.nibName, of: object) {
                addOwners(of: name, controller: object, table: elements(.externalObjects, of: object), in: graph)
            }
        }
        for nested in graph.nested where depth < Nib.deepestNesting {
            try nested.withView { try read($0, limits: limits, depth: depth + 1) }
        }
    }

    private mutating func addOutlet(
        _ connection: ObjectGraph.Object, to view: ObjectGraph.Object, in graph: ObjectGraph
    ) {
        guard let owner = graph.object(.source, of: connection), let name = graph.text(.label, of: connection),
            view.references[.placeholder] == nil
        else { return }
        // UIKit wires up a scene and its segues with outlets of its own.
        guard name != "sceneViewController", !owner.className.begins(with: "UIStoryboard") else { return }
        let outlet = Outlet(
            ownerClass: graph.runtimeClass(of: owner), name: name, viewClass: graph.runtimeClass(of: view),
            baseClass: graph.text(.originalClassName, of: view) ?? view.className, isSecure: view.isSecure)
        outlets.append((outlet, graph.text(.placeholder, of: owner)))
    }

    private mutating func addOwners(
        of nib: String, controller: ObjectGraph.Object, table: [ObjectGraph.Object], in graph: ObjectGraph
    ) {
        var classes = [Nib.filesOwner: graph.runtimeClass(of: controller)]
        for index in stride(from: 1, to: table.count, by: 2) where table[index].references[.placeholder] == nil {
            if let placeholder = table[index - 1].text { classes[placeholder] = graph.runtimeClass(of: table[index]) }
        }
        owners[nib] = classes
    }
}

import Bytes
import Components
import Container
import Text

extension AppFacts {
    /// Gives versions to what was seen in the build. Nothing is listed merely because a lock file has it.
    package mutating func apply(_ lockFiles: [LockFile]) {
        for lockFile in lockFiles {
            let conflicts = lockFile.apply(to: &components)
            components += swiftPackages(in: lockFile)
            guard let first = conflicts.first else { continue }
            let others = conflicts.count > 1 ? ", and differs in \(conflicts.count - 1) more" : ""
            limitations.append(Limitation(lockFile.name, "it may be from another build: \(first)\(others)"))
            doubtfulLockFile = doubtfulLockFile ?? lockFile.name
        }
        if !lockFiles.isEmpty { components.sort { $0.name.asciiLowercased < $1.name.asciiLowercased } }
    }

    /// Those that the catalogue does not know, by their modules.
    private func swiftPackages(in lockFile: LockFile) -> [Component] {
        var listed = Set(components.compactMap(\.swiftPackage?.asciiLowercased))
        return auditedBinaries.flatMap { binary in
            binary.preferredSlice.swiftModules.sorted().compactMap { module -> Component? in
                guard binary.origin.owner == .app, module != binary.path.fileName,
                    binary.linkedCode.origin(ofScope: module) == nil, let pin = lockFile.package(named: module),
                    listed.insert(pin.name.asciiLowercased).inserted
                else { return nil }
                var component = Component(
                    name: pin.name.fileName, registry: nil,
                    .init(.linked, at: binary.path, "the Swift module \(module)"))
                component.adopt(pin, from: lockFile.name)
                return component
            }
        }
    }
}

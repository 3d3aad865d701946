import Bytes
import Components
import DataFlow
import Facts
import MachO
import Text

// The linker lays out the app's own files first, and then each library's together. Stripping changes none of that.
extension LinkedCode {
    init(in image: Image, _ slice: SliceFacts, components: LinkedComponents) {
        let sdks = components.all.filter { $0.marks.contains { $0.kind == .linked } }.compactMap(\.sdk)
        self.init(sdks: sdks, swiftModules: slice.swiftModules)
        for (module, component) in components.modules { scopes[module] = Self.origin(ofPod: component) }
        if !components.pods.isEmpty { claimClasses(slice.objCClassNames, between: components.pods) }
        var found = scopes.isEmpty ? [] : spansBetweenTypes(in: image)
        if !components.literals.isEmpty {
            let ranges = LibraryExtent.ranges(ofLibrariesWith: components.literals.map(\.addresses), in: image)
            for (library, ranges) in zip(components.literals, ranges) {
                found += ranges.map { Span($0, Origin(.thirdParty, component: library.sdk.name)) }
            }
        }
        setSpans(found)
    }

    /// Teams also build their own modules as pods.
    private static func origin(ofPod pod: Component) -> Origin {
        let isPublished = pod.sdk != nil || pod.isIn(registry: "pub") || pod.isIn(registry: "npm")
        return Origin(isPublished ? .thirdParty : .unknown, component: pod.name)
    }

    /// For what lies between two libraries, and is one's or the other's.
    private static func origin(between first: Origin, _ second: Origin) -> Origin {
        first == second ? first : Origin(first.owner == second.owner ? first.owner : .unknown)
    }

    /// A pod's files are linked in alphabetical order, so its empty class lies somewhere among its other classes.
    private mutating func claimClasses(_ classes: [String], between pods: [String: Component]) {
        let places = classes.indices.filter { pods[classes[$0]] != nil }
        guard let first = places.first, let last = places.last else { return }
        let isFlutter = pods.values.contains { $0.isIn(registry: "pub") }
        let start = isFlutter ? Self.startOfPlugins(in: classes, before: first) : first
        // The target's own class follows the last pod, unless the project links something else before it.
        let target = classes[last...].dropFirst().firstIndex(where: LinkedComponents.isPodClass)
        let end = isFlutter ? target ?? last + 1 : last + 1

        var anchors: [(index: Int, origin: Origin)] = []
        for index in start..<end {
            let name = classes[index]
            let previous = places.lastIndex(atMost: index) ?? 0
            let neighbours = places[previous...].prefix(2).compactMap { pods[classes[$0]] }
            let known = pods[name].map(Self.origin(ofPod:)) ?? origin(ofScope: name)
            let namesake = neighbours.filter { Self.letters(of: name).includes(Self.letters(of: $0.name)) }
                .max { $0.name.utf8.count < $1.name.utf8.count }
            // The catalogue's prefix FLTFirebase fits the classes of all Firebase plug-ins.
            if let origin = scopes[name] ?? namesake.map(Self.origin(ofPod:)) ?? known {
                anchors.append((index, origin))
            }
        }
        let anchorPlaces = anchors.map(\.index)
        for index in start..<end {
            let before = anchors[anchorPlaces.lastIndex(atMost: index) ?? 0]
            let after = anchors[min(anchorPlaces.firstIndex(atLeast: index), anchors.count - 1)]
            scopes[classes[index]] = Self.origin(between: before.origin, after.origin)
        }
    }

    /// The first plug-in's earlier classes run in alphabetical order from Flutter's generated one, which is the app's.
    private static func startOfPlugins(in classes: [String], before firstPod: Int) -> Int {
        guard let generated = classes[..<firstPod].lastIndex(of: "GeneratedPluginRegistrant") else { return firstPod }
        var start = firstPod
        var later = classes[firstPod].removing(prefix: "PodsDummy_")?.asciiLowercased ?? ""
        while start - 1 > generated, classes[start - 1].asciiLowercased < later, classes[start - 1] != "AppDelegate" {
            start -= 1
            later = classes[start].asciiLowercased
        }
        return start
    }

    private static func letters(of name: String) -> String {
        String(decoding: name.utf8.filter(\.isAlphanumeric).map(\.lowercased), as: UTF8.self)
    }

    /// Closures, helpers and C functions have no name in a stripped binary, but lie between the types of their library.
    private func spansBetweenTypes(in image: Image) -> [Span] {
        var anchors: [(address: UInt64, origin: Origin?)] = []
        for definition in image.objCClasses where !definition.isSwift {
            let methods = definition.instanceMethods.isEmpty ? definition.classMethods : definition.instanceMethods
            let owner = origin(ofScope: definition.name.string)
            // The linker may have replaced a trivial method with its twin elsewhere, so the middle one of three stands
            // for the class.
            guard methods.count >= (owner == nil ? 1 : 3) else { continue }
            let samples = [0, methods.count / 2, methods.count - 1].map { methods[$0].address }
            anchors.append((samples.sorted()[1], owner))
        }
        for (module, accessor) in image.swiftTypeAccessors where !module.matches("__C") {
            anchors.append((accessor, scopes[module.string]))
        }
        anchors.sort { $0.address < $1.address }
        var found: [Span] = []
        for (low, high) in zip(anchors, anchors.dropFirst()) {
            guard let first = low.origin, let second = high.origin else { continue }
            let origin = Self.origin(between: first, second)
            let continued = found.last.flatMap { $0.origin == origin && $0.range.upperBound == low.address ? $0 : nil }
            if continued != nil { found.removeLast() }
            found.append(Span((continued?.range.lowerBound ?? low.address)..<high.address, origin))
        }
        return found
    }
}

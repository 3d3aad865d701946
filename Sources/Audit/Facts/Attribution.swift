import Bytes
import Components
import DataFlow
import ScriptFlow
import Text

/// Which parts of a binary came from static libraries.
package struct LinkedCode: Sendable {
    package struct Span: Sendable {
        package let range: Range<UInt64>
        package let origin: Origin

        package init(_ range: Range<UInt64>, _ origin: Origin) {
            self.range = range
            self.origin = origin
        }
    }

    /// By class or Swift module.
    package var scopes: [String: Origin] = [:]
    /// Addresses of code, in order and without overlap.
    package private(set) var spans: [Span] = []
    private var spanStarts: [UInt64] = []
    /// By first byte, and the longest first.
    private var prefixes: [UInt8: [(text: String, origin: Origin)]] = [:]
    private var swiftModules: Set<String> = []

    package init() {}

    /// A prefix counts only for an SDK that is known to be linked into the binary.
    package init(sdks: [SDK], swiftModules: Set<String>) {
        self.swiftModules = swiftModules
        for sdk in sdks {
            let origin = Origin(.thirdParty, component: sdk.name)
            for scope in sdk.ownedModules + sdk.classes { scopes[scope] = origin }
            for prefix in sdk.prefixes { prefixes[prefix.utf8.first ?? 0, default: []].append((prefix, origin)) }
        }
        prefixes = prefixes.mapValues { $0.sorted { $0.text.utf8.count > $1.text.utf8.count } }
    }

    /// Where two overlap, the shorter wins: a library's range may enclose another that it calls.
    package mutating func setSpans(_ found: [Span]) {
        var open: [Span] = []
        var position: UInt64 = 0
        spans = []
        func advance(to end: UInt64) {
            while position < end, let inner = open.last {
                let stop = min(end, inner.range.upperBound)
                if position < stop { spans.append(Span(position..<stop, inner.origin)) }
                position = max(position, stop)
                if stop == inner.range.upperBound { open.removeLast() }
            }
            position = max(position, end)
        }
        for span in found.sorted(by: {
            ($0.range.lowerBound, $1.range.upperBound) < ($1.range.lowerBound, $0.range.upperBound)
        }) {
            advance(to: span.range.lowerBound)
            open.append(span)
        }
        advance(to: .max)
        spanStarts = spans.map(\.range.lowerBound)
    }

    /// Nil for what is not known to be a library's.
    package func origin(ofAddress address: UInt64) -> Origin? {
        spanStarts.lastIndex(atMost: address).flatMap { spans[$0].range.contains(address) ? spans[$0].origin : nil }
    }

    /// `scope` is a class, a Swift module, a C++ namespace or the name of a C function.
    package func origin(ofScope scope: String) -> Origin? {
        if let exact = scopes[scope] { return exact }
        guard let candidates = prefixes[scope.utf8.first ?? 0], !swiftModules.contains(scope) else { return nil }
        return candidates.first { Self.name(scope, hasPrefix: $0.text) }?.origin
    }

    /// The prefix must end where a word does: "AF" begins AFSecurityPolicy, while "EX" does not begin EXample.
    private static func name(_ name: String, hasPrefix prefix: String) -> Bool {
        guard let rest = name.removing(prefix: prefix) else { return false }
        return prefix.utf8.first?.isLowercase == true
            ? rest.isEmpty || rest.begins(with: "_") : rest.utf8.first?.isLowercase != true
    }
}

// In a framework that is not the app's, the framework is what its user can update, whatever is linked into it.
extension AppFacts {
    /// Whose code a function is, by what it belongs to or else by where it lies.
    package func origin(of function: CodeFunction, in binary: BinaryFacts) -> Origin {
        guard binary.origin.owner == .app else { return binary.origin }
        return function.scope.flatMap(binary.linkedCode.origin(ofScope:))
            ?? binary.linkedCode.origin(ofAddress: function.address) ?? binary.origin
    }

    /// For when only the class, Swift module or C++ namespace is known.
    package func origin(ofScope scope: String?, in binary: BinaryFacts) -> Origin {
        guard binary.origin.owner == .app else { return binary.origin }
        return scope.flatMap(binary.linkedCode.origin(ofScope:)) ?? binary.origin
    }
}

extension Origin {
    package init(inScript owner: ScriptFacts.Owner) {
        switch owner {
        case .app: self = .app
        case .library(let package): self.init(.thirdParty, component: package)
        case .unknown: self.init(.unknown)
        }
    }
}

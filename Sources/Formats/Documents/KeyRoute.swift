import Bytes
import Text

/// The way from a document's root to one value, written as `Servers[0].ApiKey`.
package struct KeyRoute: CustomStringConvertible {
    fileprivate enum Step {
        case key(String)
        /// The "value" of a pair such as `{"name": "x-api-key", "value": …}`.
        case value(key: String, name: String)
        case index(Int)
    }

    fileprivate var steps: [Step] = []

    /// The key that names the value, or the array that holds it.
    package var lastKey: String {
        for step in steps.reversed() {
            switch step {
            case .key(let name), .value(_, let name): return name.shortened(to: 100)
            case .index: continue
            }
        }
        return ""
    }

    package var description: String {
        steps.reduce("") { text, step in
            switch step {
            case .key(let key), .value(let key, _): (text.isEmpty ? "" : text + ".") + key.shortened(to: 200)
            case .index(let index): "\(text)[\(index)]"
            }
        }
    }
}

extension PlistValue {
    /// Visits each string and each piece of data.
    package func forEachLeaf(inOrder: Bool, _ body: (KeyRoute, ByteView) -> Void) {
        var route = KeyRoute()
        visit(&route, inOrder: inOrder, body)
    }

    private func step(to key: String) -> KeyRoute.Step {
        guard key == "value" || key == "Value",
            let name = ["name", "key", "Name", "Key"].lazy.compactMap({ self[$0]?.string }).first
        else { return .key(key) }
        return .value(key: key, name: name)
    }

    private func visit(_ route: inout KeyRoute, inOrder: Bool, _ body: (KeyRoute, ByteView) -> Void) {
        func descend(_ step: KeyRoute.Step, to child: PlistValue) {
            route.steps.append(step)
            child.visit(&route, inOrder: inOrder, body)
            route.steps.removeLast()
        }
        switch self {
        case .string(let text): text.withView { body(route, $0) }
        case .data(let bytes): bytes.withView { body(route, $0) }
        case .array(let items): for (index, item) in items.enumerated() { descend(.index(index), to: item) }
        case .dictionary where inOrder: for (key, value) in entries { descend(step(to: key), to: value) }
        case .dictionary(let entries): for (key, value) in entries { descend(step(to: key), to: value) }
        default: break
        }
    }
}

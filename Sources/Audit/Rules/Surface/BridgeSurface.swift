import DataFlow
import Facts
import Report
import Text

enum BridgeSurface {
    private static let schemeHandler = API.method(
        "setURLSchemeHandler:forURLScheme:", Parameter("handler", 0), Parameter("name", 1))
    static let apis = WebViewAPIs.bridges + [schemeHandler]

    static func entries(in app: AppFacts, flows: [FlowSite]) -> [Surface.Bridge] {
        let fromPages = flows.filter { $0.source == .page }.map(\.flow) + app.routes(from: .page)
        let byEntry = Dictionary(grouping: fromPages) { [$0.steps[0].path, $0.steps[0].title] }
        let handlers = app.sites(of: apis).flatMap { site -> [Surface.Bridge] in
            let isScheme = site.call.api == schemeHandler
            let selectors = isScheme ? ["webView:startURLSchemeTask:"] : WebViewAPIs.messageHandlers
            let received = selectors.flatMap { byEntry[[site.binary.path, $0]] ?? [] }
            // The handler may be a proxy, so its class matters only where several receive messages.
            let names = site["name"].texts.filter { !$0.isEmpty }
            let isOnly = Set(received.map(\.steps[0].place?.function.address)).count == 1
            let own = isOnly ? received : received.filter { $0.begins(inClass: site["handler"].className) }
            return (names.isEmpty ? ["…"] : names).map { name in
                var bridge = Surface.Bridge(
                    kind: isScheme ? "scheme-handler" : "message-handler", name: name, owner: Owner(site.origin))
                bridge.handler = site["handler"].className
                bridge.places = [site.place]
                bridge.note(own)
                return bridge
            }
        }
        return handlers
            + app.hybridConfigurations.flatMap(plugins).map { plugin in
                var plugin = plugin
                plugin.note(fromPages.filter { $0.begins(inClass: plugin.handler) })
                return plugin
            }
    }

    private static func plugins(in file: FileFacts) -> [Surface.Bridge] {
        switch file.content {
        case .cordovaConfiguration(let tags):
            var found: [Surface.Bridge] = []
            for tag in tags {
                if tag.name == "feature", let name = tag.attributes["name"] {
                    found.append(Surface.Bridge(kind: "cordova", name: name, owner: .unknown))
                    found[found.count - 1].places = [Evidence(path: file.path, keyPath: "feature", line: tag.line)]
                } else if tag.name == "param", tag.attributes["name"] == "ios-package", !found.isEmpty {
                    found[found.count - 1].handler = tag.attributes["value"]
                }
            }
            return found
        case .document(let root):
            return (root["packageClassList"]?.strings ?? []).map { name in
                var plugin = Surface.Bridge(kind: "capacitor", name: name, owner: .unknown)
                plugin.handler = name
                plugin.places = [Evidence(path: file.path, keyPath: "packageClassList")]
                return plugin
            }
        default: return []
        }
    }
}

extension Surface.Bridge {
    fileprivate mutating func note(_ flows: [Flow]) {
        reaches += flows.compactMap(\.sink).filter(\.isReported).map(\.rawValue)
        messages += flows.filter { $0.sink?.isReported == false }.flatMap(\.literals)
    }
}

extension Flow {
    fileprivate func begins(inClass name: String?) -> Bool {
        guard let name = name?.pieces(separatedBy: ".").last, let function = steps[0].place?.function else {
            return false
        }
        let words = (function.name ?? "").split { "[ .(".contains($0) }
        return function.scope == name || words.contains { $0 == name }
    }
}

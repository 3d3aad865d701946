import Bytes
import DataFlow
import Facts
import Report
import Text

enum EndpointSurface {
    private static let relative: [API] = [
        .swift("Foundation.URL.init(string:relativeTo:)", as: "URL(string:relativeTo:)", Parameter("string", 0)),
        .method("URLWithString:relativeToURL:", Parameter("string", 0)),
    ]
    private static let whole: [API] =
        URLAPIs.initialisers + [
            .swift("Foundation.URLComponents.init(string:)", as: "URLComponents(string:)", Parameter("string", 0)),
            .swift("Foundation.URLComponents.init(url:*", as: "URLComponents(url:)", Parameter("string", 0)),
            .swift("Foundation.URLRequest.init(url:*", as: "URLRequest(url:)", Parameter("string", 0)),
            .swift("__C.NSURLSession.data(from:*", as: "URLSession.data(from:)", Parameter("string", 0)),
            .swift("Alamofire.Session.request(_:method:*", as: "Session.request", Parameter("string", 0)),
        ]
        + ["componentsWithString:", "requestWithURL:", "dataTaskWithURL:completionHandler:", "webSocketTaskWithURL:"]
        .map { .method($0, Parameter("string", 0)) }
    private static let host = API.swift(
        "Foundation.URLComponents.host.set", as: "URLComponents.host", Parameter("string", 0))
    private static let path = API.swift(
        "Foundation.URLComponents.path.set", as: "URLComponents.path", Parameter("string", 0))

    static let apis = whole + relative + [host, path]

    static func entries(in app: AppFacts, flows: [FlowSite]) -> [Surface.Endpoint] {
        let hosts = Dictionary(grouping: app.sites(of: [host]), by: \.function)
        let called = app.sites(of: whole + relative + [path]).flatMap { site in
            urls(at: site, hosts: hosts).compactMap { Surface.Endpoint($0, owner: Owner(site.origin), at: site.place) }
        }
        let reached = flows.filter { $0.sink == .url }.flatMap { site in
            site.flow.content.urls.compactMap { text in
                var endpoint = Surface.Endpoint(text, owner: Owner(site.origin), at: site.place)
                endpoint?.sources = [site.source.rawValue]
                return endpoint
            }
        }
        let known = Set((called + reached).map(\.url))
        return called + reached + literals(in: app).filter { !known.contains($0.url) && !known.contains($0.url + "…") }
    }

    private static func urls(at site: Site, hosts: [Site.Function: [Site]]) -> [String] {
        let value = site["string"]
        if site.call.api == path {
            let names = hosts[site.function, default: []].flatMap { $0["string"].texts }
            let base = names.count == 1 ? "…://" + names[0] : "…"
            return value.texts.map { base + $0 }
        }
        if relative.contains(site.call.api) {
            return value.texts.map { $0.includes("://") ? $0 : ($0.begins(with: "/") ? "…" : "…/") + $0 }
        }
        // A path that is picked from a table shows only among the literals that went into the URL.
        let picked = value.literals.filter { literal in
            literal.begins(with: "/") && !value.texts.contains { $0.includes(literal) }
        }
        return value.urls + (value.constantData == nil && value.containerFolder == nil ? picked.map { "…" + $0 } : [])
    }

    /// The URLs in the app's own code and settings that were not followed to a call.
    private static func literals(in app: AppFacts) -> [Surface.Endpoint] {
        app.searchedFiles.filter { $0.origin.owner == .app }.flatMap { file -> [Surface.Endpoint] in
            let binary = app.auditedBinaries.first { $0.path == file.path }
            guard binary != nil || file.path.fileExtension == "plist" else { return [] }
            let owner: Owner = binary?.linkedCode.scopes.isEmpty == false ? .unknown : .app
            return file.sightings.compactMap { sighting in
                var place = Evidence(path: file.path, arch: sighting.arch, keyPath: sighting.keyPath)
                place.offset = sighting.offset
                return sighting.endpoint.flatMap { Surface.Endpoint($0.url, owner: owner, at: place) }
            }
        }
    }
}

extension Value {
    /// What follows a folder of the app's container is a file's path.
    fileprivate var urls: [String] { texts.filter { containerFolder == nil || !$0.begins(with: "…") } }
}

extension Surface.Endpoint {
    private static let schemes: Set = ["http", "https", "ws", "wss", "ftp", "…"]

    /// Nil unless the text is the URL of a server, or a path that follows an unknown one.
    init?(_ text: String, owner: Owner, at place: Evidence) {
        let blanks = text.includes("%") ? ["%@", "%s", "%d", "%ld", "%lu", "%i"] : []
        let text = blanks.reduce(text.trimmed) { $0.substituting($1, with: "…") }
        let address = String(text.prefix { $0 != "?" && $0 != "#" }).joiningUnknownParts
        let scheme = String(address.prefix { $0 != ":" })
        let rest = address.removing(prefix: scheme + "://")
        guard rest == nil ? address.begins(with: "…/") : Self.schemes.contains(scheme.asciiLowercased),
            !address.unicodeScalars.contains(where: {
                $0.isASCII ? UInt8($0.value).isWhitespace : $0.properties.isWhitespace
            })
        else { return nil }
        let path = String((rest ?? address).drop { $0 != "/" })
        let authority = String((rest ?? address).prefix { $0 != "/" }).pieces(separatedBy: "@").last ?? ""
        let name = String(authority.prefix { $0 != ":" }).asciiLowercased
        let host = name.removing(suffix: "…") ?? name
        guard (host + path).utf8.contains(where: \.isAlphanumeric) else { return nil }
        self.init(
            url: (rest == nil ? "" : scheme.asciiLowercased + "://") + authority + path,
            host: host.isEmpty || host.includes("…") ? nil : host, path: path, owner: owner)
        let query = String(text.drop { $0 != "?" }.dropFirst())
        parameters = query.pieces(separatedBy: "&").filter { $0.includes("=") }.map { String($0.prefix { $0 != "=" }) }
        places = [place]
    }
}

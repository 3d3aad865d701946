// The kinds in these entries are text, so that a report with a kind of a later version opens.
extension Surface {
    /// A URL scheme or an associated domain. Its places are its declaration and its handlers.
    package struct Link: SurfaceEntry {
        /// `scheme` or `domain`.
        package var kind: String
        package var name: String
        package var owner = Owner.app
        /// These four are what the handlers compare a link with, or read from it.
        package var hosts: [String] = []
        package var paths: [String] = []
        package var parameters: [String] = []
        /// Compared with some other part, or with one that is not known.
        package var values: [String] = []
        /// The kinds of sink that its data reaches.
        package var reaches: [String] = []
        package var places: [Evidence] = []

        package init(kind: String, name: String) {
            self.kind = kind
            self.name = name
        }

        package var identity: [String] { [kind, name] }

        package mutating func absorb(_ group: [Link]) {
            for list in [\Link.hosts, \.paths, \.parameters, \.values, \.reaches] {
                self[keyPath: list] = group.union(of: list)
            }
        }

        package mutating func rewriteNames(_ rewrite: (String) -> String) {
            name = rewrite(name)
            for list in [\Link.hosts, \.paths, \.parameters, \.values] {
                self[keyPath: list] = self[keyPath: list].map(rewrite)
            }
        }
    }

    /// A URL as far as it is known, without its query.
    package struct Endpoint: SurfaceEntry {
        package var url: String
        package var host: String?
        package var path: String
        package var owner: Owner
        /// The names in its query.
        package var parameters: [String] = []
        /// The kinds of source that go into it.
        package var sources: [String] = []
        package var places: [Evidence] = []

        package init(url: String, host: String?, path: String, owner: Owner) {
            self.url = url
            self.host = host
            self.path = path
            self.owner = owner
        }

        package var identity: [String] { [host ?? "…", path, url] }

        package mutating func absorb(_ group: [Endpoint]) {
            parameters = group.union(of: \.parameters)
            sources = group.union(of: \.sources)
        }

        package mutating func rewriteNames(_ rewrite: (String) -> String) {
            // Only in the whole URL does a mask know a secret that is cut short, or that begins with the host.
            let slashesBefore = url.count { $0 == "/" } - path.count { $0 == "/" }
            url = rewrite(url)
            let start = url.indices.filter { url[$0] == "/" }.dropFirst(max(slashesBefore, 0)).first
            path = start.map { String(url[$0...]) } ?? ""
            host = host.map(rewrite)
            parameters = parameters.map(rewrite)
        }
    }

    /// A way for a page or a script to call native code.
    package struct Bridge: SurfaceEntry {
        /// `message-handler`, `scheme-handler`, `cordova`, `capacitor` and the like.
        package var kind: String
        package var name: String
        package var owner: Owner
        /// The class that is called.
        package var handler: String?
        /// The texts that it compares a message with, and the keys that it reads from one.
        package var messages: [String] = []
        /// The kinds of sink that a message reaches.
        package var reaches: [String] = []
        package var places: [Evidence] = []

        package init(kind: String, name: String, owner: Owner) {
            self.kind = kind
            self.name = name
            self.owner = owner
        }

        package var identity: [String] { [kind, name] }

        package mutating func absorb(_ group: [Bridge]) {
            handler = group.compactMap(\.handler).first
            messages = group.union(of: \.messages)
            reaches = group.union(of: \.reaches)
        }

        package mutating func rewriteNames(_ rewrite: (String) -> String) {
            name = rewrite(name)
            handler = handler.map(rewrite)
            messages = messages.map(rewrite)
        }
    }

    /// A key of the defaults, a keychain item, a file or a database.
    package struct StoredItem: SurfaceEntry {
        /// A kind of sink: `defaults`, `keychain`, `file` or `database`.
        package var kind: String
        /// A key, a file, or a keychain item's service and account.
        package var name: String
        package var owner: Owner
        /// The accessibility or the protection class that the code asks for. Nil where none was seen.
        package var protection: String?
        /// The kinds of source that reach it.
        package var sources: [String] = []
        package var places: [Evidence] = []

        package init(kind: String, name: String, owner: Owner) {
            self.kind = kind
            self.name = name
            self.owner = owner
        }

        package var identity: [String] { [kind, name] }

        package mutating func absorb(_ group: [StoredItem]) {
            let protections = Set(group.compactMap(\.protection)).sorted()
            protection = protections.isEmpty ? nil : protections.joined(separator: " or ")
            sources = group.union(of: \.sources)
        }

        package mutating func rewriteNames(_ rewrite: (String) -> String) { name = rewrite(name) }
    }

    /// An algorithm, with one set of parameters.
    package struct Algorithm: SurfaceEntry {
        /// `cipher`, `hash`, `mac`, `derivation`, `signature`, `agreement` or `key`.
        package var kind: String
        package var name: String
        package var owner: Owner
        /// Such as "CBC" and "256-bit key". Never a key itself.
        package var parameters: [String] = []
        package var places: [Evidence] = []

        package init(kind: String, name: String, owner: Owner) {
            self.kind = kind
            self.name = name
            self.owner = owner
        }

        package var identity: [String] { [kind, name] + parameters }

        package mutating func absorb(_ group: [Algorithm]) {}

        package mutating func rewriteNames(_ rewrite: (String) -> String) { name = rewrite(name) }
    }

    /// A port that the app opens.
    package struct Listener: SurfaceEntry {
        package var api: String
        package var owner: Owner
        /// Nil where it is not known, and zero where the system chooses it.
        package var port: Int?
        /// Such as "tcp" or "tls". Nil where it is not known.
        package var transport: String?
        /// The kinds of sink that data from a socket reaches in its binary.
        package var reaches: [String] = []
        package var places: [Evidence] = []

        package init(api: String, owner: Owner) {
            self.api = api
            self.owner = owner
        }

        package var identity: [String] { [api, port?.description ?? "", transport ?? ""] }

        package mutating func absorb(_ group: [Listener]) { reaches = group.union(of: \.reaches) }

        package mutating func rewriteNames(_ rewrite: (String) -> String) {}
    }
}

extension Array where Element: SurfaceEntry {
    fileprivate func union(of list: KeyPath<Element, [String]>) -> [String] {
        Set(flatMap { $0[keyPath: list] }).sorted()
    }
}

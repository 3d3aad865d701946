import Bytes
import DataFlow
import Facts
import Report
import Text

enum StorageSurface {
    private static let defaults: [API] =
        ["Object", "Value", "URL", "Bool", "Integer"].map {
            .method("set\($0):forKey:", Parameter("value", 0), Parameter("key", 1))
        }
        // A floating-point value takes none of the ordinary registers.
        + ["Double", "Float"].map { .method("set\($0):forKey:", Parameter("key", 0)) }
        + ["string", "bool", "integer", "double", "float", "data", "array", "dictionary", "stringArray", "URL"].map {
            .method($0 + "ForKey:", Parameter("key", 0))
        }
    private static let keychain = ["SecItemAdd", "SecItemCopyMatching", "SecItemDelete"].map {
        API.function($0, Parameter("item", 0))
    }
    private static let databases: [API] = [
        .function("sqlite3_open", Parameter("path", 0, .cString)),
        .function("sqlite3_open_v2", Parameter("path", 0, .cString)),
        .method("databaseWithPath:", Parameter("path", 0)), .method("databaseQueueWithPath:", Parameter("path", 0)),
        .method("addPersistentStoreWithType:configuration:URL:options:error:", Parameter("path", 2)),
        container,
    ]
    private static let container = API.method("initWithName:", Parameter("path", 0))
    private static let sinks: Set<SinkKind> = [.defaults, .keychain]
    private static let fileProtections = [
        1: "None", 2: "Complete", 3: "CompleteUnlessOpen", 4: "CompleteUntilFirstUserAuthentication",
    ]

    static let apis = defaults + SensitiveDefaults.appStorage + keychain + FileAPIs.writes + databases

    static func entries(in app: AppFacts, flows: [FlowSite]) -> [Surface.StoredItem] {
        let flowsByAddress = Dictionary(grouping: flows.filter { $0.sink != .filePath }, by: \.flow.place.address)
        func items(_ kind: SinkKind, _ sites: [Site], names: (Site) -> [String]) -> [Surface.StoredItem] {
            sites.flatMap { site in
                names(site).map { name in
                    var item = Surface.StoredItem(kind: kind.rawValue, name: name, owner: Owner(site.origin))
                    item.protection = protection(at: site)
                    let arriving = flowsByAddress[site.call.address]?.filter { $0.ends(at: site) } ?? []
                    item.sources = arriving.map(\.source.rawValue)
                    item.places = [site.place]
                    return item
                }
            }
        }
        let keys = app.sites(of: defaults).filter(isOfDefaults) + app.sites(of: SensitiveDefaults.appStorage)
        let stores = app.sites(of: databases).filter { site in
            site.call.api != container || site.call.receiverClasses.contains { $0.begins(with: "NSPersistent") }
        }
        return items(.defaults, keys) { $0["key"].texts }
            + items(.keychain, app.sites(of: keychain), names: keychainNames)
            + items(.file, app.sites(of: FileAPIs.writes)) { fileNames(of: $0["path"]) }
            + items(.database, stores) { fileNames(of: $0["path"]) } + wrapped(flows)
    }

    /// What a wrapper's model says that data is stored as.
    private static func wrapped(_ flows: [FlowSite]) -> [Surface.StoredItem] {
        flows.filter { sinks.contains($0.sink) && $0.flow.label.texts.count == 1 }.map { site in
            var item = Surface.StoredItem(
                kind: site.sink.rawValue, name: site.flow.label.texts[0], owner: Owner(site.origin))
            item.sources = [site.source.rawValue]
            item.places = [site.place]
            return item
        }
    }

    /// Dictionaries and coders share some of the selectors.
    private static func isOfDefaults(_ site: Site) -> Bool {
        let classes = site.call.receiverClasses
        guard classes.isEmpty else { return classes.contains("NSUserDefaults") }
        return !["setObject:forKey:", "setValue:forKey:"].contains(site.call.api.name)
            && site.binary.preferredSlice.imports.contains("_OBJC_CLASS_$_NSUserDefaults")
    }

    private static func keychainNames(at site: Site) -> [String] {
        func texts(_ keys: String...) -> [String] {
            keys.flatMap(site["item"].values(forKey:)).flatMap(\.texts).uniqued()
        }
        let services = texts("kSecAttrService", "kSecAttrServer")
        let accounts = texts("kSecAttrAccount", "kSecAttrApplicationTag", "kSecAttrLabel")
        guard !services.isEmpty, !accounts.isEmpty else {
            return services.isEmpty && accounts.isEmpty && site.call.api.name == "SecItemAdd"
                ? ["…"] : services + accounts
        }
        return services.flatMap { service in accounts.map { "\(service) / \($0)" } }
    }

    private static func fileNames(of path: Value) -> [String] {
        let names = path.texts.filter { $0.utf8.contains(where: \.isAlphanumeric) }.map(\.joiningUnknownParts)
        guard let folder = path.containerFolder else { return names }
        return names.isEmpty
            ? [folder + "/…"] : names.map { name in name.removing(prefix: "…").map { folder + $0 } ?? name }
    }

    private static func protection(at site: Site) -> String? {
        let symbols = site["item"].symbols + site["attributes"].symbols
        let classes = symbols.compactMap {
            $0.removing(prefix: "kSecAttrAccessible") ?? $0.removing(prefix: "NSFileProtection")
        }
        let named = classes.filter { !$0.isEmpty && $0 != "Key" }.uniqued()
        guard named.isEmpty else { return named.joined(separator: " or ") }
        if symbols.contains("kSecAttrAccessControl") { return "access control" }
        return site["options"].integer.flatMap { fileProtections[$0 >> 28 & 0xf] }
    }
}

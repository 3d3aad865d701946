import Bytes
import CallSites

/// The calls that write files, and those that say where.
enum FileAPIs {
    private static func options(_ register: Int) -> Parameter {
        .integer(
            "options", register,
            names: [1: "atomic", 0x1000_0000: "noFileProtection", 0x1000_0001: "atomic|noFileProtection"])
    }

    static let writesWithOptions: [API] = [
        .method("writeToURL:options:error:", Parameter("path", 2), options(3)),
        .method("writeToFile:options:error:", Parameter("path", 2), options(3)),
        .function(
            "$s10Foundation4DataV5write2to7options*", as: "Data.write(to:options:)", Parameter("path", 0, .indirect),
            options(1)),
    ]

    static let creation = API.method(
        "createFileAtPath:contents:attributes:", Parameter("path", 2), Parameter("attributes", 4))

    static let resourceValue = API.method(
        "setResourceValue:forKey:error:", Parameter("attributes", 2), Parameter("key", 3))

    static let writes: [API] =
        writesWithOptions + [
            creation,
            .function(
                "$sSy10FoundationE5write2to10atomically*", as: "String.write(to:)", Parameter("path", 0, .indirect)),
            .function("$sSy10FoundationE5write6toFile*", as: "String.write(toFile:)", Parameter("path", 0, .indirect)),
        ]
        + [
            "writeToURL:atomically:", "writeToFile:atomically:", "writeToURL:atomically:encoding:error:",
            "writeToFile:atomically:encoding:error:",
        ]
        .map { .method($0, Parameter("path", 2)) }
}

extension Value {
    /// The folder of the app's container that a path starts from, among those that last.
    var containerFolder: String? {
        if source(naming: ["documentsDirectory"]) != nil { return "Documents" }
        if source(naming: ["NSHomeDirectory", "homeDirectory"]) != nil { return "the home folder" }
        let search = source(naming: ["URLsForDirectory:", "URLForDirectory:", "NSSearchPathForDirectoriesInDomains"])
        return search?.argument.flatMap { [5: "Library", 9: "Documents", 14: "Application Support"][$0] }
    }

    var isInBundle: Bool {
        source(naming: ["ForResource:", "mainBundle", "bundleURL", "bundlePath", "resourceURL", "resourcePath"]) != nil
    }
}

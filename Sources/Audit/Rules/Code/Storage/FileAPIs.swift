import Bytes
import DataFlow

/// The calls that write files, and those that say where.
enum FileAPIs {
    private static let options = Parameter.integer(
        "options", 1, names: [1: "atomic", 0x1000_0000: "noFileProtection", 0x1000_0001: "atomic|noFileProtection"])

    static let writesWithOptions: [API] = [
        .method("writeToURL:options:error:", Parameter("path", 0), options),
        .method("writeToFile:options:error:", Parameter("path", 0), options),
        .swift("Foundation.Data.write(to:options:)", as: "Data.write(to:options:)", Parameter("path", 0), options),
    ]

    static let creation = API.method(
        "createFileAtPath:contents:attributes:", Parameter("path", 0), Parameter("attributes", 2))

    static let resourceValue = API.method(
        "setResourceValue:forKey:error:", Parameter("attributes", 0), Parameter("key", 1))

    static let writes: [API] =
        writesWithOptions + [
            creation,
            .swift(
                "Swift.StringProtocol.write(to:atomically:encoding:)", as: "String.write(to:)", Parameter("path", 0)),
            .swift("Swift.StringProtocol.write(toFile:*", as: "String.write(toFile:)", Parameter("path", 0)),
        ]
        + [
            "writeToURL:atomically:", "writeToFile:atomically:", "writeToURL:atomically:encoding:error:",
            "writeToFile:atomically:encoding:error:",
        ]
        .map { .method($0, Parameter("path", 0)) }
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

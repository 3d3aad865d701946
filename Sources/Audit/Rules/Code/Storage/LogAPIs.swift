import DataFlow
import Facts
import Text

/// The calls that write to the device's log or the console.
enum LogAPIs {
    /// The unified log hides values unless the format makes them public.
    private static let redacting: [API] =
        ["_os_log_impl", "_os_log_debug_impl", "_os_log_error_impl", "_os_log_fault_impl"].map {
            .function($0, as: "os_log", Parameter("text", 3, .cString), Parameter("values", 4))
        } + [
            .swift(
                "os.os_log(_:dso:log:type:_:)", as: "os_log", Parameter("text", 0, .cString), Parameter("values", 4)),
            .swift("os.os_log(_:dso:log:_:_:)", as: "os_log", Parameter("text", 3, .cString), Parameter("values", 4)),
        ]

    private static let streaming: [API] = [
        .function("fputs", Parameter("stream", 1), Parameter("text", 0, .cString)),
        .function("fprintf", Parameter("stream", 0), Parameter("text", 1, .cString)),
    ]

    private static let formatting: [API] = [
        .function("NSLog", Parameter("text", 0)), .function("printf", Parameter("text", 0, .cString)),
        .function("puts", Parameter("text", 0, .cString)), .function("syslog", Parameter("text", 1, .cString)),
    ]

    static let all: [API] =
        streaming + formatting + redacting + [
            .swift("Foundation.NSLog(_:_:)", as: "NSLog", Parameter("text", 0), Parameter("values", 1)),
            .swift("Swift.print(_:separator:terminator:)", as: "print", Parameter("text", 0)),
            .swift("Swift.debugPrint(_:separator:terminator:)", as: "debugPrint", Parameter("text", 0)),
        ]

    /// Nil if the call writes to a file of its own. Empty if its text is not known.
    static func messages(of site: Site) -> [String]? {
        let isConsole =
            site["stream"].symbol?.begins(with: "__std") == true
            || site["stream"].source(naming: ["Darwin.std", "_stdio.std"]) != nil
        if streaming.contains(site.call.api), !isConsole { return nil }
        guard case .collection(let items) = site["text"].form else { return site["text"].texts }
        // `print` puts a space between its items.
        return items.contains { !$0.texts.isEmpty } ? [items.map { $0.texts.first ?? "…" }.joined(separator: " ")] : []
    }

    static func redacts(_ site: Site) -> Bool { redacting.contains(site.call.api) }
}

import Bytes
import CommandSupport
import Platform
import Scanning
import Text

/// The second executable, to which `ipascan` hands `serve`, `upload` and `backup` over.
package enum RemoteProgram {
    package static func run(_ words: [String]) -> ExitStatus {
        Dispatcher(commands: [ServeCommand.self, UploadCommand.self, BackupCommand.self]).run(words)
    }
}

extension Environment {
    static let keyVariable = "IPASCAN_API_KEY"

    static var apiKey: String? {
        get throws {
            guard let key = Environment[keyVariable]?.trimmed else { return nil }
            guard !key.isEmpty, key.utf8.allSatisfy(\.isPrintable) else {
                throw UsageError("\(keyVariable) must be printable ASCII, since it travels in an HTTP header")
            }
            return key
        }
    }
}

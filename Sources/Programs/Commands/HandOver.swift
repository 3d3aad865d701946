import CommandSupport
import Platform
import Scanning

/// The commands that the second executable runs. Loading its libraries would slow the start of every scan.
enum HandOver {
    static var commands: [any Command.Type] { [Serve.self, Upload.self, Backup.self] }

    struct Serve: HandedOver {
        static let usage = Usage.serve

        init(_: Arguments) {}
    }

    struct Upload: HandedOver {
        static let usage = Usage.upload

        init(_: Arguments) {}
    }

    struct Backup: HandedOver {
        static let usage = Usage.backup

        init(_: Arguments) {}
    }
}

protocol HandedOver: Command {}

extension HandedOver {
    func run() throws -> ExitStatus {
        let path = try Environment.executable(besideThis: "ipascan-remote")
        return try concerning(path) { try Service.become(path, arguments: Array(CommandLine.arguments.dropFirst())) }
    }
}

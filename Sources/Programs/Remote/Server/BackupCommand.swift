import CommandSupport
import Platform
import Scanning
import Text

struct BackupCommand: Command {
    static let usage = Usage.backup

    private let backup: Backup

    init(_ arguments: Arguments) {
        backup = Backup(source: arguments.dataFolder, destination: arguments.operands[0])
    }

    func run() throws -> ExitStatus {
        let (scanCount, lostUploads) = try concerning(backup.destination) { try Service.withPrivateFiles(backup.make) }
        for sha256 in lostUploads { Console.warn("the store has lost the upload \(sha256); only its report is kept") }
        Console.tell("\(backup.destination) has \(scanCount.counting("scan"))")
        return lostUploads.isEmpty ? .success : .unreadable
    }
}

import Bytes
import CommandSupport
import Platform
import Policy
import Report
import Scanning
import Text
import Time

struct ServeCommand: Command {
    static let usage = Usage.serve
    /// Beyond those that hold a place in the queue.
    private static let spareConnections = 256
    private static let secondsToFinish = 8

    private let arguments: Arguments
    private let host: String
    private let port: Int
    private let workerCount: Int
    private let queueLength: Int
    private let timeout: Int
    private let uploadLimit: Int
    private let keptDays: Int?
    private let scanLimits: ChildLimits
    private let identity: HTTPServer.Identity?
    private let policyFile: PolicyFile
    private var options: ScanOptions

    init(_ arguments: Arguments) throws {
        self.arguments = arguments
        host = arguments[.host] ?? "127.0.0.1"
        port = try arguments.number(.port, in: 0...65535) ?? 8000
        workerCount = try arguments.number(.workers, in: 1...256) ?? min(Environment.coreCount, 256)
        queueLength = try arguments.number(.queue, in: 0...256) ?? 64
        timeout = try arguments.number(.clientTimeout, in: 1...3600) ?? 30
        uploadLimit = try arguments.size(.maxUpload) ?? 8 << 30
        keptDays = try arguments.number(.keepDays, in: 1...100_000)
        scanLimits = try ChildLimits(
            seconds: arguments.limits()[.seconds], memory: arguments.size(.scanMemory) ?? 4 << 30)
        switch try (arguments.contents(.tlsCertificate), arguments.contents(.tlsKey)) {
        case (let certificate?, let key?): identity = HTTPServer.Identity(certificate: certificate, key: key)
        case (nil, nil): identity = nil
        default: throw UsageError("--tls-cert and --tls-key go together")
        }
        options = try arguments.scanOptions()
        // A mistake should stop the start, not fail each scan.
        _ = try Auditor(options)
        policyFile = try PolicyFile(
            text: arguments.contents(.serverPolicy) ?? "", named: arguments[.serverPolicy] ?? "")
        options.profile = options.profile ?? policyFile.policy.profile
        policyFile.warnings(on: .today).forEach(Console.warn)
        if policyFile.policy.gate.isSet {
            Console.warn("\(policyFile.name): its gate has no effect here; each client applies its own")
        }
    }

    func run() throws -> ExitStatus { try Service.withPrivateFiles(serve) }

    private func serve() throws -> ExitStatus {
        Service.catchStopSignals()
        let givenKey = try Environment.apiKey
        Service.forget(variable: Environment.keyVariable)
        if givenKey.map({ $0.utf8.count < 16 }) == true { Console.warn("so short a key can be guessed") }
        let folder = arguments[.data] ?? "ipascan-data"
        let store = try concerning(folder) { try Store(at: folder) }
        let access = try Access(key: givenKey ?? Access.storedKey(in: store), usesTLS: identity != nil)
        let router = try Router(routes: routes(store, access), access: access, store: store, uploadLimit: uploadLimit)
        deleteExpired(in: store)

        let server = try HTTPServer(host: host, port: port, timeout: timeout, handler: router)
        guard server.start(connectionLimit: workerCount + queueLength + Self.spareConnections, identity: identity)
        else {
            guard identity != nil else { throw ReadError(.system, "libmicrohttpd did not start") }
            throw UsageError("TLS did not start: --tls-cert and --tls-key must be a certificate and its key, in PEM")
        }
        let name = host.includes(":") ? "[\(host)]" : host
        Console.tell("listening on \(identity == nil ? "http" : "https")://\(name):\(server.port)")
        if identity == nil, !host.begins(with: "127."), !["localhost", "::1"].contains(host) {
            Console.tell("without --tls-cert or a TLS proxy, the key and the apps cross the network in the clear")
        }
        maintain(server, store)
        try store.flushLog()
        return .success
    }

    private func routes(_ store: Store, _ access: Access) throws -> [Route] {
        let queue = WorkQueue(workerCount: workerCount, length: queueLength)
        let scanner = try Scanner(
            store: store, queue: queue, executable: Environment.executable(besideThis: "ipascan"), limits: scanLimits,
            options: options, policy: policyFile.text)
        let native = NativeAPI(store: store)
        return MobSFAPI(store: store, scanner: scanner, printer: PrintQueue(store: store, queue: queue)).routes
            + native.routes + Pages(access: access, api: native).routes
    }

    /// Returns once it has been asked to stop, and the open requests have had time to end.
    private func maintain(_ server: HTTPServer, _ store: Store) {
        var lastSweep = Environment.monotonicSeconds
        while !Service.isAskedToStop {
            Service.pause(milliseconds: 250)
            server.dropSlowClients()
            guard Environment.monotonicSeconds - lastSweep >= 3600 else { continue }
            lastSweep = Environment.monotonicSeconds
            deleteExpired(in: store)
        }
        let deadline = Environment.monotonicSeconds + Self.secondsToFinish
        server.stopAccepting()
        while !server.isIdle, Environment.monotonicSeconds < deadline { Service.pause(milliseconds: 20) }
    }

    private func deleteExpired(in store: Store) {
        guard let keptDays else { return }
        _ = ExitStatus.reporting {
            let count = try store.deleteAll(uploadedBefore: Service.now.adding(days: -keptDays))
            if count > 0 { Console.tell("deleted \(count.counting("scan")) older than \(keptDays.counting("day"))") }
        }
    }
}

extension Arguments {
    fileprivate func size(_ option: Option) throws -> Int? {
        try self[option].map { text in
            guard let size = Int(quantity: text), size > 0 else {
                throw UsageError("\(option.name) takes a size such as 500M or 2G, not '\(text)'")
            }
            return size
        }
    }

    func contents(_ option: Option) throws -> String? {
        try self[option].map { path in try configuring("\(option.name) \(path)") { try Disk.text(at: path) } }
    }
}

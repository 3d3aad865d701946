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
    private let rescanInterval: Int
    private let proxies: TrustedProxies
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
        rescanInterval = try arguments.number(.rescanInterval, in: 0...1_000_000) ?? 60
        proxies = try TrustedProxies(arguments)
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
        let store = try concerning(arguments.dataFolder) { try Store(at: arguments.dataFolder) }
        let access = try Access(
            key: givenKey ?? Access.storedKey(in: store), store: store, proxies: proxies, usesTLS: identity != nil)
        let metrics = Metrics()
        let scanner = try scanner(store, metrics)
        deleteExpired(in: store)
        try store.notePolicy(policyFile.text)
        try scanner.records.indexOldReports()
        guard !Service.isAskedToStop else { return .success }

        let router = Router(
            routes: routes(scanner, access, metrics), access: access, store: store, metrics: metrics,
            uploadLimit: uploadLimit)
        metrics.declare(router.routes)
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
        try Upkeep.start(scanner: scanner, metrics: metrics, interval: rescanInterval)
        maintain(server, store)
        try store.flushLog()
        return .success
    }

    private func scanner(_ store: Store, _ metrics: Metrics) throws -> Scanner {
        let workers = try Workers(
            store: store, metrics: metrics, executable: Environment.executable(besideThis: "ipascan"),
            limits: scanLimits, options: options, policyFile: policyFile)
        return Scanner(
            records: Records(store: store, policy: policyFile.policy),
            queue: WorkQueue(workerCount: workerCount, length: queueLength), workers: workers)
    }

    private func routes(_ scanner: Scanner, _ access: Access, _ metrics: Metrics) -> [Route] {
        let (records, store) = (scanner.records, scanner.records.store)
        let printer = PrintQueue(store: store, queue: scanner.queue)
        let reports = ReportAPI(records: records, printer: printer)
        let groups = [
            MobSFAPI(records: records, scanner: scanner, printer: printer).routes, reports.routes,
            TriageAPI(records: records).routes, PortfolioAPI(records: records).routes,
            AccountsAPI(store: store, access: access).routes, [metrics.route(store: store, queue: scanner.queue)],
            Pages(access: access, api: reports).routes,
        ]
        return Array(groups.joined())
    }

    /// Returns once it has been asked to stop, and the open requests have had time to end.
    private func maintain(_ server: HTTPServer, _ store: Store) {
        var lastSweep = Environment.monotonicSeconds
        while !Service.isAskedToStop {
            Service.pause(milliseconds: 250)
            server.dropSlowClients()
            server.returnFreeMemory()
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
    var dataFolder: String { self[.data] ?? "ipascan-data" }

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

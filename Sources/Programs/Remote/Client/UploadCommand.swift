import Batches
import Bytes
import CommandSupport
import Container
import Policy
import Report
import Scanning
import Time

struct UploadCommand: Command {
    static let usage = Usage.upload

    private let client: ServerClient
    private let inputs: InputList
    private let asOf: Timestamp
    private let delivery: Delivery
    /// What is left out is the server's choice.
    private var fields: [String: String] = [:]

    init(_ arguments: Arguments) throws {
        client = try ServerClient(arguments)
        inputs = try arguments.inputList()
        let judge = try arguments.judge(scanning: inputs.paths, isBatch: inputs.isBatch)
        asOf = try arguments.scanOptions().asOf
        delivery = try Delivery(arguments, inputs: inputs, judge: judge, showsProgress: false)
        fields["as_of"] = asOf.description
        fields["profile"] = arguments[.profile] ?? judge.policy.profile?.rawValue
        // With the policy, the server can run its custom rules. Its record stays as it was found.
        guard judge.policy.shapesReports else { return }
        fields["policy"] = judge.policyFile.text
        Console.tell("the policy is sent along, and replaces the server's for this run only")
    }

    func run() throws -> ExitStatus { try delivery.run(asOf: asOf, collect: auditAll) }

    private func auditAll() throws {
        var outage: ServerClient.Unreachable?
        for input in inputs.inputs {
            let outcome = Result {
                if let outage { throw outage }
                return try audit(input)
            }
            if case .failure(let error) = outcome {
                if error is UsageError { throw error }
                outage = error as? ServerClient.Unreachable
            }
            delivery.collector.add(input) { try outcome.get() }
        }
    }

    private func audit(_ input: Input) throws -> Report {
        if let problem = input.problem { throw ReadError(.system, problem) }
        // A zip that a search came across leaves this machine only if it holds an app.
        if input.isGuess { _ = try AppTree(opening: input.path, limits: Limits()) }
        let (report, link) = try client.audit(Parcel(input: input.path), fields: fields)
        Console.tell("\(input.path): report at \(link)")
        return report
    }
}

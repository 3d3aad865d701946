import Bytes
import Commands
import Container
import IPAScanKit
import Policy
import Report

struct UploadCommand: Command {
    static let usage = HandOver.Upload.usage

    private let client: ServerClient
    private let inputs: InputList
    private let delivery: Delivery
    /// What is left out is the server's choice.
    private var fields: [String: String] = [:]

    init(_ arguments: Arguments) throws {
        client = try ServerClient(arguments)
        inputs = try InputList(arguments)
        let judge = try Judge(arguments, scanning: inputs.paths, isBatch: inputs.isBatch)
        let asOf = try Auditor(arguments).asOf
        delivery = try Delivery(arguments, inputs: inputs, judge: judge, asOf: asOf)
        fields["as_of"] = asOf.description
        fields["profile"] = arguments[.profile] ?? judge.policy.profile?.rawValue
        // With the policy, the server can run its custom rules, and the link shows what the gate saw.
        guard judge.policy.shapesReports else { return }
        fields["policy"] = judge.policyText
        Console.tell("the policy is sent along, and its rules and exceptions replace the server's")
    }

    func run() throws -> ExitStatus {
        try delivery.begin(showingProgress: false)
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
            delivery.add(input) { try outcome.get() }
        }
        return delivery.finish()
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

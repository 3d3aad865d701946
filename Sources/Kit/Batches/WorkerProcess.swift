import Bytes
import Platform
import Report
import Scanning

/// The parent's side of a `Worker`. The child is killed when this goes.
package struct WorkerProcess {
    package let process: Subprocess
    private let channel: Channel

    /// `input` is what the worker reads for a job that is a stream. `brief` is the JSON of a `WorkerBrief`.
    package init(
        executable: String, brief: String, input: File?, errors: File?, environment: [String: String] = [:]
    ) throws {
        // The far end must be closed here before the first write, or a child that has died would go unnoticed.
        func spawn() throws -> (Subprocess, Channel) {
            let (near, far) = try Channel.pair()
            let process = try Subprocess(
                executable, arguments: [Worker.argument], input: input, output: far.file, errors: errors,
                environment: environment.merging(["SWIFT_BACKTRACE": "enable=no"]) { given, _ in given })
            return (process, near)
        }
        (process, channel) = try spawn()
        try? channel.send(brief)
    }

    /// Calls `watch` now and then while it waits, and passes its error on. A refused brief is a `UsageError`.
    /// - Returns: The result, and the JSON of the report or its outline, which is empty if there is none.
    package func perform(_ job: WorkerJob, watch: () throws -> Void) throws -> (result: AppResult, text: [UInt8]) {
        guard (try? channel.send(JSON.text(of: job))) != nil, let reply = try channel.receive(onSilence: watch) else {
            throw death()
        }
        switch try JSON.decode(WorkerReply.self, from: reply) {
        case .refused(let reason):
            throw UsageError(reason)
        case .finished(let result):
            guard let text = try channel.receive(onSilence: watch) else { throw death() }
            return (result, text)
        }
    }

    private func death() -> ReadError {
        ReadError(.system, "the process that scanned it \(process.wait(seconds: 1) ?? process.kill())")
    }
}

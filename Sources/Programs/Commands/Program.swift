import Batches
import CommandSupport
import Platform

/// The first executable.
package enum Program {
    package static var commands: [any Command.Type] {
        [
            ScanCommand.self, InitCommand.self, RulesCommand.self, ShowCommand.self, ExtractCommand.self,
            DiffCommand.self,
            RenderCommand.self, MergeCommand.self,
        ] + HandOver.commands + [CompletionsCommand.self, ManualCommand.self]
    }

    package static func run(_ words: [String]) -> ExitStatus {
        guard words == [Worker.argument] else {
            return Dispatcher(commands: commands, implied: ScanCommand.self).run(words)
        }
        Environment.ignoreBrokenPipes()
        return .reporting(Worker.serve)
    }
}

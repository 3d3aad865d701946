import CommandSupport
import Commands
import Platform

Environment.exit(Program.run(Array(CommandLine.arguments.dropFirst())).rawValue)

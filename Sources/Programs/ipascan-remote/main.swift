import CommandSupport
import Platform
import Remote

Environment.exit(RemoteProgram.run(Array(CommandLine.arguments.dropFirst())).rawValue)

import CommandSupport
import Scanning
import Text

struct CompletionsCommand: Command {
    private enum Shell: String, CaseIterable {
        case bash, zsh, fish
    }

    static let usage = Usage(
        name: "completions", operands: "bash|zsh|fish", operandCount: 1...1,
        summary: "Print the completion script for a shell", options: [],
        examples: ["source <(ipascan completions bash)", "ipascan completions fish | source"],
        subjects: Shell.allCases.map(\.rawValue))

    private let shell: Shell
    private let usages = Program.commands.map { $0.usage }

    /// Scan is last, since it also stands for any word that is no command.
    private var cases: [(pattern: String, usage: Usage)] {
        usages.filter { $0.name != ScanCommand.usage.name }.map { ($0.name, $0) } + [("*", ScanCommand.usage)]
    }

    init(_ arguments: Arguments) throws {
        guard let shell = Shell(rawValue: arguments.operands[0]) else {
            throw UsageError(unknown: "shell", arguments.operands[0], among: Self.usage.subjects)
        }
        self.shell = shell
    }

    func run() throws -> ExitStatus {
        switch shell {
        case .bash: try Console.print(bash)
        case .zsh: try Console.print(zsh)
        case .fish: try Console.print(lines: fish)
        }
        return .success
    }

    private var bash: String {
        var branches: [String] = []
        for (pattern, usage) in cases {
            let isScan = pattern == "*"
            let firsts = isScan ? usages.map(\.name) : usage.subjects
            branches += ["    \(pattern))", "        case $previous in"]
            for option in usage.options where option.value != .none {
                let action = option.takesPath ? "files=1" : "words='\(option.choices.spaced)'"
                branches.append("        \(option.name)) \(action) ;;")
            }
            branches.append("        *)")
            if usage.takesPaths { branches.append("            files=1") }
            if !firsts.isEmpty {
                let offer = "words='\(firsts.spaced)'" + (isScan ? "" : " files=''")
                branches.append("            ((COMP_CWORD == \(isScan ? 1 : 2))) && \(offer)")
            }
            let names = usage.options.map(\.name) + ["--help"]
            branches.append("            [[ $current == -* ]] && words='\(names.spaced)' files=''")
            branches += ["            ;;", "        esac", "        ;;"]
        }
        return """
            # shellcheck shell=bash
            _ipascan() {
                local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
                local words='' files='' word
                [[ $current == = ]] && current=
                [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
                case $( ((COMP_CWORD > 1)) && echo "${COMP_WORDS[1]}") in
            \(branches.joined(separator: "\n"))
                esac
                COMPREPLY=()
                while IFS= read -r word; do COMPREPLY+=("$word"); done < <(
                    compgen -W "$words" -- "$current"
                    [[ -n $files ]] && compgen -f -- "$current"
                )
            }
            complete -o filenames -F _ipascan ipascan

            """
    }

    private var zsh: String {
        var branches: [String] = []
        for (pattern, usage) in cases {
            var specifications: [String] = usage.options.map { option in
                let help = option.help.substituting("[", with: "\\[").substituting("]", with: "\\]")
                let action = option.takesPath ? "_files" : option.choices.isEmpty ? " " : "(\(option.choices.spaced))"
                let start = (option.isRepeatable ? "*" : "") + option.name
                return option.value == .none ? "\(start)[\(help)]" : "\(start)=[\(help)]:value:\(action)"
            }
            specifications.append("--help[Show the options]")
            if !usage.subjects.isEmpty { specifications.append("1:subject:(\(usage.subjects.spaced))") }
            if usage.takesPaths { specifications.append("*:file:_files") }
            branches.append("    \(pattern))")
            if pattern != "*" { branches.append("        shift words && ((CURRENT--))") }
            let call: [String] = ["        _arguments"] + specifications.map(\.quoted)
            branches += [call.joined(separator: " \\\n            "), "        ;;"]
        }
        let descriptions = usages.map { "\($0.name):\($0.summary)".quoted }
        return """
            #compdef ipascan
            _ipascan() {
                if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
                    local -a subcommands=(
                        \(descriptions.joined(separator: "\n            "))
                    )
                    _describe command subcommands
                    _files
                    return 0
                fi
                case $words[2] in
            \(branches.joined(separator: "\n"))
                esac
            }
            if [[ $funcstack[1] == _ipascan ]]; then _ipascan "$@"; else compdef _ipascan ipascan; fi

            """
    }

    private var fish: [String] {
        let others = cases.dropLast().map(\.pattern).spaced
        var lines: [String] = usages.map {
            "complete -c ipascan -n __fish_use_subcommand -a \($0.name) -d \($0.summary.quoted)"
        }
        for (pattern, usage) in cases {
            let test =
                pattern == "*" ? "not __fish_seen_subcommand_from \(others)" : "__fish_seen_subcommand_from \(pattern)"
            if !usage.subjects.isEmpty {
                let isFirst = "\(test); and not __fish_seen_subcommand_from \(usage.subjects.spaced)"
                lines.append("complete -c ipascan -n \(isFirst.quoted) -f -a \(usage.subjects.spaced.quoted)")
            }
            for option in usage.options {
                let words = option.choices.isEmpty ? " -x" : " -x -a \(option.choices.spaced.quoted)"
                let value = option.value == .none ? "" : option.takesPath ? " -r" : words
                let name = option.name.dropFirst(2)
                lines.append("complete -c ipascan -n \(test.quoted) -l \(name)\(value) -d \(option.help.quoted)")
            }
        }
        return lines
    }
}

extension Usage {
    fileprivate var takesPaths: Bool { ["INPUT", "DIR", "REPORT", "OLD"].contains(where: operands.includes) }
}

extension Option {
    fileprivate var takesPath: Bool { if case .path = value { true } else { false } }
}

extension [String] {
    fileprivate var spaced: String { joined(separator: " ") }
}

extension String {
    /// The same in all three shells, as long as there is no backslash before a quote.
    fileprivate var quoted: String { "'" + substituting("'", with: "'\\''") + "'" }
}

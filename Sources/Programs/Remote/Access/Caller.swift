import Bytes
import Report
import Text

/// Each may do all that those before it may.
enum Role: String, Ranked {
    case viewer, uploader, reviewer, admin
}

/// Those whose scans somebody may reach. A team is only a name, and exists once something bears it.
enum Teams: Sendable, CustomStringConvertible {
    case all
    case only([String])

    /// Where the scans of version 0.1 are, and those of a caller who has all teams and names none.
    static let defaultName = "default"

    /// From `*`, or from names with commas between them.
    init(_ text: String) {
        let names = text.pieces(separatedBy: ",").map(\.trimmed.precomposed).filter { !$0.isEmpty }
        self = names == ["*"] ? .all : .only(names.uniqued())
    }

    var description: String { names?.joined(separator: ",") ?? "*" }

    /// Nil for all.
    var names: [String]? { if case .only(let names) = self { names } else { nil } }

    /// The one that an upload goes to, unless it names another.
    var home: String { names?.first ?? Self.defaultName }

    func covers(_ other: Teams) -> Bool {
        guard let names else { return true }
        return other.names?.allSatisfy(names.contains) ?? false
    }
}

/// Who has sent a request.
struct Caller: Sendable {
    static let nobody = Caller(actor: "", role: .viewer, teams: .only([]), account: nil)
    static let keyHolder = Caller(actor: "(API key)", role: .admin, teams: .all, account: nil)

    /// As the audit trail and the triage name them.
    let actor: String
    let role: Role
    let teams: Teams
    let account: Account?
}

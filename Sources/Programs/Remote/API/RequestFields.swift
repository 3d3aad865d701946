import Bytes
import Text

// Reading a request's fields. Each throws a `Response` for a wrong one.
extension Request {
    private static let longestName = 100

    func required(_ name: String) throws -> String {
        guard let value = fields[name] else { throw Response.failure(422, "Missing Parameters") }
        return value
    }

    func choice<Choice: RawRepresentable<String>>(_ name: String, among choices: [Choice]) throws -> Choice? {
        guard let word = self[name] else { return nil }
        guard let choice = choices.first(where: { $0.rawValue == word }) else {
            throw Response.failure(422, "\(name) must be one of \(choices.map(\.rawValue).joined(separator: ", ")).")
        }
        return choice
    }

    func number(_ name: String, in range: ClosedRange<Int> = 1...Int.max) throws -> Int? {
        try self[name].map { text in
            guard let number = Int(text), range.contains(number) else {
                throw Response.failure(422, "\(name) must be a number from \(range.lowerBound) to \(range.upperBound).")
            }
            return number
        }
    }

    /// The name of a user or a token.
    func accountName() throws -> String { try Self.checked(required("name").trimmed.precomposed, as: "name") }

    /// Those that the field `team` names, which must all be the caller's.
    func ownTeams() throws -> Teams? {
        guard let teams = self["team"].map(Teams.init) else { return nil }
        guard teams.names?.isEmpty != true, teams.names?.contains("*") != true else {
            throw Response.failure(422, "team must be a name, names with commas between them, or * alone for all.")
        }
        for name in teams.names ?? [] { _ = try Self.checked(name, as: "team") }
        guard caller.teams.covers(teams) else { throw Response.failure(403, "That is not one of your teams.") }
        return teams
    }

    /// Those of the caller, or what the field `team` leaves of them.
    var visibleTeams: Teams {
        guard let names = self["team"].map(Teams.init)?.names else { return caller.teams }
        return .only(names.filter { caller.teams.covers(.only([$0])) })
    }

    private static func checked(_ name: String, as field: String) throws -> String {
        let isPlain = name.unicodeScalars.allSatisfy { $0.properties.generalCategory != .control }
        // The audit trail keeps parentheses for what is not a user, as in "(server)" and "ci (token 3)".
        let isReserved = field == "name" && (name.begins(with: "(") || name.includes(" (token "))
        guard (1...longestName).contains(name.unicodeScalars.count), isPlain, !isReserved else {
            throw Response.failure(
                422, "\(field) must have 1 to \(longestName) characters, on one line, and not read like \"(server)\".")
        }
        return name
    }
}

extension Store {
    /// The caller's scan of a file. Where several of their teams have the file, `team` says which. Without that it is
    /// their first team's, or else the last uploaded, but a request that changes something is never left to chance.
    func scan(_ hash: String, for request: Request, toChange: Bool = false) throws -> Scan? {
        let scans = try scans(hash, of: request.visibleTeams)
        if let own = scans.first(where: { $0.team == request.caller.teams.home }) { return own }
        guard !toChange || scans.count <= 1 else {
            throw Response.failure(409, "Several teams have this file. Say which with the field team.")
        }
        return scans.first
    }
}

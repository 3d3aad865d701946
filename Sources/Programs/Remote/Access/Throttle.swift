import Platform

/// Allows each subject, such as an address or a user's name, a few different guesses in five minutes.
final class Throttle: Sendable {
    private struct Window {
        let end: Int
        var guesses: Set<String> = []
    }

    private static let seconds = 300
    private static let mostSubjects = 10_000

    private let allowance: Int
    private let windows = Monitor([String: Window]())

    init(allowance: Int) { self.allowance = allowance }

    /// Counts a guess, before it is tried, so that many at once get no further. Throws a `Response` if there have been
    /// too many. A guess that is repeated, as by a pipeline with an old key, counts once.
    func admit(_ guess: String, by subject: String) throws {
        let now = Environment.monotonicSeconds
        try windows.update { windows in
            if windows[subject]?.end ?? 0 <= now {
                Self.makeRoom(in: &windows, at: now)
                windows[subject] = Window(end: now + Self.seconds)
            }
            guard let window = windows[subject], !window.guesses.contains(guess) else { return }
            guard window.guesses.count < allowance else {
                throw Response.failure(429, "Too many wrong guesses. Try again in a few minutes.")
                    .with("Retry-After", String(window.end - now))
            }
            windows[subject]?.guesses.insert(guess)
        }
    }

    /// For a guess that was right.
    func withdraw(_ guess: String, by subject: String) { windows.update { _ = $0[subject]?.guesses.remove(guess) } }

    /// Those with the fewest guesses go first, so that a flood of new subjects frees none that is held back.
    private static func makeRoom(in windows: inout [String: Window], at now: Int) {
        guard windows.count >= mostSubjects else { return }
        let open = windows.filter { $0.value.end > now }.sorted { $0.value.guesses.count > $1.value.guesses.count }
        windows = Dictionary(uniqueKeysWithValues: open.prefix(mostSubjects / 2).map { ($0.key, $0.value) })
    }
}

import CallSites
import Facts

/// A watchlist made ready for look-up.
final class WatchTables: Sendable {
    let code: CodeWatch
    let phrases: PhraseSet

    init(_ list: Watchlist) {
        code = CodeWatch(apis: list.apis, implementations: list.implementations)
        phrases = PhraseSet(list.phrases)
    }
}

import Bytes
import DataFlow
import Facts
import Secrets

/// A watchlist made ready for look-up.
package final class WatchTables: Sendable {
    package let code: CodeWatch
    let phrases: PhraseSet

    package init(_ list: Watchlist) {
        let names = NameJudge(
            holdsCredential: { $0.namesStoredCredential }, namesSecret: { Self.namesSecret($0) },
            looksRandom: { GenericSecret.looksRandom($0) })
        var code = CodeWatch(
            apis: list.apis, implementations: list.implementations, models: ModelTable(extra: list.models), names: names
        )
        code.skipsExcerpts = list.skipsExcerpts
        self.code = code
        phrases = PhraseSet(list.phrases)
    }

    /// It sees every selector and field, so most are turned away by their last letters.
    private static func namesSecret(_ name: ByteView) -> Bool {
        let ending = name.peek(UInt16.self, at: name.count - 2).map { $0 | 0x2020 }
        // key, token, secret, password, passphrase, authorization
        let endings: [UInt16] = [0x7965, 0x6e65, 0x7465, 0x6472, 0x6573, 0x6e6f]
        return ending.map(endings.contains) == true && SecretName(inCode: name) != nil
    }
}

/// The first few places of each watched phrase that was found.
package typealias PhraseHits = [String: [Passage]]

package struct Passage: Sendable {
    /// The phrase with the printable text around it.
    package let text: String
    /// In the file.
    package let offset: Int

    package init(text: String, offset: Int) {
        self.text = text
        self.offset = offset
    }
}

import Bytes
import DataFlow

/// What rules want collected from each file. The pass gathers it without knowing why.
package struct Watchlist: Sendable {
    package let exportEndings: [String]
    package let apis: [API]
    /// Selectors whose implementations in the binary are of interest.
    package let implementations: [String]
    /// Text of four bytes or more, sought in a binary's string literals, in nibs and in HTML.
    package let phrases: [String]
    package let patterns: [CustomPattern]
    /// Lines that add to the models of APIs.
    package let models: [String]
    /// Set where no output will show the instructions at a place.
    package var skipsExcerpts = false

    package init(
        exportEndings: [String] = [], apis: [API] = [], implementations: [String] = [], phrases: [String] = [],
        patterns: [CustomPattern] = [], models: [String] = []
    ) {
        self.exportEndings = exportEndings
        self.apis = apis
        self.implementations = implementations
        self.phrases = phrases
        self.patterns = patterns
        self.models = models
    }

    package init(merging lists: [Watchlist]) {
        self.init(
            exportEndings: lists.flatMap(\.exportEndings).uniqued(), apis: lists.flatMap(\.apis),
            implementations: lists.flatMap(\.implementations).uniqued(), phrases: lists.flatMap(\.phrases).uniqued(),
            patterns: lists.flatMap(\.patterns), models: lists.flatMap(\.models))
        skipsExcerpts = lists.contains(where: \.skipsExcerpts)
    }
}

import Vectorscan

/// The regular expressions of one custom rule, which the pass looks for in every file.
package struct CustomPattern: Sendable {
    package struct Match: Sendable {
        package let rule: String
        package let value: String
        package var keyPath: String?
        package var line: Int?
        package var offset: Int?

        package init(rule: String, value: String) {
            self.rule = rule
            self.value = value
        }
    }

    package let rule: String
    package let expressions: PatternSet

    package init(rule: String, expressions: PatternSet) {
        self.rule = rule
        self.expressions = expressions
    }
}

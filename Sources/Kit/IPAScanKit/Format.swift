import Renderers

// Within `Audit`, the short name stands for the public type.
typealias Renderer = Format

extension Audit {
    /// A form in which a report can be written. A later version may add more.
    public struct Format: Sendable, Hashable {
        /// Plain text, without colour.
        public static let terminal = Format(renderer: .terminal)
        /// The stored format, which ``Audit/init(reportAt:options:)`` opens again.
        public static let json = Format(renderer: .json)
        /// One page that needs no other file.
        public static let html = Format(renderer: .html)
        /// For a pull request or a job's summary.
        public static let markdown = Format(renderer: .markdown)
        /// SARIF 2.1.0, for code scanning.
        public static let sarif = Format(renderer: .sarif)
        /// JUnit XML, with a test for each rule.
        public static let junit = Format(renderer: .junit)
        /// GitLab's SAST report.
        public static let gitlab = Format(renderer: .gitlab)
        /// A CycloneDX bill of materials.
        public static let cyclonedx = Format(renderer: .cyclonedx)

        let renderer: Renderer
    }
}

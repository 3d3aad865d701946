import CYAML

/// libyaml's time grows with the square of the nesting, and of the number of anchors or directives. So those are
/// counted first, token by token.
enum YAMLBounds {
    private static let deepestNesting = 32
    private static let mostNames = 1000

    /// A mistake of syntax just ends the count, since the parser will stop there too.
    static func check(_ input: UnsafeBufferPointer<UInt8>) throws {
        var scanner = yaml_parser_t()
        try withUnsafeMutablePointer(to: &scanner) { scanner in
            yaml_parser_initialize(scanner)
            defer { yaml_parser_delete(scanner) }
            yaml_parser_set_input_string(scanner, input.baseAddress, input.count)
            var token = yaml_token_t()
            var depth = 0
            var nameCount = 0
            while yaml_parser_scan(scanner, &token) == 1, token.type != YAML_STREAM_END_TOKEN {
                defer { yaml_token_delete(&token) }
                switch token.type {
                case YAML_FLOW_SEQUENCE_START_TOKEN, YAML_FLOW_MAPPING_START_TOKEN, YAML_BLOCK_SEQUENCE_START_TOKEN,
                    YAML_BLOCK_MAPPING_START_TOKEN:
                    depth += 1
                case YAML_FLOW_SEQUENCE_END_TOKEN, YAML_FLOW_MAPPING_END_TOKEN, YAML_BLOCK_END_TOKEN:
                    depth = max(0, depth - 1)
                case YAML_ANCHOR_TOKEN, YAML_TAG_DIRECTIVE_TOKEN:
                    nameCount += 1
                default:
                    break
                }
                let line = token.start_mark.line + 1
                guard depth <= deepestNesting else {
                    throw PolicyError(line: line, problem: "it is nested more than \(deepestNesting) levels deep")
                }
                guard nameCount <= mostNames else {
                    throw PolicyError(line: line, problem: "it has more than \(mostNames) anchors and directives")
                }
            }
        }
    }
}

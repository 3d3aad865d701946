// Compiles the search patterns while ipascan is being built, and writes them as Swift source.

import Platform
import SecretPatterns
import Vectorscan

// A string literal must be text, and is far quicker to compile than an array; each letter holds four bits.
let letters = try PatternSet(compiling: SearchPatterns.expressions).serialized.flatMap { byte in
    [UInt8(ascii: "a") + byte >> 4, UInt8(ascii: "a") + byte & 15]
}
let source = "let compiledPatternLetters: StaticString = \"\(String(decoding: letters, as: UTF8.self))\"\n"
try File.writeAtomically(source, to: CommandLine.arguments[1])

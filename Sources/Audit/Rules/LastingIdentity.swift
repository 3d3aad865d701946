import Bytes
import Text

// Takes out of a place's identity what a rebuild changes although the place stays the same.
extension Fault {
    /// Without the positions in arrays that its key path has.
    var lastingIdentity: String {
        guard let keyPath = evidence.keyPath, keyPath.includes("[") else { return uncataloguedIdentity ?? identity }
        let steps = keyPath.split(separator: "[", omittingEmptySubsequences: false)
        let unnumbered = steps.prefix(1) + steps.dropFirst().map { $0.drop(while: \.isNumber) }
        return identity.substituting(keyPath, with: unnumbered.joined(separator: "["))
    }
}

extension String {
    private static let bundlerOutputs: Set = [
        "js", "mjs", "cjs", "css", "map", "html", "json", "wasm", "hbc", "bundle", "jsbundle",
    ]

    /// A path with `*` for each hash that a web bundler puts into names, as in `main.1a2b3c4d.js` or `index-BxK3_a9Z.js`.
    var withoutContentHashes: String {
        guard Self.bundlerOutputs.contains(fileExtension) else { return self }
        let steps = pathComponents
        return steps.enumerated().map { index, step in
            if index == steps.count - 1 { return step.withoutHexadecimalWords.withoutShortHash }
            // Next.js keeps its manifests in a folder that is named at random for each build.
            let isBuildID = steps[..<index].suffix(2) == ["_next", "static"] && step.utf8.count == 21
            return isBuildID ? "*" : step.withoutHexadecimalWords
        }.joined(separator: "/")
    }

    /// As webpack, Parcel and Metro write them.
    private var withoutHexadecimalWords: String {
        withView { name in
            var result: [UInt8] = []
            var start = 0
            while start < name.count {
                let word = name.clamped(
                    from: start, to: max(start + 1, name.endOfRun(from: start, while: \.isAlphanumeric)))
                let isHash =
                    word.count >= 6 && word.allSatisfy(\.isHexDigit)
                    && (word.count >= 8 || word.contains(where: \.isDigit))
                result += isHash ? [UInt8(ascii: "*")] : word.array
                start += word.count
            }
            return result.withView(\.string)
        }
    }

    /// Vite, Rollup and esbuild end a file's stem with eight characters of Base64 or Base32.
    private var withoutShortHash: String {
        let stem = (removing(suffix: ".map") ?? self).fileStem
        let bytes = Array(stem.utf8)
        let hash = bytes.suffix(8)
        guard bytes.dropLast(8).last?.isOne(of: "-.") == true,
            hash.allSatisfy({ $0.isAlphanumeric || $0.isOne(of: "-_") }),
            hash.contains(where: { $0.isUppercase || $0.isDigit })
        else { return self }
        return String(decoding: bytes.dropLast(8), as: UTF8.self) + "*" + (removing(prefix: stem) ?? "")
    }
}

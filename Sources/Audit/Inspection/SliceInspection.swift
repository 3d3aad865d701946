import Bytes
import Documents
import Facts
import MachO
import Signing
import Text

extension SliceFacts {
    private static let dartExport = "_kDartIsolateSnapshotData"

    init(_ image: Image, watchlist: Watchlist) throws {
        self.init(
            header: image.header, target: image.target, isEncrypted: image.encryptedRange != nil,
            libraries: image.libraries, runPaths: image.runPaths, installName: image.command(.idDylib)?.path,
            segments: image.segments)
        uuid = image.uuid
        fileOffset = image.fileOffset
        requiredLibraries = image.commands.filter { $0.kind == .loadDylib }.compactMap(\.path)
        hasEncryptionCommand = image.command(.encryptionInfo) != nil || image.command(.encryptionInfo64) != nil
        (imports, listedImportCount) = try image.imports()
        var budget = NameBudget(for: image)
        try readSymbols(
            of: image, endings: (watchlist.exportEndings + [Self.dartExport]).map { Array($0.utf8) }, &budget)
        try readTypes(of: image, &budget)
        languages = detectedLanguages
        if languages.contains(.dart) { hasDartService = image.dartSnapshot?.isProduct == false }
    }

    private mutating func readSymbols(of image: Image, endings: [[UInt8]], _ budget: inout NameBudget) throws {
        let symbols = image.symbols
        var isLastByte = [Bool](repeating: false, count: 256)
        for ending in endings { isLastByte[Int(ending.last ?? 0)] = true }
        for symbol in symbols {
            if symbol.isDebugEntry {
                debugEntryCount += 1
            } else if symbol.isExported {
                let name = symbols.name(of: symbol)
                guard isLastByte[Int(name.peek(name.count - 1))] else { continue }
                if endings.contains(where: { name.clamped(from: name.count - $0.count).buffer.elementsEqual($0) }) {
                    watchedExports.append(try budget.string(name))
                }
            } else if symbol.isDefined {
                localSymbolCount += 1
            }
        }
    }

    private mutating func readTypes(of image: Image, _ budget: inout NameBudget) throws {
        for definition in image.objCClasses where !definition.isSwift {
            if !definition.name.isEmpty { objCClassNames.append(try budget.string(definition.name)) }
            objCMethodCount += definition.instanceMethods.count + definition.classMethods.count
            hasClassCompiledWithARC = hasClassCompiledWithARC || definition.isCompiledWithARC
        }
        for path in image.swiftTypes { swiftModules.insert(try budget.string(path[0])) }
    }

    private var detectedLanguages: Set<Language> {
        if watchedExports.contains(Self.dartExport) { return [.dart] }
        var found: Set<Language> = []
        if segments.contains(where: { $0.sections.contains { $0.name.begins(with: "__swift") } }) {
            found.insert(.swift)
        }
        // Method lists may lie in the encrypted range, while the classes' flags do not.
        if objCMethodCount > 0 || (isEncrypted && hasClassCompiledWithARC) { found.insert(.objectiveC) }
        if imports.contains(where: { $0.begins(with: "__ZN") || $0 == "___gxx_personality_v0" }) { found.insert(.cxx) }
        return found.isEmpty && codeSize > 0 ? [.c] : found
    }
}

extension Image {
    /// A simulator build keeps its entitlements in a section, beside an empty or default set in its signature.
    package func entitlements(limits: Limits) throws -> PlistValue? {
        let signature = try signature.map(CodeSignature.init)
        let simulated = contents(ofSection: "__entitlements")
        if target?.isSimulator ?? header.isIntel {
            if !simulated.isEmpty { return try PlistValue(parsing: simulated, limits: limits) }
            let der = contents(ofSection: "__ents_der")
            if !der.isEmpty { return try PlistValue(derEntitlements: der, limits: limits) }
        }
        // iOS enforces the DER form where there is one.
        if let der = try? signature?.derEntitlements(limits: limits) { return der }
        return try signature?.xmlEntitlements(limits: limits) ?? signature?.derEntitlements(limits: limits)
    }
}

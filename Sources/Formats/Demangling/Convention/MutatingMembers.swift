/// A mangled name does not say `mutating`. It matters only for frozen types, since others go by address anyway.
enum MutatingMembers {
    private static let names = Set(
        """
        append appendLiteral appendInterpolation insert remove removeAll removeFirst removeLast removeSubrange
        removeValue popFirst popLast replaceSubrange reserveCapacity resetBytes updateValue update merge sort reverse
        shuffle swapAt partition formUnion formIntersection formSymmetricDifference subtract toggle negate round next
        makeContiguousUTF8 withUTF8 withUnsafeMutableBytes withUnsafeMutableBufferPointer addTask addTaskUnlessCancelled
        waitForAll grow ensureUniqueReference _appendElementAssumeUniqueAndCapacity _createNewBuffer _endMutation
        _makeMutableAndUnique _makeUniqueAndReserveCapacityIfNotUnique _reserveCapacityAssumingUniqueBuffer
        _roundSlowPath
        """.split(whereSeparator: \.isWhitespace).map(String.init))

    /// Their setters are `nonmutating`.
    private static let handles: Set = [
        "SwiftUI.State", "SwiftUI.Binding", "SwiftUI.AppStorage", "SwiftUI.SceneStorage", "SwiftUI.FocusState",
        "SwiftUI.FocusState.Binding", "Swift.UnsafeMutablePointer", "Swift.UnsafeMutableBufferPointer",
        "Swift.UnsafeMutableRawBufferPointer", "Swift.AutoreleasingUnsafeMutablePointer",
    ]

    static func include(_ symbol: SwiftSymbol, of owner: SwiftTypeName) -> Bool {
        switch symbol.kind {
        case .setter, .modify:
            return !handles.contains(owner.name)
        case .function:
            let member = symbol.name.utf8.dropFirst(owner.name.utf8.count + 1)
            let name = String(decoding: member.prefix { $0 != UInt8(ascii: "(") }, as: UTF8.self)
            // A text stream's `write(_:)` changes it; `write(to:)` does not.
            return member.elementsEqual("write(_:)".utf8) || (names.contains(name) && !handles.contains(owner.name))
        default:
            return false
        }
    }
}

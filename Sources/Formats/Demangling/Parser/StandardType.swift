/// The types of the standard library that are mangled as `S` or `Sc` and one letter.
enum StandardType {
    private static let plain = [
        (
            SwiftTypeName.Kind.structure,
            """
            A:AutoreleasingUnsafeMutablePointer a:Array b:Bool D:Dictionary d:Double f:Float h:Set I:DefaultIndices
            i:Int J:Character N:ClosedRange n:Range O:ObjectIdentifier P:UnsafePointer p:UnsafeMutablePointer
            R:UnsafeBufferPointer r:UnsafeMutableBufferPointer S:String s:Substring u:UInt V:UnsafeRawPointer
            v:UnsafeMutableRawPointer W:UnsafeRawBufferPointer w:UnsafeMutableRawBufferPointer
            """
        ),
        (.enumeration, "q:Optional"),
        (
            .existential,
            """
            B:BinaryFloatingPoint E:Encodable e:Decodable F:FloatingPoint G:RandomNumberGenerator H:Hashable j:Numeric
            K:BidirectionalCollection k:RandomAccessCollection L:Comparable l:Collection M:MutableCollection
            m:RangeReplaceableCollection Q:Equatable T:Sequence t:IteratorProtocol U:UnsignedInteger X:RangeExpression
            x:Strideable Y:RawRepresentable y:StringProtocol Z:SignedInteger z:BinaryInteger
            """
        ),
    ]

    private static let concurrency = [
        (
            SwiftTypeName.Kind.structure,
            """
            C:CheckedContinuation c:UnsafeContinuation E:CancellationError e:UnownedSerialExecutor G:TaskGroup
            g:ThrowingTaskGroup J:UnownedJob P:TaskPriority S:AsyncStream s:AsyncThrowingStream T:Task
            t:UnsafeCurrentTask
            """
        ),
        (.class, "M:MainActor"),
        (.existential, "A:Actor F:Executor f:SerialExecutor h:TaskExecutor I:AsyncIteratorProtocol i:AsyncSequence"),
    ]

    /// By letter, with those of concurrency 128 places up. A place that no type has holds one without a name.
    static let all: [SwiftTypeName] = {
        var all = Array(repeating: SwiftTypeName.unknown, count: 256)
        for (offset, groups) in [(0, plain), (128, concurrency)] {
            for (kind, entries) in groups {
                for entry in entries.utf8.split(whereSeparator: { $0 <= 0x20 }) {
                    let name = "Swift." + String(decoding: entry.dropFirst(2), as: UTF8.self)
                    all[offset + Int(entry[entry.startIndex])] = SwiftTypeName(name: name, kind: kind)
                }
            }
        }
        return all
    }()

    static func place(of letter: Unicode.Scalar, isConcurrency: Bool) -> Int? {
        let place = Int(letter.value) + (isConcurrency ? 128 : 0)
        return letter.isASCII && all[place].kind != .other ? place : nil
    }
}

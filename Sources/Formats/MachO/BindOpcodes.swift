import Bytes

/// The byte code of `LC_DYLD_INFO`, which tells the loader where each imported symbol goes.
struct BindOpcodes {
    let eager: ByteView
    let lazy: ByteView

    /// Calls `named` for each symbol that a library supplies, and `bound` for each address that gets one.
    static func run(
        _ stream: ByteView, in image: Image, named: (ByteView) throws -> Void, bound: ((UInt64, ByteView) -> Void)?
    ) throws {
        let step = UInt64(image.pointerSize)
        var reader = ByteReader(stream)
        var symbol = ByteView()
        var address: UInt64 = 0
        var slotsLeft = UInt64(image.bytes.count) / step
        func bind(times: UInt64 = 1, skipping skip: UInt64) throws {
            guard times <= slotsLeft else { throw ReadError(.malformed, "it binds more pointers than it holds") }
            slotsLeft -= times
            if let bound {
                for index in 0..<times { bound(address &+ index &* (step &+ skip), symbol) }
            }
            address &+= times &* (step &+ skip)
        }
        while !reader.isAtEnd {
            let byte = try reader.byte()
            let immediate = Int(byte & 15)
            switch byte >> 4 {
            case 0x2, 0x6: _ = try reader.uleb128()
            case 0x4:
                symbol = try reader.cString()
                try named(symbol)
            case 0x7:
                guard immediate < image.segments.count else {
                    throw ReadError(.malformed, "a binding names no segment")
                }
                address = try image.segments[immediate].address &+ reader.uleb128()
            case 0x8: address &+= try reader.uleb128()
            case 0x9: try bind(skipping: 0)
            case 0xa: try bind(skipping: reader.uleb128())
            case 0xb: try bind(skipping: UInt64(immediate) * step)
            case 0xc: try bind(times: reader.uleb128(), skipping: reader.uleb128())
            case 0xd where immediate == 0: _ = try reader.uleb128()
            case 0xe, 0xf: throw ReadError(.malformed, "its bindings hold an unknown opcode")
            default: break
            }
        }
    }
}

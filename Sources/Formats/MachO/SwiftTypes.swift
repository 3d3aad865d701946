import Bytes

extension Image {
    private static let deepestSwiftContext = 16
    /// Module, protocol, class, struct and enum descriptors carry a name.
    private static let namedContextKinds: Set<UInt8> = [0, 3, 16, 17, 18]

    /// For each Swift type that the slice defines, its module's name and the names from there down to its own.
    package var swiftTypes: some Sequence<[ByteView]> {
        let list = section(named: "__swift5_types")
        return stride(from: 0, to: list.map { contents(of: $0).count } ?? 0, by: 4).lazy.compactMap { offset in
            let path = self.swiftContextPath(self.swiftContext(at: (list?.address ?? 0) &+ UInt64(offset)))
            return path.isEmpty ? nil : path
        }
    }

    /// For each Swift type that the slice defines, its module's name and the function that returns its metadata.
    package var swiftTypeAccessors: some Sequence<(module: ByteView, address: UInt64)> {
        let list = section(named: "__swift5_types")
        return stride(from: 0, to: list.map { contents(of: $0).count } ?? 0, by: 4).lazy.compactMap { offset in
            guard let descriptor = self.swiftContext(at: (list?.address ?? 0) &+ UInt64(offset)),
                let module = self.swiftContextPath(descriptor).first,
                let address = self.relativeTarget(at: descriptor &+ 12)
            else { return nil }
            return (module, address)
        }
    }

    package func swiftContextPath(_ descriptor: UInt64?) -> [ByteView] {
        var path: [ByteView] = []
        var context = descriptor
        for _ in 0..<Self.deepestSwiftContext {
            guard let current = context else { break }
            if Self.namedContextKinds.contains(memory(at: current).peek(0) & 0x1f) {
                let name = cString(at: relativeTarget(at: current &+ 8))
                if !name.isEmpty { path.append(name) }
            }
            context = swiftContext(at: current &+ 4)
        }
        return path.reversed()
    }

    /// The low bit marks a reference that goes through a pointer.
    private func swiftContext(at reference: UInt64) -> UInt64? {
        guard let found = relativeTarget(at: reference) else { return nil }
        return found & 1 == 0 ? found : target(at: found &- 1)
    }
}

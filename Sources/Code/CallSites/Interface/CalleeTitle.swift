import Bytes

extension String {
    /// A called symbol or selector as a reader knows it.
    package var calleeTitle: String {
        guard begins(with: "$s") else { return self }
        return ("_" + self).withView { SwiftName($0)?.readable }.flatMap { $0.isEmpty ? nil : $0 } ?? self
    }
}

/// Keeps a large value that is seldom there out of line, so that its holder is small and quick to copy.
@propertyWrapper @usableFromInline
package enum Indirect<Value: Sendable>: Sendable {
    case absent
    indirect case present(Value)

    @inlinable package init(wrappedValue: Value?) { self = wrappedValue.map(Self.present) ?? .absent }

    @inlinable package var wrappedValue: Value? {
        get { if case .present(let value) = self { value } else { nil } }
        set { self = Self(wrappedValue: newValue) }
    }
}

extension TokenFormat {
    /// Every pattern identifies its provider without context, and no two match the same token.
    package static let all: [TokenFormat] = [
        cloud, dataStores, sourceControl, payments, commerce, messaging, machineLearning, mobileServices, monitoring,
        productivity,
    ].flatMap { $0 }
}

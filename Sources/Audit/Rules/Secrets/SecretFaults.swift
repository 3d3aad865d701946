import Bytes
import Facts
import Secrets

extension AppFacts {
    func eachSecret(of kinds: Secret.Kind..., rate: (Secret, Fault) -> Fault) -> Outcome {
        eachSighting { file, sighting in
            guard let secret = sighting.secret, kinds.contains(secret.kind) else { return nil }
            let name = sighting.keyPath == nil ? secret.name.map { " named \($0)" } : nil
            // A fingerprint is a hash, from which a value that a person chose could be guessed.
            let place = sighting.keyPath ?? secret.name ?? secret.label
            let fault = file.fault(
                at: sighting, excerpt: secret.value, detail: secret.label + (name ?? ""),
                identity: secret.isGuessable ? place : secret.value)
            var rated = rate(secret, fault.rated(nil, secret.isConfirmed ? .certain : .likely))
            rated.mayShareIdentity = true
            guard let scope = sighting.scope, let binary = binaries.first(where: { $0.path == file.path }) else {
                return rated
            }
            // An SDK's own constants are not the app's secrets.
            rated.origin = origin(ofScope: scope, in: binary)
            guard rated.origin == binary.origin || rated.origin.owner == .unknown else { return nil }
            return rated
        }
    }
}

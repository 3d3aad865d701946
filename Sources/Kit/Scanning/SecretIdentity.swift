import Bytes
import Cryptography
import Report

extension Report {
    /// Hard-coded passwords, keys and credentials. Other findings may quote the same call without being about its key.
    private static let weaknessesOfSecrets: Set = ["CWE-259", "CWE-321", "CWE-798"]

    /// Gives each place that is about a secret an identity that changes with the secret. Call it before masking.
    /// `tokens` are the secrets whose fingerprints do that already.
    mutating func distinguishPlaces(bySecretsOf mask: SecretMask, except tokens: Set<String>) {
        findings.editEach { finding in
            let isAboutArguments = finding.cwe.contains(where: Self.weaknessesOfSecrets.contains)
            finding.evidence.editEach { place in
                var secrets = mask.secrets(inExcerptOf: place).filter { !tokens.contains($0) }
                if isAboutArguments { secrets += mask.secrets(inArgumentsOf: place) }
                guard !secrets.isEmpty, let name = place.identity ?? place.fingerprint else { return }
                place.identity = (Array(name.utf8) + Self.tag(of: secrets)).withView(Digest.sha256.hash).prefix(16).hex
            }
        }
    }

    /// Twelve bits of a hash: enough to notice all but 1 in 4,096 changes, and too few to confirm a guess.
    private static func tag(of secrets: [String]) -> [UInt8] {
        let hash = secrets.joined(separator: "\0").withView(Digest.sha256.hash)
        return [hash[0], hash[1] & 0x0f]
    }
}

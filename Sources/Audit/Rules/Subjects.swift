import Documents
import Facts
import Report
import ScriptFlow
import Signing
import Text

// The ways to go through an app. Here, once for all rules, what could not be read becomes `not-assessed`.
extension AppFacts {
    /// How much of a binary a rule needs.
    enum Depth {
        case headers
        case imports
        /// All of it in the clear, whether or not its calls can be followed.
        case bytes
        case contents
    }

    /// Not assessed, if any code that should be here is missing or damaged.
    var missingCode: Outcome {
        missingCodePath.map { .gap("its code is missing or could not be read", at: $0) } ?? Outcome()
    }

    /// Whether the score was reached without seeing all of the code.
    package var hasUnreadCode: Bool { undecodedCode.gap != nil }

    /// Whether some of the app's logic is unread, or in a language that is not analysed, such as Dart.
    package var hasUnanalysedLogic: Bool {
        hasUnreadCode || (script != nil && !hasAnalysedScripts)
            || auditedBinaries.contains { $0.origin.owner == .app && $0.code.isCut }
    }

    /// Whether its logic is in JavaScript, and all of that was analysed.
    var hasAnalysedScripts: Bool {
        script?.language == "JavaScript" && !scripts.isEmpty && scripts.allSatisfy { $0.facts.gap == nil }
    }

    func eachBinary(reading depth: Depth, _ judge: (BinaryFacts) -> Outcome) -> Outcome {
        let outcomes = auditedBinaries.map { binary -> Outcome in
            guard depth != .headers else { return judge(binary) }
            if binary.isStub {
                return .gap(
                    binary.lacksDebugDylib(among: binaries) ? "the dylib with its code is missing" : nil,
                    at: binary.path)
            }
            let isHidden = depth != .imports || binary.slices.contains(where: \.isBitcodeOnly)
            return judge(binary) + .gap(isHidden ? binary.codeGap : nil, at: binary.path)
                + .gap(depth == .bytes ? nil : binary.preferredSlice.coverageGap, at: binary.path)
        }
        return .sum(outcomes) + missingCode
    }

    /// For rules about the bundle as a whole.
    func inBundle(_ judge: (BundleFacts) -> Outcome) -> Outcome {
        mainBundle.map(judge) ?? .notAssessed("a bare binary has no bundle")
    }

    func eachInfo(of subjects: [BundleFacts]? = nil, _ judge: (BundleFacts, PlistValue) -> Outcome) -> Outcome {
        inBundle { _ in
            let outcomes = (subjects ?? programs).map { bundle in
                bundle.info.map { judge(bundle, $0) } ?? .gap("it is missing or could not be read", at: bundle.infoPath)
            }
            return .sum(outcomes) + .notApplicable("only apps and extensions have these settings")
        }
    }

    /// The executables of the app and its extensions.
    var programBinaries: [BinaryFacts] {
        let paths = Set(programs.compactMap(\.executablePath))
        return binaries.filter {
            paths.contains($0.path) || (bundles.isEmpty && $0.preferredSlice.header.fileType == .executable)
        }
    }

    func eachEntitlementSet(_ judge: (BinaryFacts, PlistValue) -> Outcome) -> Outcome {
        let outcomes = programBinaries.map { binary -> Outcome in
            let sets = binary.slicesByPreference.compactMap(\.entitlements)
            if binary.slices.contains(where: \.hasUnreadableEntitlements) {
                return .gap("its entitlements could not be read", at: binary.path)
            }
            guard sets.isEmpty else { return .sum(sets.map { judge(binary, $0) }) }
            return binary.preferredSlice.isSigned
                ? judge(binary, [:]) : .gap("it is not signed, so it has no entitlements yet", at: binary.path)
        }
        return .sum(outcomes) + missingCode + .notApplicable("only executables have entitlements")
    }

    func eachProfile(_ judge: (BundleFacts, ProvisioningProfile) -> Outcome) -> Outcome {
        inBundle { _ in
            let unread = notableFiles.first { file in
                if case .profile = file.content { false } else { file.path.ends(with: "embedded.mobileprovision") }
            }
            return .sum(programs.compactMap { bundle in bundle.profile.map { judge(bundle, $0) } })
                + .gap(unread.map { _ in "it could not be read" }, at: unread?.path ?? "")
                + .notApplicable("there is no provisioning profile")
        }
    }

    /// What is in Apple's own files is not the developer's to fix.
    var searchedFiles: [FileFacts] { notableFiles.filter { $0.origin.owner != .apple } }

    /// For what the search of every file's bytes turned up.
    func eachSighting(_ judge: (FileFacts, Sighting) -> Fault?) -> Outcome {
        let searched = searchedFiles
        let unsearched = searched.first { $0.searchGap != nil }
        return .failing(searched.flatMap { file in file.sightings.compactMap { judge(file, $0) } })
            + .gap(unsearched?.searchGap, at: unsearched?.path ?? "") + eachBinary(reading: .bytes) { _ in .pass }
            + .gap(lostFilePath.map { _ in "the file is missing, so it could not be searched" }, at: lostFilePath ?? "")
    }

    /// An Xcode archive is signed again at export, so how it is signed now is only of interest.
    var signingSeverity: Severity? { packaging == .xcodeArchive ? .info : nil }
}

extension BundleFacts {
    func fault(key: String, _ value: PlistValue?, _ detail: String? = nil) -> Fault {
        Fault(Evidence(path: infoPath, keyPath: key, excerpt: value?.summary, detail: detail), origin: origin)
    }

    func profileFault(_ detail: String, key: String? = nil) -> Fault {
        Fault(Evidence(path: profilePath, keyPath: key, detail: detail), origin: origin)
    }
}

extension BinaryFacts {
    /// `what` names the fault without counts or addresses, so that the slices of a fat file share it.
    func fault(_ what: String, in slice: SliceFacts? = nil, excerpt: String? = nil) -> Fault {
        Fault(Evidence(path: path, arch: slice?.arch, excerpt: excerpt, detail: what), origin: origin, identity: what)
    }

    func fault(entitlement key: String, _ value: PlistValue?, _ detail: String? = nil) -> Fault {
        Fault(Evidence(path: path, keyPath: key, excerpt: value?.summary, detail: detail), origin: origin)
    }

    /// The faults of all slices, each once.
    func eachSlice(_ judge: (SliceFacts) -> [Fault]) -> Outcome { .failing(slicesByPreference.flatMap(judge)) }
}

extension FileFacts {
    func fault(_ detail: String) -> Fault { Fault(Evidence(path: path, detail: detail), origin: origin) }

    func fault(at sighting: Sighting, excerpt: String?, detail: String?, identity: String) -> Fault {
        var evidence = Evidence(
            path: path, arch: sighting.arch, keyPath: sighting.keyPath, line: sighting.line, excerpt: excerpt,
            detail: detail)
        evidence.offset = sighting.offset
        return Fault(evidence, origin: sighting.origin ?? origin, identity: identity)
    }
}

import Documents
import Facts
import Report
import Text

struct InvalidManifest: Rule {
    private static let dataTypes = Set(
        """
        Name EmailAddress PhoneNumber PhysicalAddress OtherUserContactInfo Health Fitness PaymentInfo CreditInfo \
        OtherFinancialInfo PreciseLocation CoarseLocation SensitiveInfo Contacts EmailsOrTextMessages PhotosorVideos \
        AudioData GameplayContent CustomerSupport OtherUserContent BrowsingHistory SearchHistory UserID DeviceID \
        PurchaseHistory ProductInteraction AdvertisingData OtherUsageData CrashData PerformanceData OtherDiagnosticData \
        EnvironmentScanning Hands Head OtherDataTypes
        """.pieces(separatedBy: " ").map { PrivacyManifest.dataTypePrefix + $0 })
    private static let reasonsOfSDKs: [PlistValue] = ["0A2A.1", "C56D.1"]
    private static let purposes = Set(
        [
            "ThirdPartyAdvertising", "DeveloperAdvertising", "Analytics", "ProductPersonalization", "AppFunctionality",
            "Other",
        ]
        .map { PrivacyManifest.purposePrefix + $0 })

    let description = RuleDescription(
        id: "privacy.invalid-manifest", title: "A privacy manifest is not valid", severity: .medium,
        category: .release,
        why: """
            App Store Connect refuses a manifest with a wrong key, category or reason. Xcode leaves a data type that it \
            does not know out of the privacy report.
            """,
        remedy: "Open the file in Xcode's property list editor, which offers the valid values. For an SDK, update it.",
        standards: Standards(.privacy3, maswe: 73, cwe: 1059, risk: .privacy),
        triggering: [.privacyManifest(declaring: "DiskSpace", reason: "35F9.1")],
        nearMiss: [.privacyManifest(declaring: "DiskSpace", reason: "E174.1")])

    func evaluate(_ app: AppFacts, _ context: AuditContext) -> Outcome {
        app.inBundle { _ in
            let unread = Set(app.notableFiles.filter { $0.searchGap != nil }.map(\.path))
            let outcomes = app.privacyManifests.map { manifest -> Outcome in
                guard manifest.content?.dictionary != nil else {
                    if unread.contains(manifest.path) { return .gap("it could not be read", at: manifest.path) }
                    return .failing([manifest.fault(nil, nil, "it is not a property list dictionary (ITMS-91056)")])
                }
                return .failing(shape(of: manifest) + reasons(in: manifest) + collectedData(in: manifest))
            }
            return .sum(outcomes) + .notApplicable("the app has no privacy manifest")
        }
    }

    private func shape(of manifest: PrivacyManifest) -> [Fault] {
        var faults = (manifest.content?.entries ?? []).compactMap { key, value -> Fault? in
            let isRightType: Bool
            switch key {
            case "NSPrivacyTracking": isRightType = value == true || value == false
            case "NSPrivacyTrackingDomains": isRightType = value.array?.allSatisfy { $0.string != nil } == true
            case "NSPrivacyAccessedAPITypes", "NSPrivacyCollectedDataTypes":
                isRightType = value.array?.allSatisfy { $0.dictionary != nil } == true
            default: return manifest.fault(key, nil, "it is not a key of a privacy manifest").rated(.low)
            }
            return isRightType ? nil : manifest.fault(key, value, "its value has the wrong type (ITMS-91056)")
        }
        // Apple counts an empty string as a domain.
        if manifest.isTracking == (manifest.content?["NSPrivacyTrackingDomains"]?.strings ?? []).isEmpty {
            let what =
                manifest.isTracking
                ? "tracking is declared without a domain" : "domains are listed, but tracking is off"
            faults.append(manifest.fault("NSPrivacyTrackingDomains", nil, what + " (ITMS-91064)"))
        }
        return faults
    }

    private func reasons(in manifest: PrivacyManifest) -> [Fault] {
        let (typeKey, reasonsKey) = ("NSPrivacyAccessedAPIType", "NSPrivacyAccessedAPITypeReasons")
        return manifest.accessedAPIs.filter { $0.dictionary != nil }.flatMap { entry -> [Fault] in
            guard let type = entry[typeKey] else {
                return [manifest.fault(typeKey, nil, "an entry has no category (ITMS-91056)")]
            }
            guard
                let category = ReasonCategory.all.first(where: {
                    type.string == PrivacyManifest.categoryPrefix + $0.name
                })
            else { return [manifest.fault(typeKey, type, "it is not a known category (ITMS-91054)")] }
            guard let reasons = entry[reasonsKey]?.array, !reasons.isEmpty else {
                return [manifest.fault(reasonsKey, type, "the category has no array of reasons (ITMS-91056)")]
            }
            let valid = category.reasons.map(\.key)
            let misused = manifest.path == PrivacyManifest.fileName ? reasons.filter(Self.reasonsOfSDKs.contains) : []
            return reasons.filter { !valid.contains($0.string ?? "") }.map {
                manifest.fault(
                    reasonsKey, $0, "\(category.name) takes only \(valid.joined(separator: ", ")) (ITMS-91055)")
            } + misused.map { manifest.fault(reasonsKey, $0, "only an SDK may give this reason").rated(.low) }
        }
    }

    /// No upload is known to fail on these.
    private func collectedData(in manifest: PrivacyManifest) -> [Fault] {
        let key = PrivacyManifest.dataTypePrefix
        return manifest.collectedData.flatMap { entry -> [Fault] in
            guard Self.dataTypes.contains(entry[key]?.string ?? "") else {
                return [manifest.fault(key, entry[key], "an entry has no known data type")]
            }
            let missing = ["Linked", "Tracking", "Purposes"].map { key + $0 }.filter { entry[$0] == nil }
            let unknown = entry[key + "Purposes"]?.items.filter { !Self.purposes.contains($0.string ?? "") } ?? []
            return missing.map { manifest.fault($0, entry[key], "the entry lacks this key") }
                + unknown.map { manifest.fault(key + "Purposes", $0, "it is not a known purpose") }
        }.map { $0.rated(.low) }
    }
}

extension PrivacyManifest {
    fileprivate func fault(_ key: String?, _ value: PlistValue?, _ detail: String) -> Fault {
        Fault(
            Evidence(path: path, keyPath: key, excerpt: value?.summary, detail: detail), origin: origin,
            identity: [key ?? "", value?.summary ?? "", detail].joined(separator: "\0"))
    }
}

import DataFlow
import Documents

/// A group of APIs whose use a privacy manifest must give a reason for.
struct ReasonCategory: Sendable {
    /// Without Apple's prefix.
    let name: String
    /// The commonest first.
    let reasons: KeyValuePairs<String, String>
    let apis: [API]

    private init(
        _ name: String, _ reasons: KeyValuePairs<String, String>, symbols: [String] = [], functions: [String] = [],
        selectors: [String] = [], classes: [String] = []
    ) {
        (self.name, self.reasons) = (name, reasons)
        let calls = functions.flatMap { [API.passive($0), API.function($0 + "$INODE64", as: $0).passive] }
        apis =
            symbols.map { API.symbol($0) } + calls + selectors.map { API.method($0).passive }
            + classes.map(API.objCClass)
    }

    private static let attributeLists = ["getattrlist", "fgetattrlist", "getattrlistat"]

    static let all = [
        Self(
            "FileTimestamp",
            [
                "C617.1": "files in the app's own containers", "DDA9.1": "shown to the user",
                "3B52.1": "files that the user granted", "0A2A.1": "an SDK's wrapper",
            ],
            symbols: [
                "NSFileCreationDate", "NSFileModificationDate", "NSURLContentModificationDateKey",
                "NSURLCreationDateKey",
            ], functions: ["stat", "fstat", "fstatat", "lstat", "getattrlistbulk"] + attributeLists,
            selectors: ["fileModificationDate"]),
        Self(
            "SystemBootTime",
            ["35F9.1": "elapsed time", "8FFB.1": "timestamps of events in the app", "3D61.1": "a bug report"],
            functions: ["mach_absolute_time"], selectors: ["systemUptime"]),
        Self(
            "DiskSpace",
            [
                "E174.1": "checking for room to write", "85F4.1": "shown to the user", "7D9E.1": "a bug report",
                "B728.1": "health research",
            ],
            symbols: [
                "NSURLVolumeAvailableCapacityKey", "NSURLVolumeAvailableCapacityForImportantUsageKey",
                "NSURLVolumeAvailableCapacityForOpportunisticUsageKey", "NSURLVolumeTotalCapacityKey",
                "NSFileSystemFreeSize", "NSFileSystemSize",
            ], functions: ["statfs", "fstatfs", "statvfs", "fstatvfs"] + attributeLists),
        Self(
            "ActiveKeyboards", ["54BD.1": "adapting the interface", "3EC4.1": "a keyboard app"],
            selectors: ["activeInputModes"]),
        Self(
            "UserDefaults",
            [
                "CA92.1": "the app's own data", "1C8F.1": "an App Group", "AC6B.1": "managed configuration",
                "C56D.1": "an SDK's wrapper",
            ], classes: ["NSUserDefaults"]),
    ]

    /// For `NSPrivacyAccessedAPITypes`.
    var manifestEntry: String {
        "<dict><key>NSPrivacyAccessedAPIType</key><string>\(PrivacyManifest.categoryPrefix)\(name)</string>"
            + "<key>NSPrivacyAccessedAPITypeReasons</key><array><string>\(reasons[0].key)</string></array></dict>"
    }
}

extension Example.Part {
    static func privacyManifest(declaring category: String, reason: String) -> Self {
        let entry: PlistValue = [
            "NSPrivacyAccessedAPIType": "\(PrivacyManifest.categoryPrefix)\(category)",
            "NSPrivacyAccessedAPITypeReasons": ["\(reason)"],
        ]
        return .plist(PrivacyManifest.fileName, ["NSPrivacyAccessedAPITypes": [entry]])
    }
}

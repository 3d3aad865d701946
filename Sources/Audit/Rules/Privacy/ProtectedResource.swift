import DataFlow
import MachO
import Text

/// Something that iOS guards with a prompt, and so with a purpose string.
struct ProtectedResource: Sendable {
    /// Any one of these keys will do. The first is the one to add.
    let keys: [String]
    /// The first SDK whose builds need the string.
    let since: Version
    /// One of these must be imported, since a selector's name alone could be anyone's.
    let classes: [API]
    /// What brings up the prompt. Where there are none, the class does.
    let requests: [API]
    /// An import that must be there too.
    var companion: API?
    /// Importing a class is enough for Apple's upload check, without any request.
    var isClassEnough = false
    /// No source shows that these APIs always need the string.
    var isUncertain = false
    /// The beginnings of the symbols of Swift-only types, any import of which needs the string.
    var swiftTypes: [String] = []
    /// Apple's upload check asks for the string as soon as a program has this.
    var entitlement: String?
    /// The first iOS that no longer reads this key. An app that runs on earlier ones needs it still.
    var retiredIn: Version?
    let usage: Usage

    private init(_ names: String..., since: Int, classes: [String] = [], requests: [String] = [], usage: Usage) {
        keys = names.map { ($0 == "NFCReader" ? "" : "NS") + $0 + "UsageDescription" }
        (self.since, self.usage) = (Version(since), usage)
        self.classes = classes.map { $0.removing(suffix: "()").map { API.passive($0) } ?? .objCClass($0) }
        self.requests = requests.map { API.method($0).passive }
    }

    private func with<Value>(_ field: WritableKeyPath<Self, Value>, _ value: Value) -> Self {
        var copy = self
        copy[keyPath: field] = value
        return copy
    }

    private func swift(_ types: String...) -> Self { with(\.swiftTypes, types.map { "_$s" + $0 }) }
    private func entitled(_ name: String) -> Self { with(\.entitlement, "com.apple.developer." + name) }
    private func before(iOS major: Int) -> Self { with(\.retiredIn, Version(major)) }
    private var flaggedByClass: Self { with(\.isClassEnough, true) }
    private var uncertain: Self { with(\.isUncertain, true) }

    private static let capture = [
        "requestAccessForMediaType:completionHandler:", "deviceInputWithDevice:error:", "initWithDevice:error:",
    ]
    // A web view asks for the camera, the microphone, photos and location on behalf of its pages.
    private static let camera = Usage(
        classes: "AVCapture", "UIImagePicker", "AR", "VNDocumentCamera", "RP", "WKWebView", "UIWebView",
        modules: "VisionKit", "RealityKit", "RoomPlan", "WebKit")
    private static let microphone = Usage(
        classes: "AVAudio", "AVCapture", "UIImagePicker", "SFSpeech", "RP", "WKWebView", "UIWebView",
        symbols: "AudioQueueNewInput", "AudioUnit", "AudioComponent", "alcCapture", modules: "WebKit")
    private static let photos = Usage(
        classes: "PH", "ALAsset", "UIImagePicker", "UIActivityViewController", "WKWebView", "UIWebView", "QLPreview",
        "UIDocumentInteraction", symbols: "UIImageWriteTo", "UISaveVideo", modules: "PhotosUI", "ShareLink", "WebKit")
    private static let location = Usage(
        classes: "CL", "MKMapView", "WKWebView", "UIWebView", modules: "CoreLocation", "MapKit", "WebKit")
    private static let events = Usage(classes: "EK")
    private static let bluetooth = Usage(classes: "CB", "EA", "MC", "CABTMIDI", "ASAccessory")
    private static let health = Usage(classes: "HK", modules: "HealthKit")
    private static let healthRequests = ["requestAuthorizationToShareTypes:readTypes:completion:"]

    private static let allSwiftTypes = all.flatMap(\.swiftTypes)

    static func isSwiftTrigger(_ symbol: String) -> Bool {
        symbol.begins(with: "_$s") && allSwiftTypes.contains(where: symbol.begins)
    }

    static let all: [Self] = [
        Self(
            "Camera", since: 10, classes: ["AVCaptureDevice", "AVCaptureDeviceInput"], requests: capture, usage: camera
        )
        .with(\.companion, .symbol("AVMediaTypeVideo")),
        Self(
            "Camera", since: 10, classes: ["ARSession", "ARSCNView", "ARSKView", "VNDocumentCameraViewController"],
            usage: camera
        )
        .swift("9VisionKit25DataScannerViewControllerC", "8RoomPlan0A14CaptureSessionC", "8RoomPlan0A11CaptureViewC"),
        Self(
            "Camera", since: 10, classes: ["UIImagePickerController"],
            requests: ["setCameraDevice:", "setCameraCaptureMode:", "takePicture"],
            usage: camera),
        Self(
            "Microphone", since: 10, classes: ["AVAudioSession", "AVAudioApplication"],
            requests: ["requestRecordPermission:", "requestRecordPermissionWithCompletionHandler:"], usage: microphone),
        Self("Microphone", since: 10, classes: ["AVAudioRecorder", "AudioQueueNewInput()"], usage: microphone),
        Self("Microphone", since: 10, classes: ["AVAudioEngine"], requests: ["inputNode"], usage: microphone).uncertain,
        // Video code names the audio type too, to find a file's tracks.
        Self("Microphone", since: 10, classes: ["AVCaptureDevice"], requests: capture, usage: microphone)
            .with(\.companion, .symbol("AVMediaTypeAudio")).uncertain,
        Self(
            "PhotoLibrary", "PhotoLibraryAdd", since: 10, classes: ["PHPhotoLibrary", "ALAssetsLibrary"],
            requests: [
                "requestAuthorization:", "requestAuthorizationForAccessLevel:handler:",
                "performChanges:completionHandler:",
            ],
            usage: photos
        ).flaggedByClass,
        Self(
            "PhotoLibrary", since: 10, classes: ["PHAsset"],
            requests: ["fetchAssetsWithOptions:", "fetchAssetsWithMediaType:options:"],
            usage: photos),
        Self(
            "PhotoLibraryAdd", "PhotoLibrary", since: 11,
            classes: ["UIImageWriteToSavedPhotosAlbum()", "UISaveVideoAtPathToSavedPhotosAlbum()"], usage: photos),
        Self(
            "LocationWhenInUse", since: 8, classes: ["CLLocationManager"], requests: ["requestWhenInUseAuthorization"],
            usage: location),
        Self("LocationWhenInUse", since: 17, usage: location).swift(
            "12CoreLocation16CLLocationUpdateV", "12CoreLocation16CLServiceSessionC"),
        // Since iOS 11, asking for "always" takes both of the newer keys.
        Self(
            "LocationWhenInUse", since: 11, classes: ["CLLocationManager"], requests: ["requestAlwaysAuthorization"],
            usage: location),
        Self(
            "LocationAlwaysAndWhenInUse", since: 11, classes: ["CLLocationManager"],
            requests: ["requestAlwaysAuthorization"], usage: location),
        Self(
            "LocationAlways", since: 8, classes: ["CLLocationManager"], requests: ["requestAlwaysAuthorization"],
            usage: location
        ).before(iOS: 11),
        Self(
            "LocationAlwaysAndWhenInUse", "LocationAlways", since: 8, classes: ["CLLocationManager"],
            requests: ["requestAlwaysAuthorization"], usage: location),
        Self(
            "Contacts", since: 10,
            classes: ["CNContactStore", "ABAddressBookCreateWithOptions()", "ABAddressBookCreate()"],
            requests: [
                "requestAccessForEntityType:completionHandler:", "enumerateContactsWithFetchRequest:error:usingBlock:",
            ],
            usage: Usage(classes: "CNContact", "AB", symbols: "AB", modules: "ContactsUI")
        ).flaggedByClass,
        Self(
            "CalendarsFullAccess", "Calendars", since: 10, classes: ["EKEventStore"],
            requests: ["requestFullAccessToEventsWithCompletion:"], usage: events),
        Self(
            "CalendarsWriteOnlyAccess", "CalendarsFullAccess", "Calendars", since: 10, classes: ["EKEventStore"],
            requests: ["requestWriteOnlyAccessToEventsWithCompletion:"], usage: events),
        Self(
            "RemindersFullAccess", "Reminders", since: 10, classes: ["EKEventStore"],
            requests: ["requestFullAccessToRemindersWithCompletion:"], usage: events),
        Self(
            "Calendars", "Reminders", "CalendarsFullAccess", "CalendarsWriteOnlyAccess", "RemindersFullAccess",
            since: 10,
            classes: ["EKEventStore"], requests: ["requestAccessToEntityType:completion:"], usage: events),
        Self(
            "Calendars", since: 17, classes: ["EKEventStore"],
            requests: ["requestFullAccessToEventsWithCompletion:", "requestWriteOnlyAccessToEventsWithCompletion:"],
            usage: events
        ).before(iOS: 17).uncertain,
        Self(
            "Reminders", since: 17, classes: ["EKEventStore"],
            requests: ["requestFullAccessToRemindersWithCompletion:"],
            usage: events
        ).before(iOS: 17).uncertain,
        Self(
            "BluetoothAlways", since: 13, classes: ["CBCentralManager", "CBPeripheralManager"],
            usage: bluetooth),
        Self("BluetoothPeripheral", since: 10, classes: ["CBCentralManager", "CBPeripheralManager"], usage: bluetooth)
            .before(iOS: 13).uncertain,
        Self(
            "HealthShare", "HealthUpdate", since: 10, classes: ["HKHealthStore"], requests: healthRequests,
            usage: health
        ).flaggedByClass,
        // Reading or writing needs one of the two, but the upload check wants both.
        Self("HealthShare", since: 10, classes: ["HKHealthStore"], requests: healthRequests, usage: health)
            .entitled("healthkit").flaggedByClass.uncertain,
        Self("HealthUpdate", since: 10, classes: ["HKHealthStore"], requests: healthRequests, usage: health)
            .entitled("healthkit").flaggedByClass.uncertain,
        Self(
            "HealthClinicalHealthRecordsShare", since: 12, classes: ["HKObjectType", "HKClinicalType"],
            requests: ["clinicalTypeForIdentifier:"], usage: health
        ).uncertain,
        Self(
            "Motion", since: 10,
            classes: [
                "CMMotionActivityManager", "CMPedometer", "CMAltimeter", "CMSensorRecorder", "CMHeadphoneMotionManager",
                "CMMovementDisorderManager", "CMWaterSubmersionManager",
            ],
            usage: Usage(classes: "CM", "WKWebView")),
        Self(
            "FaceID", since: 11, classes: ["LAContext"], requests: ["evaluatePolicy:localizedReason:reply:"],
            usage: Usage(classes: "LA", symbols: "SecAccessControl", modules: "LocalAuthentication")
        ).uncertain,
        Self(
            "SpeechRecognition", since: 10, classes: ["SFSpeechRecognizer"],
            usage: Usage(classes: "SFSpeech", modules: "Speech")),
        Self(
            "UserTracking", since: 14, classes: ["ATTrackingManager"],
            requests: ["requestTrackingAuthorizationWithCompletionHandler:"],
            usage: Usage(classes: "ATTracking", "ASIdentifier")),
        Self(
            "AppleMusic", since: 10,
            classes: ["MPMediaLibrary", "MPMediaQuery", "MPMediaPickerController", "SKCloudServiceController"],
            usage: Usage(classes: "MPM", "SKCloud", modules: "MusicKit")
        ).swift("8MusicKit0A13AuthorizationV"),
        Self(
            "Siri", since: 10, classes: ["INPreferences"], requests: ["requestSiriAuthorization:"],
            usage: Usage(classes: "IN", modules: "AppIntents")),
        Self("HomeKit", since: 10, classes: ["HMHomeManager"], usage: Usage(classes: "HM", modules: "MatterSupport"))
            .entitled("homekit").uncertain,
        Self(
            "NFCReader", since: 11,
            classes: [
                "NFCNDEFReaderSession", "NFCTagReaderSession", "NFCVASReaderSession", "NFCPaymentTagReaderSession",
            ],
            usage: Usage(classes: "NFC", modules: "CoreNFC")
        ).entitled("nfc.readersession.formats").uncertain,
        Self(
            "NearbyInteraction", "NearbyInteractionAllowOnce", since: 14, classes: ["NISession"],
            usage: Usage(classes: "NI")
        ).uncertain,
        // Any connection may be to the local network, so this string is never called unused.
        Self(
            "LocalNetwork", since: 14,
            classes: [
                "NSNetServiceBrowser", "MCNearbyServiceBrowser", "MCNearbyServiceAdvertiser", "nw_browser_create()",
                "DNSServiceBrowse()",
            ],
            usage: Usage(symbols: "")
        ).swift("7Network9NWBrowserC", "7Network0A7BrowserC").uncertain,
        Self(
            "FocusStatus", since: 15, classes: ["INFocusStatusCenter"], usage: Usage(classes: "INFocus", "INShareFocus")
        ).uncertain,
        Self("FallDetection", since: 14, classes: ["CMFallDetectionManager"], usage: Usage(classes: "CMFall"))
            .uncertain,
        Self("SensorKit", since: 14, classes: ["SRSensorReader"], usage: Usage(classes: "SR", modules: "SensorKit"))
            .uncertain,
        Self("VideoSubscriberAccount", since: 10, classes: ["VSAccountManager"], usage: Usage(classes: "VS")).uncertain,
        Self(
            "GKFriendList", since: 14, classes: ["GKLocalPlayer"],
            requests: ["loadFriends:", "loadFriendsWithIdentifiers:completionHandler:"],
            usage: Usage(classes: "GK")
        ).uncertain,
        Self(
            "Identity", since: 16, classes: ["PKIdentityAuthorizationController"],
            usage: Usage(classes: "PKIdentity", modules: "PassKit")
        ).uncertain,
        Self("FinancialData", since: 17, usage: Usage(modules: "FinanceKit", "FinanceKitUI")).swift(
            "10FinanceKit0A5StoreC"
        ).uncertain,
        Self("AlarmKit", since: 26, usage: Usage(modules: "AlarmKit")).swift("8AlarmKit0A7ManagerC").uncertain,
    ]
}

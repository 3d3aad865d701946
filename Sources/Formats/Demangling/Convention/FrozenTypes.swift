/// The types of Apple's modules whose layout is part of the ABI. Their other structs and enums are resilient.
enum FrozenTypes {
    enum Shape {
        case fixed(Layout)
        case optional
        /// So many values of the first generic argument, beside other fields.
        case holding(Int, beside: Layout)
    }

    private static func words(_ count: Int) -> Shape { .fixed(Layout(words: count, hasSpareValues: true)) }
    private static func integers(_ count: Int) -> Shape { .fixed(Layout(words: count)) }
    private static func floats(_ count: Int) -> Shape { .fixed(Layout(floats: count)) }

    /// A name that ends in a colon is the module of those after it.
    private static let table: [(Shape, String)] = [
        (
            .fixed(.empty),
            """
            Swift: Never SystemRandomNumberGenerator UnboundedRange_
            SwiftUI: EmptyView Circle Rectangle Ellipse EmptyModifier
            """
        ),
        (
            words(1),
            """
            Swift: Array ContiguousArray Dictionary Set Dictionary.Keys Dictionary.Values KeyValuePairs Bool Int8 Int16
            Int32 UInt8 UInt16 UInt32 Unicode.Scalar UnsafePointer UnsafeMutablePointer UnsafeRawPointer
            UnsafeMutableRawPointer AutoreleasingUnsafeMutablePointer OpaquePointer CVaListPointer Unmanaged
            ObjectIdentifier Task TaskGroup ThrowingTaskGroup UnsafeContinuation UnownedJob AnySequence AnyIterator
            AnyCollection FloatingPointSign FloatingPointClassification _ArrayBuffer _ContiguousArrayBuffer
            _CocoaArrayWrapper _NativeDictionary _NativeSet __CocoaDictionary __CocoaSet _StringComparisonResult
            Builtin: NativeObject UnknownObject BridgeObject RawPointer Int RawUnsafeContinuation
            ObjectiveC: ObjCBool Selector
            Darwin: DarwinBoolean
            Dispatch: DispatchTimeoutResult
            Foundation: SortOrder
            SwiftUI: Image Color Font Animation AnyView AnyTransition AnyShapeStyle Gradient Transaction Axis Axis.Set
            Edge Edge.Set HorizontalEdge HorizontalEdge.Set VerticalEdge VerticalEdge.Set Visibility TextAlignment
            ContentMode GestureMask FillStyle HierarchicalShapeStyle Image.Orientation MatchedGeometryProperties
            AppStorage ObservedObject.Wrapper EnvironmentObject.Wrapper
            __C: CGLineCap CGLineJoin CGBlendMode os_log_type_t
            """
        ),
        (
            integers(1),
            """
            Swift: Int UInt Int64 UInt64 String.Index _HashTable.Bucket
            Builtin: Word
            Combine: Subscribers.Demand CombineIdentifier
            SwiftUI: HorizontalAlignment VerticalAlignment SafeAreaRegions Namespace Namespace.ID
            """
        ),
        (
            words(2),
            """
            Swift: String Character DefaultStringInterpolation String.UTF8View String.UTF16View String.UnicodeScalarView
            _StringGuts _StringObject _HashTable UnownedSerialExecutor
            Builtin: IntLiteral Executor
            Foundation: Data Data._Representation Data.InlineData Data.InlineSlice Data.LargeSlice
            SwiftUI: ObservedObject EnvironmentObject Spacer
            """
        ),
        (
            integers(2),
            """
            Swift: UnsafeBufferPointer UnsafeMutableBufferPointer UnsafeRawBufferPointer UnsafeMutableRawBufferPointer
            Duration Int128 UInt128
            SwiftUI: Alignment
            __C: _NSRange CFRange
            """
        ),
        (words(3), "Swift: StaticString SwiftUI: StateObject __C: NSDecimal"),
        (integers(3), "__C: CMTime NSOperatingSystemVersion"),
        (
            words(4),
            """
            Swift: Substring Substring.UTF8View Substring.UTF16View Substring.UnicodeScalarView ArraySlice _SliceBuffer
            String.Iterator String.UTF16View.Iterator String.UnicodeScalarView.Iterator
            SwiftUI: Text LocalizedStringKey ProposedViewSize
            """
        ),
        (.fixed(Layout(floats: 1, hasSpareValues: true)), "Swift: Float Float16 __C: UILayoutPriority"),
        (
            floats(1),
            """
            Swift: Double
            Builtin: Float
            CoreGraphics: CGFloat
            CoreFoundation: CGFloat
            SwiftUI: Angle Font.Weight
            __C: UIFontWeight UIWindowLevel
            """
        ),
        (floats(2), "SwiftUI: UnitPoint __C: CGPoint CGSize CGVector UIOffset CLLocationCoordinate2D MKCoordinateSpan"),
        (floats(4), "SwiftUI: EdgeInsets __C: CGRect UIEdgeInsets NSDirectionalEdgeInsets MKCoordinateRegion"),
        (floats(6), "__C: CGAffineTransform"),
        (floats(16), "__C: CATransform3D"),
        (integers(6), "__C: CMTimeRange"),
        (integers(9), "Swift: Hasher"),
        (.fixed(Layout(words: 1, floats: 1, hasSpareValues: true)), "SwiftUI: Gradient.Stop"),
        (.optional, "Swift: Optional"),
        (.holding(1, beside: .empty), "Swift: PartialRangeFrom PartialRangeUpTo PartialRangeThrough"),
        (.holding(2, beside: .empty), "Swift: Range ClosedRange"),
        (.holding(1, beside: .reference), "SwiftUI: State"),
        (.holding(1, beside: .reference + .reference), "SwiftUI: Binding FocusState.Binding"),
        (.holding(2, beside: .reference), "SwiftUI: FocusState"),
        (
            // The standard library freezes most of its types, so those that go by address are named too.
            .fixed(.address),
            """
            Swift: AnyHashable Mirror Mirror.DisplayStyle Mirror.AncestorRepresentation DecodingError EncodingError
            DecodingError.Context EncodingError.Context CodingUserInfoKey KeyedDecodingContainer KeyedEncodingContainer
            String.Encoding String.LocalizationValue String.LocalizationValue.StringInterpolation TaskPriority
            CheckedContinuation CancellationError AsyncStream AsyncStream.Continuation AsyncStream.Iterator
            AsyncStream.Continuation.BufferingPolicy AsyncStream.Continuation.YieldResult AsyncThrowingStream
            AsyncThrowingStream.Continuation AsyncThrowingStream.Iterator AsyncThrowingStream.Continuation.YieldResult
            AsyncThrowingStream.Continuation.BufferingPolicy ContinuousClock ContinuousClock.Instant
            FloatingPointRoundingRule Unicode.Scalar.Properties Unicode.GeneralCategory
            """
        ),
    ]

    static let shapes: [String: Shape] = {
        var shapes = [SwiftTypeName.opaqueName: Shape.fixed(.address)]
        for (shape, names) in table {
            var module = ""
            for name in list(names) {
                if name.hasSuffix(":") { module = name.dropLast() + "." } else { shapes[module + name] = shape }
            }
        }
        return shapes
    }()

    /// Types whose generic parameter must be a class. A member's mangling leaves its type's requirements out.
    static let withClassArgument: Set = [
        "Swift.Unmanaged", "SwiftUI.ObservedObject", "SwiftUI.ObservedObject.Wrapper", "SwiftUI.StateObject",
        "SwiftUI.EnvironmentObject", "SwiftUI.EnvironmentObject.Wrapper",
    ]

    static let wrappers = Set(
        list(
            """
            Result Slice IndexingIterator EnumeratedSequence LazySequence LazyMapSequence ReversedCollection Repeated
            Zip2Sequence DefaultIndices StrideTo StrideThrough CollectionOfOne
            """
        ).map { "Swift." + $0 })

    private static let classProtocols: Set = [
        "Swift.AnyObject", "Swift.Actor", "Swift.Executor", "Swift.SerialExecutor", "Swift.TaskExecutor",
        "Combine.ObservableObject", "SwiftData.PersistentModel",
    ]

    private static let appleModules = Set(
        list(
            """
            __C Swift _Concurrency _StringProcessing RegexBuilder Synchronization Observation ObjectiveC Darwin
            Dispatch os OSLog System Foundation CoreFoundation CoreGraphics UIKit SwiftUI SwiftUICore Combine
            CryptoKit Network NetworkExtension SwiftData CoreData CloudKit StoreKit WidgetKit ActivityKit AppIntents
            Charts MapKit CoreLocation HealthKit Contacts Photos PhotosUI AVFoundation AVKit CoreMedia CoreML Vision
            WebKit AuthenticationServices LocalAuthentication UniformTypeIdentifiers CoreTransferable TipKit
            DeveloperToolsSupport Accessibility Symbols WeatherKit MusicKit RealityKit PassKit AlarmKit
            FoundationModels FamilyControls ManagedSettings DeviceActivity Accelerate Compression
            _PhotosUI_SwiftUI _SwiftData_SwiftUI _MapKit_SwiftUI _StoreKit_SwiftUI _AVKit_SwiftUI
            _AuthenticationServices_SwiftUI _WebKit_SwiftUI _AppIntents_SwiftUI
            """))

    /// How Apple ends the names of its C enums, option sets and string constants.
    private static let cEndings = list(
        "Options Key Name Identifier Type Style Mode Policy State Status Result Direction Attributes Category")

    static func isClassProtocol(_ name: String) -> Bool { name.hasPrefix("__C.") || classProtocols.contains(name) }

    static func isApple(_ name: String) -> Bool {
        appleModules.contains(String(decoding: name.utf8.prefix { $0 != UInt8(ascii: ".") }, as: UTF8.self))
    }

    static func isCEnumOrKey(_ name: String) -> Bool { cEndings.contains(where: name.hasSuffix) }

    private static func list(_ text: String) -> [String] {
        text.utf8.split { $0 <= 0x20 }.map { String(decoding: $0, as: UTF8.self) }
    }
}

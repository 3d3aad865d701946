import Bytes
import Components
import Documents
import Scanning

// What says which third-party code an app has.
extension FuzzTarget {
    static let lockFile = FuzzTarget(name: "lock-file") { _ in
        [
            """
            PODS:
              - Cart/Core (1.2.3):
                - Shelf (~> 2.0)
              - "RNShelf (2.0.0-rc.1)"
            EXTERNAL SOURCES:
              RNShelf:
                :path: "../node_modules/@shop/shelf"
            """,
            "packages:\n  cart:\n    source: hosted\n    version: \"1.2.3+4\"\n",
            #"{"pins": [{"location": "git@shop.dev:a/swift-cart.git", "state": {"version": "1.2.3"}}]}"#,
            #"{"lockfileVersion": 3, "packages": {"node_modules/cart": {"version": "1.2.3"}}}"#,
        ].map { Array($0.utf8) }
    } run: { bytes in
        let mark = Component.Mark(.trace, at: "", "")
        var components = ["npm", "pub", "cocoapods", nil].map { Component(name: "cart", registry: $0, mark) }
        _ = try LockFile(parsing: bytes, named: "lock").apply(to: &components)
        _ = components.map { ($0.versionedPurl, $0.swiftPurl, $0.cpe) }
    }

    static let runtimes = FuzzTarget(name: "runtimes") { _ in
        let texts = [
            "/*! jQuery v3.4.1 */ /** @license React v16.13.1\n * react-is.js */",
            "\01.2.3\0sentry.cocoa\0gid-%@\06.2.2\0",
            "cart\nshelf\n\nText\n" + String(repeating: "-", count: 80) + "\ndio\n\nText\n",
            #"module.exports.metadata = {"cart": "2.0.1"};"#, #"{"name": "cart", "version": "1.2.3"}"#,
        ]
        var snapshot: [UInt8] = []
        snapshot.appendFields((0xdcdc_f5f5, 4), (60, 8), (3, 8))
        snapshot += Array("830f4f59e7969c70b595182826435c19product\0\0\0\0\0".utf8)
        for _ in 0..<8 {
            snapshot.appendFields((94 << 12 | 2 << 8, 8), (32, 8))
            snapshot += Array("package:dio/a.da".utf8)
        }
        return texts.map { Array($0.utf8) } + [snapshot]
    } run: { bytes in
        let paths = [
            "App.framework/App", "NOTICES", "cordova_plugins.js", "main.jsbundle", "node_modules/cart/package.json",
        ]
        for path in paths { _ = RuntimeClues.components(inFile: path, bytes, limits: limits) }
        _ = DartSnapshot(bytes)?.forEachString { text, _ in _ = text.string }
        try PackedStrings.wideText.forEachString(in: bytes) { text, _ in _ = text.string }
        for pattern in versionPatterns { _ = pattern.version(in: bytes, at: Int(bytes.peek(0))) }
    }

    private static let versionPatterns = Catalog.shared.withLiterals.flatMap(\.versionPatterns)
}

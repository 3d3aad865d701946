import Bytes
import Documents
import Text

/// What the files of a Flutter app say about its release and its packages.
package enum FlutterClues {
    /// The Flutter SDK's own packages, which no registry serves.
    private static let sdkPackages: Set = [
        "flutter", "flutter_localizations", "flutter_web_plugins", "sky_engine", "flutter_test", "flutter_driver",
        "integration_test",
    ]
    /// The list of licences also names the parts of the engine, and what only builds or tests an app.
    private static let unshipped = Set(
        """
        accessibility analyzer analyzer_plugin angle base boolean_selector boringssl brotli build ceval checked_yaml \
        cli_config cli_util code_assets code_builder colorama coverage cpu_features dart dart_style dawn dbus \
        devtools engine etc1 etc_decoder expat fake_async fallback_root_certificates ffx_spd fiat files flatbuffers \
        flutter_gen_core flutter_gen_runner flutter_launcher_icons flutter_lints flutter_plugin_android_lifecycle \
        freetype2 freezed frontend_server_client fuchsia_sdk glfw glslang gpu graphs gtk harfbuzz hive_generator \
        hooks icu impeller include inja io json json_serializable khronos libcxx libcxxabi libjxl libnatpmp libpng \
        libtess2 libwebp lint lints llvm_libc macros matcher mockito musl_compat native_toolchain_c nm node_preamble \
        pedantic perfetto pkg platform_detect process_runner pubspec_parse rapidjson re2 root_certificates shaderc \
        skcms skia smhasher source_gen source_helper spring_animation sqlite swiftshader tcmalloc test test_api \
        test_core test_shaders timing tonic txt vm_service volk vulkan vulkan_memory_allocator vulkanmemoryallocator \
        web_locale_keymap web_test_fonts web_unicode webkit_inspection_protocol win32 win32_registry wuffs \
        wycheproof_testvectors xdg_directories xxhash yapf yapf_diff zlib
        """.pieces(separatedBy: " "))
    private static let unshippedPrefixes = ["_fe_", "_macros", "build_", "leak_tracker", "custom_lint"]
    private static let otherPlatforms = ["_android", "_linux", "_macos", "_web", "_windows", "_html"]
    private static let noticeSeparator = "\n" + String(repeating: "-", count: 80) + "\n"

    static func canBeIn(fileAt path: String) -> Bool {
        // The second is what NOTICES.Z unpacks to.
        ["App.framework/App", "flutter_assets/NOTICES", "flutter_assets/vm_snapshot_data"].contains(where: path.ends)
            || path == "NOTICES"
    }

    static func components(inFile path: String, _ bytes: ByteView) -> [Component] {
        path.fileName == "NOTICES" ? packages(inNotices: bytes, at: path) : components(inSnapshotFile: bytes, at: path)
    }

    /// Flutter itself, and the packages that the snapshot names as `package:name/file.dart` unless it is obfuscated.
    package static func components(inSnapshotFile bytes: ByteView, at path: String) -> [Component] {
        var names: Set<String> = []
        var own = sdkPackages
        var position = 0
        while let found = bytes.offset(ofText: "package:", from: position) {
            position = bytes.endOfRun(from: found + 8, limit: 64, while: isInPackageName)
            guard position > found + 8, bytes.peek(position).is("/") else { continue }
            let name = bytes.clamped(from: found + 8, to: position).string
            names.insert(name)
            if bytes.matches("/main.dart", at: position) || bytes.matches("/main_", at: position) { own.insert(name) }
        }
        let runtime = DartSnapshot.first(in: bytes).flatMap {
            flutter(column: 1, hash: $0.versionHash, at: path, shownBy: "a Dart snapshot")
        }
        return (runtime.map { [$0] } ?? [])
            + names.subtracting(own).sorted().map {
                Component(name: $0, registry: "pub", .init(.trace, at: path, "a package in the Dart snapshot"))
            }
    }

    /// `commit` is `FlutterEngine` in the Info.plist of Flutter.framework.
    package static func flutter(engine commit: String, at path: String) -> Component? {
        flutter(column: 0, hash: commit, at: path, shownBy: "the engine")
    }

    /// Releases share engines and snapshot formats, and then no one version is given.
    private static func flutter(column: Int, hash: String, at path: String, shownBy sign: String) -> Component? {
        guard let sdk = Catalog.shared.sdk(named: "Flutter") else { return nil }
        let lines = String(decoding: PackageResources.flutter_releases_txt, as: UTF8.self).pieces(separatedBy: "\n")
        let rows = lines.filter { !$0.begins(with: "#") }.map { $0.pieces(separatedBy: " ") }
        let releases = rows.filter { hash.begins(with: $0[column]) }.flatMap { $0.dropFirst(2) }.uniqued()
        let span = [releases.first, releases.last].compactMap { $0 }.uniqued().joined(separator: " to ")
        let detail = span.isEmpty ? "\(sign) of a release that is not in the table" : "\(sign) of Flutter \(span)"
        // Betas, which are not in the table, share a snapshot format with the release that follows them.
        let version = column == 0 && releases.count == 1 ? releases.first : nil
        return Component(sdk, version: version, .init(.trace, at: path, detail))
    }

    /// Each licence is headed by the names that it covers, one a line.
    private static func packages(inNotices text: ByteView, at path: String) -> [Component] {
        var names: Set<String> = []
        var block: Int? = 0
        while var position = block {
            while true {
                let end = text.endOfRun(from: position, limit: 100) { !$0.is("\n") }
                guard end > position, text.peek(end).is("\n") else { break }
                let line = text.clamped(from: position, to: end)
                if line.allSatisfy(isInPackageName) { names.insert(line.string) }
                position = end + 1
            }
            block = noticeSeparator.withView { line in text.offset(of: line, from: position).map { $0 + line.count } }
        }
        return names.subtracting(sdkPackages).sorted().map {
            Component(
                name: $0, registry: "pub",
                .init(.notice, at: path, "named in the list of licences, which also has what only the build uses"))
        }
    }

    /// Whether a package in the list of licences is likely to have code in an iOS build.
    package static func isShipped(_ name: String) -> Bool {
        !unshipped.contains(name) && !unshippedPrefixes.contains(where: name.begins)
            && !otherPlatforms.contains(where: name.ends)
    }

    /// A plug-in's pod, module and framework all have the name of its package.
    package static func couldBePlugin(_ name: String) -> Bool { !name.isEmpty && name.utf8.allSatisfy(isInPackageName) }

    private static func isInPackageName(_ byte: UInt8) -> Bool { byte.isLowercase || byte.isDigit || byte.is("_") }
}

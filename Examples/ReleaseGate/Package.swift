// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "ReleaseGate",
    platforms: [.macOS(.v13)],
    dependencies: [.package(name: "ipascan", path: "../..")],
    targets: [
        .executableTarget(
            name: "release-gate", dependencies: [.product(name: "IPAScanKit", package: "ipascan")], path: "Sources")
    ]
)

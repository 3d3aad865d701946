#!/usr/bin/env python3
"""Build the modules that Swift for iOS is compiled against, or find them in the cache."""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import standard_library

SAMPLES = Path(__file__).resolve().parent
HEADERS = SAMPLES / "SDK"
INTERFACES = HEADERS / "Swift"
CACHE = Path(os.environ.get("IPASCAN_SWIFT_SDK", SAMPLES.parent / ".build/swift-sdk")).resolve()
STANDARD_MODULES = ("Swift", "_Concurrency", "SwiftOnoneSupport")
INTERFACE_HEADER = """\
// swift-interface-format-version: 1.0
// swift-module-flags: -target {triple} -enable-objc-interop -enable-library-evolution -swift-version 5 -O \
-enforce-exclusivity=unchecked -module-name {module}
import Swift
import _Concurrency
"""
BRIDGE = r"""extension \1 : _ObjectiveCBridgeable {
  public typealias _ObjectiveCType = \2
  @_semantics("convertToObjectiveC") public func _bridgeToObjectiveC() -> \2
  public static func _forceBridgeFromObjectiveC(_ object: \2, result: inout \1?)
  public static func _conditionallyBridgeFromObjectiveC(_ object: \2, result: inout \1?) -> Bool
  @_effects(readonly) public static func _unconditionallyBridgeFromObjectiveC(_ object: \2?) -> \1
}"""


@dataclass(frozen=True)
class SDK:
    """Two folders of the cache, so that a change to a header does not compile the standard library again."""

    standard_library: Path
    frameworks: Path

    @property
    def flags(self) -> list[str | Path]:
        return [
            *("-resource-dir", self.standard_library),
            *("-sdk", self.frameworks / "iPhoneOS.sdk"),
            *("-I", self.frameworks / "modules"),
            *("-module-cache-path", self.frameworks / "clang-modules"),
        ]


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def cached(folder: Path, build: Callable[[Path], None]) -> Path:
    """Fill `folder` unless that has been done. Modules hold absolute paths, so this works in place, under a lock."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            (folder / "ready").touch()
    return folder


@cache
def toolchain_resources() -> Path:
    compiler = shutil.which("swiftc")
    if compiler is None:
        raise SystemExit("swiftc is not on PATH")
    return Path(compiler).resolve().parent.parent / "lib/swift"


def linux_interface(module: str) -> Path:
    return toolchain_resources() / f"linux/{module}.swiftmodule/{platform.machine()}-unknown-linux-gnu.swiftinterface"


def compile_interface(module: str, text: str, folder: Path, flags: list[str | Path]) -> None:
    # Beside the module, an interface would be compiled again by each client.
    source = folder / "interfaces" / f"{module}.swiftinterface"
    output = folder / f"{module}.swiftmodule/arm64-apple-ios.swiftmodule"
    source.parent.mkdir(parents=True, exist_ok=True)
    output.parent.mkdir()
    source.write_text(text)
    command: list[str | Path] = ["swiftc", "-frontend", "-compile-module-from-interface", source, "-o", output]
    subprocess.run([*command, "-module-name", module, "-target", standard_library.TRIPLE, *flags], check=True)


def build_standard_library(folder: Path) -> None:
    for shared in ("shims", "clang"):
        (folder / shared).symlink_to(toolchain_resources() / shared)
    flags: list[str | Path] = ["-parse-stdlib", "-resource-dir", folder, "-module-cache-path", folder / "clang-modules"]
    for module in STANDARD_MODULES:
        text = standard_library.for_ios(linux_interface(module).read_text())
        text += "".join(path.read_text() for path in INTERFACES.glob(f"{module}.additions"))
        compile_interface(module, text, folder / "iphoneos", flags)


def framework_interfaces() -> dict[str, str]:
    """The text of each module, after those that it imports."""
    texts = {
        path.stem: re.sub(r"^bridge (\w+) (\w+)$", BRIDGE, path.read_text(), flags=re.MULTILINE)
        for path in sorted(INTERFACES.glob("*.swiftinterface"))
    }
    imports = {
        module: [name for name in re.findall(r"\bimport (\w+)", text) if name != module and name in texts]
        for module, text in texts.items()
    }
    return {module: texts[module] for module in TopologicalSorter(imports).static_order()}


def header_files() -> list[Path]:
    return [*sorted(HEADERS.glob("*.h")), HEADERS / "module.modulemap"]


def build_frameworks(sdk: SDK) -> None:
    include = sdk.frameworks / "iPhoneOS.sdk/usr/include"
    include.mkdir(parents=True)
    for path in header_files():
        shutil.copy(path, include)
    for module, text in framework_interfaces().items():
        header = INTERFACE_HEADER.format(triple=standard_library.TRIPLE, module=module)
        compile_interface(module, header + text, sdk.frameworks / "modules", sdk.flags)


def cached_standard_library() -> Path:
    # An interface's first lines give the compiler's version.
    inputs = [linux_interface("Swift"), Path(standard_library.__file__), *sorted(INTERFACES.glob("*.additions"))]
    name = "standard-library-" + digest(path.read_text() for path in inputs)
    return cached(CACHE / name, build_standard_library)


@cache
def load() -> SDK:
    library = cached_standard_library()
    inputs = [library.name, INTERFACE_HEADER, *framework_interfaces().values()]
    inputs += [path.read_text() for path in header_files()]
    sdk = SDK(library, CACHE / f"frameworks-{digest(inputs)}")
    cached(sdk.frameworks, lambda _: build_frameworks(sdk))
    return sdk


if __name__ == "__main__":
    load()

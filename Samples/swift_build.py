#!/usr/bin/env python3
"""Compile Swift for arm64 iOS, and print the files to link: the object, and stubs for its Swift imports."""

import argparse
import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import swift_sdk

FRONTEND_FLAGS = (
    "-parse-as-library -swift-version 5 -enable-objc-interop -disable-legacy-type-info -disable-all-autolinking "
    "-disable-implicit-string-processing-module-import -runtime-compatibility-version none "
    # With hints, lld rewrites address computations in a way that Xcode's linker seldom does.
    "-Xllvm -aarch64-enable-collect-loh=false"
)
# Darwin's Array has a buffer type of its own, which shows in the name of one import.
ALLOCATE_BUFFER = "_$sSa28_allocateBufferUninitialized15minimumCapacitys0{}ArrayB0VyxGSi_tFZ"
DARWIN_ARRAY_BUFFER = ALLOCATE_BUFFER.format("16_Contiguous") + "=" + ALLOCATE_BUFFER.format("6_")
# The first of these that a mangled name mentions is taken to define it.
LIBRARIES = {
    "7SwiftUI": "/System/Library/Frameworks/SwiftUI.framework/SwiftUI",
    "9CryptoKit": "/System/Library/Frameworks/CryptoKit.framework/CryptoKit",
    "7Combine": "/System/Library/Frameworks/Combine.framework/Combine",
    "7Network": "/System/Library/Frameworks/Network.framework/Network",
    "6WebKit": "/System/Library/Frameworks/WebKit.framework/WebKit",
    "5UIKit": "/System/Library/Frameworks/UIKit.framework/UIKit",
    "10Foundation": "/System/Library/Frameworks/Foundation.framework/Foundation",
    "14CoreFoundation|12CoreGraphics": "/usr/lib/swift/libswiftCoreFoundation.dylib",
    "8Dispatch": "/usr/lib/swift/libswiftDispatch.dylib",
    "10ObjectiveC": "/usr/lib/swift/libswiftObjectiveC.dylib",
    "6Darwin": "/usr/lib/swift/libswiftDarwin.dylib",
    r"\$s2os|2osE": "/usr/lib/swift/libswiftos.dylib",
    r"\$sSc|swift_(task|continuation|defaultActor|async|deletedAsync)": "/usr/lib/swift/libswift_Concurrency.dylib",
}
CORE_LIBRARY = "/usr/lib/swift/libswiftCore.dylib"
SWIFT_SYMBOL = re.compile(r"_\$s|_+swift|_OBJC_(META)?CLASS_\$__Tt")
STUB = """\
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-ios ]
install-name: '{library}'
exports:
  - targets: [ arm64-ios ]
    symbols: [ {symbols} ]
...
"""


def library_of(symbol: str) -> str:
    return next((library for mention, library in LIBRARIES.items() if re.search(mention, symbol)), CORE_LIBRARY)


def write_stubs(object_file: Path) -> list[Path]:
    """Which Swift symbols code imports is the compiler's choice, so their stubs are not kept in SDK/."""
    command: list[str | Path] = ["llvm-nm-19", "--undefined-only", "--just-symbol-name", object_file]
    imports = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    symbols = defaultdict(list)
    for symbol in filter(SWIFT_SYMBOL.match, imports):
        symbols[library_of(symbol)].append(f"'{symbol}'")
    stubs = []
    for library, names in sorted(symbols.items()):
        stubs.append(object_file.with_suffix(f".{Path(library).stem}.tbd"))
        stubs[-1].write_text(STUB.format(library=library, symbols=", ".join(names)))
    return stubs


def compile_module(
    module: str, sources: Sequence[Path], object_file: Path, flags: Sequence[str | Path], minimum_os: str = "18.0"
) -> list[Path]:
    """Return the files to link. Put an app's own frameworks before them, so that those keep their symbols."""
    command: list[str | Path] = ["swiftc", "-frontend", "-c", *sources, "-o", object_file, "-module-name", module]
    command += ["-target", f"arm64-apple-ios{minimum_os}", *FRONTEND_FLAGS.split(), *swift_sdk.load().flags, *flags]
    subprocess.run(command, check=True)
    subprocess.run(["llvm-objcopy-19", "--redefine-sym", DARWIN_ARRAY_BUFFER, object_file], check=True)
    return [object_file, *write_stubs(object_file)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, such as -Osize, go to the compiler.")
    parser.add_argument("module", help="the module's name")
    parser.add_argument("object", type=Path, help="the object file to write")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments, flags = parser.parse_known_args()
    try:
        print(*compile_module(arguments.module, arguments.sources, arguments.object, flags), sep="\n")
    except subprocess.CalledProcessError as failure:
        raise SystemExit(failure.returncode) from None


if __name__ == "__main__":
    main()

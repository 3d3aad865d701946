"""Compile the apps of the matrix. Each gets a folder:

Matrix.app/    The stripped app
unstripped/    Its binaries with their symbols, at the same addresses
App.*, Kit.*   The source code of the app, and of its framework
cases.json     Its cases, and the functions that belong to them
"""

import json
import plistlib
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import program
from owners import owners, sink_functions
from plan import App

sys.path.append(str(Path(__file__).resolve().parents[2] / "Samples"))
import swift_build
import swift_sdk

MINIMUM_OS = "18.0"
BUNDLE = "Matrix.app"
EXECUTABLE = "Matrix"
FRAMEWORK = "Frameworks/Kit.framework/Kit"
# What Xcode offers for Objective-C in the place of each of Swift's levels.
CLANG_LEVELS = {"Onone": "-O0", "O": "-Os", "Osize": "-Oz"}
CLANG = f"clang -target arm64-apple-ios{MINIMUM_OS} -Wno-incompatible-sysroot -fobjc-arc -fno-builtin -Werror -c"
LINKER = f"ld64.lld-19 -arch arm64 -platform_version ios {MINIMUM_OS} 26.0 -fixup_chains -dead_strip_dylibs"
AS_APP = "-rpath @executable_path/Frameworks -exported_symbol __mh_execute_header"
AS_FRAMEWORK = "-dylib -install_name @rpath/Kit.framework/Kit"


def run(words: str, *arguments: str | Path) -> None:
    subprocess.run([*words.split(), *arguments], check=True)


def compile_module(app: App, module: str, code: str, folder: Path) -> list[Path]:
    """Return the files to link."""
    objects = folder / "objects"
    object_file = objects / f"{module}.o"
    source = folder / f"{module}.{'swift' if app.language == 'swift' else 'm'}"
    source.write_text(code)
    if app.language == "objc":
        run(CLANG, CLANG_LEVELS[app.level], "-I", swift_sdk.HEADERS, source, "-o", object_file)
        return [object_file]
    flags: list[str | Path] = [f"-{app.level}", "-suppress-warnings", "-I", objects]
    if module == "Kit":
        flags += ["-emit-module-path", objects / "Kit.swiftmodule"]
    return swift_build.compile_module(module, [source], object_file, flags, MINIMUM_OS)


def link(inputs: list[Path], flags: str, place: str, folder: Path) -> Path:
    """Write the stripped binary and its Info.plist at `place` in the app, and return the unstripped one."""
    stripped = folder / BUNDLE / place
    unstripped = folder / "unstripped" / stripped.name
    stripped.parent.mkdir(parents=True, exist_ok=True)
    stubs = sorted(swift_sdk.HEADERS.glob("*.tbd"))
    run(f"{LINKER} -ignore_optimization_hints {flags}", *inputs, *stubs, "-o", unstripped)
    run(f"{LINKER} -ignore_optimization_hints {flags} -S -x", *inputs, *stubs, "-o", stripped)
    info = {
        "CFBundleExecutable": stripped.name,
        "CFBundleIdentifier": f"dev.shop.{stripped.name.lower()}",
        "CFBundleShortVersionString": "1.0",
        "CFBundleVersion": "1",
        "CFBundleURLTypes": [{"CFBundleURLSchemes": ["matrix"]}],
        "MinimumOSVersion": MINIMUM_OS,
    }
    stripped.with_name("Info.plist").write_bytes(plistlib.dumps(info))
    return unstripped


def compile_app(app: App, folder: Path) -> None:
    (folder / "objects").mkdir(parents=True)
    (folder / "unstripped").mkdir()
    binaries = {}
    if code := program.framework_source(app):
        binaries[FRAMEWORK] = link(compile_module(app, "Kit", code, folder), AS_FRAMEWORK, FRAMEWORK, folder)
    inputs = [*binaries.values(), *compile_module(app, "App", program.app_source(app), folder)]
    binaries[EXECUTABLE] = link(inputs, AS_APP, EXECUTABLE, folder)
    shutil.rmtree(folder / "objects")
    functions = {place: owners(binary) for place, binary in binaries.items()}
    sinks = {place: sink_functions(binary) for place, binary in binaries.items()}
    (folder / "cases.json").write_text(json.dumps(asdict(app) | {"functions": functions, "sink_functions": sinks}))


def build(app: App, parent: Path) -> Path:
    """Compile the app, unless its folder holds a build of the same code by the same tools."""
    folder = parent / app.name
    tools = [Path(__file__), Path(__file__).with_name("owners.py"), Path(swift_build.__file__)]
    inputs = [repr(app), program.app_source(app), program.framework_source(app), swift_sdk.load().frameworks.name]
    digest = swift_sdk.digest(inputs + [tool.read_text() for tool in tools])
    stamp = folder / "digest"
    if not stamp.exists() or stamp.read_text() != digest:
        shutil.rmtree(folder, ignore_errors=True)
        compile_app(app, folder)
        stamp.write_text(digest)
    return folder

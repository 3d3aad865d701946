#!/usr/bin/env python3
"""Time a Swift executable beside one with ten times its code. Both are renamed copies of an app of the matrix."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import builder
import plan
import program

# The smaller has 2.5 MB of code, as a real Swift app of middling size does.
COPIES = (25, 250)
RUNS = 3
MOST_GROWTH = 12


def renamed(code: bytes, number: int) -> bytes:
    """Names keep their lengths, so that the object file stays whole."""
    code = code.replace(b"3App", b"3A%02x" % number).replace(b"3Kit", b"3K%02x" % number)
    code = code.replace(b"Case", b"C%03d" % number)
    return code.replace(b"_main\0", b"_m%03d\0" % number) if number else code


def make_apps(folder: Path) -> list[Path]:
    app = next(app for app in plan.whole() if app.name == "swift-00-O")
    (folder / "objects").mkdir()
    (folder / "unstripped").mkdir()
    kit, *kit_stubs = builder.compile_module(app, "Kit", program.framework_source(app), folder)
    main, *stubs = builder.compile_module(app, "App", program.app_source(app), folder)
    copies = []
    for number in range(max(COPIES)):
        for original in (main, kit):
            copies.append(original.with_stem(f"{original.stem}{number}"))
            copies[-1].write_bytes(renamed(original.read_bytes(), number))
    bundles = []
    for count in COPIES:
        builder.link([*copies[: 2 * count], *kit_stubs, *stubs], builder.AS_APP, builder.EXECUTABLE, folder)
        bundles.append((folder / builder.BUNDLE).rename(folder / f"{count}.app"))
    return bundles


def measure(bundle: Path) -> float:
    command = ["time", "--format", "%M", os.environ["IPASCAN"], "scan", bundle, "--format", "json"]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    size = (bundle / builder.EXECUTABLE).stat().st_size / 1e6
    flows, peak = len(json.loads(result.stdout)["surface"]["flows"]), int(result.stderr.split()[-1]) // 1024
    print(f"| {size:.1f} MB | {flows:,} | {statistics.median(times) * 1000:,.0f} ms | {peak} MiB |")
    return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("| Executable | Flows | Wall time | Peak memory |\n|---|---|---|---|")
        small, large = [measure(bundle) for bundle in make_apps(Path(folder))]
    print(f"\nTen times the code takes {large / small:.1f} times as long; {MOST_GROWTH} is allowed.")
    sys.exit(large / small > MOST_GROWTH)


if __name__ == "__main__":
    main()

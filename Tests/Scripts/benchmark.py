#!/usr/bin/env python3
"""Time what a React Native bundle adds to a scan, as source and as bytecode, at two sizes.

No part of a generated bundle is a library, so all of it is analysed. Arguments name real bundles to time as well.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bundles

SAMPLE = Path(__file__).parents[2] / "Samples/SoundShop.ipa"
MB = 1_000_000
RUNS = 5
MOST_SECONDS, MOST_MIB, MOST_GROWTH = 1.0, 100, 6.0


def measure(bundle: bytes | None) -> tuple[float, float]:
    """Seconds and MiB."""
    with tempfile.TemporaryDirectory() as folder:
        app = Path(folder, "Shop.ipa")
        app.write_bytes(SAMPLE.read_bytes())
        if bundle:
            with zipfile.ZipFile(app, "a", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("Payload/SoundShop.app/main.jsbundle", bundle)
        command = ["time", "--format", "%M", os.environ["IPASCAN"], "scan", str(app), "--format", "json"]
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            times.append(time.perf_counter() - start)
    if limitations := json.loads(result.stdout)["limitations"]:
        sys.exit(f"The bundle was not analysed whole: {limitations[0]['reason']}")
    return statistics.median(times), int(result.stderr.split()[-1]) / 1024


def of_size(make: Callable[[int], bytes], size: int) -> bytes:
    return make(size * 200 // len(make(200)))


def main() -> None:
    base_seconds, base_memory = measure(None)

    def row(name: str, bundle: bytes) -> tuple[float, float]:
        seconds, memory = measure(bundle)
        added = seconds - base_seconds, memory - base_memory
        print(f"| {name} | {len(bundle) / MB:.1f} MB | {added[0] * 1000:,.0f} ms | {added[1]:.0f} MiB |", flush=True)
        return added

    print("| Bundle | Size | Time added | Memory added |\n|---|---|---|---|")
    failures = []
    makers: dict[str, Callable[[int], bytes]] = {
        "Source": partial(bundles.source, helper_count=bundles.HELPERS),
        "Hermes 96": partial(bundles.bytecode, version=96, helper_count=bundles.HELPERS),
    }
    for name, make in makers.items():
        (small, _), (seconds, memory) = [row(name, of_size(make, size)) for size in (5 * MB // 2, 10 * MB)]
        if seconds > MOST_SECONDS or memory > MOST_MIB:
            failures.append(f"{name}: 10 MB may add {MOST_SECONDS} s and {MOST_MIB} MiB")
        if seconds > MOST_GROWTH * small:
            failures.append(f"{name}: four times the code takes {seconds / small:.1f} times as long")
    for path in map(Path, sys.argv[1:]):
        row(path.name, path.read_bytes())
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()

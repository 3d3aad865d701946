#!/usr/bin/env python3
"""Times the release build beside the cost of inflating, `unzip -tqq`, MobSF and blint, and prints Markdown tables."""

import argparse
import contextlib
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from inputs import MB, Files, Inputs

Command = Sequence[str | Path]

BENCH = Path(__file__).resolve().parent
WORK = BENCH.parent / ".build/bench"
IPASCAN = os.environ.get("IPASCAN", str(BENCH.parent / ".build/release/ipascan"))
# OpenSSL then hashes as it does on an x86 CPU without SHA extensions. Other CPUs ignore it.
WITHOUT_SHA = ["env", "OPENSSL_ia32cap=:~0x20000000"]


@dataclass
class Timings:
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    def add(self, command: Command) -> None:
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        self.wall.append(time.perf_counter() - start)
        # Among real apps some are incomplete, and are audited all the same.
        if result.returncode != 0 and b": incomplete: " not in result.stderr:
            sys.exit(f"{command[0]} failed: {result.stderr.decode()[-500:]}")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.cpu.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    @property
    def seconds(self) -> float:
        return statistics.median(self.wall)


def race(commands: Sequence[Command], runs: int) -> list[Timings]:
    """Takes turns, so that a slow spell of the machine hits all alike. The first round only warms caches."""
    results = [Timings() for _ in commands]
    for command in commands:
        Timings().add(command)
    for _ in range(runs):
        for command, timings in zip(commands, results, strict=True):
            timings.add(command)
    return results


def peak_of_one(command: Command) -> int:
    result = subprocess.run(["time", "--format", "%M", *command], capture_output=True, text=True, check=True)
    return int(result.stderr.split()[-1]) // 1024


def peak_of_all(command: Command) -> int:
    """The sum of the peaks of a process and its children, in MiB, which is never less than their joint peak."""
    peaks: dict[str, int] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError):
                lists = Path(f"/proc/{process.pid}/task").glob("*/children")
                for pid in [str(process.pid), *(child for path in lists for child in path.read_text().split())]:
                    if peak := re.search(r"VmHWM:\s*(\d+)", Path("/proc", pid, "status").read_text()):
                        peaks[pid] = int(peak[1])
            time.sleep(0.002)
    return sum(peaks.values()) // 1024


def scan(*inputs: str | Path) -> Command:
    return [IPASCAN, "scan", *inputs, "--format", "json"]


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def single_apps(cases: dict[str, Callable[[], Path]], runs: int) -> None:
    floor = WORK / "floor"
    subprocess.run(["gcc", "-O2", BENCH / "floor.c", "-lzip", "-ldeflate", "-o", floor], check=True)
    multiples = ["× floor", "The same, SHA masked", "× `unzip -tqq`"]
    heading("Case", "Unpacked", "ipascan", "Floor", *multiples, "CPU time", "Peak memory")
    for name, make in cases.items():
        try:
            ipa = make()
        except LookupError as cause:
            print(f"{name} is left out: {cause}", file=sys.stderr)
            continue
        with zipfile.ZipFile(ipa) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        commands: list[Command] = [scan(ipa), [*WITHOUT_SHA, *scan(ipa)], [floor, ipa], ["unzip", "-tqq", ipa]]
        ours, masked, least, unzip = race(commands, runs if size < 500 * MB else 3)
        pairs = [(ours, least), (masked, least), (ours, unzip)]
        ratios = [f"{one.seconds / other.seconds:.1f}" for one, other in pairs]
        usage = [ms(statistics.median(ours.cpu)), f"{peak_of_one(scan(ipa))} MiB"]
        row(name, f"{size / MB:,.0f} MB", ms(ours.seconds), ms(least.seconds), *ratios, *usage)


def batches(apps: list[Path], runs: int) -> None:
    copies = WORK / "copies"
    copies.mkdir(exist_ok=True)
    small = [copies / f"{number}.ipa" for number in range(1000)]
    for copy in small:
        copy.write_bytes((BENCH.parent / "Samples/WeakShop.ipa").read_bytes())
    heading("Batch", "Wall time", "For each app", "CPU time", "Peak memory, all processes")
    for name, inputs in [("real apps", apps), ("small apps", small[:100]), ("small apps", small)]:
        (timings,) = race([scan(*inputs)], min(runs, 3 if len(inputs) > 100 else runs))
        each = f"{1000 * timings.seconds / len(inputs):.1f} ms"
        usage = [ms(statistics.median(timings.cpu)), f"{peak_of_all(scan(*inputs))} MiB"]
        row(f"{len(inputs):,} {name}", ms(timings.seconds), each, *usage)


def peers(venvs: dict[str, Path], headline: list[Path], apps: list[Path], runs: int) -> None:
    heading("Scanner", "Input", "Its time", "ipascan on the same", "Ratio")
    for name, venv in venvs.items():
        timer: Command = ["unshare", "--net", sys.executable, BENCH / "peers.py", name.lower(), venv]
        answer = subprocess.run([*timer, *headline, *apps], stdout=subprocess.PIPE, check=True).stdout
        theirs = {Path(app): seconds for app, seconds in json.loads(answer).items()}
        scanned = [app for app in apps if app in theirs]
        groups = {f"`{app.name}`": [app] for app in headline} | {f"{len(scanned)} of {len(apps)} IPAs": scanned}
        for label, group in groups.items():
            if not group or any(app not in theirs for app in group):
                row(name, label, "failed", "", "")
                continue
            (ours,) = race([scan(*group)], runs)
            total = sum(theirs[app] for app in group)
            row(name, label, f"{total:.1f} s", ms(ours.seconds), f"{total / ours.seconds:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", type=Path, help="a folder of real apps")
    parser.add_argument("--base", type=Path, help="the IPA to enlarge (default: bitbar-swift.ipa, or else the first)")
    parser.add_argument("--headline", type=Path, nargs="+", metavar="IPA", help="default: the three largest IPAs")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--only", default="", help="a pattern for the cases to run, `batches` among them")
    parser.add_argument("--mobsf", type=Path, metavar="VENV", help="also time the MobSF installed there (as root)")
    parser.add_argument("--blint", type=Path, metavar="VENV", help="also time the blint installed there (as root)")
    options = parser.parse_args()
    archives = sorted(path.resolve() for path in options.apps.glob("*") if path.is_file() and zipfile.is_zipfile(path))
    ipas = [path for path in archives if path.suffix == ".ipa"]
    if not ipas:
        parser.error(f"there is no IPA in {options.apps}")
    base = options.base or min(ipas, key=lambda ipa: ipa.name != "bitbar-swift.ipa")
    largest = sorted(ipas, key=lambda ipa: ipa.stat().st_size, reverse=True)[:3]
    headline = [ipa.resolve() for ipa in options.headline or largest]
    folder = WORK / base.stem
    folder.mkdir(parents=True, exist_ok=True)
    inputs = Inputs(base, archives, folder)

    def made(name: str, files: Callable[[], Files]) -> Callable[[], Path]:
        return lambda: inputs.path(name, files)

    # Real code comes first. The made inputs show one cost each, and those of C libraries flatter any scanner.
    cases: dict[str, Callable[[], Path]] = {f"`{ipa.name}`": ipa.resolve for ipa in [*headline, base]}
    cases |= {
        "Real Swift binaries": made("swift", inputs.swift),
        "Many frameworks": made("frameworks", lambda: inputs.frameworks(100)),
        "The same, freshly signed": made("signed", lambda: inputs.signed(inputs.frameworks(100))),
        "One large executable": made("executable", inputs.one_executable),
        "A large JavaScript bundle": made("javascript", inputs.javascript),
        "50,000 small files, signed": made("files", lambda: inputs.signed(inputs.small_files())),
        "Ten times the frameworks": made("tenfold", lambda: inputs.frameworks(1100)),
    }
    single_apps({name: make for name, make in cases.items() if re.search(options.only, name)}, options.runs)
    if re.search(options.only, "batches"):
        batches(sorted(options.apps.iterdir()), options.runs)
    venvs = {name: venv for name, venv in [("MobSF", options.mobsf), ("blint", options.blint)] if venv}
    if venvs:
        peers(venvs, headline, ipas, options.runs)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times the portfolio and the searches of a server on loopback that holds many scans.

The store is written in the format of version 0.1, so the server migrates and indexes it first. Each report is that of
the weak sample without its inventory, with 30 components, 60 hosts and some of its findings drawn at random. Fails if
an answer is wrong, or if the slowest one misses the target.
"""

import argparse
import contextlib
import hashlib
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from run import IPASCAN, ROOT, Server

Json = dict[str, Any]
TARGET_MS = 200
REPEATS = 20


def template() -> Json:
    command = [IPASCAN, "scan", str(ROOT / "Samples/WeakShop.ipa"), "--format", "json"]
    report: Json = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    for finding in report["findings"]:
        finding |= {"evidence": finding["evidence"][:1], "why": "", "remedy": ""}
    checks = list({check["category"]: check for check in report["checks"] if check["status"] == "pass"}.values())
    return report | {
        "files": [],
        "binaries": [],
        "bundles": [],
        "icon": None,
        "surface": {"flows": []},
        "checks": checks,
    }


def make_report(sample: Json, app: int, build: int) -> Json:
    """An app keeps its components and hosts. Their versions and its findings change from build to build."""
    of_app, of_build = random.Random(app), random.Random(f"{app} {build}")
    sdks = [0, *of_app.sample(range(1, 400), 29)]
    hosts = [f"api.sdk{sdk}.example" for sdk in sdks] + [f"h{number}.app{app}.example" for number in range(30)]
    return sample | {
        "app": sample["app"] | {"bundle_id": f"dev.ipascan.app{app}", "name": f"App {app}", "version": f"1.{build}"},
        "components": [
            {"name": f"SDK{n}", "version": f"{of_build.randrange(1, 6)}.{build}", "evidence": []} for n in sdks
        ],
        "hosts": [{"name": name, "cleartext": False, "paths": []} for name in hosts],
        "findings": of_build.sample(sample["findings"], 10),
    }


def fill(path: Path, scans: int, apps: int) -> list[tuple[Json, int]]:
    """Returns the searches, each with the number of scans that it must find."""
    sample = template()
    rule = sample["findings"][0]["rule"]
    counts: Counter[str] = Counter()
    path.parent.mkdir()
    shutil.copyfile(ROOT / "Tests/Released/0.1.0/ipascan.sqlite", path)
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.executescript("DELETE FROM scans; DELETE FROM reports")
        for number in range(scans):
            report = make_report(sample, number % apps, number // apps)
            digest = hashlib.sha256(str(number).encode()).hexdigest()
            database.execute("INSERT INTO reports VALUES (?, ?)", (digest, json.dumps(report)))
            database.execute(
                """INSERT INTO scans (sha256, md5, sha1, bytes, file_name, uploaded_at, scanned_at, provisional, words)
                VALUES (?, ?, '', 1, 'app.ipa', unixepoch(), unixepoch(), 0, '')""",
                (digest, digest[:32]),
            )
            counts["old"] += report["components"][0]["version"] < "3"
            counts["rule"] += any(finding["rule"] == rule for finding in report["findings"])
            counts["app"] += number % apps == 0
    return [
        ({"component": "SDK0"}, scans),
        ({"component": "SDK0", "version": "<3"}, counts["old"]),
        ({"component": "SDK0", "latest": 1}, apps),
        ({"host": "app0.example"}, counts["app"]),
        ({"rule": rule}, counts["rule"]),
        ({"query": "app 0 "}, counts["app"]),
    ]


def measure(server: Server, route: str, expected: int) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.monotonic()
        status, body = server.send("GET", route)
        times.append((time.monotonic() - start) * 1000)
        answer = json.loads(body)
        if status != 200 or answer.get("count", len(answer.get("apps", []))) != expected:
            raise RuntimeError(f"{route} should find {expected}, and answered {status}: {body[:300]!r}")
    print(f"{route}: {expected} found; median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    return max(times)


def has_stale_summaries(path: Path) -> bool:
    with contextlib.closing(sqlite3.connect(path)) as database:
        return bool(database.execute("SELECT 1 FROM scans WHERE stale_at = 0").fetchone())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scans", type=int, default=10_000)
    parser.add_argument("--apps", type=int, default=500)
    parser.add_argument("--target-ms", type=int, default=TARGET_MS)
    arguments = parser.parse_args()
    if not 0 < arguments.apps <= arguments.scans:
        parser.error("each app needs a scan")
    with tempfile.TemporaryDirectory(prefix="ipascan-portfolio-") as folder:
        path = Path(folder, "data/ipascan.sqlite")
        searches = fill(path, arguments.scans, arguments.apps)
        start = time.monotonic()
        server = Server(Path(folder), "--rescan-every", "0")
        try:
            print(f"{arguments.scans} scans of {arguments.apps} apps: migrated in {time.monotonic() - start:.0f} s")
            while has_stale_summaries(path) and server.process.poll() is None:
                time.sleep(0.5)
            print(f"summarised after {time.monotonic() - start:.0f} s; load average {os.getloadavg()[0]:.1f}")
            times = [measure(server, "portfolio", arguments.apps)]
            times += [measure(server, "scans?" + urlencode(fields | {"page_size": 50}), n) for fields, n in searches]
        finally:
            server.kill()
    sys.exit(None if max(times) <= arguments.target_ms else f"An answer took more than {arguments.target_ms} ms.")


if __name__ == "__main__":
    main()

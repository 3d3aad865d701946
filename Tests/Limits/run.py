#!/usr/bin/env python3
"""Time the scan of small hostile files and of a 4 GB app, and fail where one is slow, large or wrongly answered.

Usage: IPASCAN=.build/release/ipascan Tests/Limits/run.py [CASE...]
"""

import gzip
import json
import os
import plistlib
import random
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "Samples/SoundShop.ipa"
APP = "Payload/SoundShop.app/"
MIB = 1 << 20
MOST_SECONDS = 5
MOST_MIB = 1024

Entries = Iterable[tuple[str, Iterable[bytes]]]


def write_app(path: Path, entries: Entries, level: int = 9) -> None:
    """The sound sample with more files, each given in chunks."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as out, zipfile.ZipFile(SAMPLE) as app:
        for name in app.namelist():
            out.writestr(name, app.read(name))
        for name, chunks in entries:
            with out.open(APP + name, "w") as file:
                for chunk in chunks:
                    file.write(chunk)


def with_file(name: str, content: Callable[[], bytes], copies: int = 1) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        data = content()
        write_app(path, ((f"{index}/{name}", [data]) for index in range(copies)))

    return write


def zeros(size_mib: int) -> Callable[[Path], None]:
    return lambda path: write_app(path, [("zeros", [bytes(MIB)] * size_mib)])


def patch_last_record(path: Path, field: int, value: int) -> None:
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + field, value)
    path.write_bytes(data)


def lying_size(declared: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        zeros(200)(path)
        patch_last_record(path, 24, declared)

    return write


def overlapping(path: Path) -> None:
    zeros(200)(path)
    data = path.read_bytes()
    record, end = data.rindex(b"PK\1\2"), data.rindex(b"PK\5\6")
    copies = data[record:end] * 1000
    count, size, start = struct.unpack_from("<HII", data, end + 10)
    tail = struct.pack("<4sIHHIIH", b"PK\5\6", 0, count + 1000, count + 1000, size + len(copies), start, 0)
    path.write_bytes(data[:end] + copies + tail)


def nested(path: Path) -> None:
    data = SAMPLE.read_bytes()
    for _ in range(50):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as out:
            out.writestr("inner.ipa", data)
        data = path.read_bytes()


def doubling_plist(levels: int) -> bytes:
    objects = b"".join(bytes([0xA2, level, level]) for level in range(1, levels + 1)) + b"\x09"
    offsets = bytes(range(8, 8 + len(objects), 3))
    return b"bplist00" + objects + offsets + struct.pack(">6xBBQQQ", 1, 1, levels + 1, 0, 8 + len(objects))


def xml_entities() -> bytes:
    return b'<!DOCTYPE a [<!ENTITY e "' + b"e" * 50_000 + b'">]><widget>' + b"&e;" * 10_000 + b"</widget>"


def large_app(path: Path) -> None:
    """100,000 small resources and eight packs, 4 GB in all, of which half does not compress."""
    source = random.Random(1)
    noise = [source.randbytes(MIB // 2) + bytes(MIB // 2) for _ in range(16)]

    def entries() -> Entries:
        for index in range(100_000):
            name = f"Data/{index % 500}/{index}"
            values = {f"key{key}": source.randbytes(6).hex() for key in range(20)}
            if index % 10 == 0:
                yield name + ".plist", [plistlib.dumps(values, fmt=plistlib.FMT_BINARY)]
            elif index % 10 == 1:
                yield name + ".json", [json.dumps(values).encode()]
            else:
                yield name + ".bin", [source.randbytes(2048) + bytes(2048)]
        for pack in range(8):
            yield f"Data/{pack}.pak", (noise[index % 16] for index in range(440))

    write_app(path, entries(), level=1)


# How to make each input, and what its report or its error must say.
CASES: dict[str, tuple[Callable[[Path], None], str]] = {
    "size-too-small": (lying_size(10), "longer than the archive declares"),
    "size-too-large": (lying_size(0xFFFF_FFF0), "shorter than the archive declares"),
    "overlapping-entries": (overlapping, "overlaps"),
    "zeros-1-GiB": (zeros(1024), "limit expansion"),
    "zeros-250-MiB": (zeros(250), '"complete" : true'),
    "nested-archives": (nested, "limit archive-depth"),
    "doubling-plist": (with_file("a.plist", lambda: doubling_plist(60)), "limit document-size"),
    "1000-doubling-plists": (with_file("a.plist", lambda: doubling_plist(18), 1000), "limit expansion"),
    "deep-plist": (with_file("a.plist", lambda: b"<plist>" + b"<array>" * 1_000_000), "limit document-depth"),
    "xml-entities": (with_file("config.xml", xml_entities), "never resolved"),
    "100-gzip-bombs": (with_file("a.gz", lambda: gzip.compress(bytes(100 * MIB)), 100), "limit expansion"),
    "dense-keywords": (with_file("a.js", lambda: b"token=" * (200 * MIB // 6)), "limit expansion"),
    "dense-keys": (with_file("a.pem", lambda: b"-----BEGIN PRIVATE KEY-----\n" * 2_000_000), "limit expansion"),
    "many-urls": (
        with_file("a.js", lambda: b"".join(b'"https://shop.dev/%d"' % index for index in range(200_000))),
        "limit hits",
    ),
    "large-app": (large_app, '"complete" : true'),
}


def measure(name: str, folder: Path) -> bool:
    write, answer = CASES[name]
    app, output, usage = folder / "App.ipa", folder / "output", folder / "usage"
    write(app)
    # A child's peak memory starts at its parent's, so a small process stands between.
    command = ["time", "--quiet", "--format=%e %U %S %M", f"--output={usage}", os.environ["IPASCAN"], "scan"]
    with output.open("wb") as sink:
        status = subprocess.run([*command, app, "--format", "json"], stdout=sink, stderr=sink).returncode
    seconds, user, system, kib = map(float, usage.read_text().split())
    is_answered = status in (0, 3) and answer.encode() in output.read_bytes()
    is_cheap = kib < MOST_MIB * 1024 and (seconds < MOST_SECONDS or name == "large-app")
    verdict = "ok" if is_answered and is_cheap else "TOO COSTLY" if is_answered else "WRONG ANSWER"
    size = app.stat().st_size / 1e6
    print(
        f"{name:22}{size:8.1f} MB  exit {status}{seconds:7.2f} s{user + system:7.2f} s CPU{kib / 1024:6.0f} MiB",
        verdict,
        flush=True,
    )
    return is_answered and is_cheap


def main() -> int:
    names = sys.argv[1:] or list(CASES)
    if not set(names) <= set(CASES) or "IPASCAN" not in os.environ:
        sys.exit(f"{__doc__}\nCases: {' '.join(CASES)}")
    with tempfile.TemporaryDirectory() as folder:
        results = [measure(name, Path(folder)) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Loads a server on loopback with uploads and scans, kills it midway, and checks that it lost nothing.

Each upload is the weak sample with a number and padding of its own. Nothing that was acknowledged is sent again,
so what the kill loses stays lost. Fails if anything is missing or changed, or if memory grows.
"""

import argparse
import contextlib
import hashlib
import http.client
import io
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IPASCAN = os.environ.get("IPASCAN", str(ROOT / ".build/release/ipascan"))
PADDING = 1 << 20
PATIENCE = 300
# Between the two halves of a server's life. A leak of every report or upload would be many times this.
ALLOWED_GROWTH_MIB = 8


@dataclass(frozen=True)
class Acknowledged:
    sha256: str
    report_digest: str
    seconds: float
    life: int
    resident_mib: float


class Server:
    def __init__(self, folder: Path, *options: str) -> None:
        self.options = options
        self.folder, self.key, self.port, self.life = folder, secrets.token_hex(16), 0, 0
        self.retries: Counter[str] = Counter()
        self.lock = threading.Lock()
        self.start()

    def start(self) -> None:
        self.life += 1
        log = self.folder / f"log{self.life}"
        command = [IPASCAN, "serve", "--port", str(self.port), "--data", str(self.folder / "data"), *self.options]
        with log.open("w") as output:
            self.process = subprocess.Popen(command, env={**os.environ, "IPASCAN_API_KEY": self.key}, stderr=output)
        while not (address := re.search(r"listening on \S+:(\d+)\n", log.read_text())):
            if self.process.poll() is not None:
                raise RuntimeError(f"the server did not start: {log.read_text()}")
            time.sleep(0.02)
        self.port = int(address[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def resident_mib(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def send(self, method: str, route: str, body: bytes = b"", kind: str = "text/plain") -> tuple[int, bytes]:
        """Tries again while the server is away or busy."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as link:
                    link.request(method, f"/api/v1/{route}", body, {"Authorization": self.key, "Content-Type": kind})
                    reply = link.getresponse()
                    if reply.status != 503:
                        return reply.status, reply.read()
                    self.retries["queue full"] += 1
            except (ConnectionError, http.client.HTTPException):
                self.retries["connection lost or refused"] += 1
            time.sleep(0.5)
        raise RuntimeError("the server stayed away")

    def post(self, route: str, body: bytes, kind: str) -> bytes:
        status, reply = self.send("POST", route, body, kind)
        if status != 200:
            raise RuntimeError(f"{route} answered {status}: {reply!r}")
        return reply


def app(number: int) -> bytes:
    data = io.BytesIO((ROOT / "Samples/WeakShop.ipa").read_bytes())
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr(f"Payload/WeakShop.app/{number}.bin", random.Random(number).randbytes(PADDING))
    return data.getvalue()


def submit(server: Server, number: int, kill_at: int) -> Acknowledged:
    if number == kill_at:
        with server.lock:
            server.kill()
            server.start()
    data, mark = app(number), secrets.token_hex(16)
    head = f'--{mark}\r\nContent-Disposition: form-data; name="file"; filename="{number}.ipa"\r\n\r\n'
    start = time.monotonic()
    form = head.encode() + data + f"\r\n--{mark}--\r\n".encode()
    receipt = json.loads(server.post("upload", form, f"multipart/form-data; boundary={mark}"))
    report = server.post("scan", f"hash={receipt['hash']}".encode(), "application/x-www-form-urlencoded")
    seconds = time.monotonic() - start
    with server.lock:
        digests = (hashlib.sha256(data).hexdigest(), hashlib.sha256(report).hexdigest())
        return Acknowledged(*digests, seconds, server.life, server.resident_mib())


def is_intact(server: Server, scan: Acknowledged) -> bool:
    status, report = server.send("POST", f"report_json?hash={scan.sha256}")
    stored = server.folder / "data/uploads" / scan.sha256
    is_stored = stored.exists() and hashlib.sha256(stored.read_bytes()).hexdigest() == scan.sha256
    return status == 200 and hashlib.sha256(report).hexdigest() == scan.report_digest and is_stored


def memory_is_flat(scans: list[Acknowledged], life: int) -> bool:
    samples = [scan.resident_mib for scan in scans if scan.life == life]
    size = len(samples) // 4
    quarters = [statistics.median(samples[index * size : (index + 1) * size]) for index in range(4)]
    figures = ", ".join(f"{quarter:.0f}" for quarter in quarters)
    print(
        f"memory of server {life}: {figures} MiB (medians by quarter of {len(samples)} scans); most {max(samples):.0f}"
    )
    return quarters[3] - quarters[1] <= ALLOWED_GROWTH_MIB


def run(server: Server, uploads: int, clients: int) -> bool:
    start = time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        scans = list(pool.map(lambda number: submit(server, number, uploads // 2), range(uploads)))
        elapsed = time.monotonic() - start
        lost = sum(not intact for intact in pool.map(lambda scan: is_intact(server, scan), scans))
    listed = json.loads(server.send("GET", "scans")[1])["count"]
    percentiles = statistics.quantiles([scan.seconds for scan in scans], n=100)
    print(f"{uploads} uploads of {len(app(0)) / 1e6:.1f} MB from {clients} clients in {elapsed:.0f} s")
    print(
        f"{uploads / elapsed:.1f} a second, on {os.cpu_count()} cores with a load average of {os.getloadavg()[0]:.1f}"
    )
    print(f"upload and scan: median {percentiles[49]:.2f} s, 99th percentile {percentiles[98]:.2f} s")
    print(f"retries: {dict(server.retries)}")
    print(f"acknowledged {len(scans)}, listed {listed}, lost or changed {lost}")
    return all([lost == 0, listed == uploads, memory_is_flat(scans, 1), memory_is_flat(scans, 2)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=1000)
    parser.add_argument("--clients", type=int, default=16)
    arguments = parser.parse_args()
    if arguments.uploads < 8 * arguments.clients:
        parser.error("each client needs at least eight uploads")
    with tempfile.TemporaryDirectory(prefix="ipascan-load-") as folder:
        server = Server(Path(folder))
        try:
            passed = run(server, arguments.uploads, arguments.clients)
        finally:
            server.kill()
    sys.exit(None if passed else "The load run failed.")


if __name__ == "__main__":
    main()

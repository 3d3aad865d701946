"""A real `ipascan serve` on a free loopback port, and a small client for it."""

import contextlib
import http.client
import io
import json
import os
import plistlib
import re
import shutil
import sqlite3
import subprocess
import tempfile
import time
import unittest
import zipfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parents[2]
IPASCAN = Path(os.environ.get("IPASCAN", ROOT / ".build/debug/ipascan")).resolve()
WEAK = ROOT / "Samples/WeakShop.ipa"
SOUND = ROOT / "Samples/SoundShop.ipa"
KEY = "key-of-the-tests"
PASSWORD = "password of the tests"
PATIENCE = 180
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
OWN_PAGE = {"X-Requested-With": "ipascan"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=boundary-of-the-tests"}


def environment(**changes):
    """Without proxies, so that no request leaves loopback. None removes a variable."""
    merged = {**os.environ, "IPASCAN_API_KEY": KEY, **changes}
    return {name: value for name, value in merged.items() if value is not None and "proxy" not in name.lower()}


def ipascan(*words, executable=IPASCAN, cwd=None, stdin=None, **variables):
    command = [executable, *map(str, words)]
    options = {"input": stdin, "cwd": cwd, "env": environment(**variables), "timeout": PATIENCE}
    result = subprocess.run(command, capture_output=True, check=False, **options)
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    return result


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)
    return result


def multipart(data, name="app.ipa", disposition=None):
    disposition = disposition or f'name="file"; filename="{name}"'
    head = f"--boundary-of-the-tests\r\nContent-Disposition: form-data; {disposition}\r\n"
    head += "Content-Type: application/octet-stream\r\n\r\n"
    return head.encode() + data + b"\r\n--boundary-of-the-tests--\r\n"


def variant(sample=WEAK, without=None, **info):
    """The sample with other values in its Info.plist, or without the file of some name."""
    output = io.BytesIO()
    with zipfile.ZipFile(sample) as source, zipfile.ZipFile(output, "w") as archive:
        for entry in source.infolist():
            data = source.read(entry)
            if info and re.fullmatch(r"Payload/[^/]+/Info.plist", entry.filename):
                data = plistlib.dumps({**plistlib.loads(data), **info})
            if entry.filename.rpartition("/")[2] != without:
                archive.writestr(entry, data)
    return output.getvalue()


def build(version, sample=SOUND, **info):
    """A release of the sound sample with one security finding, `ats.arbitrary-loads`."""
    defaults = {"CFBundleShortVersionString": version, "NSAppTransportSecurity": {"NSAllowsArbitraryLoads": True}}
    return variant(sample, **defaults | info)


def rules(findings):
    return [finding["rule"] for finding in findings]


def place(report, rule="ats.arbitrary-loads"):
    return next(finding for finding in report["findings"] if finding["rule"] == rule)["evidence"][0]


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, port, key=KEY, headers=None):
        self.port, self.key, self.headers = port, key, headers or {}

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def request(self, method, path, body=None, headers=None, signed=True):
        headers = {**({"Authorization": self.key} if signed and self.key else {}), **self.headers, **(headers or {})}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as link:
            link.request(method, path, body, headers)
            response = link.getresponse()
            return Reply(response.status, response.headers, response.read())

    def get(self, route, **fields):
        return self.request("GET", f"/api/v1/{route}?{urlencode(fields)}")

    def post(self, route, **fields):
        return self.request("POST", f"/api/v1/{route}", urlencode(fields), FORM)

    def upload(self, data, name="app.ipa"):
        return self.request("POST", "/api/v1/upload", multipart(data, name), MULTIPART)

    def scan(self, data, name="app.ipa", **fields):
        return self.post("scan", hash=self.upload(data, name).json["hash"], **fields)

    def token(self, role, team="shop", name=None):
        """A client with a new token."""
        return Client(self.port, self.post("tokens", name=name or role, role=role, team=team).json["token"])

    def sign_in(self, name, password=PASSWORD):
        return self.request("POST", "/sign-in", urlencode({"name": name, "password": password}), FORM | OWN_PAGE, False)

    def session(self, name, password=PASSWORD):
        """A client that has signed in, as a browser does."""
        cookie = self.sign_in(name, password).headers["Set-Cookie"].partition(";")[0]
        return Client(self.port, None, {"Cookie": cookie, **OWN_PAGE})


class Server(Client):
    def __init__(self, folder, *options, executable=IPASCAN, **variables):
        super().__init__(0)
        self.data, self.log_path = Path(folder, "data"), Path(folder, "log")
        self.command = [executable, "serve", "--data", self.data, *map(str, options)]
        self.environment = environment(**variables)
        self.start()

    @property
    def log(self):
        return self.log_path.read_text()

    def start(self):
        """A restart keeps the port."""
        with self.log_path.open("w") as log:
            command = [*self.command, "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, stderr=log)
        wait_for(lambda: "listening on" in self.log or self.process.poll() is not None, "the server to start")
        address = re.search(r"listening on https?://127\.0\.0\.1:(\d+)\n", self.log)
        if not address:
            self.kill()
            raise AssertionError(f"the server did not start on loopback: {self.log}")
        self.port = int(address[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.data / "ipascan.sqlite")) as database, database:
            return database.execute(statement, values).fetchall()


class ServerTest(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def serve(self, *options, folder=None, **variables):
        server = Server(folder or self.folder(), *options, **variables)
        self.addCleanup(server.kill)
        return server

    def serve_with_worker(self, script, *options):
        """The server runs whatever `ipascan` lies beside it: here a script, and then the real one."""
        self.bin = self.folder()
        shutil.copy(IPASCAN.with_name("ipascan-remote"), self.bin)
        (self.bin / "ipascan").write_text(f'#!/bin/sh\ncd "{self.bin}"\n{script}\nexec "{IPASCAN}" "$@"\n')
        (self.bin / "ipascan").chmod(0o755)
        return self.serve(*options, executable=self.bin / "ipascan-remote")

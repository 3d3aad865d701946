"""The server's guards and limits, and what it keeps."""

import contextlib
import hashlib
import os
import re
import select
import shutil
import socket
import sqlite3
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

from harness import (
    IPASCAN,
    KEY,
    MULTIPART,
    PATIENCE,
    SOUND,
    WEAK,
    Server,
    ServerTest,
    ipascan,
    multipart,
    variant,
    wait_for,
)


class AccessTests(ServerTest):
    def test_the_key_may_come_in_three_ways_and_must_be_whole(self):
        server = self.serve()
        for key in ("", KEY[:-1], KEY + "x"):
            self.assertEqual(server.request("GET", "/api/v1/scans", headers={"Authorization": key}).status, 401)
        self.assertEqual(server.request("GET", "/health", signed=False).json, {"status": "ok"})
        for headers in ({"X-Mobsf-Api-Key": KEY}, {"Authorization": f"Bearer {KEY}"}):
            self.assertEqual(server.request("GET", "/api/v1/scans", headers=headers, signed=False).status, 200)

    def test_a_key_is_made_once_and_kept_private(self):
        server = self.serve(IPASCAN_API_KEY=None)
        server.key = (server.data / "api-key").read_text().strip()
        self.assertRegex(server.key, "^[0-9a-f]{64}$")
        self.assertNotIn(server.key, server.log)
        server.kill()
        server.start()
        self.assertEqual(server.upload(WEAK.read_bytes()).status, 200)
        self.assertEqual([path for path in server.data.rglob("*") if path.stat().st_mode & 0o077], [])

    def test_uploads_outlive_the_loss_of_their_list(self):
        server = self.serve()
        server.upload(WEAK.read_bytes())
        server.kill()
        for path in server.data.glob("ipascan.sqlite*"):
            path.unlink()
        self.assertIn("restore ipascan.sqlite", ipascan("serve", "--port", 0, "--data", server.data).stderr)
        self.assertEqual(len(list((server.data / "uploads").iterdir())), 1)

    def test_a_cookie_alone_changes_nothing(self):
        server = self.serve()
        cookie = server.request("POST", "/sign-in").headers["Set-Cookie"]
        self.assertRegex(cookie, "HttpOnly; SameSite=Lax")
        self.assertNotIn(KEY, cookie)

        def status(method, path, **headers):
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            return server.request(method, path, None, {"Cookie": cookie.partition(";")[0], **headers}, False).status

        delete = "/api/v1/delete_scan?hash=x"
        self.assertEqual(status("GET", "/api/v1/scans"), 200)
        self.assertEqual(status("GET", delete), 405)
        self.assertEqual(status("POST", delete), 403)
        self.assertEqual(status("POST", delete, X_Requested_With="ipascan", Sec_Fetch_Site="same-site"), 403)
        self.assertEqual(status("POST", delete, X_Requested_With="ipascan"), 200)
        self.assertEqual(status("POST", "/sign-in", X_Requested_With="ipascan"), 401)
        self.assertEqual(status("POST", "/sign-out", X_Requested_With="ipascan"), 204)
        self.assertEqual(status("GET", "/api/v1/scans"), 401)

    def test_the_log_has_one_line_a_request_and_no_key(self):
        server = self.serve()
        for path in ("/health", f"/{KEY}?key={KEY}", "/a%0Ab%1B"):
            server.request("GET", path)
        wait_for(lambda: server.log.count(" GET ") == 3, "the log")
        self.assertEqual(len(server.log.splitlines()), 4)
        self.assertRegex(server.log, r"\dZ 127\.0\.0\.1 GET /health 200 \d+ms\n")
        self.assertNotRegex(server.log, f"{KEY}|\x1b")


class UploadTests(ServerTest):
    def test_a_name_never_becomes_a_path(self):
        server = self.serve()
        for name in ("../../left.ipa", "C:\\builds\\left.ipa"):
            receipt = server.upload(WEAK.read_bytes(), name).json
            self.assertEqual(receipt["file_name"], "left.ipa")
        self.assertEqual([path.name for path in (server.data / "uploads").iterdir()], [receipt["sha256"]])
        self.assertEqual(list(server.data.parent.rglob("left.ipa")), [])

    def test_what_is_too_large_or_malformed_leaves_nothing(self):
        data = WEAK.read_bytes()
        server = self.serve("--max-upload", len(data))
        large = multipart(data + bytes(3 << 20))
        twice = multipart(data[:999]).removesuffix(b"--boundary-of-the-tests--\r\n") + multipart(data[:999])
        cases = [(multipart(data + b"x"), 413), (large, 413), (iter([large]), 413), (twice, 400)]
        for body, status in [*cases, (multipart(data)[:-500], 400), (data, 400)]:
            self.assertEqual(server.request("POST", "/api/v1/upload", body, MULTIPART).status, status)
        self.assertEqual(server.post("search", query="x" * (2 << 20)).status, 413)
        self.assertEqual([*(server.data / "uploads").iterdir(), *(server.data / "ipascan.tmp").iterdir()], [])
        self.assertEqual(server.upload(data).status, 200)

    def test_the_forms_of_java_and_dotnet_are_read(self):
        server, data = self.serve(), SOUND.read_bytes()

        def post(route, kind, *parts):
            head = "--a'b\r\nContent-Type: text/plain; charset=utf-8\r\ncontent-disposition: form-data; {}\r\n\r\n"
            body = b"".join(head.format(name).encode() + value + b"\r\n" for name, value in parts) + b"--a'b--\r\n"
            return server.request("POST", f"/api/v1/{route}", body, {"Content-Type": kind})

        for kind in ("; boundary=a'b; charset=UTF-8", ';charset=UTF-8;Boundary="a\'b"'):
            for disposition, name in [
                ("name=file; filename=a.ipa", "a.ipa"),
                ('filename="a; name=b.ipa"; name="file"', "a; name=b.ipa"),
                ("name=file; filename=\"=?utf-8?B?w6kuaXBh?=\"; filename*=utf-8''%C3%A9.ipa", "é.ipa"),
            ]:
                receipt = post("upload", "multipart/form-data" + kind, ("name=note", b"1"), (disposition, data)).json
                self.assertEqual((receipt["file_name"], receipt["sha256"]), (name, hashlib.sha256(data).hexdigest()))
            fields = ("name=hash", receipt["hash"].encode()), ("name=profile", b""), ("name=format", b"json")
            self.assertEqual(post("scan", "Multipart/Form-Data" + kind, *fields).json["kind"], "report")

    def test_a_form_may_be_cut_anywhere(self):
        server = self.serve()
        data = b"PK\3\4\r\n--boundary-of-the-test\r\n\r\n--\r"
        body = b"a preamble\r\n" + multipart(data) + b"an epilogue"
        for size in (1, 2, 7, 26, 64):
            chunks = iter([body[start : start + size] for start in range(0, len(body), size)])
            receipt = server.request("POST", "/api/v1/upload", chunks, MULTIPART).json
            self.assertEqual(receipt["sha256"], hashlib.sha256(data).hexdigest())
        endless = b"--boundary-of-the-tests\r\nX: " + b"x" * 50_000
        self.assertEqual(server.request("POST", "/api/v1/upload", endless, MULTIPART).status, 400)

    def test_idle_and_dripping_clients_are_dropped(self):
        server = self.serve("--client-timeout", 2)
        head = f"POST /api/v1/upload HTTP/1.1\r\nHost: a\r\nAuthorization: {KEY}\r\nContent-Length: 999999\r\n"
        head += f"Content-Type: {MULTIPART['Content-Type']}\r\n\r\n"
        clients = [(b"", b""), (b"GET / HTTP/1.1\r\nX: ", b"x"), (head.encode() + multipart(bytes(99))[:-40], b"x")]

        def stay(opening, drop):
            with socket.create_connection(("127.0.0.1", server.port)) as link, contextlib.suppress(ConnectionError):
                link.sendall(opening)
                wait_for(lambda: select.select([link], [], [], 0.2)[0] or link.sendall(drop), "the server to hang up")
                self.assertEqual(link.recv(99), b"")

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda client: stay(*client), clients))
        wait_for(lambda: not any((server.data / "ipascan.tmp").iterdir()), "the part of the upload to go")


class WorkerTests(ServerTest):
    def test_a_full_queue_says_when_to_return(self):
        script = "touch started; while [ ! -e go ] && [ -e started ]; do sleep 0.05; done"
        server = self.serve_with_worker(script, "--jobs", 1, "--queue", 0)
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(server.scan, WEAK.read_bytes())
            wait_for((self.bin / "started").exists, "the worker")
            refused = server.scan(SOUND.read_bytes())
            (self.bin / "go").touch()
        self.assertEqual((refused.status, refused.headers["Retry-After"]), (503, "5"))
        self.assertEqual((first.result().status, server.scan(SOUND.read_bytes()).status), (200, 200))

    def test_a_scan_may_outlast_the_clients_timeout(self):
        self.assertEqual(self.serve_with_worker("sleep 5", "--client-timeout", 3).scan(SOUND.read_bytes()).status, 200)

    def test_a_worker_that_hangs_or_dies_costs_one_scan(self):
        for script, options, message in [
            ("exec sleep 600", ["--limit", "seconds=1"], "limit of 1 s"),
            ("exec sleep 600", ["--scan-memory", "1K"], "more memory"),
            ("kill -9 $$", [], "signal 9"),
        ]:
            server = self.serve_with_worker(script, *options)
            reply = server.scan(WEAK.read_bytes())
            self.assertEqual(reply.status, 500)
            self.assertIn(message, reply.json["error"])
            self.assertEqual(server.request("GET", "/health").status, 200)

    def test_a_report_is_reused_until_it_would_differ_and_workers_get_no_key(self):
        server = self.serve_with_worker('echo "ran${IPASCAN_API_KEY:-}" >>runs')
        digest = server.upload(SOUND.read_bytes()).json["hash"]

        def scan(day="2026-12-01", **fields):
            self.assertEqual(server.post("scan", hash=digest, as_of=day, **fields).status, 200)
            return (self.bin / "runs").read_text().split()

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(lambda _: scan(), range(4))), [["ran"]] * 4)
        self.assertEqual((scan(re_scan=1), scan("2026-12-02")), (["ran"] * 2, ["ran"] * 3))

    def test_a_missing_second_executable_is_named(self):
        alone = shutil.copy(IPASCAN, self.folder())
        result = ipascan("serve", executable=alone)
        self.assertEqual(result.returncode, 2)
        self.assertIn("ipascan-remote is missing", result.stderr)
        self.assertNotRegex(IPASCAN.read_bytes(), rb"lib(microhttpd|curl|sqlite3)\.so")


class StoreTests(ServerTest):
    def test_what_was_acknowledged_survives_a_kill(self):
        server = self.serve()
        report = server.scan(WEAK.read_bytes()).json
        waiting = server.upload(SOUND.read_bytes()).json["hash"]
        server.kill()
        leftovers = [server.data / "ipascan.tmp/half", server.data / "uploads" / ("0" * 64)]
        for path in leftovers:
            path.touch()
        server.start()
        self.assertEqual(server.post("report_json", hash=report["md5"]).json, report)
        self.assertEqual(server.post("scan", hash=waiting).status, 200)
        self.assertEqual([path for path in leftovers if path.exists()], [])
        server.process.terminate()
        self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_secrets_are_masked(self):
        with zipfile.ZipFile(WEAK) as archive:
            [token] = set(re.findall(rb"ghp_[0-9A-Za-z]{36}", b"".join(map(archive.read, archive.namelist()))))
        server = self.serve()
        reply = server.scan(WEAK.read_bytes())
        stored = b"".join(path.read_bytes() for path in server.data.rglob("*") if path.is_file())
        for text in (reply.body, stored):
            self.assertTrue(b"ghp_********" in text and token[4:] not in text)

    def test_secrets_that_are_short_cut_or_lowercased_are_masked_in_the_store(self):
        policy = self.folder() / "policy.yml"
        for secret in ("q7Vd2L", "q7Zp4Wn8Ks1BvX6hTd9mKc4TzH"):
            policy.write_text(f"rules: [{{id: custom.token, secret: {secret}}}]")
            server = self.serve("--config", policy)
            urls = f"http://{secret}.shop.dev/a", f"http://shop.dev/{'v' * 292}/{secret}"
            app = variant(SOUND, CFBundleName=secret, Servers=urls)
            reply = server.scan(app)
            self.assertIn(b"custom.token", reply.body)
            stored = b"".join(path.read_bytes() for path in server.data.glob("ipascan.sqlite*"))
            self.assertNotIn(secret[:6].lower().encode(), (reply.body + stored).lower())

    def test_old_scans_are_deleted(self):
        server = self.serve("--keep-days", 30)
        old, recent = (server.scan(app.read_bytes()).json["sha256"] for app in (WEAK, SOUND))
        server.kill()
        with contextlib.closing(sqlite3.connect(server.data / "ipascan.sqlite")) as database, database:
            ageing = "UPDATE scans SET uploaded_at = uploaded_at - ? * 86400 WHERE sha256 = ?"
            database.executemany(ageing, [(31, old), (29, recent)])
        server.start()
        self.assertEqual([server.get("report", hash=digest).status for digest in (old, recent)], [404, 200])
        self.assertEqual(os.listdir(server.data / "uploads"), [recent])

    def test_a_full_disk_can_be_freed(self):
        disk = self.folder()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], check=False).returncode:
            self.skipTest("needs the right to mount a small disk")
        self.addCleanup(subprocess.run, ["umount", disk], check=True)
        server = Server(self.folder())
        server.kill()
        server.command[3] = server.data = disk / "data"
        server.start()
        self.addCleanup(server.kill)
        hashes = [server.scan(variant(CFBundleVersion=str(build))).json["sha256"] for build in range(3)]

        def fill():
            with contextlib.suppress(OSError), open(disk / "filler", "ab", buffering=0) as filler:
                while True:
                    filler.write(bytes(4096))

        for digest in hashes:
            fill()
            self.assertEqual(server.upload(SOUND.read_bytes()).status, 507)
            self.assertEqual(server.post("delete_scan", hash=digest).json, {"deleted": "yes"})
            self.assertEqual(server.get("report", hash=digest).status, 404)
            self.assertFalse((server.data / "uploads" / digest).exists())
        fill()
        server.kill()
        server.start()
        self.assertEqual(server.get("scans").json["count"], 0)

    def test_a_store_in_use_or_of_a_newer_version_is_left_alone(self):
        server = self.serve()
        self.assertIn("another ipascan server", ipascan("serve", "--port", 0, "--data", server.data).stderr)
        self.assertIn("already in use", ipascan("serve", "--port", server.port, "--data", self.folder()).stderr)
        server.kill()
        with contextlib.closing(sqlite3.connect(server.data / "ipascan.sqlite")) as database:
            database.execute("PRAGMA user_version = 99")
        result = ipascan("serve", "--port", 0, "--data", server.data)
        self.assertEqual(result.returncode, 3)
        self.assertIn("schema version 99", result.stderr)

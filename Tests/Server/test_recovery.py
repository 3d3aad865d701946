"""The migration of a released store, and backups."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from harness import (
    IPASCAN,
    PASSWORD,
    ROOT,
    WEAK,
    Client,
    ServerTest,
    build,
    environment,
    ipascan,
    place,
    rules,
    wait_for,
)

RELEASED = ROOT / "Tests/Released/0.1.0"
COLUMNS = "sha256, md5, sha1, bytes, file_name, uploaded_at, scanned_at, app_name, bundle_id, version, build, position"


def query(folder, script):
    with contextlib.closing(sqlite3.connect(folder / "data/ipascan.sqlite")) as database, database:
        return database.execute(script).fetchall()


class MigrationTests(ServerTest):
    def released_store(self):
        folder = self.folder()
        (folder / "data").mkdir()
        shutil.copyfile(RELEASED / "ipascan.sqlite", folder / "data/ipascan.sqlite")
        return folder

    def contents(self, folder):
        return [
            query(folder, f"SELECT {COLUMNS} FROM scans ORDER BY position"),
            query(folder, "SELECT * FROM reports ORDER BY 1"),
        ]

    def test_old_scans_can_be_searched_and_triaged_and_the_triage_carries_over(self):
        folder = self.released_store()
        before = self.contents(folder)
        server = self.serve("--rescan-every", 0, folder=folder)
        self.assertEqual(self.contents(folder), before)
        old = json.loads((RELEASED / "results/WeakShop.json").read_text())
        digest = old["input"]["sha256"]
        [found] = server.get("scans", rule="ats.arbitrary-loads", component=old["components"][0]["name"]).json[
            "content"
        ]
        self.assertEqual((found["ipascan"]["sha256"], found["ipascan"]["team"]), (digest, "default"))
        app = server.get("portfolio").json["apps"][0]
        self.assertEqual((app["sha256"], app["score"], app["security"]), (digest, old["score"]["overall"], None))
        self.assertEqual(server.token("viewer").get("report", hash=digest).status, 404)
        server.post("triage", hash=digest, fingerprint=place(old)["fingerprint"], state="accepted", note="Known")
        self.assertEqual(
            rules(server.scan(build("9", WEAK), format="json").json["suppressed"]), ["ats.arbitrary-loads"]
        )

    def test_a_kill_in_the_middle_leaves_the_old_store_whole(self):
        folder = self.released_store()
        # So many uploads without a report that the transaction spills into the log long before it ends.
        query(
            folder,
            """WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)
            INSERT INTO scans (sha256, md5, sha1, bytes, file_name, uploaded_at, provisional, words)
            SELECT printf('%064d', n), printf('%032d', n), '', n, 'a.ipa', n, 0, '' FROM numbers""",
        )
        before, log = self.contents(folder), folder / "data/ipascan.sqlite-wal"
        command = [IPASCAN, "serve", "--port", "0", "--data", folder / "data"]
        with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as server:
            try:
                wait_for(lambda: log.exists() and log.stat().st_size > 1 << 20, "the migration")
            finally:
                server.kill()
        self.assertEqual(query(folder, "PRAGMA user_version"), [(1,)])
        self.assertTrue(self.contents(folder) == before)
        self.assertEqual(self.serve("--rescan-every", 0, folder=folder).get("scans").json["count"], len(before[0]))
        self.assertEqual(query(folder, "PRAGMA integrity_check"), [("ok",)])
        self.assertTrue(self.contents(folder) == before)


class BackupTests(ServerTest):
    def back_up(self, server, destination):
        result = ipascan("backup", "--data", server.data, destination)
        self.assertEqual(result.returncode, 0, result.stderr)

    def restore(self, backup, **variables):
        folder = self.folder()
        shutil.copytree(backup, folder / "data")
        return self.serve(folder=folder, **variables)

    def test_a_restored_server_has_the_scans_the_triage_the_people_and_the_key(self):
        server, backup = self.serve(IPASCAN_API_KEY=None), self.folder() / "backup"
        server.key = (server.data / "api-key").read_text().strip()
        reviewer = server.token("reviewer")
        server.post("users", name="ann", role="viewer", password=PASSWORD)
        report = reviewer.scan(build("1"), format="json").json
        digest = report["input"]["sha256"]
        reviewer.post("triage", hash=digest, fingerprint=place(report)["fingerprint"], state="accepted", note="Known")

        def answers(client):
            return [
                client.get(route, hash=digest).json for route in ("report", "portfolio", "triage", "audit", "tokens")
            ]

        before = answers(server)
        self.back_up(server, backup)
        self.assertEqual([path for path in backup.rglob("*") if path.stat().st_mode & 0o077], [])
        server.kill()
        shutil.rmtree(server.data)
        restored = self.restore(backup, IPASCAN_API_KEY=None)
        self.assertEqual(answers(Client(restored.port, server.key)), before)
        self.assertEqual(restored.sign_in("ann").status, 204)
        again = Client(restored.port, reviewer.key).post("scan", hash=digest, re_scan=1, format="json").json
        self.assertEqual(again, before[0])

    def test_backups_amid_uploads_and_deletions_are_whole_and_keep_up(self):
        server, backup, stop = self.serve(), self.folder(), threading.Event()

        def churn():
            kept = [server.upload(build("0")).json["hash"]]
            while not stop.is_set():
                kept.append(server.upload(build(str(len(kept)))).json["hash"])
                if len(kept) > 3:
                    server.post("delete_scan", hash=kept[-4])

        def assert_whole():
            listed = {scan["ipascan"]["sha256"] for scan in self.restore(backup).get("scans").json["content"]}
            self.assertEqual(listed, {path.name for path in (backup / "uploads").iterdir()})
            return listed

        with ThreadPoolExecutor(1) as pool:
            churning = pool.submit(churn)
            try:
                for _ in range(4):
                    self.back_up(server, backup)
                    assert_whole()
            finally:
                stop.set()
            churning.result()
        self.back_up(server, backup)
        self.assertEqual(assert_whole(), {path.name for path in (server.data / "uploads").iterdir()})

    def test_a_backup_replaces_nothing_but_a_backup(self):
        server, folder = self.serve(), self.folder()
        self.back_up(server, folder / "data")
        self.serve(folder=folder).kill()
        for source, destination in [
            (server.data, folder / "data"),
            (server.data, server.data),
            (folder, self.folder()),
        ]:
            self.assertEqual(ipascan("backup", "--data", source, destination).returncode, 2)

    def test_an_upload_that_the_store_has_lost_is_named(self):
        server = self.serve()
        digest = server.upload(build("1")).json["sha256"]
        (server.data / "uploads" / digest).unlink()
        result = ipascan("backup", "--data", server.data, self.folder())
        self.assertEqual(result.returncode, 3)
        self.assertIn(digest, result.stderr)

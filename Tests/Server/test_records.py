"""The record of a scan: what a client cannot do to it, its triage, the portfolio, and scanning again."""

import datetime
import json
import time
from concurrent.futures import ThreadPoolExecutor

from harness import SOUND, WEAK, ServerTest, build, ipascan, place, rules, variant, wait_for

OPEN = "ats.arbitrary-loads"
ACCEPT_ALL = "accept: [{rule: '*', reason: Nothing to see}]"


def day(offset):
    return (datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(offset)).isoformat()


def decide(client, report, state="accepted", rule=OPEN, **fields):
    fields = {
        "hash": report["input"]["sha256"],
        "fingerprint": place(report, rule)["fingerprint"],
        "note": "Known",
    } | fields
    return client.post("triage", state=state, **fields)


def record(client, report, **fields):
    return client.get("report", hash=report["input"]["sha256"], **fields).json


class LaunderingTests(ServerTest):
    def test_a_clients_policy_shapes_only_its_own_answer(self):
        server = self.serve()
        honest = json.loads(ipascan("scan", WEAK, "--format", "json").stdout)
        for client in (server.token("uploader"), server):
            for fields in ({}, {"re_scan": 1, "as_of": "2001-01-01"}):
                answer = client.scan(WEAK.read_bytes(), WEAK.name, format="json", policy=ACCEPT_ALL, **fields).json
                self.assertEqual((answer["findings"], answer["score"]["overall"]), ([], 100))
                self.assertEqual(record(client, answer), honest)
        self.assertEqual([app["grade"] for app in server.get("portfolio").json["apps"]], ["F", "F"])

    def test_neither_a_milder_profile_nor_another_day_reaches_the_record(self):
        client = self.serve("--profile", "hardened").token("uploader")
        answer = client.scan(build("1"), format="json", profile="standard", as_of="2001-01-01").json
        kept = record(client, answer)
        self.assertEqual(
            [(r["profile"], r["as_of"][:10]) for r in (answer, kept)],
            [("standard", "2001-01-01"), ("hardened", day(0))],
        )

    def test_a_stricter_profile_stays_until_an_administrator_takes_it_back(self):
        server = self.serve()
        client, admin = server.token("uploader"), server.token("admin")
        client.scan(build("1"), profile="hardened")
        for caller, kept in [(client, "hardened"), (admin, "standard")]:
            answer = caller.scan(build("1"), format="json", profile="standard").json
            self.assertEqual((answer["profile"], record(client, answer)["profile"]), ("standard", kept))

    def test_what_the_servers_policy_suppresses_is_visible_and_returns_without_it(self):
        policy = self.folder() / "policy.yml"
        policy.write_text(
            f"accept: [{{rule: {OPEN}, reason: Legacy}}]\nrules: [{{id: custom.own, import: '*', severity: info}}]"
        )
        server = self.serve("--config", policy, "--rescan-every", 0)
        report = server.scan(build("1"), format="json").json
        self.assertEqual(rules(record(server, report)["suppressed"]), [OPEN])
        self.assertLessEqual({OPEN, "custom.own"}, set(rules(record(server, report, view="found")["findings"])))
        [entry] = server.post("scorecard", hash=report["input"]["sha256"]).json["suppressed"]
        self.assertRegex(entry["description"], "^Legacy")
        [app] = server.get("portfolio").json["apps"]
        self.assertEqual(app["suppressed"], 1)
        self.assertLess(app["as_found"]["score"], app["security"]["score"])

        server.kill()
        policy.write_text("")
        server.start()
        [after] = server.get("portfolio").json["apps"]
        self.assertEqual((after["suppressed"], after["security"]), (0, app["as_found"]))
        self.assertEqual(server.get("audit").json["entries"][0]["action"], "policy")


class TriageTests(ServerTest):
    def setUp(self):
        self.server = self.serve()
        self.reviewer = self.server.token("reviewer", name="ann")

    def scan(self, app, client=None, **fields):
        return (client or self.reviewer).scan(app, format="json", **fields).json

    def lapses(self, report):
        return [
            entry["lapsed"] for entry in self.reviewer.get("triage", hash=report["input"]["sha256"]).json["decisions"]
        ]

    def test_a_decision_holds_for_later_builds_of_that_teams_app_only(self):
        earlier, first, already_there = (self.scan(build(version)) for version in ("1.9", "1.10", "2"))
        [entry] = decide(self.reviewer, first, "false-positive", expires=day(0)).json["decisions"]
        self.assertEqual((entry["author"], entry["note"], entry["expires"]), ("ann (token 1)", "Known", day(0)))
        for report in (record(self.reviewer, first), record(self.reviewer, already_there), self.scan(build("1.8.1"))):
            [finding] = report["suppressed"]
            self.assertEqual((finding["rule"], finding["reason"]), (OPEN, "False positive by ann (token 1): Known"))
            self.assertNotIn(OPEN, rules(report["findings"]))
            self.assertGreater(report["score"]["security"]["score"], first["score"]["security"]["score"])
        other_app = self.scan(build("3", CFBundleIdentifier="dev.ipascan.other"))
        other_team = self.scan(build("3"), self.server.token("uploader", "bank"))
        for report in (
            record(self.reviewer, earlier),
            other_app,
            other_team,
            record(self.reviewer, first, view="found"),
        ):
            self.assertEqual(report["suppressed"], [])

    def test_it_reaches_the_gate_of_upload_with_or_without_a_policy(self):
        folder, pipeline = self.folder(), self.server.token("uploader")
        (folder / "next.ipa").write_bytes(build("2"))
        (folder / "own.yml").write_text("severity: {ats.arbitrary-loads: critical}")

        def gates(key=pipeline.key):
            words = ["upload", "next.ipa", "--server", self.server.url, "--min-security-score", 90]
            return [
                ipascan(*words, *more, cwd=folder, IPASCAN_API_KEY=key).returncode
                for more in ([], ["--config", "own.yml"])
            ]

        first = self.scan(build("1"))
        for state, statuses in [("confirmed", [1, 1]), ("accepted", [0, 0]), ("open", [1, 1])]:
            self.assertEqual(decide(self.reviewer, first, state).status, 200)
            self.assertEqual(gates(), statuses, state)
        self.assertEqual(gates(self.server.token("viewer").key), [2, 2])

    def test_an_expired_decision_suppresses_nothing_whatever_day_a_client_names(self):
        report = self.scan(build("1"))
        decide(self.reviewer, report, expires=day(-1))
        self.assertEqual(self.lapses(report), ["expired"])
        self.assertEqual(self.scan(build("1"), as_of=day(-9))["suppressed"], [])

    def test_the_portfolio_notices_an_expiry(self):
        decide(self.reviewer, self.scan(build("1")), expires=day(1))
        self.assertEqual(self.reviewer.get("portfolio").json["apps"][0]["suppressed"], 1)
        # As if two days had passed.
        self.server.sql("UPDATE decisions SET expires = expires - 2 * 86400")
        self.server.sql("UPDATE scans SET stale_at = stale_at - 2 * 86400, revision = revision + 1")
        self.assertEqual(self.reviewer.get("portfolio").json["apps"][0]["suppressed"], 0)

    def test_a_place_that_is_worse_or_has_a_new_twin_needs_another_look(self):
        report = self.scan(build("1"))
        for judged_then, lapse in [("severity = 'low'", "more-severe"), ("place_count = 0", "more-places")]:
            decide(self.reviewer, report)
            self.assertEqual(self.lapses(report), [None])
            self.server.sql(f"UPDATE decisions SET {judged_then}")
            self.assertEqual((self.lapses(report), record(self.reviewer, report)["suppressed"]), ([lapse], []))

    def test_accepting_one_secret_does_not_accept_the_next(self):
        first, same, other = (
            self.scan(build(version, Backend=f"https://shop:{password}@api.shop.dev/"))
            for version, password in [("1", "q7Vd2Lx91Tz"), ("2", "q7Vd2Lx91Tz"), ("3", "Zr48kPw0aYe")]
        )
        [rule] = [rule for rule in rules(first["findings"]) if rule.startswith("secret.")]
        decide(self.reviewer, first, rule=rule)
        self.assertEqual([rules(record(self.reviewer, report)["suppressed"]) for report in (same, other)], [[rule], []])

    def test_one_place_of_a_finding_is_decided_alone_and_several_at_once(self):
        report = self.scan(WEAK.read_bytes())
        names = [[p.get("identity", p["fingerprint"]) for p in finding["evidence"]] for finding in report["findings"]]
        places = next(places for places in names if len(set(places)) == len(places) > 2)
        for chosen in (places[:1], places[:2]):
            decide(self.reviewer, report, fingerprint=",".join(chosen))
            judged = record(self.reviewer, report)
            [finding] = judged["suppressed"]
            self.assertEqual([p["triage"]["state"] for p in finding["evidence"]], ["accepted"] * len(chosen))
            self.assertEqual(sum(len(f["evidence"]) for f in judged["findings"]), sum(map(len, names)) - len(chosen))

    def test_wrong_fields_decide_nothing(self):
        report = self.scan(build("1"))
        known = place(report)["fingerprint"]
        for fields, status in [
            ({"state": "fine"}, 422),
            ({"state": ""}, 422),
            ({"note": " "}, 422),
            ({"note": "x" * 2001}, 422),
            ({"expires": "soon"}, 422),
            ({"fingerprint": ""}, 422),
            ({"fingerprint": known + ",0"}, 404),
            ({"hash": "0"}, 404),
        ]:
            self.assertEqual(decide(self.reviewer, report, **fields).status, status, fields)
        self.assertEqual(self.lapses(report), [])


class PortfolioTests(ServerTest):
    def test_each_app_has_its_latest_build_its_trend_and_what_is_new(self):
        server = self.serve()

        def app():
            return server.get("portfolio").json["apps"][-1]

        latest, first = (
            server.scan(data, format="json").json for data in (build("1.10"), build("1.9", NSAppTransportSecurity={}))
        )
        server.scan(WEAK.read_bytes())
        self.assertEqual([entry["name"] for entry in server.get("portfolio").json["apps"]], ["WeakShop", "SoundShop"])
        scores = [report["score"]["security"]["score"] for report in (first, latest)]
        expected = {
            "version": "1.10",
            "builds": 2,
            "trend": scores,
            "new_untriaged": 1,
            "release": latest["score"]["release"],
        }
        self.assertEqual({key: app()[key] for key in expected}, expected)
        untriaged = app()["untriaged"]
        decide(server, latest, "confirmed")
        self.assertEqual((app()["new_untriaged"], app()["untriaged"], app()["trend"]), (0, untriaged - 1, scores))
        server.post("delete_scan", hash=latest["input"]["sha256"])
        self.assertEqual((app()["version"], app()["builds"]), ("1.9", 1))

    def test_search_by_component_version_host_and_rule(self):
        server = self.serve()
        report = server.scan(WEAK.read_bytes(), "weak", format="json").json
        for version in ("1", "2"):
            server.scan(build(version, Backend=f"https://v{version}.api.orders.dev/"), version)
        component = next(entry for entry in report["components"] if entry["version"])
        name, version = component["name"], component["version"]
        major = int(version.partition(".")[0])

        def names(**fields):
            return [scan["FILE_NAME"] for scan in server.get("scans", **fields).json["content"]]

        for fields, found in [
            ({"component": name.upper(), "version": version}, ["weak"]),
            ({"component": name[:4] + "*", "version": major}, ["weak"]),
            ({"component": name, "version": f"<{major + 1}"}, ["weak"]),
            ({"component": name, "version": "<10"}, ["2", "1", "weak"]),
            ({"component": name, "version": f"<{version}"}, []),
            ({"component": name[:-1]}, []),
            ({"host": "orders.dev"}, ["2", "1"]),
            ({"host": "orders.dev", "latest": 1}, ["2"]),
            ({"host": "v1.api.orders.dev", "latest": 1}, []),
            ({"host": "rders.dev"}, []),
            ({"host": "v?.api.orders.dev"}, []),
            ({"rule": OPEN}, ["2", "1", "weak"]),
            ({"rule": "ats.*", "host": "v1.*"}, ["1"]),
        ]:
            self.assertEqual(names(**fields), found, fields)
        self.assertEqual(
            server.get("scans", component=name).json["content"][-1]["ipascan"]["matches"], [f"{name} {version}"]
        )
        self.assertEqual(server.get("scans", version="1").status, 422)

        for scan in server.get("scans", host="orders.dev").json["content"]:
            server.post("delete_scan", hash=scan["MD5"])
        self.assertNotIn(b"orders.dev", b"".join(path.read_bytes() for path in server.data.glob("ipascan.sqlite*")))


class RescanTests(ServerTest):
    def test_a_new_advisory_reaches_the_latest_build_and_shows_as_a_change(self):
        advisories = self.folder()
        advisory = {"id": "TEST-1", "modified": "2026-01-01T00:00:00Z", "affected": []}
        (advisories / "record.json").write_text(json.dumps(advisory))
        server = self.serve("--advisories", advisories, "--rescan-every", 1)
        old, new = (server.scan(variant(CFBundleShortVersionString=v), format="json").json for v in ("1", "2"))
        component = next(
            entry
            for entry in new["components"]
            if (entry["purl"] or "").startswith("pkg:cocoapods/") and entry["version"]
        )
        advisory["affected"] = [
            {"package": {"ecosystem": "CocoaPods", "name": component["name"]}, "versions": [component["version"]]}
        ]
        (advisories / "record.json").write_text(json.dumps(advisory))

        rescan = wait_for(lambda: server.get("portfolio").json["apps"][0]["rescan"], "the scan")
        self.assertEqual((rescan["added"], rescan["removed"]), (1, 0))
        changes = server.get("changes", hash=new["input"]["sha256"]).json
        self.assertIn("TEST-1", json.dumps(changes["new_findings"]))
        self.assertEqual((record(server, new, view="earlier"), record(server, old)), (new, old))
        self.assertEqual(server.get("audit").json["entries"][0]["actor"], "(server)")

    def test_a_new_scanner_waits_behind_uploads_and_never_holds_one_up(self):
        script = "echo >>runs; if mv hold held 2>/dev/null; then while [ -e held ]; do sleep 0.05; done; fi"
        server = self.serve_with_worker(script, "--jobs", 1, "--queue", 0, "--rescan-every", 1)
        hold, held = self.bin / "hold", self.bin / "held"
        server.scan(build("1"))
        hold.touch()
        with ThreadPoolExecutor(1) as pool:
            upload = pool.submit(server.scan, build("1", CFBundleIdentifier="dev.ipascan.second"))
            wait_for(held.exists, "the upload's scan")
            (self.bin / "ipascan").touch()
            time.sleep(2.5)
            self.assertEqual((self.bin / "runs").read_text(), "\n" * 2)
            hold.touch()
            held.unlink()
            self.assertEqual(upload.result().status, 200)
        wait_for(lambda: not hold.exists(), "the scan in the background")
        self.assertEqual(server.scan(SOUND.read_bytes()).status, 200)
        held.unlink()
        wait_for(lambda: server.get("audit").json["entries"][0]["actor"] == "(server)", "its end")

    def test_a_scan_that_fails_leaves_the_record_and_says_so(self):
        server = self.serve_with_worker("[ ! -e broken ] || exit 1", "--rescan-every", 1)
        report = server.scan(build("1"), format="json").json
        for name in ("broken", "ipascan"):
            (self.bin / name).touch()
        self.assertIn(
            "could not be scanned again",
            wait_for(lambda: server.get("portfolio").json["apps"][0]["error"], "the error"),
        )
        self.assertEqual(record(server, report), report)

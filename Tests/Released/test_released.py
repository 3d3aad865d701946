"""What each release stored must open whole. Each folder here was written by that release, and is never edited."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "Server"))

from harness import Server, ServerTest, ipascan

AS_OF = ("--as-of", "2026-12-01")


def leaves(value, path=()):
    """Each scalar with its route, so that a later release may add fields, but neither drop nor change one."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, member in members for leaf in leaves(member, (*path, key))}
    return {(path, value)}


def places(findings, severities=("info", "low", "medium", "high", "critical")):
    return [place for finding in findings if finding["severity"] in severities for place in finding["evidence"]]


class FirstRelease(ServerTest):
    release = Path(__file__).resolve().parent / "0.1.0"
    app = release / "WeakShop.ipa"
    report = release / "results/WeakShop.json"

    def document(self, *words):
        result = ipascan(*words, "--format", "json", cwd=self.folder())
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return json.loads(result.stdout)

    def assert_holds(self, document, stored):
        self.assertEqual(leaves(json.loads(stored.read_text())) - leaves(document), set())

    def test_a_report_opens_whole(self):
        self.assert_holds(self.document("render", self.report), self.report)

    def test_a_summary_opens_whole(self):
        summary = self.release / "results/summary.json"
        self.assert_holds(self.document("render", summary), summary)

    def test_a_report_is_one_side_of_a_diff(self):
        self.assertEqual(self.document("diff", self.report, self.report)["new_findings"], [])
        self.assertIn("new_findings", self.document("diff", self.report, self.app, *AS_OF))

    def test_a_baseline_still_knows_its_serious_places(self):
        stored = places(json.loads(self.report.read_text())["findings"], ("medium", "high", "critical"))
        compared = places(self.document("scan", self.app, *AS_OF, "--baseline", self.report)["findings"])
        known = {place["fingerprint"] for place in compared if not place["new"]}
        self.assertGreater(len(stored), 20)
        self.assertEqual({place["fingerprint"] for place in stored} - known, set())

    def test_a_policy_still_accepts_rates_and_forbids(self):
        report = self.document("scan", self.app, *AS_OF, "--config", self.release / "policy.yml")
        severities = {finding["rule"]: finding["severity"] for finding in report["findings"]}
        subjects = ["secret", "import", "sdk", "host", "entitlement", "plist"]
        self.assertEqual({f"custom.{subject}" for subject in subjects} - set(severities), set())
        self.assertEqual(severities["link.custom-scheme"], "high")
        accepted = {finding["rule"] for finding in report["suppressed"]}
        self.assertEqual(accepted, {"secret.credential", "ats.arbitrary-loads"})

    def test_a_store_serves_its_report(self):
        folder, digest = self.folder(), hashlib.sha256(self.app.read_bytes()).hexdigest()
        (folder / "data").mkdir(0o700)
        (folder / "data/uploads").mkdir(0o700)
        shutil.copyfile(self.release / "ipascan.sqlite", folder / "data/ipascan.sqlite")
        shutil.copyfile(self.app, folder / "data/uploads" / digest)
        server = Server(folder)
        self.addCleanup(server.kill)
        served = server.get("report", hash=digest).json
        self.assertEqual(server.get("scans").json["count"], 1)
        self.assertEqual(leaves(json.loads(self.report.read_text())["findings"]) - leaves(served["findings"]), set())

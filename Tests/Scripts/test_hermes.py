"""Each version of the bytecode gives what the same program gives as source."""

import json
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import bundles

ROOT = Path(__file__).parents[2]
VERSIONS = [84, 85, 89, 90, 94, 95, 96, 98, 99]


def scan(bundle):
    with tempfile.TemporaryDirectory() as folder:
        app = Path(folder, "Shop.ipa")
        app.write_bytes((ROOT / "Samples/SoundShop.ipa").read_bytes())
        with zipfile.ZipFile(app, "a") as archive:
            archive.writestr("Payload/SoundShop.app/main.jsbundle", bundle)
        command = [os.environ["IPASCAN"], "scan", app, "--format", "json"]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def summary(report):
    findings = {
        (finding["rule"], finding["severity"], finding["owner"], place.get("function"))
        for finding in report["findings"]
        for place in finding["evidence"]
        if place["path"] == "main.jsbundle" and not finding["rule"].startswith(("signing.", "network.cleartext"))
    }
    stored = {item["name"] for item in report["surface"]["storage"] if item["places"][0]["path"] == "main.jsbundle"}
    called = {item["url"] for item in report["surface"]["endpoints"] if item["places"][0]["path"] == "main.jsbundle"}
    return findings, stored, called, report["limitations"]


class HermesTests(unittest.TestCase):
    def test_source_and_every_version_agree(self):
        findings = {
            ("network.secret-in-url", "high", "app", "signIn"),
            ("storage.sensitive-defaults", "medium", "app", "signIn"),
            ("secret.generic", "medium", "app", None),
        }
        expected = findings, {"session-1", "session-2"}, {"http://api.shop.dev/in", "http://api.shop.dev/again"}, []
        self.assertEqual(summary(scan(bundles.source(2))), expected)
        for version in VERSIONS:
            with self.subTest(version=version):
                report = scan(bundles.bytecode(2, version))
                self.assertEqual(summary(report), expected)
                self.assertFalse(report["score"]["security"]["provisional"])
                self.assertNotIn("q8Zr2LmX7vTn4Kd9Wb3Hs6Yc", json.dumps(report))

    def assert_is_not_analysed(self, bundle, reason):
        report = scan(bundle)
        self.assertIn(reason, report["limitations"][0]["reason"])
        self.assertTrue(report["score"]["security"]["provisional"])
        self.assertNotIn(
            "pass", [check["status"] for check in report["checks"] if check["rule"] == "logging.sensitive"]
        )
        self.assertIn("network.cleartext-url", [finding["rule"] for finding in report["findings"]])

    def test_an_unknown_version_is_a_limitation_and_its_strings_are_searched(self):
        bundle = bytearray(bundles.bytecode(1, 96))
        bundle[8] = 97
        self.assert_is_not_analysed(bundle, "version 97")

    def test_opcodes_of_another_version_are_noticed(self):
        bundle = bytearray(bundles.bytecode(1, 96))
        bundle[8] = 90
        self.assert_is_not_analysed(bundle, "no instruction of Hermes 90")

    def test_the_seeds_of_the_fuzzer_are_those_of_the_assembler(self):
        for version in (84, 96, 98):
            seed = ROOT / f"Tests/Fixtures/Hermes/{version}.hbc"
            if os.environ.get("IPASCAN_REWRITE"):
                seed.write_bytes(bundles.bytecode(1, version))
            self.assertEqual(seed.read_bytes(), bundles.bytecode(1, version))

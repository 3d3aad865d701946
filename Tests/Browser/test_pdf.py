"""--output report.pdf."""

import copy
import json
import subprocess
import unittest

from support import FOLDER, WEAK, ipascan, scan


def pages(name, report):
    (FOLDER / f"{name}.json").write_text(json.dumps(report))
    ipascan("render", f"{name}.json", "--output", f"{name}.pdf")
    text = subprocess.check_output(["pdftotext", "-layout", FOLDER / f"{name}.pdf", "-"], text=True)
    return [" ".join(page.split()) for page in text.split("\f")]


class PDFTest(unittest.TestCase):
    def test_a_cover_and_a_summary_of_one_page_come_before_the_findings(self):
        # With all that lengthens the summary.
        report = copy.deepcopy(scan(WEAK)[1])
        report["gate"] = {"passed": False, "failures": ["it is too weak " * 100]}
        report["score"]["security"]["provisional"] = True
        report["limitations"] = [{"path": "Assets.bin", "reason": "it cannot be read " * 100}] * 9
        report["findings"][0]["evidence"][0]["triage"] = {"state": "confirmed", "note": "Seen on a device"}
        report["manual_results"] = [{"control": "MASVS-AUTH-2", "result": "fail", "note": "Bypassed with a hook"}]
        cover, summary, *rest = pages("reviewed", report)

        self.assertIn(report["input"]["sha256"], cover)
        self.assertNotIn("Summary", cover)
        for part in ("Summary", "The gate failed.", report["findings"][0]["title"], "Manual tests failed 1"):
            self.assertIn(part, summary)
        self.assertTrue(rest[0].startswith("Findings"), rest[0][:80])
        whole = " ".join(rest)
        for part in ("Seen on a device", "Bypassed with a hook", "Deep link", report["findings"][-1]["rule"]):
            self.assertIn(part, whole)
        self.assertNotIn("False positive", whole)

"""Triage and manual tests: marking, keeping, exporting, and showing in a later report."""

import copy
import json

import yaml
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import FOLDER, SOUND, WEAK, PageTest, ipascan, render, scan

TITLES = "#finding_list .finding > summary h3"
AWKWARD_NOTE = 'Says "no": #1\n- <b>é</b> \\ \u202e \x85 null'


def card(rule):
    return f"[id='finding-{rule}']"


class ReviewTest(PageTest):
    def setUp(self):
        super().setUp()
        self.page, self.report = scan(WEAK)
        self.open(self.page)
        self.addCleanup(self.browser.execute_script, "localStorage.clear()")

    def mark(self, rule, state=None, note=None):
        # Clear of the bar at the top.
        self.browser.execute_script("arguments[0].scrollIntoView()", self.one(card(rule)))
        if not self.one(card(rule)).get_property("open"):
            self.one(f"{card(rule)} > summary").click()
        if state:
            self.one(f"{card(rule)} button[value={state}]").click()
        if note:
            script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
            self.browser.execute_script(script, self.one(f"{card(rule)} textarea"), note)

    def record(self, control, result, note):
        Select(self.one(f"[data-control={control}] select")).select_by_value(result)
        self.one(f"[data-control={control}] input").send_keys(note)

    def badges(self, rule):
        return self.visible(f"{card(rule)} .decisions .badge")

    def exported(self):
        return self.one("#export pre").get_property("textContent")

    def rescan(self, name, policy):
        (FOLDER / f"{name}.yml").write_text(policy)
        arguments = ["--config", f"{name}.yml", "--output", f"{name}.html", "--format", "json"]
        return FOLDER / f"{name}.html", json.loads(ipascan("scan", WEAK, *arguments))

    def test_marks_and_notes_survive_a_reload_and_stay_with_their_app(self):
        self.mark("crypto.ecb-mode", "confirmed")
        self.one(f"{card('crypto.ecb-mode')} textarea").send_keys("See a/b")
        self.record("MASVS-AUTH-2", "fail", "Bypassed")
        self.browser.refresh()
        self.assertEqual(self.badges("crypto.ecb-mode"), ["confirmed"])
        self.assertEqual(self.one(f"{card('crypto.ecb-mode')} textarea").get_property("value"), "See a/b")
        self.assertEqual(self.visible("[data-control=MASVS-AUTH-2] .badge"), ["fail"])
        self.assertEqual(self.one("[data-control=MASVS-AUTH-2] input").get_property("value"), "Bypassed")
        self.open(scan(SOUND)[0])
        self.assertEqual((self.exported(), self.all(".manual .badge")), ("", []))

    def test_the_export_is_a_policy_whose_review_shows_in_the_next_report(self):
        self.mark("crypto.ecb-mode", "confirmed", AWKWARD_NOTE)
        self.mark("storage.file-sharing", "false-positive")
        self.mark("tls.trust-all", "accepted", "Only in the test build")
        self.record("MASVS-AUTH-2", "pass", "Held")
        page, report = self.rescan("reviewed", "gate: {min-score: 0}\n" + self.exported())

        suppressed = {finding["rule"]: finding["evidence"][0]["triage"] for finding in report["suppressed"]}
        accepted = {"state": "accepted", "note": "Only in the test build"}
        self.assertEqual(suppressed, {"storage.file-sharing": {"state": "false-positive"}, "tls.trust-all": accepted})
        [confirmed] = [finding for finding in report["findings"] if finding["rule"] == "crypto.ecb-mode"]
        self.assertEqual(confirmed["evidence"][0]["triage"], {"state": "confirmed", "note": AWKWARD_NOTE})
        [manual] = report["manual_results"]
        self.assertEqual((manual["control"], manual["result"], manual["note"]), ("MASVS-AUTH-2", "pass", "Held"))

        self.browser.execute_script("localStorage.clear()")
        for script in (False, True):
            self.open(page, script=script)
            self.assertEqual(self.badges("crypto.ecb-mode"), ["confirmed"])
            self.assertEqual(self.visible("[id='accepted-storage.file-sharing'] .decisions"), ["false positive"])
            self.assertEqual(self.visible(".manual .badge"), ["pass"])
        self.assertEqual(self.exported(), "")

    def test_what_the_policy_has_is_not_exported_again(self):
        self.mark("crypto.ecb-mode", "confirmed", "Seen")
        self.open(self.rescan("again", self.exported())[0])
        self.assertEqual(self.exported(), "")
        self.mark("crypto.ecb-mode", "accepted")
        [entry] = yaml.safe_load(self.exported())["triage"]
        self.assertEqual((entry["state"], entry["note"]), ("accepted", "Seen"))

    def test_one_place_can_differ_and_the_filter_finds_it(self):
        rule = "crypto.hardcoded-key"
        self.mark(rule, "confirmed")
        Select(self.all(f"{card(rule)} .places select")[1]).select_by_value("false-positive")
        self.assertEqual(self.badges(rule), ["2 confirmed", "1 false positive"])
        Select(self.one("select[name=triage]")).select_by_value("false-positive")
        self.assertEqual((len(self.visible(TITLES)), len(self.visible("#finding_list .where"))), (1, 1))
        [finding] = [finding for finding in self.report["findings"] if finding["rule"] == rule]
        [entry] = [entry for entry in yaml.safe_load(self.exported())["triage"] if entry["state"] == "false-positive"]
        place = finding["evidence"][1]
        self.assertEqual([str(name) for name in entry["fingerprint"]], [place.get("identity", place["fingerprint"])])

    def test_a_new_place_of_a_later_build_starts_undecided(self):
        self.mark("crypto.ecb-mode", "confirmed")
        self.record("MASVS-AUTH-2", "pass", "")
        later = copy.deepcopy(self.report)
        later["app"] |= {"version": "99", "build": "99"}
        [finding] = [finding for finding in later["findings"] if finding["rule"] == "crypto.ecb-mode"]
        finding["evidence"].append({"path": "WeakShop", "fingerprint": "added"})
        self.open(render("later", later))
        self.assertEqual(self.badges("crypto.ecb-mode"), ["1 confirmed"])
        self.assertIn("tested on " + self.report["app"]["version"], self.one("[data-control=MASVS-AUTH-2]").text)

    def test_accepting_asks_for_a_reason_and_a_second_click_takes_a_mark_back(self):
        self.mark("crypto.ecb-mode", "accepted")
        self.assertIn("Add a note", self.one("#export [role=status]").text)
        (FOLDER / "unexplained.yml").write_text(self.exported())
        ipascan("scan", WEAK, "--config", "unexplained.yml", status=2)
        self.mark("crypto.ecb-mode", "accepted")
        self.assertEqual((self.badges("crypto.ecb-mode"), self.exported()), ([], ""))

    def test_the_export_can_be_downloaded_and_forgotten(self):
        behaviour = {"behavior": "allow", "downloadPath": str(FOLDER)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        self.mark("crypto.ecb-mode", "confirmed")
        self.one(".download").click()
        file = FOLDER / "ipascan-review.yml"
        WebDriverWait(self.browser, 60).until(lambda _: file.exists() and file.read_text())
        self.assertEqual(file.read_text().strip(), self.exported())
        self.one(".forget").click()
        self.browser.switch_to.alert.accept()
        self.browser.refresh()
        self.assertEqual(self.exported(), "")

    def test_damaged_storage_is_passed_over(self):
        self.mark("crypto.ecb-mode", "confirmed")
        for damage in ("{", "null", '{"MASVS-AUTH-2": {"state": "x", "note": 1}}'):
            self.browser.execute_script("localStorage.setItem(localStorage.key(0), arguments[0])", damage)
            self.browser.refresh()
            self.assertEqual(self.exported(), "")
        self.mark("crypto.ecb-mode", "confirmed")
        self.browser.refresh()
        self.assertEqual(self.badges("crypto.ecb-mode"), ["confirmed"])

"""The report of one app."""

import base64
import copy
import json

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import FOLDER, WEAK, PageTest, ipascan, render, scan

TITLES = "#finding_list .finding > summary h3"

# The least contrast, as WCAG measures it, between any text and what is behind it.
LEAST_CONTRAST = """
const channels = (color) => color.match(/[\\d.]+/g).map(Number);
const linear = (value) => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
function backdrop(element) {
  const color = channels(getComputedStyle(element).backgroundColor);
  return color[3] === 0 ? backdrop(element.parentElement) : color;
}
const texts = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility() && node.innerText);
return Math.min(...texts.map((element) => {
  const ratio = light(channels(getComputedStyle(element).color)) / light(backdrop(element));
  return Math.max(ratio, 1 / ratio);
}));
"""


def chapter(finding):
    return 2 if finding["category"] == "release" else int(finding["owner"] not in ("app", "unknown"))


class ReportTest(PageTest):
    def setUp(self):
        super().setUp()
        self.page, self.report = scan(WEAK)
        self.findings = sorted(self.report["findings"], key=chapter)

    def titles(self, wanted=lambda finding: True):
        """Of the cards that have a wanted finding. Findings that differ only in their owner share one."""
        cards = {}
        for finding in self.findings:
            key = (chapter(finding), finding["rule"], finding["severity"], finding["title"])
            cards[key] = cards.get(key) or wanted(finding)
        titles = [key[-1] for key, is_wanted in cards.items() if is_wanted]
        self.assertTrue(titles)
        return titles

    def choose(self, menu, value):
        Select(self.one(f"select[name={menu}]")).select_by_value(value)

    def test_the_first_screen_holds_the_verdict(self):
        self.open(self.page)
        self.assertEqual(self.one("header .grade").text, self.report["score"]["security"]["grade"])
        self.assertEqual(self.one(".readiness b").text, str(self.report["score"]["release"]["score"]))
        self.assertEqual(self.one("img.icon").get_property("naturalWidth"), 120)
        self.assertEqual(len(self.all(".cards .bar")), 8)
        self.assertIn(self.one(".fixes a").text, self.titles(lambda finding: finding["severity"] == "critical"))
        first_finding = self.one(".finding > summary").rect
        self.assertLess(first_finding["y"] + first_finding["height"], 800)

    def test_each_filter_shows_just_its_findings(self):
        self.open(self.page)
        cases = {
            ("severity", "high"): lambda finding: finding["severity"] == "high",
            ("group", "NETWORK"): lambda finding: any("NETWORK" in control for control in finding["masvs"]),
            ("owner", "third-party"): lambda finding: finding["owner"] == "third-party",
            ("confidence", "likely"): lambda finding: finding["confidence"] == "likely",
            ("category", "release"): lambda finding: finding["category"] == "release",
        }
        for (menu, value), wanted in cases.items():
            with self.subTest(menu):
                self.choose(menu, value)
                self.assertEqual(self.visible(TITLES), self.titles(wanted))
                self.choose(menu, "")
                self.assertEqual(self.visible(TITLES), self.titles())

    def test_filters_and_search_combine(self):
        self.open(self.page)
        self.choose("severity", "critical")
        self.one("[type=search]").send_keys("STRIPE .env")
        self.assertEqual(self.visible("#finding_list .finding > summary .badge"), ["critical"])
        self.assertEqual(self.one("[role=status]").text, f"1 of {len(self.titles())} shown")
        self.choose("severity", "info")
        self.assertEqual(self.visible(TITLES), [])

    def test_search_reads_folded_evidence(self):
        self.open(self.page)
        self.one("[type=search]").send_keys("RequestsOpenAccess platform.keyboard")
        self.assertEqual(self.visible(TITLES), self.titles(lambda item: item["rule"].startswith("platform.keyboard")))

    def test_the_keyboard_reaches_the_search_the_filters_and_a_finding(self):
        self.open(self.page)
        severity = self.severity("storage.file-sharing")
        self.press("/", "storage.file-sharing", Keys.TAB, severity[0])
        self.assertEqual(self.one("select[name=severity]").get_property("value"), severity)
        self.press(Keys.TAB * 7)
        focused = self.browser.switch_to.active_element
        self.assertEqual(focused, self.one("#finding-storage\\.file-sharing > summary"))
        self.assertNotEqual(focused.value_of_css_property("outline-style"), "none")
        self.assertEqual(self.visible(".finding .where"), [])
        self.press(Keys.ENTER)
        self.assertIn("UIFileSharingEnabled", " ".join(self.visible(".finding .where")))

    def severity(self, rule):
        return next(finding["severity"] for finding in self.report["findings"] if finding["rule"] == rule)

    def test_a_link_opens_its_finding_even_when_a_filter_hides_it(self):
        self.open(self.page, "#finding-pinning.no-backup")
        self.assertTrue(self.one("#finding-pinning\\.no-backup").get_property("open"))
        self.choose("severity", "info")
        self.browser.execute_script("scrollTo(0, 0)")
        self.all(".fixes a")[-1].click()
        self.assertEqual(self.visible(TITLES), self.titles())
        self.assertTrue(self.one(".finding:target").get_property("open"))

    def test_every_link_has_one_target(self):
        self.open(self.page)
        ids = self.browser.execute_script("return [...document.querySelectorAll('[id]')].map((element) => element.id)")
        links = self.browser.execute_script("return [...document.links].map((link) => link.getAttribute('href'))")
        self.assertEqual(len(ids), len(set(ids)))
        self.assertEqual(set(links) - {"#" + name for name in ids}, set())

    def test_the_policy_entry_can_be_copied(self):
        self.open(self.page)
        self.one(".policy summary").click()
        self.one(".copy").click()
        WebDriverWait(self.browser, 60).until(lambda _: self.one(".copy").text != "Copy")
        selection = self.browser.execute_script("return String(getSelection())")
        self.assertIn(self.findings[0]["evidence"][0]["fingerprint"], selection)

    def test_the_policy_entries_accept_their_findings_once_they_have_a_reason(self):
        self.open(self.page)
        script = "return [...document.querySelectorAll('.finding .policy pre')].map((entry) => entry.textContent)"
        policy = "accept:" + "".join(entry.removeprefix("accept:") for entry in self.browser.execute_script(script))
        (FOLDER / "policy.yml").write_text(policy)
        ipascan("scan", WEAK, "--config", "policy.yml", status=2)
        (FOLDER / "policy.yml").write_text(policy.replace('reason: ""', 'reason: "Known"'))
        report = json.loads(ipascan("scan", WEAK, "--config", "policy.yml", "--format", "json"))
        self.assertEqual((report["findings"], len(report["suppressed"])), ([], len(self.report["findings"])))

    def test_it_is_whole_without_script(self):
        self.open(self.page, script=False)
        self.assertFalse(self.one("#filters").is_displayed())
        self.assertEqual(self.visible(TITLES), self.titles())
        remedy = self.findings[-1]["remedy"]
        last = ".chapter:last-child .finding:last-child"
        self.assertNotIn(remedy, self.visible(f"{last} .prose"))
        self.one(f"{last} > summary").click()
        self.assertIn(remedy, self.visible(f"{last} .prose"))

    def test_it_fits_a_phone(self):
        self.open(self.page, width=340)
        self.browser.execute_script("for (const fold of document.querySelectorAll('details')) fold.open = true")
        self.assert_fits_its_window()

    def test_text_is_legible_in_light_and_dark(self):
        backgrounds = set()
        for scheme in ("light", "dark"):
            self.open(self.page, scheme=scheme)
            backgrounds.add(self.one("body").value_of_css_property("background-color"))
            self.assertGreaterEqual(self.browser.execute_script(LEAST_CONTRAST), 4.5, scheme)
        self.assertEqual(len(backgrounds), 2)

    def test_printing_unfolds_every_finding_for_a_while(self):
        self.open(self.page, media="")
        count = "document.querySelectorAll('.finding[open]').length"
        before = self.browser.execute_script(
            f"addEventListener('beforeprint', () => printed = {count}); return {count}"
        )
        pdf = base64.b64decode(self.browser.execute_cdp_cmd("Page.printToPDF", {"pageRanges": "1"})["data"])
        self.assertTrue(pdf.startswith(b"%PDF"))
        self.assertEqual(self.browser.execute_script(f"return [printed, {count}]"), [len(self.titles()), before])

    def test_a_large_app_lays_out_little_and_hides_nothing_from_search(self):
        report = copy.deepcopy(self.report)
        paths = [f"Frameworks/Kit{number}.framework/Kit{number}" for number in range(100)]
        report["binaries"] += [report["binaries"][0] | {"path": path, "role": "framework"} for path in paths]
        report["findings"] = [
            report["findings"][0]
            | {"owner": "third-party", "component": f"Kit{index}"}
            | {"evidence": [{"path": path, "function": f"call_{index}_{place}_"} for place in range(50)]}
            for index, path in enumerate(paths)
        ]
        self.open(render("large", report))
        self.assertEqual(len(self.all("#finding_list .where")), 5000)
        self.assertLess(len(self.visible("#finding_list .where")), 50)
        self.one("[type=search]").send_keys("call_77_49_")
        self.assertEqual((len(self.visible(TITLES)), self.visible(".part > .owner")), (1, ["Kit77"]))

    def test_the_gate_leads_and_filters(self):
        old = copy.deepcopy(self.report)
        old["findings"] = [finding for finding in old["findings"] if finding["rule"] != "pinning.no-backup"]
        next(finding for finding in old["findings"] if finding["rule"] == "crypto.hardcoded-key")["evidence"].pop()
        (FOLDER / "old.json").write_text(json.dumps(old))
        ipascan("scan", WEAK, "--baseline", "old.json", "--fail-on", "high", "--output", "gated.html", status=1)
        self.open(FOLDER / "gated.html")
        self.assertRegex(self.one(".gate").text, r"^The gate failed\. 1 new place .* 2 places are new")
        self.one(".gate a").click()
        rules = [finding.get_attribute("data-rule") for finding in self.all(".finding:not([hidden])")]
        self.assertEqual(rules, ["crypto.hardcoded-key"])
        self.assertEqual(len(self.all(".finding:not([hidden]) .places > li:not([hidden])")), 1)
        self.choose("verdict", "new")
        self.assertEqual(len(self.visible(TITLES)), 2)

    def test_these_tests_notice_a_request_and_a_console_error(self):
        page = FOLDER / "control.html"
        page.write_text("<img src='absent.png'><script>console.error('boom')</script>")
        self.open(page)
        effects = self.side_effects()
        self.assertIn((FOLDER / "absent.png").as_uri(), effects)
        self.assertIn("boom", " ".join(effects))

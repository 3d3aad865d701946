"""The index of a batch, and the comparison of two releases."""

import functools

from selenium.webdriver.common.keys import Keys
from support import FOLDER, SOUND, WEAK, PageTest, ipascan, scan

SCORES = ".sortable td:nth-child(3) [data-number]"


@functools.cache
def index():
    (FOLDER / "broken.ipa").write_bytes(WEAK.read_bytes()[:10])
    ipascan("scan", "broken.ipa", SOUND, WEAK, "--output-dir", "batch", status=3)
    return FOLDER / "batch/index.html"


class IndexTest(PageTest):
    def scores(self):
        return [cell.get_attribute("data-number") for cell in self.all(SCORES)]

    def test_a_column_sorts_both_ways_with_missing_values_last(self):
        weak, sound = (str(scan(app)[1]["score"]["security"]["score"]) for app in (WEAK, SOUND))
        self.open(index())
        self.one(".sortable th:nth-child(3) button").click()
        self.assertEqual(self.scores(), [weak, sound, ""])
        self.press(Keys.ENTER)
        self.assertEqual(self.scores(), [sound, weak, ""])
        self.assertEqual(self.one("[aria-sort=descending]").text, "Security")

    def test_an_app_links_to_its_report(self):
        self.open(index(), script=False)
        self.assertEqual(len(self.all(".tile")), 3 * 8)
        self.assertEqual(len(self.all(".app a")), 2)
        next(link for link in self.all(".app a") if "WeakShop" in link.text).click()
        self.assertEqual(self.one("header .grade").text, "F")

    def test_it_fits_a_phone(self):
        self.open(index(), width=340)
        self.assertLess(max(tile.rect["x"] + tile.rect["width"] for tile in self.all(".tile")), 340)
        self.assert_fits_its_window()


class DiffTest(PageTest):
    def test_it_lists_what_was_fixed_and_what_changed(self):
        ipascan("diff", WEAK, SOUND, "--output", "diff.html")
        self.open(FOLDER / "diff.html", width=340)
        self.assertEqual(self.visible(".grade"), ["F", "A"])
        self.assertIn("A debugger can attach", self.visible("#fixed .finding h3"))
        self.assertIn("NSAllowsArbitraryLoads", self.visible("#changes code"))
        self.assert_fits_its_window()

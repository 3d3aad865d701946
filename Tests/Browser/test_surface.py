"""The picture of the flows, and the attack surface."""

import copy

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from support import WEAK, PageTest, render, scan

SHOWN_ROUTES = """return [...document.querySelectorAll('.route')].filter((route) => route.checkVisibility())
    .map((route) => [route.dataset.source, route.dataset.sink, route.querySelectorAll('.flow').length])"""

# The bands that do not run from the edge of their source's box to that of their sink's, and the labels that do not fit.
MISPLACED = """
const box = (selector) => document.querySelector(`.node${selector} rect`).getBoundingClientRect();
const at = (path, length) => DOMPoint.fromPoint(path.getPointAtLength(length)).matrixTransform(path.getScreenCTM());
const meets = (point, x, rect) => Math.abs(point.x - x) < 1 && rect.top < point.y && point.y < rect.bottom;
const bands = [...document.querySelectorAll('.band')].filter((band) => {
  const path = band.lastElementChild;
  const [from, to] = [box(`[data-source="${band.dataset.source}"]`), box(`[data-sink="${band.dataset.sink}"]`)];
  return !meets(at(path, 0), from.right, from) || !meets(at(path, path.getTotalLength()), to.left, to);
});
const labels = [...document.querySelectorAll('.node')].filter((node) => {
  const [name, count] = [...node.querySelectorAll('text')].map((text) => text.getBoundingClientRect());
  return name.right > count.left || name.height < 11;
});
return [...bands, ...labels].map((shape) => shape.textContent);
"""

# A point on a band that no other band covers, from the middle of the window.
FREE_POINT = """
const path = arguments[0].lastElementChild;
path.scrollIntoView({block: 'center'});
for (let length = 1; length < path.getTotalLength(); length++) {
  const point = DOMPoint.fromPoint(path.getPointAtLength(length)).matrixTransform(path.getScreenCTM());
  const [x, y] = [Math.round(point.x), Math.round(point.y)];
  if (document.elementFromPoint(x, y)?.parentElement === arguments[0]) return [x, y];
}
"""


class SurfaceTest(PageTest):
    def setUp(self):
        super().setUp()
        self.page, self.report = scan(WEAK)

    def routes(self, **ends):
        """The number of the report's flows for each source and sink, among those with these ends."""
        pairs = [(flow["source"], flow["sink"]) for flow in self.report["surface"]["flows"] if flow | ends == flow]
        self.assertTrue(pairs)
        return {pair: pairs.count(pair) for pair in pairs}

    def shown(self):
        return {(source, sink): count for source, sink, count in self.browser.execute_script(SHOWN_ROUTES)}

    def test_the_picture_is_seen_and_leads_to_its_flows_without_script(self):
        self.open(self.page, script=False)
        self.assertTrue(self.one(".picture").is_displayed())
        bands = {(band.get_attribute("data-source"), band.get_attribute("data-sink")) for band in self.all(".band")}
        self.assertEqual(bands, set(self.routes()))
        self.assertEqual(self.shown(), self.routes())
        self.one(".node[data-sink=sql]").click()
        self.assertEqual(self.one(".route:target").get_attribute("data-sink"), "sql")

    def test_bands_meet_their_boxes_and_labels_fit_at_any_width(self):
        for width in (1280, 360):
            self.open(self.page, width=width)
            self.assertEqual(self.browser.execute_script(MISPLACED), [], width)

    def test_a_box_filters_the_list_and_a_second_click_shows_all(self):
        self.open(self.page)
        self.one(".node[data-source=link]").click()
        self.assertEqual(self.shown(), self.routes(source="link"))
        self.assertEqual(len(self.visible("#flow_list .flow")), sum(self.routes(source="link").values()))
        self.assertEqual(len(self.all(".band:not(.faded)")), len(self.routes(source="link")))
        self.browser.execute_script("arguments[0].focus()", self.one(".node[data-sink=log]"))
        self.press(Keys.ENTER)
        self.assertEqual(self.shown(), self.routes(sink="log"))
        self.one(".node[data-sink=log]").click()
        self.assertEqual((self.shown(), self.all(".faded")), (self.routes(), []))

    def test_a_band_filters_the_list_and_leads_to_its_finding(self):
        self.open(self.page)
        band = self.one(".band[data-source=input][data-sink=sql]")
        self.assertIn("bad", band.get_attribute("class").split())
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.browser.execute_script(FREE_POINT, band)).click()
        actions.perform()
        self.assertEqual(self.shown(), self.routes(source="input", sink="sql"))
        self.one(".route:not([hidden]) a").click()
        self.assertEqual(self.one(".finding:target").get_attribute("data-rule"), "input.sql-injection")
        self.one(".legend button").click()
        self.assertEqual(self.shown(), self.routes())

    def test_the_surface_shows_the_apps_own_entries_and_folds_those_of_sdks(self):
        report = copy.deepcopy(self.report)
        endpoint = {"host": "a.dev", "path": "/", "parameters": ["page"], "sources": ["device-id"], "places": []}
        report["surface"]["endpoints"] = [
            endpoint | {"url": "https://a.dev/own", "owner": "app"},
            endpoint | {"url": "https://a.dev/sdk", "owner": "third-party"},
        ]
        self.open(render("surface", report), script=False)
        self.assertEqual(self.visible("[aria-label=Endpoints] td"), ["https://a.dev/own", "page", "Device ID", ""])
        self.assertIn("1 in third-party code", self.visible("#surface summary"))

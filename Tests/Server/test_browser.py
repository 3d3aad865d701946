"""The reviewers' pages, in real Chromium."""

import base64
import shutil

from harness import KEY, PASSWORD, PATIENCE, WEAK, Client, ServerTest, build, variant
from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

MARKUP = '"><img src=x onerror=alert(1)>'
DROP = """
const transfer = new DataTransfer();
transfer.items.add(new File([Uint8Array.from(atob(arguments[0]), c => c.charCodeAt(0))], arguments[1]));
document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: transfer, bubbles: true, cancelable: true}));
"""


def chromium():
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--window-size=1280,900",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "INFO"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class BrowserTests(ServerTest):
    def setUp(self):
        self.server = self.serve()
        self.browser = self.enterContext(chromium())

    def until(self, condition):
        wait = WebDriverWait(self.browser, PATIENCE, 0.05, [NoSuchElementException, StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def expect(self, selector, texts):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        self.until(lambda: self.browser.execute_script(script, selector) == texts)

    def sign_in(self, key):
        self.one("#key").clear()
        self.one("#key").send_keys(key + "\n")

    def fill(self, form, **fields):
        for name, text in fields.items():
            self.one(f"{form} [name={name}]").clear()
            self.one(f"{form} [name={name}]").send_keys(text)
        self.one(f"{form} [type=submit]").click()

    def follow(self, text):
        self.until(lambda: self.browser.find_element(By.PARTIAL_LINK_TEXT, text).click() or True)

    def assert_markup_stays_text(self, selector):
        self.until(lambda: MARKUP in self.one(selector).get_attribute("textContent"))
        self.assertEqual(self.all("img[onerror]"), [])

    def test_a_reviewer_triages_a_finding_and_it_holds_in_the_next_build(self):
        folder = self.folder()
        for version in ("1", "2"):
            (folder / f"{version}.ipa").write_bytes(build(version, CFBundleDisplayName=MARKUP))
        self.server.post("users", name=MARKUP, role="reviewer", team=MARKUP, password=PASSWORD)
        self.browser.get(self.server.url)
        self.fill("#with-password", name=MARKUP, password=PASSWORD)
        self.one("#file").send_keys(str(folder / "1.ipa"))
        self.expect("#apps .score:nth-child(3) .grade", ["C"])
        self.follow("Open the report")

        self.one("[id='finding-ats.arbitrary-loads'] button.review").click()
        self.one("#review [value=accepted]").click()
        self.fill("#review", note=" ")
        self.expect("#problem", ["note must give the reason."])
        self.browser.get_log("browser")
        self.fill("#review", note=MARKUP)
        self.one("[id='accepted-ats.arbitrary-loads'] .byline")
        self.follow("Portfolio")
        self.one("#file").send_keys(str(folder / "2.ipa"))
        self.expect("#apps .actions", ["2 builds"])
        self.expect("#apps .score:nth-child(3) .grade", ["A"])
        self.assert_markup_stays_text("#apps .app")
        self.one("#apps .app > a").click()

        for selector in ("#host", "[id='accepted-ats.arbitrary-loads'] .byline", "[id='accepted-ats.arbitrary-loads']"):
            self.assert_markup_stays_text(selector)
        self.assertEqual(self.all("[id='finding-ats.arbitrary-loads']"), [])
        self.assertRegex(self.one("#host").text, r"(?s)1 place suppressed.*since 1 ")
        sbom = self.browser.find_element(By.LINK_TEXT, "SBOM").get_attribute("href").removeprefix(self.server.url)
        self.assertEqual(self.server.request("GET", sbom).json["bomFormat"], "CycloneDX")
        pdf = self.browser.find_element(By.LINK_TEXT, "PDF").get_attribute("href").removeprefix(self.server.url)
        self.assertEqual(self.server.request("GET", pdf).body[:4], b"%PDF")
        self.follow("As found")
        self.one("[id='finding-ats.arbitrary-loads']")
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_all_places_of_a_finding_are_triaged_at_once_and_one_is_reopened(self):
        digest = self.server.scan(WEAK.read_bytes()).json["sha256"]
        self.browser.get(f"{self.server.url}/report?hash={digest}")
        self.sign_in(KEY)

        def decide(button, state):
            self.browser.execute_script("arguments[0].click()", self.one(button))
            count = int(self.one("#review h2").text.split()[1])
            self.one(f"#review [value={state}]").click()
            self.fill("#review", note="Test data")
            return count

        count = decide(".review-all button", "false-positive")
        self.assertGreater(count, 1)
        self.until(lambda: len(self.all("[id^=accepted-] .byline")) >= count)
        self.assertEqual(len(self.server.get("triage", hash=digest).json["decisions"]), count)
        decide("[id^=accepted-] [data-fingerprint] > button.review", "open")
        self.until(lambda: len(self.server.get("triage", hash=digest).json["decisions"]) == count - 1)

    def test_a_viewer_finds_a_host_across_apps_and_is_offered_no_change(self):
        uploader = self.server.token("uploader")
        uploader.scan(build("1", Backend="https://api.orders.dev/"))
        uploader.scan(WEAK.read_bytes())
        self.browser.get(self.server.url)
        self.sign_in(self.server.token("viewer").key)
        self.expect("#apps .app > a", ["WeakShop", "SoundShop"])
        self.assertEqual(self.all("#drop, nav a[href=people]:not([hidden])"), [])
        self.fill("#finder", host="orders.dev")
        self.expect("#scans .app > :is(a, mark)", ["SoundShop", "api.orders.dev"])
        self.assertEqual(self.all("#scans button"), [])

    def test_an_administrator_manages_people_and_reads_the_audit_trail(self):
        self.browser.get(self.server.url)
        self.sign_in(KEY)
        self.follow("People")
        self.expect("#me", ["API key · admin"])
        self.fill("#user-form", name=MARKUP, team="shop", password=PASSWORD)
        self.assert_markup_stays_text("#users")
        self.fill("#token-form", name=MARKUP, team="shop")
        pipeline = Client(self.server.port, self.until(lambda: self.one("#new-token code").text))
        self.assertEqual(pipeline.get("me").json["role"], "uploader")
        self.assert_markup_stays_text("#tokens")
        self.one("#tokens button").click()
        self.browser.switch_to.alert.accept()
        self.expect("#tokens tr", [])
        self.assertEqual(pipeline.get("me").status, 401)
        self.follow("Audit trail")
        self.expect("#entries td:nth-child(3)", ["revoke-token", "create-token", "create-user", "sign-in"])
        self.assert_markup_stays_text("#entries")
        self.assertEqual(self.browser.get_log("browser"), [])

        self.one("#sign-out").click()
        self.one("#key")
        self.browser.get(self.server.url + "/account")
        self.fill("#with-password", name=MARKUP, password=PASSWORD)
        self.assert_markup_stays_text("#heading")
        self.fill("#password-form", current=PASSWORD, password=PASSWORD * 2)
        self.expect("#done", ["Changed. Your other sessions have ended."])
        self.assertEqual(self.server.sign_in(MARKUP, PASSWORD * 2).status, 204)

    def test_sign_in_upload_and_open_the_report(self):
        self.browser.get(self.server.url)
        self.sign_in(KEY)
        self.expect("#count", ["No apps yet."])
        self.one("#file").send_keys(str(WEAK))
        self.expect("#apps .app > a", ["WeakShop"])
        self.one("#uploads a").click()
        self.one(".finding")
        self.assertIn("WeakShop", self.one("h1").text)
        self.assertEqual(self.one("nav").value_of_css_property("position"), "sticky")
        self.assertEqual(self.browser.get_log("browser"), [])

        link = self.browser.current_url
        self.browser.get(self.server.url)
        self.expect("#count", ["1 app"])
        self.one("#sign-out").click()
        self.one("#key")
        self.browser.get(link)
        self.sign_in("not the key")
        self.expect("#problem", ["That is not the key."])
        self.sign_in(KEY)
        self.one(".finding")

    def test_drop_search_history_compare_and_delete(self):
        markup = MARKUP[2:]
        self.server.scan(variant(CFBundleShortVersionString="2.10", CFBundleVersion="7", NSAppTransportSecurity={}))
        self.browser.get(self.server.url)
        self.sign_in(KEY)
        self.follow("Scans")
        self.expect("#scans .app > a", ["WeakShop"])
        older = variant(CFBundleShortVersionString="2.9", CFBundleVersion="6", CFBundleDisplayName=markup)
        self.browser.execute_script(DROP, base64.b64encode(older).decode(), markup + ".ipa")
        self.expect("#scans .app > a", [markup, "WeakShop"])
        self.assertEqual(self.all("img"), [])
        self.one("#search").send_keys("onerror")
        self.expect("#scans .app > a", [markup])

        self.until(lambda: self.browser.find_element(By.LINK_TEXT, "History").click() or True)
        self.expect("#chart a text:last-child", ["2.9 (6)", "2.10 (7)"])
        for box in self.all("#scans input"):
            box.click()
        self.one("#compare").click()
        self.until(lambda: "/compare?" in self.browser.current_url and self.all("footer"))
        self.assertRegex(self.one("main").text, r"(?s)2\.9.*2\.10.*NSAllowsArbitraryLoads")

        self.browser.get(self.server.url + "/scans")
        self.one("#scans button").click()
        self.browser.switch_to.alert.accept()
        self.expect("#scans .app > a", ["WeakShop"])
        self.assertEqual(self.server.get("scans").json["count"], 1)
        self.assertEqual(self.browser.get_log("browser"), [])

"""Makes pages with the built ipascan, and opens them in headless Chromium."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

ROOT = Path(__file__).resolve().parents[2]
WEAK = ROOT / "Samples/WeakShop.ipa"
SOUND = ROOT / "Samples/SoundShop.ipa"
IPASCAN = Path(os.environ.get("IPASCAN", ROOT / ".build/debug/ipascan")).resolve()
FOLDER = Path(tempfile.mkdtemp(prefix="ipascan-browser-"))
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)


def ipascan(*arguments, status=0):
    result = subprocess.run([IPASCAN, *arguments], cwd=FOLDER, capture_output=True, text=True, timeout=600)
    if result.returncode != status:
        raise AssertionError(f"status {result.returncode}: {result.stderr}")
    return result.stdout


@functools.cache
def scan(app):
    """The app's page and its JSON report."""
    page = FOLDER / f"{app.stem}.html"
    return page, json.loads(ipascan("scan", app, "--format", "json", "--output", page))


def render(name, report):
    (FOLDER / f"{name}.json").write_text(json.dumps(report))
    ipascan("render", f"{name}.json", "--output", f"{name}.html")
    return FOLDER / f"{name}.html"


@functools.cache
def chromium():
    options = webdriver.ChromeOptions()
    for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument("--" + flag)
    # A request that a page tried would be logged, but could reach no one.
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)
    atexit.register(driver.quit)
    return driver


class PageTest(unittest.TestCase):
    """Every test also fails if its page asked for anything or wrote to the console."""

    def setUp(self):
        self.browser = chromium()
        self.browser.get("about:blank")
        self.side_effects()

    def tearDown(self):
        self.assertEqual(self.side_effects(), [])

    def open(self, page, anchor="", *, width=1280, script=True, scheme="light", media="screen"):
        command = self.browser.execute_cdp_cmd
        self.browser.get("about:blank")
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        command("Emulation.setDeviceMetricsOverride", metrics)
        command("Emulation.setScriptExecutionDisabled", {"value": not script})
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        command("Emulation.setEmulatedMedia", {"media": media, "features": features})
        self.browser.get(page.as_uri() + anchor)

    def side_effects(self):
        """The console's messages, and the requests for anything but a page itself, since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = [
            url
            for request in requests
            if not (url := request["request"]["url"]).startswith(("data:", "blob:"))
            and not (request.get("type") == "Document" and url.startswith(FOLDER.as_uri()))
        ]
        return urls + [entry["message"] for entry in self.browser.get_log("browser")]

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def visible(self, selector):
        """The text of each element that matches and is rendered."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.textContent.trim())"""
        return self.browser.execute_script(script, selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def assert_fits_its_window(self):
        script = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
        self.assertEqual(self.browser.execute_script(script), 0)

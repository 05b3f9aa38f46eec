"""Real Chromium, in which a script's error or a request to any other place fails the test."""

import shutil
from contextlib import contextmanager

from tests.needs import need, need_module


@contextmanager
def chromium():
    playwright = need_module("playwright.sync_api")
    need(shutil.which("chromium"), "chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def visiting(browser, url):
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(url)
        yield page
    assert faults == []

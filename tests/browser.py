"""Real browsers behind one small interface, with real clicks and key presses.

Playwright drives Chromium, where a script's error or a request to any other place fails the test.
It cannot drive a stock Firefox, which is left to Mozilla's Marionette.
"""

import os
import shutil
import socket
import time
from contextlib import contextmanager

from tests.needs import need, need_module

BROWSERS = ("chromium", "firefox")
WIDE, NARROW = (1366, 768), (420, 740)

_FIND = """const [selector, text] = given;
    const all = [...document.querySelectorAll(selector)];
    const found = all.filter((one) => one.textContent.includes(text ?? ""));"""
_WATCH = """window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));"""


class Tab:
    """What tests do with a page. A subclass has `run`, `press`, `click_at` and `resize`."""

    def texts(self, selector):
        return self.run(f"{_FIND} return found.map((one) => one.textContent)", selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def get(self, selector, name):
        return self.run("return document.querySelector(given[0])[given[1]]", selector, name)

    def is_visible(self, selector):
        return self.run(f"{_FIND} return found.some((one) => one.checkVisibility())", selector)

    def is_on_screen(self, selector):
        """Whether an element lies wholly in the window, with nothing over its middle."""
        script = """const box = found[0].getBoundingClientRect();
            const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return box.top >= 0 && box.bottom <= innerHeight && found[0].contains(top)"""
        return self.run(_FIND + script, selector)

    def fits(self):
        return self.run("const { scrollWidth, clientWidth } = document.documentElement;"
                        "return scrollWidth <= clientWidth")  # fmt: skip

    def wait(self, selector, text=None):
        deadline = time.monotonic() + 60
        while not self.run(f"{_FIND} return found.length", selector, text):
            assert time.monotonic() < deadline, f"no {selector} with {text}"
            time.sleep(0.03)

    def middle(self, selector, text=None):
        """Scroll to an element once it is there and enabled, and return its middle."""
        self.wait(f":is({selector}):not(:disabled)", text)
        script = """found[0].scrollIntoView({ block: "center", inline: "nearest" });
            const box = found[0].getClientRects()[0];
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"""
        return self.run(_FIND + script, selector, text)

    def click(self, selector, text=None):
        self.click_at(*self.middle(selector, text))

    def fill(self, selector, value):
        """Put a value in a field or a menu, as pasting or choosing does."""
        script = """const field = document.querySelector(given[0]);
            field.value = given[1];
            field.dispatchEvent(new Event("input", { bubbles: true }))"""
        self.run(script, selector, value)


class _ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.click_at, self.point_at = page, page.mouse.click, page.mouse.move

    def run(self, script, *given):
        return self.page.evaluate(f"(given) => {{ {script} }}", list(given))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def reload(self):
        self.page.reload()


class _FirefoxTab(Tab):
    def __init__(self, driver):
        self._driver, self.handle = driver, driver.open("tab", focus=True)["handle"]

    @property
    def driver(self):
        if self._driver.current_window_handle != self.handle:
            self._driver.switch_to_window(self.handle)
        return self._driver

    def run(self, script, *given):
        script = f"const given = [...arguments]; {script}"
        return self.driver.execute_script(script, given, sandbox=None)

    def press(self, *keys):
        codes = {"Enter": "\ue006", "Control": "\ue009", "Escape": "\ue00c", "ArrowDown": "\ue015"}
        chain = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            held = [codes.get(part, part) for part in key.split("+")]
            for code in held:
                chain.key_down(code)
            for code in reversed(held):
                chain.key_up(code)
        chain.perform()

    def _pointer(self, x, y):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(x, y)

    def click_at(self, x, y):
        self._pointer(x, y).click().perform()

    def point_at(self, x, y):
        self._pointer(x, y).perform()

    def resize(self, width, height):
        # Firefox keeps its window at least 500 px wide, which still gets the narrow layout.
        self.driver.set_window_rect(width=width, height=height)

    def reload(self):
        self.driver.refresh()


@contextmanager
def launched(name):
    """Yield a function that opens a URL in a new `Tab`, for the length of a `with` block."""
    with _chromium() if name == "chromium" else _firefox() as visit:
        yield visit


@contextmanager
def _chromium():
    playwright = need_module("playwright.sync_api")
    need(shutil.which("chromium"), "chromium on the PATH")

    @contextmanager
    def visit(url, size=WIDE, within=None):
        faults, allowed = [], (url, within or url)
        with browser.new_page() as page:
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
            tab = _ChromiumTab(page)
            tab.resize(*size)
            page.goto(url)
            yield tab
        assert faults == []

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        yield visit


@contextmanager
def _firefox():
    need_module("marionette_driver")
    from marionette_driver.marionette import Marionette

    need(program := shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]

    @contextmanager
    def visit(url, size=WIDE, within=None):
        tab = _FirefoxTab(driver)
        try:
            tab.resize(*size)
            tab.driver.navigate(url)
            tab.run(_WATCH)
            yield tab
            assert not tab.run("return window.faults")
        finally:
            tab.driver.close()
            driver.switch_to_window(first)

    driver = Marionette(port=port, bin=program, headless=True, gecko_log=os.devnull)
    try:
        driver.start_session()
        first = driver.current_window_handle
        yield visit
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()
        driver.instance = None  # Its profile is then removed now, and not as Python shuts down.

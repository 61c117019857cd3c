# SPDX-License-Identifier: MIT
"""Headless Chromium, driven by WebDriver on loopback."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

BROWSER = shutil.which("chromium")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
BACKSPACE, TAB, ENTER, ESCAPE, RIGHT = "\ue003", "\ue004", "\ue007", "\ue00c", "\ue014"


class Browser:
    def __init__(self, url: str) -> None:
        self.url = url

    def call(self, path: str, method: str = "POST", **body: Any) -> Any:
        data = json.dumps(body).encode() if method == "POST" else None
        request = urllib.request.Request(self.url + path, data, method=method)
        request.add_header("Content-Type", "application/json")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=300) as response:
            return json.load(response)["value"]

    def devtools(self, command: str, **params: Any) -> Any:
        return self.call("/goog/cdp/execute", cmd=command, params=params)

    def open(self, url: str, width: int = 1280, height: int = 900) -> None:
        """Loads it anew, even if only the part after "#" is different."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.devtools("Emulation.setDeviceMetricsOverride", **size, mobile=False)
        self.call("/url", url="about:blank")
        self.requests()
        self.call("/url", url=url)

    def address(self) -> str:
        return str(self.call("/url", "GET"))

    def settle(self) -> None:
        """Waits for the events and the drawing that are due."""
        frames = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        self.call("/execute/async", script=frames, args=[])

    def go(self, where: str) -> None:
        """As the buttons "back", "forward" and "refresh"."""
        self.call("/" + where)
        self.settle()

    def theme(self, name: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": name}]
        self.devtools("Emulation.setEmulatedMedia", features=features)
        self.settle()

    def print(self) -> bytes:
        pdf = self.devtools("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)
        return base64.b64decode(pdf["data"])

    def point(self, *places: tuple[float, float], by: str = "mouse") -> None:
        """Moves to one place, or drags from the first to the second."""
        moves = [
            {"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places
        ]
        down, up = ({"type": t, "button": 0} for t in ("pointerDown", "pointerUp"))
        actions = [moves[0], down, moves[1], up] if moves[1:] else moves
        source = {"type": "pointer", "id": by, "parameters": {"pointerType": by}}
        self.call("/actions", actions=[source | {"actions": actions}])
        self.settle()

    def run(self, script: str, *args: Any) -> Any:
        return self.call("/execute/sync", script=script, args=args)

    def texts(self, selector: str) -> Any:
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(script + ".map(node => node.textContent)", selector)

    def click(self, selector: str) -> None:
        found = self.call("/element", using="css selector", value=selector)
        self.call(f"/element/{found[ELEMENT]}/click")
        self.settle()

    def press(self, keys: str) -> None:
        """Types into whatever has the focus."""
        actions = [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")]
        self.call("/actions", actions=[{"type": "key", "id": "k", "actions": actions}])

    def console(self) -> list[str]:
        """The messages since the last call."""
        return [entry["message"] for entry in self.call("/se/log", type="browser")]

    def requests(self) -> list[str]:
        """The addresses asked for since the last call, but the browser's own."""
        log = self.call("/se/log", type="performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        return [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
            and not event["params"]["documentURL"].startswith("chrome")
            and not event["params"]["request"]["url"].startswith("data:")
        ]


@contextmanager
def start(folder: Path) -> Iterator[Browser]:
    assert DRIVER
    flags = [*FLAGS, f"--user-data-dir={folder}/chromium"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # or it refuses to start
    wanted = {
        "goog:chromeOptions": {"binary": BROWSER, "args": flags},
        "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
    }
    with subprocess.Popen(
        [DRIVER, "--port=0"], stdout=subprocess.PIPE, text=True
    ) as driver:
        try:
            assert driver.stdout
            said = (re.search(r"successfully on port (\d+)", s) for s in driver.stdout)
            port = next(match[1] for match in said if match)
            browser = Browser(f"http://127.0.0.1:{port}/session")
            session = browser.call("", capabilities={"alwaysMatch": wanted})
            browser.url += "/" + session["sessionId"]
            try:
                yield browser
            finally:
                browser.call("", "DELETE")
        finally:
            driver.terminate()


class PageCase(unittest.TestCase):
    """No page may log an error, or ask for anything but itself."""

    browser: Browser
    path: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(start(folder))
        cls.path = folder / "report.html"

    def show(self, page: bytes, width: int = 1280, view: str = "") -> None:
        self.path.write_bytes(page)
        self.browser.open(self.path.as_uri() + view, width)

    def on_desk_and_phone(self, page: bytes) -> Iterator[int]:
        for width in 1280, 390:
            self.show(page, width)
            yield width

    def chart(self, selector: str, expression: str) -> Any:
        script = "const chart = Chart.getChart(document.querySelector(arguments[0]));"
        return self.browser.run(f"{script} return {expression}", selector + " canvas")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.console(), [])
        self.assertEqual(set(self.browser.requests()), {self.path.as_uri()})


def main() -> None:
    if not (BROWSER and DRIVER):
        print("SKIP: Chromium is missing (Debian: chromium chromium-driver)")
        sys.exit(1 if os.environ.get("BENCHCTR_TEST_ALL") else 77)
    unittest.main()

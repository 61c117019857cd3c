# SPDX-License-Identifier: MIT
"""Headless Chromium, driven by WebDriver on loopback."""

import json
import os
import re
import shutil
import subprocess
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
TAB, ENTER = "\ue004", "\ue007"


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

    def open(self, page: Path, width: int = 1280, height: int = 900) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.call(
            "/goog/cdp/execute",
            cmd="Emulation.setDeviceMetricsOverride",
            params=size | {"mobile": False},
        )
        self.requests()
        self.call("/url", url=page.as_uri())

    def run(self, script: str, *args: Any) -> Any:
        return self.call("/execute/sync", script=script, args=args)

    def texts(self, selector: str) -> Any:
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(script + ".map(node => node.textContent)", selector)

    def click(self, selector: str) -> None:
        found = self.call("/element", using="css selector", value=selector)
        self.call(f"/element/{found[ELEMENT]}/click")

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

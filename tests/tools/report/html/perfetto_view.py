# SPDX-License-Identifier: MIT
"""report --format trace, in Perfetto's own page. $PERFETTO_UI is its folder."""

import os
import sys
import tempfile
import threading
import unittest
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import chromium
from outside import skip
from pages import HOSTILE, MAX, START_MS, counter, dump, page_of

UI = os.environ.get("PERFETTO_UI", "")
OPEN = """const buffer = new TextEncoder().encode(arguments[0]).buffer;
return (async () => {
    const until = async done => {
        while (!done())
            await new Promise(resolve => setTimeout(resolve, 50));
    };
    await until(() => document.querySelector(".sidebar"));
    postMessage({ perfetto: { buffer, title: "trace" } }, location.origin);
    await until(() => globals.getCurrentEngine()?.ready);
})()"""
QUERY = """return [...globals.engines.values()][0]
    .query(`select json_group_array(json_array(${arguments[0]})) as found
        from ${arguments[1]}`)
    .then(result => JSON.parse(result.firstRow({ found: "str" }).found))"""
MS = f"(ts - {START_MS * 10**6}) / 1e6"


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # Or the page looks for a trace processor on another port, and for a
        # script on the web.
        allowed = "'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
        self.send_header("Content-Security-Policy", "default-src " + allowed)
        super().end_headers()

    def log_message(self, *args: Any) -> None:
        pass


class Perfetto(unittest.TestCase):
    def setUp(self) -> None:
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=UI))
        self.enterContext(server)
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.browser = self.enterContext(chromium.start(folder))
        self.browser.call("/timeouts", script=200_000)
        self.browser.call("/url", url=f"http://127.0.0.1:{server.server_port}/")

    def check(self, columns: str, tables: str, *rows: list[Any]) -> None:
        self.assertCountEqual(self.browser.run(QUERY, columns, tables), rows)

    def test_rates_gauges_windows_and_notes(self) -> None:
        gauges = [{"group": "g", "name": "heap", "value": -4}]
        trace = page_of(
            dump(1, counter("g/a", 3), gauges=gauges),
            dump(2, counter("g/a", MAX), reason="window", window="gc"),
            dump(3, reason="window", window=HOSTILE[2], interval_ns=15 * 10**8),
            dump(2, counter("g/a", 8, 5), notes=[{"name": "ending", "text": "x"}]),
            dump(1, counter("g/a", 9), pid=8),
            flags=["--format=trace"],
        )
        self.browser.run(OPEN, trace.decode())
        self.check("name", "stats where value and severity != 'info'")
        self.check(
            f"p.name, t.name, {MS}, value",
            "counter join process_counter_track t on t.id = track_id"
            " join process p using (upid)",
            ["pid 7", "g/a per second", 0, 3],
            ["pid 7", "g/a per second", 1000, 5],
            ["pid 7", "g/a per second", 2000, 0],
            ["pid 7", "g/heap value", 1000, -4],
            ["pid 8", "g/a per second", 0, 9],
            ["pid 8", "g/a per second", 1000, 0],
        )
        self.check(
            f"p.name, s.name, {MS}, dur / 1e6, extract_arg(s.arg_set_id, 'args.g/a')",
            "slice s join process_track t on t.id = track_id"
            " join process p using (upid)",
            ["pid 7", "gc", 1000, 1000, str(MAX)],
            ["pid 7", HOSTILE[2], 1500, 1500, None],
            ["pid 7", "ending", 2000, 0, None],
        )


if __name__ == "__main__":
    if not UI:
        print("SKIP perfetto_view.py: Debian has no Perfetto; install micromamba")
        sys.exit(77)
    if not (chromium.BROWSER and chromium.DRIVER):
        skip("Chromium is missing (Debian: chromium chromium-driver)")
    unittest.main()

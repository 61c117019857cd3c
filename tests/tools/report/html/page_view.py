# SPDX-License-Identifier: MIT
"""An HTML report as its reader meets it, in headless Chromium."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import chromium
from chromium import ENTER, TAB
from pages import COMMAND, ENVIRONMENT, HOSTILE, MAX, Object
from pages import cell, counter, dump, function, page_of, past_every_limit, profile
from pages import block, report, scope

NAMES = "#counters td:nth-child(2)"
TOTALS = "#counters td:nth-child(3)"

# Of each chart, the pixels in the colour of its first line or bars.
PAINTED = """return [...document.querySelectorAll("canvas")].map(canvas => {
    const { data } = canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, i) => i % 4 === 0 && Math.abs(red - 0x3b) < 4 &&
        Math.abs(data[i + 2] - 0xdd) < 4).length;
})"""
LINES = """return Chart.getChart(document.querySelector("#rates canvas"))
    .data.datasets.map(line => line.label)"""
SHADES = """return [...document.querySelectorAll(".source tr")]
    .map(row => parseFloat(getComputedStyle(row).backgroundColor.split(",")[3]))"""


def everywhere(name: str, seq: int) -> list[Object]:
    """Dumps and a profile with `name` in each place that holds a user's text."""
    cells = [
        cell("g/a", kind, name, 4, 1) | {"group": name, "name": kind, "delta": 0}
        for kind in ("family", "histogram", "type_profile")
    ]
    counters = [counter("g/a", seq, 1), *cells]
    counters[0] |= {"group": name, "name": name}
    gauges = [{"group": name, "name": name, "value": seq}]
    events = [{"name": name, "status": "scaled", "why": name, "total": 2, "delta": 1}]
    scopes = [scope("jit/" + name, 1, block(name, 2, 1), file=name)]
    return [
        dump(seq, *counters, gauges=gauges, events=events, scopes=scopes),
        dump(seq, reason="window", window=name),
        profile(function(name, 1, 2, target=name), program=name, mode=name),
    ]


class Page(unittest.TestCase):
    browser: chromium.Browser
    path: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(chromium.start(folder))
        cls.path = folder / "report.html"

    def show(self, page: bytes, width: int = 1280) -> None:
        self.path.write_bytes(page)
        self.browser.open(self.path, width)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.console(), [])
        self.assertEqual(self.browser.requests(), [self.path.as_uri()])

    def assert_charts(self, n: int) -> None:
        painted = self.browser.run(PAINTED)
        self.assertEqual(len(painted), n)
        self.assertGreater(min(painted), 150)

    def test_sorting_is_exact_and_works_by_keyboard(self) -> None:
        # As doubles, the first three are equal.
        totals = {"b": MAX, "c": MAX - 1, "a": MAX - 2, "d10": 10, "d9": 9}
        self.show(page_of(dump(1, *(counter("g/" + k, n) for k, n in totals.items()))))
        exact = [f"{n:,}" for n in totals.values()]
        self.assertEqual(self.browser.texts(TOTALS), exact)
        self.browser.click("#counters th:nth-child(3) button")
        self.assertEqual(self.browser.texts(TOTALS), exact[::-1])
        self.browser.click("#counters input")
        self.browser.press(TAB + TAB + ENTER)
        self.assertEqual(self.browser.texts(NAMES), ["a", "b", "c", "d9", "d10"])
        self.assertEqual(self.browser.texts("[aria-sort=ascending]"), ["Name"])
        self.browser.press(" ")
        self.assertEqual(self.browser.texts(NAMES), ["d10", "d9", "c", "b", "a"])

    def test_filters_reach_rows_that_are_not_on_show(self) -> None:
        def counters(seq: int) -> list[Object]:
            return [counter(f"Gc/n{i}", seq * i, i) for i in range(1, 100)]

        self.show(page_of(dump(1, *counters(1)), dump(2, *counters(2))))
        self.assertEqual(len(self.browser.texts(NAMES)), 25)
        self.browser.click("#counters input")
        self.browser.press("gc/N1 -2")
        found = [f"n{i}" for i in (19, 18, 17, 16, 15, 14, 13, 11, 10, 1)]
        self.assertEqual(self.browser.texts(NAMES), found)
        self.browser.press("\ue003" * 8)
        self.browser.click("#counters .more")
        self.assertEqual(len(self.browser.texts(NAMES)), 99)

        self.assertEqual(len(self.browser.run(LINES)), 8)
        self.browser.click("#rates input")
        self.browser.press("n42" + TAB + " ")
        self.assertEqual(self.browser.run(LINES), ["Gc/n42"])
        self.assert_charts(1)

    def test_names_stay_text(self) -> None:
        for name in HOSTILE:
            self.browser.requests()
            self.show(page_of(*everywhere(name, 1), *everywhere(name, 2)))
            self.assertIsNone(self.browser.run("return window.hacked"))
            self.assertEqual(self.browser.texts("main script, img"), [])
            self.assertEqual(self.browser.texts(NAMES)[0], name)
            sections = self.browser.texts("section:not(#rates)")
            self.assertEqual([name in text for text in sections], [True] * 10)
            self.assert_charts(4)

    def test_it_says_what_it_hid_and_fits_a_phone(self) -> None:
        self.show(page_of(*past_every_limit(4095)), width=360)
        self.assertRegex(self.browser.texts(".warning")[0], r"Not shown: \d+ smaller")
        self.assertEqual(len(self.browser.texts("section > .warning")), 10)
        self.assertLessEqual(self.browser.run("return document.body.scrollWidth"), 360)

    def test_source_is_shaded_and_stays_text(self) -> None:
        lines = ["cold", *HOSTILE]
        self.path.with_name("f.lua").write_text("\n".join(lines))
        rows = block("warm", 25, 2), block("hot", 100, 3)
        one = dump(1, scopes=[scope("jit/f", 1, *rows, file="f.lua")])
        self.show(page_of(one, flags=[f"--source={self.path.parent}"]))
        self.assertEqual(self.browser.texts(".source td:last-child"), lines)
        self.assertIsNone(self.browser.run("return window.hacked"))
        cold, warm, hot, _ = self.browser.run(SHADES)
        self.assertTrue(0 == cold < warm < hot)
        self.assertEqual(
            self.browser.texts("[aria-label=Cells] tr:first-child td"),
            ["f", "hot", "f.lua:3", "100", "80.0%"],
        )

    def test_marks(self) -> None:
        events = [
            {"name": "cycles", "status": "unavailable", "why": "no PMU"},
            {"name": "branches", "status": "partial", "total": 5, "delta": 5},
        ]
        self.show(page_of(dump(1, counter("g/a", 1, inexact=True), events=events)))
        self.assertEqual(self.browser.texts("#counters .mark"), ["may be low"])
        self.assertEqual(
            self.browser.texts("#events td"),
            ["branchespartial", "5", "5/s", ""]
            + ["cyclesunavailable", "–", "–", "no PMU"],
        )

    def test_a_histogram_has_its_empty_buckets(self) -> None:
        cells = [
            cell("g/h", "histogram", "0", 0, 3),
            cell("g/h", "histogram", "4..7", 4, 9),
        ]
        self.show(page_of(dump(1, *cells)))
        bars = self.browser.run(
            """const { data } = Chart.getChart(document.querySelector("canvas"));
            return [data.labels, data.datasets[0].data]"""
        )
        self.assertEqual(bars, [["0", "1", "2", "4"], [3, None, None, 9]])

    def test_repeats_are_said_to_be_summed(self) -> None:
        run = dump(1, counter("g/a", 1), pid=0, reason="exit")
        del run["process"]
        self.show(page_of(run, run, run))
        self.assertIn("sums of 3 runs", self.browser.texts(".warning")[0])

    def test_a_dump_with_nothing_in_it(self) -> None:
        self.show(page_of(dump(1, reason="exit")))
        self.assertIn("no counters", self.browser.texts(".warning")[0])

    def test_a_real_run_with_its_profile(self) -> None:
        dumps, edges = (self.path.with_name(n) for n in ("dumps.json", "edges.json"))
        subprocess.run(
            [str(COMMAND), "run", "--mem-size=64k", f"--output={dumps}"]
            + [f"--profile-output={edges}", "examples/bpf/sort.bpf.o"],
            env=ENVIRONMENT,
            check=True,
        )
        self.show(report(dumps, edges, data=b"").stdout)
        self.assertIn("sort", self.browser.texts("#groups h3"))
        self.assertIn("entry", self.browser.texts("[aria-label=Functions] bdi"))
        self.assertEqual(len(self.browser.texts("[aria-label=Blocks] tbody tr")), 10)


if __name__ == "__main__":
    if not (chromium.BROWSER and chromium.DRIVER):
        print("SKIP: Chromium is missing (Debian: chromium chromium-driver)")
        sys.exit(1 if os.environ.get("BENCHCTR_TEST_ALL") else 77)
    unittest.main()

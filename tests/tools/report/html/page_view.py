# SPDX-License-Identifier: MIT
"""An HTML report as its reader meets it, in headless Chromium."""

import subprocess

import chromium
from chromium import BACKSPACE, ENTER, TAB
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
    counters[0] |= {"group": name, "name": name, "description": name, "unit": "<img>"}
    gauges = [{"group": name, "name": name, "value": seq}]
    events = [{"name": name, "status": "scaled", "why": name, "total": 2, "delta": 1}]
    scopes = [scope("jit/" + name, 1, block(name, 2, 1), file=name)]
    return [
        dump(seq, *counters, gauges=gauges, events=events, scopes=scopes),
        dump(seq, reason="window", window=name),
        profile(function(name, 1, 2, target=name), program=name, mode=name),
    ]


class Page(chromium.PageCase):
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
        self.browser.press(BACKSPACE * 8)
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
            self.assertEqual(self.browser.texts(NAMES + " bdi")[:2], [name, name])
            sections = self.browser.texts("section:not(#rates)")
            self.assertEqual([name in text for text in sections], [True] * 10)
            self.assert_charts(5)

    def test_it_says_what_it_hid_and_fits_a_phone(self) -> None:
        self.show(page_of(*past_every_limit(4095)), width=360)
        self.assertRegex(self.browser.texts(".warning")[0], r"Not shown: \d+ smaller")
        self.assertEqual(len(self.browser.texts("section > .warning")), 11)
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

    def test_shares_under_a_filter_are_of_the_whole(self) -> None:
        totals = {"cons": 923, "fixed:a": 76, "fixed:b": 1}
        cells = [
            cell("g/f", "family", k, i, n) for i, (k, n) in enumerate(totals.items())
        ]
        scopes = [scope("jit/s", 1, block("fixed", 1, 1), block("other", 3, 2))]
        one = dump(1, *cells, cell("g/other", "family", "x", 0, 5), scopes=scopes)
        for flags in ["--filter=*fixed*"], ["--filter=*fixed*", "--merge"]:
            page = page_of(one | {"reason": "exit"}, flags=flags)
            for _ in self.on_desk_and_phone(page):
                self.assertIn("Filter*fixed*", self.browser.texts(".facts div"))
                self.assertEqual(
                    self.browser.texts("#families .note, #families td"),
                    ["1,000 in all, of which the filter selects 7.7%"]
                    + ["fixed:a", "76", "7.6%", "fixed:b", "1", "0.1%"]
                    + ["1 outside the filter *fixed*", "923", "92.3%"],
                )
                shares = self.browser.texts("[data-title=Share]")
                self.assertEqual(shares, ["25.0%", "25.0%", "7.6%", "0.1%"])
                self.assertEqual(self.browser.texts(".warning"), [])

    def test_dumps_that_were_filtered_claim_no_whole(self) -> None:
        notes = [{"name": "filter", "text": "*x*"}]
        self.show(page_of(dump(1, cell("g/f", "family", "x", 0, 5), notes=notes)))
        self.assertIn("with the filter *x*", self.browser.texts(".warning")[0])
        said = self.browser.texts("#families .note")
        self.assertEqual(said, ["5 in the filtered dumps"])

    def test_units_and_descriptions(self) -> None:
        def at(seq: int) -> Object:
            heap = {"group": "g", "name": "heap", "value": 3 << 19, "unit": "bytes"}
            return dump(
                seq,
                counter("g/pause_ns", seq * 322_600_000, 322_600_000),
                counter("g/idle", seq * 2, 2, unit="seconds", description="no work"),
                counter("g/stops", seq * 7, 7),
                gauges=[heap | {"description": "in use"}],
            )

        self.show(page_of(at(1), at(2)))
        self.assertEqual(
            self.browser.texts("#counters td:nth-child(-n+5):not(:first-child)"),
            ["idleno work", "4 s 4 seconds", "100.0%", "2 s/s"]
            + ["pause_ns", "645 ms 645,200,000 ns", "100.0%", "323 ms/s"]
            + ["stops", "14", "100.0%", "7/s"],
        )
        legends = self.browser.texts("#rates h4, #rates ul")
        self.assertEqual(legends, ["Counts", "g/stops", "Times", "g/pause_nsg/idle"])
        gauge = self.browser.texts("#gauges td")[:2]
        self.assertEqual(gauge, ["g/heapin use", "1.5 MiB 1,572,864 bytes"])
        labels = self.chart("#gauges", "chart.scales.y.ticks.map(t => t.label)")
        self.assertEqual(labels[:4], ["0 B", "512 KiB", "1 MiB", "1.5 MiB"])

    def test_what_was_run_and_what_it_took(self) -> None:
        def run(repeat: int, *more: tuple[str, str]) -> Object:
            said = ("command", "./vm '<b>'"), ("benchmark", "fib"), ("tag", "commit=a1")
            notes = [*said, ("tag", "os=x"), ("repeat", str(repeat)), *more]
            return dump(
                1,
                counter("g/a", 1),
                pid=0,
                reason="exit",
                process=f"run{repeat}",
                ns=repeat * 60_000_000,
                cpu_ns=repeat * 50_000_000,
                peak_bytes=repeat << 20,
                notes=[{"name": name, "text": text} for name, text in notes],
            )

        common = ["fib", "./vm '<b>'", "commit=a1, os=x"]
        self.show(page_of(run(1)))
        facts = self.browser.texts(".facts dd")
        self.assertEqual(facts[2:8], [*common, "60 ms", "50 ms", "1 MiB"])
        self.assertEqual(self.browser.texts(".warning"), [])
        self.show(page_of(run(1), run(2, ("failed", "exit status 3"))))
        self.assertEqual(
            self.browser.texts("#runs tr:last-child td"),
            [*common, "2", "120 ms", "100 ms", "2 MiB", "failed exit status 3"],
        )
        self.assertNotIn("CPU time", self.browser.texts(".facts dt"))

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
    chromium.main()

# SPDX-License-Identifier: MIT
"""Zooming in time, and the tails of histograms, in headless Chromium."""

import random
from typing import Any

import chromium
from chromium import ESCAPE, RIGHT
from pages import at_rates, cell, distribution, dump, page_of

SPAN = "[chart.scales.x.min, chart.scales.x.max]"
# The highest value on the axis at which the first line's colour is painted.
PAINTED_TOP = """(({ data, width }) => chart.scales.y.getValueForPixel(data.findIndex(
    (red, i) => i % 4 === 0 && Math.abs(red - 0x3b) < 9 && data[i + 2] > 0xd0 &&
        data[i + 3] > 99) / 4 / width
))(chart.ctx.getImageData(0, 0, chart.width, chart.height))"""
HEIGHTS = "chart.getDatasetMeta(0).data.map(bar => bar.height || 0)"


def burst_in_two_hours() -> bytes:
    rng = random.Random(1)
    rates = [rng.randint(900, 1100) for _ in range(7200)]
    rates[3600:3610] = [50_000] * 10
    gauges = [{"group": "g", "name": "heap", "value": 5}]
    return page_of(*at_rates(rates, gauges=gauges))


class Zoom(chromium.PageCase):
    page = burst_in_two_hours()

    def place(self, seconds: float) -> Any:
        return self.chart(
            "#rates",
            f"""(chart.canvas.scrollIntoView({{ block: "center" }}),
            (box => [box.x + chart.scales.x.getPixelForValue({seconds}), box.y + 90])(
                chart.canvas.getBoundingClientRect()))""",
        )

    def assert_span(self, start: float, end: float, within: float = 0) -> None:
        for section in "#rates", "#gauges":
            for got, wanted in zip(self.chart(section, SPAN), (start, end)):
                self.assertAlmostEqual(got, wanted, delta=within)

    def test_a_burst_has_its_height_and_the_pointer_finds_it(self) -> None:
        for _ in self.on_desk_and_phone(self.page):
            self.assertAlmostEqual(self.chart("#rates", PAINTED_TOP), 50_000, delta=999)
            self.browser.point(self.place(3605))
            said = self.chart(
                "#rates", "[chart.tooltip.title, chart.tooltip.body[0].lines]"
            )
            self.assertEqual(said, [["10 s from 1:00:00"], ["g/a: 50 k/s"]])

    def test_a_drag_zooms_every_chart_until_it_is_reset(self) -> None:
        for width in self.on_desk_and_phone(self.page):
            by = "mouse" if width > 390 else "touch"
            self.browser.point(self.place(3000), self.place(4200), by=by)
            self.assert_span(3000, 4200, within=30)
            self.browser.point(self.place(3700), self.place(3500), by=by)
            self.browser.go("refresh")
            self.assert_span(3500, 3700, within=6)
            self.assertAlmostEqual(self.chart("#rates", PAINTED_TOP), 50_000, delta=999)
            labels = self.chart("#rates", "chart.scales.x.ticks.map(t => t.label)")
            self.assertIn("1:00:00", labels)
            self.browser.go("back")
            self.assert_span(3000, 4200, within=30)
            self.browser.click("#rates .reset")
            self.assert_span(0, 7200)
            self.assertNotIn("zoom", self.browser.address())

    def test_zooming_shows_each_dump_on_an_axis_that_fits(self) -> None:
        self.show(self.page, view="#rates?zoom=100-160")
        self.assertLess(self.chart("#rates", "chart.scales.y.max"), 1500)
        levels = self.chart("#rates", "chart.data.datasets[0].data.length / 2")
        self.assertGreater(levels, 55)

    def test_keys_zoom_and_a_click_does_not(self) -> None:
        self.show(self.page)
        self.browser.click("#rates canvas")
        self.assert_span(0, 7200)
        self.browser.press("+" + RIGHT * 5)
        self.assert_span(3600, 7200)
        self.browser.press(ESCAPE)
        self.assert_span(0, 7200)


class Histograms(chromium.PageCase):
    def test_a_tail_can_be_read_and_has_units(self) -> None:
        counts = {65_536: 2_400_000, 300_000: 900, 600_000: 4, 1_200_000: 1}
        page = page_of(dump(1, *distribution("g/pause_ns", counts, bits=0)))
        for _ in self.on_desk_and_phone(page):
            tall, empty, *tail = self.chart("#histograms", HEIGHTS)
            self.assertEqual(empty, 0)
            for higher, lower in zip([tall, *tail], [*tail, 0]):
                self.assertGreater(higher, lower + 5)
            self.assertEqual(
                self.chart("#histograms", "chart.data.labels"),
                ["65.5 µs", "131 µs", "262 µs", "524 µs", "1.05 ms"],
            )
            self.assertEqual(
                self.browser.texts("#histograms dd"),
                ["2,400,905", "65.6 µs", *["≈ 98.3 µs"] * 3, "≈ 1.57 ms"],
            )
            self.browser.click("#histograms summary")
            self.assertEqual(
                self.browser.texts("[open] tr:nth-child(4) td"),
                ["524 µs to 1.05 ms", "4", "<0.1%", ">99.9%"],
            )

    def test_quantiles_of_distributions_and_of_windows(self) -> None:
        counts = {93_000: 80, 500_000: 15, 9_000_000: 4, 13_600_000: 1}
        windows = [
            dump(1, reason="window", window="gc", interval_ns=ns)
            for ns, n in counts.items()
            for _ in range(n)
        ]
        page = page_of(dump(1, *distribution("g/pause_ns", counts)), *windows)
        figures = ["100", "645 µs", "93.2 µs", "504 µs", "9.04 ms"]
        for _ in self.on_desk_and_phone(page):
            self.assertEqual(
                self.browser.texts("#histograms dd"), [*figures, "13.5 ms"]
            )
            self.assertEqual(self.browser.texts("#windows dd"), [*figures, "13.6 ms"])
            for section in "#histograms", "#windows":
                bars = self.chart(section, "chart.data.datasets[0].data")
                self.assertEqual([n for n in bars if n], list(counts.values()))

    def test_a_histogram_with_no_sum_has_a_rough_mean(self) -> None:
        self.show(page_of(dump(1, cell("g/h", "histogram", "4..7", 4, 9))))
        self.assertEqual(self.browser.texts("#histograms dd")[:2], ["9", "≈ 6"])


if __name__ == "__main__":
    chromium.main()

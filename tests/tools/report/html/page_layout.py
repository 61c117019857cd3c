# SPDX-License-Identifier: MIT
"""The page on a phone, in both themes and on paper, in headless Chromium."""

import chromium
from pages import Object, block, counter, distribution, dump, function, page_of
from pages import profile, scope

WHY = (
    "this machine exposes no hardware PMU; in a VM, turn its virtual PMU on, "
    "or use software events such as task-clock, which count in the kernel"
)
TARGET = "a_namespace::and_a_template<of_something_long>::called_through_it" * 3
A4_PIXELS = 794

# The texts of what clips its content, or lies off the edge of its card.
CUT_OFF = """return [...document.querySelectorAll("main *")].filter(node => {
    const box = node.getBoundingClientRect();
    const edge = (node.closest(".card") || document.body).getBoundingClientRect();
    const clips = getComputedStyle(node).overflow !== "visible" || node.matches("td");
    return box.width && (box.right > edge.right + 1 || clips &&
        (node.scrollWidth > node.clientWidth + 1 ||
            node.scrollHeight > node.clientHeight + 2));
}).map(node => node.textContent)"""
# Of each chart, the commonest colour that is painted left of its plot.
LABELS = """() => Object.values(Chart.instances).map(chart => {
    const width = Math.floor(chart.chartArea.left) - 9;
    const copy = new OffscreenCanvas(width, chart.height).getContext("2d");
    copy.drawImage(chart.canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, chart.height);
    const seen = new Map();
    for (let i = 0; i < data.length; i += 4)
        if (data[i + 3] > 200)
            seen.set(data[i], (seen.get(data[i]) || 0) + 1);
    return [...seen].sort((a, b) => b[1] - a[1])[0][0];
})"""
LIGHT, DARK = 0x5D, 0x98  # the red of faint text
# It is added after the page's own listener, and so sees what is printed.
ON_PAPER = f"""matchMedia("print").addEventListener("change", ({{ matches }}) => {{
    if (matches)
        window.printed = {{ labels: ({LABELS})(), width: document.body.scrollWidth,
            charts: Object.values(Chart.instances).map(
                chart => chart.width - chart.canvas.parentNode.clientWidth),
            cut: (() => {{ {CUT_OFF} }})() }};
}})"""


def at(seq: int) -> Object:
    events = [
        {"name": "cycles", "status": "unavailable", "why": WHY},
        {"name": "cpu/event=0x3c,umask=1/u", "status": "scaled", "why": WHY}
        | {"total": seq * 10**15, "delta": 10**15},
    ]
    return dump(
        seq,
        counter("gc/" + "long_name_" * 9, seq * 10**17, 10**17, description=WHY),
        counter("gc/copied_words", seq * 10**15, 10**15),
        *distribution("gc/pause_ns", {90_000: 5000, 9_000_000: 3}),
        events=events,
        gauges=[{"group": "gc", "name": "heap_bytes", "value": seq << 40}],
        scopes=[scope("jit/" + TARGET, 1, block(TARGET, 5, 1), file="src/" * 30)],
    )


class Layout(chromium.PageCase):
    page = page_of(
        at(1),
        at(2),
        *[dump(2, reason="window", window=TARGET)] * 2,
        profile(function(TARGET, 5, 2, target=TARGET)),
    )

    def assert_labels(self, reds: list[int], wanted: int) -> None:
        self.assertEqual([abs(red - wanted) < 3 for red in reds], [True] * 5, reds)

    def test_no_text_is_cut_off(self) -> None:
        for width in 1280, 920, 390, 320:
            self.show(self.page, width, "#?histogram1=open")
            self.assertIn(WHY, self.browser.texts("#events bdi"))
            self.assertIn(TARGET, self.browser.texts("[data-title=Targets]")[0])
            self.assertEqual(self.browser.run(CUT_OFF), [], width)
            self.assertLessEqual(
                self.browser.run("return document.body.scrollWidth"), width
            )

    def test_very_long_text_has_a_button_that_shows_it_all(self) -> None:
        events = [{"name": "cycles", "status": "unavailable", "why": WHY * 9}]
        for _ in self.on_desk_and_phone(page_of(dump(1, events=events))):
            self.assertEqual(self.browser.run(CUT_OFF), [WHY * 9])
            self.browser.click("#events .unfold")
            self.assertEqual(self.browser.run(CUT_OFF), [])

    def test_charts_follow_a_change_of_theme(self) -> None:
        for _ in self.on_desk_and_phone(self.page):
            for theme, red in ("dark", DARK), ("light", LIGHT):
                self.browser.theme(theme)
                self.assert_labels(self.browser.run(f"return ({LABELS})()"), red)

    def test_charts_fit_the_paper_in_dark_ink(self) -> None:
        self.browser.theme("dark")
        self.addCleanup(self.browser.theme, "light")
        for _ in self.on_desk_and_phone(self.page):
            self.browser.run(ON_PAPER)
            self.assertTrue(self.browser.print().startswith(b"%PDF"))
            printed = self.browser.run("return window.printed")
            self.assertLess(printed["width"], A4_PIXELS)
            self.assertEqual([abs(by) <= 1 for by in printed["charts"]], [True] * 5)
            self.assertEqual(printed["cut"], [])
            self.assert_labels(printed["labels"], LIGHT)
            self.browser.settle()
            self.assert_labels(self.browser.run(f"return ({LABELS})()"), DARK)


if __name__ == "__main__":
    chromium.main()

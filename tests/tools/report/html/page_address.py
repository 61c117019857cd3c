# SPDX-License-Identifier: MIT
"""Filters, and the view that the address keeps, in headless Chromium."""

import json
from typing import Any
from urllib.parse import quote

import chromium
from chromium import TAB
from pages import Object, as_lines, block, counter, dump, page_of, report, scope

# What the controls say, and what the page shows.
VIEW = """const all = selector => [...document.querySelectorAll(selector)];
const chart = Chart.getChart(document.querySelector("#rates canvas"));
return {
    inputs: all("input").map(input => [input.value, input.checked]),
    sorted: all("#counters [aria-sort]").map(th => th.textContent + " " + th.ariaSort),
    names: all("#counters [data-title=Name]").map(td => td.textContent),
    open: all("details").map(details => details.open),
    lines: chart.data.datasets.map(line => line.label),
    scale: chart.scales.y.type,
}"""
TOP = (
    "return Math.abs(document.querySelector(arguments[0]).getBoundingClientRect().top)"
)


def at(seq: int) -> Object:
    names = [f"{group}/n{i}" for group in ("gc", "jit") for i in range(1, 40)]
    counters = (counter(name, seq * (i + 1), i + 1) for i, name in enumerate(names))
    return dump(seq, *counters, scopes=[scope("jit/f", 1, block("b", 1, 1))])


class Address(chromium.PageCase):
    page = page_of(at(1), at(2))

    def view(self) -> Any:
        return self.browser.run(VIEW)

    def type(self, selector: str, keys: str) -> None:
        self.browser.click(selector)
        self.browser.press(keys + TAB)

    def test_reload_a_link_back_and_forward_keep_the_view(self) -> None:
        for width in self.on_desk_and_phone(self.page):
            views = [self.view()]
            for selector, keys in (
                ("#rates [type=search]", "n7"),
                ("#rates [type=checkbox]", ""),
                ("#scopes summary", ""),
                ("#counters input", "gc/* -n2&=#?%"),
                ("#counters th:nth-child(2) button", ""),
                ("#counters .more", ""),
            ):
                self.type(selector, keys)
                self.assertNotIn(self.view(), views)
                views.append(self.view())
            self.assertEqual(views[-1]["names"], [f"n{i}" for i in range(1, 40)])
            self.assertEqual(views[-1]["lines"], ["jit/n7", "gc/n7"])
            self.browser.go("refresh")
            for where, passed in ("back", views[-2::-1]), ("forward", views[1:]):
                for view in passed:
                    self.browser.go(where)
                    self.assertEqual(self.view(), view)
            self.browser.open(self.browser.address(), width)
            self.assertEqual(self.view(), views[-1])
            self.assertLess(self.browser.run(TOP, "#counters"), 1)

    def test_links_to_sections_keep_the_view(self) -> None:
        self.show(self.page, view="#?counters.sort=Name")
        before = self.view()
        for _ in range(2):
            self.browser.click("nav a:last-child")
            self.assertLess(self.browser.run(TOP, "#counters"), 1)
        self.assertEqual((self.view(), before["sorted"]), (before, ["Name ascending"]))
        self.assertTrue(self.browser.address().endswith("#counters?counters.sort=Name"))

    def test_an_edited_address_is_followed_and_nonsense_is_not(self) -> None:
        self.show(self.page)
        plain = self.view()
        self.browser.call("/url", url=self.path.as_uri() + "#x?counters.filter=gc/n39")
        self.browser.settle()
        self.assertEqual(self.view()["names"], ["n39"])
        for view in "#%?%=%", "#?zoom=9-x&counters.sort=no&counters.rows=-1&scopes1=z":
            self.show(self.page, view=view)
            self.assertEqual(self.view(), plain)


class Filters(chromium.PageCase):
    rows = [
        counter("gc/copied", 9, label="cons"),
        counter("gc/copied", 8, label="fixed:a,b"),
        counter("gc/debug é", 7),
        counter("gc/op*", 6),
        counter("jit/gc/calls", 5),
        counter("jit/trace 17", 4),
        counter("jit/" + "a" * 4000, 3),
    ]

    def found(self, query: str) -> list[int]:
        view = "#?counters.filter=" + quote(query)
        self.browser.call("/url", url=self.path.as_uri() + view)
        self.browser.settle()
        return [int(n) for n in self.browser.texts("[data-title=Total]")]

    def test_globs_select_what_the_flag_does(self) -> None:
        self.show(page_of(dump(1, *self.rows)))
        for query in (
            "gc/*",
            "gc/*,-gc/debug*",
            "*fixed*, jit/t*",
            "-gc/*",
            "j?t",
            "gc/copied[cons]",
            r"gc/copied[fixed:a\,b]",
            "gc/copied/c*",
            "gc/[c-d]*",
            "gc/[!c]*",
            "gc/[]o]*",
            "*[[:digit:]]",
            r"*\*",
            "jit/trace 1*",
            "jit/*,-jit/trace 1*",
            "gc/[z-a]*",
            "gc/[*",
            "*a" * 30 + "*b",
        ):
            data = as_lines(dump(1, *self.rows))
            result = report("--format=json", f"--filter={query}", "-", data=data)
            wanted = [row["total"] for row in json.loads(result.stdout)["counters"]]
            self.assertEqual(self.found(query), wanted, query)

    def test_words_and_globs_mix(self) -> None:
        for _ in self.on_desk_and_phone(page_of(dump(1, *self.rows))):
            self.browser.click("#counters input")
            self.browser.press("gc/*")
            self.assertEqual(self.browser.texts("[data-title=Total]"), list("9876"))
            self.assertEqual(self.found("GC/* copied -cons"), [8])
            self.assertEqual(self.found("trace 17, É"), [7, 4])
            self.assertEqual(self.found("-gc -aaa"), [4])


if __name__ == "__main__":
    chromium.main()

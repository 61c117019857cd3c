# SPDX-License-Identifier: MIT
"""benchctr top FILE, with dumps whose rates are known."""

import json
import re
import signal
from typing import Any

from pane import Case, main

Object = dict[str, Any]
START_MS = 1_700_000_000_000
COLOUR = r"\x1b\[(\d+;)*3[0-7]m"


def counter(path: str, total: int, delta: int, **more: Any) -> Object:
    group, name = path.split("/", 1)
    return {"group": group, "name": name, "total": total, "delta": delta} | more


def dump(pid: int, seq: int, *counters: Object, late_ms: int = 0, **more: Any) -> str:
    """Each covers two seconds."""
    fields = {
        "schema": 1,
        "seq": seq,
        "reason": "interval",
        "pid": pid,
        "process": f"p{pid}at{late_ms}",
        "time_ms": START_MS + late_ms + 2000 * seq,
        "elapsed_ns": 2_000_000_000 * seq,
        "interval_ns": 2_000_000_000,
        "counters": counters,
    }
    return json.dumps(fields | more) + "\n"


class Files(Case):
    def write(self, text: str, mode: str = "a") -> None:
        with open(self.folder / "dumps", mode, encoding="utf-8") as file:
            file.write(text)

    def test_sums_over_processes(self) -> None:
        def heap(value: int) -> list[Object]:
            return [{"group": "gc", "name": "heap", "value": value}]

        lacking = {"name": "cycles", "status": "unavailable", "why": "no PMU"}
        first = [lacking, {"name": "faults", "status": "unavailable"}]
        second = [
            lacking,
            {"name": "faults", "status": "ok", "total": 9, "delta": 4},
            {"name": "misses", "status": "scaled", "total": 5, "delta": 1},
        ]
        cells = [
            counter("vm/op", 9, 6, label="add"),
            counter("vm/op", 2**64 - 1, 2, label="mul", inexact=True),
        ]
        # One that fell silent, one that ended, and then two at once with its pid.
        # Two of the dumps come a second time.
        self.write(
            dump(4, 1, counter("vm/calls", 1, 1), late_ms=-60_000, gauges=heap(900))
            + dump(1, 1, counter("vm/calls", 20, 20), reason="exit", gauges=heap(80))
            + dump(1, 1, counter("vm/calls", 100, 100), late_ms=500)
            + dump(1, 1, counter("vm/calls", 1000, 1000), late_ms=900)
            + dump(1, 2, counter("vm/calls", 300, 200), late_ms=500, events=first)
            + dump(1, 3, counter("vm/calls", 77, 77), reason="window", window="gc")
            + dump(1, 2, counter("vm/calls", 4000, 3000), late_ms=900, gauges=heap(-5))
            + dump(1, 1, counter("vm/calls", 20, 20), reason="exit", gauges=heap(80))
            + dump(1, 1, counter("vm/calls", 100, 100), late_ms=500)
            + dump(2, 2, *cells, events=second, gauges=heap(2))
        )
        self.start("top dumps")
        self.shows(
            "last dump .* ago",
            "3 running, 1 silent, 1 ended",
            r"^ +2 +9 +~faults  \(partial\)",
            r"^ +0.50 +5 +~misses  \(scaled\)",
            r"^ +n/a +n/a +cycles  \(unavailable\)  no PMU",
            r"^ +-3 +gc/heap  \(gauge\)",
            r"^ +1.60k +4,321 +100.0% █{10} +vm/calls$",
            r"^ +3 +9 +75.0% .* vm/op\[add\]",
            r"^ +1 +18,446,744,073,709,551,615 +25.0% .*~vm/op\[mul\]  \(inexact\)",
        )
        self.assertRegex(self.tmux("capture-pane", "-pe"), COLOUR)
        self.keys("t")
        self.shows("BENCHCTR_THREADS=1")
        self.keys("q")
        self.ends(0, "Totals of 5 processes", "n/a  cycles", "4,321  vm/calls")

    def test_a_gauge_goes_with_its_process(self) -> None:
        size = [{"group": "gc", "name": "heap", "value": 80}]
        self.write(dump(1, 1, counter("vm/calls", 1, 1), reason="exit", gauges=size))
        self.start("top dumps")
        self.shows(r"^ +80 +gc/heap")
        self.write(dump(2, 1, counter("vm/calls", 1, 1)))
        self.shows(r"^ +0 +gc/heap")

    def test_keys_and_sizes(self) -> None:
        rows = [counter(f"g/c{n}", 1000 - n, 2 * n) for n in range(1, 61)]
        wide = counter("字/" + "漢字" * 40 + "\u202eend", 1, 0)
        self.write(dump(1, 1, *rows, wide))
        self.start("NO_COLOR=1 LC_ALL=C top dumps")
        self.shows("rows 1-20 of 61  by rate", "g/c60$", "g/c41\nq quit")
        self.assertNotRegex(self.tmux("capture-pane", "-pe"), COLOUR)
        self.keys("NPage", "Down")
        self.shows("rows 22-41 ", "NAME\n.* g/c39$")
        self.keys("End", "Down")
        self.shows("rows 42-61 ", " 字/(漢字)+漢?\nq quit")
        self.keys(*["Right"] * 18)
        self.shows(r"漢字\?end$")
        self.keys("Home", "s")
        self.shows("by total", "NAME\n.* g/c1$")
        self.keys("s", "r")
        self.shows("by name, reversed", "字/", "g/c60$", "g/c59$")
        self.keys("s", "/", "C5é", "BSpace")
        self.shows("of 11 ", "g/c59$", "g/c5$", "^/C5 ")
        self.keys("C-u", "*/c?", "Enter")
        self.shows("of 9 ", "g/c9$", "^q quit")
        self.keys("/", "C-u", "g/c1?, c2,- g/c2?,-", "Enter")
        self.shows("of 11 ", "g/c19$", "g/c10$", "g/c2$", "^q quit")
        self.keys("/", "C-u", "qq", "Enter")
        self.shows("Nothing matches")
        self.keys("Escape")
        self.shows("of 61 ")
        self.keys("?")
        self.shows("reverse the order")
        self.keys("?")

        self.resize(30, 8)
        self.shows("^ RATE/s +NAME$", "g/c57\nq quit", without="TOTAL")
        self.resize(1, 1)
        self.keys("Down", "?", "?", "/", "Enter")
        self.shows(r"\A\n\Z")
        self.resize(12, 2)
        self.shows(r"\A NAME\n g/c60\n\Z")
        self.resize(140, 40)
        self.shows("rows 1-36 of 61", "TOTAL", "g/c25\nq quit", "\n\\Z")

        self.keys("p")
        self.shows("PAUSED")
        self.write(dump(1, 2, counter("g/new", 5, 5)))
        # The file is read between any two frames.
        for order in "total", "name", "rate":
            self.keys("s")
            self.shows(f"of 61  by {order}")
        self.keys("p")
        self.shows("g/new", without="PAUSED")

    def test_a_file_that_comes_grows_and_goes(self) -> None:
        self.start("top dumps")
        self.shows("does not exist yet")
        second = dump(1, 2, counter("a/b", 22, 0), counter("a/c", 1, 0))
        cut = second.index("}") + 1
        self.write(dump(1, 1, counter("a/b", 11, 0)) + second[:20])
        self.shows(" 11 .* a/b")
        self.write(second[20:cut])
        self.keys("r")
        self.shows("reversed")
        self.write(second[cut:])
        self.shows(" 22 .* a/b")
        # Written over, with more than it had.
        longer = dump(2, 1, counter("a/" + "x" * 900, 33, 0))
        self.write(longer, "r+")
        self.shows(" 33 .* a/xxx", without="a/b")
        self.write("", "w")
        self.shows("Waiting for a whole dump")
        (self.folder / "dumps").rename(self.folder / "old")
        self.write("\ufeff" + dump(3, 1, counter("a/rotated", 44, 0)).rstrip())
        self.shows(" 44 .* a/rotated")
        self.write("\r\n" + second[:30])
        self.keys("r")
        self.shows("by rate$")
        self.signal(signal.SIGTERM)
        self.ends(143, "cut off", "Totals of 1 process ", "44  a/rotated")

    def test_standard_input(self) -> None:
        self.write(dump(1, 1, *(counter(f"g/c{n}", n, 0) for n in range(1, 1003))))
        self.start("cat dumps | top -s total -f c100 -")
        self.shows("no more input", "of 4  by total", "g/c1002")
        self.keys("q")
        self.ends(0, r"exit\):\n +3  g/c3\n", "1,002  g/c1002\n  and 2 smaller")

    def test_csv_through_a_named_pipe(self) -> None:
        self.write("".join(dump(1, n, counter("a/b", 11 * n, 8)) for n in (1, 2)))
        self.start('mkfifo pipe; "$TOP" report --format csv dumps >pipe & top pipe')
        self.shows("^ +4 +11 .* a/b")
        self.keys("q")
        self.ends(0, "22  a/b")

    def test_a_crash_restores_the_terminal(self) -> None:
        self.start("ulimit -c 0; top dumps")
        self.shows("q quit")
        self.signal(signal.SIGABRT)
        self.ends(134)

    def test_repeats_are_said_to_be_summed(self) -> None:
        self.write(dump(0, 1, counter("a/b", 5, 5), reason="exit", process=None) * 3)
        self.start("top dumps")
        self.shows("sum of 3 runs")
        self.keys("q")
        self.ends(0, "the sum is of 3 runs")

    def test_bad_input(self) -> None:
        good = dump(1, 1, counter("a/b", 5, 5))
        for text, phrase in (
            ("hello\n", "standard input:1: not a"),
            (good + dump(1, 2, schema=2), "input:2: .*schema 2(?s:.*)5  a/b"),
            (dump(1, 1, counter("a/\x1b[2J", 1, 1)), "input:1: .*control"),
            (dump(1, 1, reason="window", window="gc"), "only windows"),
            ("", "no whole dump"),
        ):
            self.write(text, "w")
            self.start("cat dumps | top -")
            self.ends(1, phrase)
        self.start("top .")
        self.ends(1, "Is a directory")
        self.start("top -")
        self.ends(2, "standard input is the terminal")
        self.start("top missing")
        self.shows("does not exist yet")
        self.keys("q")
        self.ends(1, re.escape("missing: the file never appeared"))


if __name__ == "__main__":
    main()

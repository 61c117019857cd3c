#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""benchctr diff."""

import csv
import os
import pty
import statistics
import subprocess
import unittest
from typing import Iterable

from samples import COMMAND, ENVIRONMENT, MAX, FileCase, Object, Result, counter
from samples import event, execute, gauge, objects, process, run


def repeats(values: Iterable[int]) -> str:
    return "".join(run(counter("a/x", value)) for value in values)


def one(**totals: int) -> str:
    return run(*(counter(f"a/{name}", total) for name, total in totals.items()))


class Diff(FileCase):
    def diff(self, old: str, new: str, *flags: str) -> Result:
        return execute(COMMAND, "diff", *flags, self.file("old", old), "-", data=new)

    def rows(self, old: str, new: str, *flags: str) -> list[Object]:
        result = self.succeeds(self.diff(old, new, "--format=json", *flags))
        return [row for row in objects(result.stdout) if row["kind"] != "run"]

    def cannot_read(self, result: Result, phrase: str) -> None:
        self.assertEqual(result.returncode, 3)
        self.assertIn(phrase, result.stderr)

    def test_changes_come_largest_first(self) -> None:
        old = one(same=5, up=200, down=1000, gone=30, huge=MAX - 1, zero=0)
        new = one(same=5, up=250, down=900, born=40, huge=MAX, zero=2)
        keys = "name", "old", "new", "change", "percent", "verdict"
        for text in old, self.convert(old, "csv"):
            self.assertEqual(
                [tuple(row[key] for key in keys) for row in self.rows(text, new)],
                [
                    ("down", 1000, 900, -100, -10, "changed"),
                    ("up", 200, 250, 50, 25, "changed"),
                    ("born", None, 40, 40, None, "new"),
                    ("gone", 30, None, -30, -100, "vanished"),
                    ("zero", 0, 2, 2, None, "changed"),
                    ("huge", MAX - 1, MAX, 1, 50, "changed"),
                    ("same", 5, 5, 0, 0, "same"),
                ],
            )

    def test_the_table(self) -> None:
        old = one(x=99, same=1, gone=3) + one(x=101, same=1, gone=3)
        new = one(x=199, same=1) + one(x=202, same=1)
        self.assertEqual(
            self.diff(old, new, "--threshold=5").stdout.splitlines()[1:],
            [
                "new: standard input, 2 runs",
                "",
                "old           new         change   percent            counter",
                "100  ±1.4%  200.5  ±1.1%  +100.5  +100.50%     FAILS  a/x",
                "  3  ±0.0%      -             -3  -100.00%  vanished  a/gone",
                "",
                "old           new         change   percent            run",
                "1 s  ±0.0%    1 s  ±0.0%    0 ns    +0.00%            run/wall_time"
                " (not gated)",
                "",
                "1 of 3 unchanged; --all shows them",
            ],
        )

    def test_processes_are_summed_unless_they_are_repeats(self) -> None:
        data = process(1, 1, counter("a/x", 1))
        data += process(1, 2, counter("a/x", 10), reason="exit")
        data += process(2, 1, counter("a/x", 30), reason="exit")
        for flags, wanted in ((), (40, 1)), (("--separate-runs",), (20, 2)):
            (row,) = self.rows(data, one(x=1), *flags)
            self.assertEqual((row["old"], row["old_runs"]), wanted)
        more = data + data.replace("at0", "at9")
        self.assertIn("give --separate-runs", self.diff(data, more).stderr)
        self.cannot_read(self.diff(data + one(x=1), data), "old:4: the file mixes")

    def test_an_unfinished_repeat_is_left_out(self) -> None:
        early = process(0, 1, counter("a/x", 1))
        data = early + process(0, 2, counter("a/x", 10), reason="exit") + early
        self.assertEqual(self.rows(data, data)[0]["old"], 10)
        self.assertIn("1 run(s) with no exit dump", self.diff(data, data).stderr)

    def test_the_spread(self) -> None:
        values = [MAX - 9, MAX, MAX - 3]
        (row,) = self.rows(repeats(values), one(x=6) + run() + run())
        self.assertEqual((row["old"], row["new"]), (MAX - 3, 0))
        self.assertAlmostEqual(row["old_deviation"], statistics.stdev(values), 6)
        self.assertAlmostEqual(row["new_deviation"], statistics.stdev([6, 0, 0]), 6)

    def test_the_threshold(self) -> None:
        for new, flags, status in [
            (one(x=1007), "0.7%", 0),
            (one(x=1008), "0.7%", 1),
            (one(x=1), "5", 0),
            (one(x=950), "-5", 0),
            (one(x=949), "-5 --threshold=5", 1),
            (one(x=1000, y=1), "500", 1),
            (one(x=1000, y=1), "500 --filter=-a/y", 0),
            (one(x=1000), "5 --filter=typo", 1),
            (one(x=1000), "5,5", 2),
            (one(x=1000), "nan", 2),
        ]:
            result = self.diff(one(x=1000), new, "--threshold", *flags.split())
            self.assertEqual(result.returncode, status, (new, flags))

    def test_filters_add_up(self) -> None:
        data = one(x=1, y=1, z=1)
        rows = self.rows(data, data, "--filter=a/x", "--filter=a/z")
        self.assertEqual([(r["schema"], r["name"]) for r in rows], [(1, "x"), (1, "z")])

    def test_a_glob_that_selects_nothing_fails_a_threshold(self) -> None:
        cell = counter("gc/copied", 1, label="cons")
        data = run(counter("a/x,y", 1), cell, events=[event("cycles", 1)])
        flags = r"--filter= a/x\,y ,events/cycles,-typo", "--filter=gc/copied[c*]"
        result = self.diff(data, data, "--threshold=1", *flags)
        self.fails(result, '"gc/copied[c*]" selects nothing', "group/name/label")
        self.assertIn("warning", self.succeeds(self.diff(data, data, *flags)).stderr)
        flags = flags[0], "--filter=gc/copied/c*,gc/copied[cons]"
        self.assertEqual(self.diff(data, data, "--threshold=1", *flags).stderr, "")

    def test_addresses_are_compared_by_their_total(self) -> None:
        def site(base: int, total: int) -> str:
            def cell(label: str, total: int, **more: int) -> Object:
                return counter("a/f", total, label=label, cell="type_profile", **more)

            return run(
                cell(hex(base), total, key=base),
                cell(hex(base + 8), 20, key=base + 8),
                cell("(other)", 3, overflow=True),
                cell("Circle", 4, key=base + 16),
                cell("0x7", 5, key=7),
            )

        old, new = site(2**40, 100), site(2**41, 100)
        self.assertEqual(
            {row["label"]: (row["old"], row["new"]) for row in self.rows(old, new)},
            {"(unlabelled)": (123, 123), "Circle": (4, 4), "0x7": (5, 5)},
        )
        result = self.succeeds(self.diff(old, new, "--threshold=0"))
        self.assertIn("label callback", result.stderr)
        flags = "--threshold=0", "--filter=a/f/(unlabelled)"
        self.fails(self.diff(old, site(2**41, 101), *flags), "1 of 1 numbers")

    def test_an_unfinished_run_fails_a_threshold(self) -> None:
        whole = process(1, 1, counter("a/x", 9), reason="exit")
        for data in process(1, 1, counter("a/x", 9)), whole + whole[:40]:
            merged = [self.convert(data, to, "--merge") for to in ("json", "csv")]
            for text in data, *merged, merged[0] * 2, merged[0] + one(x=9):
                self.assertEqual(self.rows(whole, text)[0]["new"], 9)
                for sides in (whole, text), (text, whole):
                    self.fails(self.diff(*sides, "--threshold=2"), "did not finish")

    def test_an_extension_that_it_cannot_write(self) -> None:
        for name in "d.html", "d.PROM", "d.graal":
            flags = "-o", str(self.folder / name)
            self.assertEqual(self.diff(one(x=1), one(x=1), *flags).returncode, 2)
            self.assertFalse((self.folder / name).exists())
            self.succeeds(self.diff(one(x=1), one(x=1), *flags, "--format=csv"))

    def test_events_and_gauges(self) -> None:
        old = run(events=[event("a", 10), event("b", 10)], gauges=[gauge("n", -10)])
        new = run(
            events=[event("a", 20, "scaled"), event("b", None)], gauges=[gauge("n", -5)]
        )
        self.assertEqual(
            [(r["new"], r["percent"], r["new_status"]) for r in self.rows(old, new)],
            [(-5, 50, "ok"), (20, 100, "scaled"), (None, None, "unavailable")],
        )
        self.fails(self.diff(old, new, "--threshold=200"), "1 of 3")
        self.succeeds(self.diff(old, new, "--threshold=200", "--filter=-events/b"))
        self.fails(self.diff(new, new, "--threshold=1", "--filter=*/b"), "nothing")

    def test_names_stay_text(self) -> None:
        name = '=1+"2",\\\u202e'
        old, new = one(**{name: 1}), one(**{name: 2})
        self.assertEqual(self.rows(old, new)[0]["name"], name)
        self.assertIn('a/=1+"2",\\?\n', self.diff(old, new).stdout)
        row, _ = csv.DictReader(self.diff(old, new, "--format=csv").stdout.splitlines())
        self.assertEqual((row["name"], row["change"]), ("'" + name, "1"))

    def test_colour_only_on_a_terminal(self) -> None:
        files = self.file("old", one(x=1)), self.file("new", one(x=2))
        for no_colour in "", "1":
            reader, terminal = pty.openpty()
            variables = ENVIRONMENT | dict(TERM="xterm", NO_COLOR=no_colour)
            subprocess.run([COMMAND, "diff", *files], stdout=terminal, env=variables)
            shown = b""
            os.write(terminal, b"END")
            while b"END" not in shown:
                shown += os.read(reader, 4096)
            os.close(terminal)
            os.close(reader)
            self.assertEqual(b"\x1b[" in shown, not no_colour)
        self.assertNotIn("\x1b", execute(COMMAND, "diff", *files, TERM="xterm").stdout)


if __name__ == "__main__":
    unittest.main()

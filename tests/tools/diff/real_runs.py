#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The gate, on what benchctr stat measures of a real program."""

import unittest
from pathlib import Path

from samples import COMMAND, FileCase, execute, objects

SUBJECT = Path.cwd() / "tests/tools/diff/subject"
ADDRESS = 2**40


class Programs(FileCase):
    def measure(self, name, *runs):
        """The words come from a file, so that all the runs have one command."""
        words = self.file("words", "".join(f"{run}\n" for run in runs))
        script = 'set -- $(head -1 "$W"); sed -i 1d "$W"; exec "$0" "$@"'
        path = self.folder / name
        stat = COMMAND, "stat", "-r", len(runs), "-o", path
        self.succeeds(execute(*stat, "sh", "-c", script, SUBJECT, W=str(words)))
        return path

    def gate(self, old, new, *flags, suffix="json"):
        old, new = ([runs] if isinstance(runs, str) else runs for runs in (old, new))
        files = self.measure(f"old.{suffix}", *old), self.measure(f"new.{suffix}", *new)
        result = execute(
            COMMAND, "diff", "--threshold=2%", "--format=json", *flags, *files
        )
        self.rows = [row for row in objects(result.stdout) if row["kind"] != "run"]
        failing = [row["label"] or row["name"] for row in self.rows if row["fails"]]
        self.assertEqual(result.returncode, int(bool(failing)), result.stderr)
        return failing

    def test_a_wild_run_hides_no_rise(self):
        old = [f"counter 0 {n}" for n in (1000, 1001, 999, 1000, 1002)]
        new = [f"counter 0 {n}" for n in (9000, 1500, 1501, 1499, 1500)]
        self.assertEqual(self.gate(old, new), ["ops"])
        self.assertEqual(self.rows[0]["percent"], 50)

    def test_a_histogram_is_not_judged_by_bucket(self):
        old = "histogram 1050000 1000"
        for suffix in "json", "csv":
            slower = self.gate(old, "histogram 2090000 1000", suffix=suffix)
            self.assertEqual(slower, ["mean"])
        self.assertEqual(
            [(row["label"], row["unit"]) for row in self.rows],
            [("count", None)] + [(s, "ns") for s in "mean p50 p90 p99 max".split()],
        )
        self.assertEqual(self.gate(old, "histogram 500000 1000"), [])
        self.assertEqual(self.gate(old, "histogram 1050000 1030"), ["count"])

    def test_the_next_bucket_alone_is_no_rise(self):
        for kind in "histogram", "distribution":
            self.assertEqual(self.gate(f"{kind} 1023 500", f"{kind} 1024 500"), [])
            self.assertIn("bucket", self.rows[2]["reason"])

    def test_a_tail_gates_once_it_is_more_than_the_largest_value(self):
        def pauses(usual, n, long, m):
            return f"distribution {usual} {n} distribution {long} {m}"

        old = pauses(1000, 980, 5000, 20)
        self.assertEqual(self.gate(old, pauses(900, 980, 6000, 20)), ["p99"])
        self.assertEqual(self.gate(old, pauses(900, 999, 50000, 1)), [])
        old = pauses(1000, 49, 5000, 1)
        self.assertEqual(self.gate(old, pauses(900, 49, 6000, 1)), [])

    def test_a_filter_selects_a_statistic(self):
        old, new = "distribution 100 500", "distribution 200 500"
        self.assertEqual(self.gate(old, new, "--filter=gc/pause_ns[p99]"), ["p99"])
        self.assertEqual(self.gate(old, new, "--filter=-gc/*/p*"), ["mean"])

    def test_pauses_that_come_or_go(self):
        some, none = "counter 0 1 histogram 9 9", "counter 0 1"
        self.assertEqual(self.gate(some, none), [])
        self.assertEqual(self.gate(none, some), ["count"])

    def test_counts_move_between_cells_of_one_label(self):
        for kind, suffix, label in (
            ("callback", "json", "++ #95"),
            ("callback", "csv", "++ #95"),
            ("type", "json", "++ #0x5f"),
        ):
            moved = self.gate(f"{kind} 43 1000", f"{kind} 95 1000", suffix=suffix)
            self.assertEqual(moved, [label])

    def test_which_cell_counts_first_does_not_matter(self):
        for kind in "callback", "type":
            old = f"{kind} 43 10 {kind} 95 1000"
            self.assertEqual(self.gate(old, f"{kind} 95 1000 {kind} 43 10"), [])
            self.assertEqual(self.gate(old, f"{kind} 95 1000 fork {kind} 43 10"), [])
            self.assertEqual(len(self.gate(old, f"{kind} 95 10 {kind} 43 1000")), 1)

    def test_addresses_of_one_label_go_by_their_order(self):
        old = f"type {ADDRESS} 10 type {ADDRESS + 8} 1000"
        low, high = 2 * ADDRESS, 2 * ADDRESS + 8
        self.assertEqual(self.gate(old, f"type {high} 1000 type {low} 10"), [])
        self.assertEqual(self.gate(old, f"type {high} 10 type {low} 1000"), ["++"])

    def test_a_repeat_that_fails(self):
        old, new = (
            self.measure("old.json", *["counter 0 9"] * 3),
            self.folder / "n.json",
        )
        script = '"$0" counter 0 9; mkdir "$1"'
        stat = COMMAND, "stat", "-r", 3, "-o", new
        self.fails(execute(*stat, "sh", "-c", script, SUBJECT, self.folder / "once"))
        self.fails(execute(COMMAND, "diff", "--threshold=2", old, new), "of its 3 runs")

    def test_a_table_may_be_renumbered(self):
        self.assertEqual(self.gate("table 3 1000", "table 4 1000"), [])
        self.assertEqual(self.gate("table 3 1000", "table 4 1100"), ["add"])


if __name__ == "__main__":
    unittest.main()

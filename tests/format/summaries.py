#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Distributions, units and shares, in each format and across processes."""

import csv
import unittest

from common import counter, dump
from samples import FileCase, Object, execute, objects

TRUE = dict(p50=93000, p90=93000, p99=9000000, max=13600000)
SUM = 980 * 93000 + 19 * 9000000 + 13600000


def named(entries: list[Object], name: str) -> Object:
    return next(entry for entry in entries if entry["name"] == name)


class Summaries(FileCase):
    def dumps(self, *arguments: str, **variables: str) -> str:
        path = self.folder / "dumps.json"
        path.unlink(missing_ok=True)
        host = "tests/format/pauses_host"
        self.succeeds(execute(host, *arguments, BENCHCTR_OUTPUT=str(path), **variables))
        return path.read_text()

    def test_json_merges_a_killed_child(self) -> None:
        (run,) = objects(self.convert(self.dumps("fork"), "json", "--merge"))
        pause = named(run["distributions"], "pause")
        self.assertEqual((pause["count"], pause["sum"]), (1000, SUM))
        self.assertEqual((pause["mean"], pause["unit"]), (SUM / 1000, "ns"))
        for figure, truth in TRUE.items():
            self.assertAlmostEqual(pause[figure], truth, delta=truth / 64)
        buckets = [row for row in run["counters"] if row["name"] == "pause"]
        self.assertEqual([row["total"] for row in buckets], [980, 19, 1])
        self.assertEqual(buckets[0]["description"], "one collection")
        self.assertEqual(named(run["gauges"], "heap")["unit"], "bytes")

    def test_a_killed_process_keeps_its_descriptions(self) -> None:
        dumps = objects(self.convert(self.dumps("fork"), "json"))
        (child,) = [dump for dump in dumps if "notes" in dump]
        self.assertEqual(child["counters"][0]["description"], "one collection")
        self.assertEqual(child["distributions"][0]["unit"], "ns")

    def test_the_peak_leaves_out_the_memory_of_the_launcher(self) -> None:
        ballast = b"x" * (128 << 20)
        (own,) = objects(self.dumps())
        self.assertIn(own["peak_bytes"], range(2**19, len(ballast)))

    def test_text_names_no_pid_for_a_sum(self) -> None:
        text = self.convert(self.dumps("fork"), "text", "--merge")
        self.assertIn(" of all processes at ", text.splitlines()[0])

    def test_csv_has_the_figures_and_loses_nothing(self) -> None:
        data = self.dumps(BENCHCTR_THREADS="1")
        table = self.convert(data, "csv")
        (before,), (after,) = objects(data), objects(self.convert(table, "json"))
        del before["scopes"]
        self.assertEqual(after, before)
        self.assertGreater(after["peak_bytes"], 2**20)
        self.assertEqual(len(after["threads"][0]["distributions"]), 1)
        figures = {
            row["label"]: int(row["total"])
            for row in csv.DictReader(table.splitlines())
            if (row["kind"], row["name"]) == ("summary", "pause")
        }
        wanted = dict(count=980, sum=980 * 93000, mean=93000)
        self.assertEqual(figures, wanted | dict.fromkeys(TRUE, 93184))

    def test_text_shares_only_like_things(self) -> None:
        text = self.convert(self.dumps("fork"), "text", "--merge")
        self.assertRegex(text, r'75\.0% +stops  # =times that it "stopped"\n')
        self.assertRegex(text, r"gc, in ns\n +5000 +5000 +[0-9.]+ [mun]s/s 100\.0%")
        self.assertRegex(
            text,
            r"1000 +276 us +93\.2 us +93\.2 us +9\.04 ms +13\.5 ms +276 ms +gc/pause",
        )
        self.assertIn("gc/heap  # 1.50 MiB", text)
        self.assertNotIn("92160", text)
        self.assertRegex(text, r"\n +8 +8 .* 100\.0% +trace\n")
        self.assertRegex(text, r"\n +9000 +9000 .*s/s 100\.0% +trace \(ns\)\n")

    def test_a_filter_is_named_and_shares_are_of_the_whole(self) -> None:
        data = self.dumps()
        text = self.convert(data, "text", "--filter", "*fixed*,gc/skips")
        self.assertRegex(text, r" 7\.6% +fixed\n.* 92\.4% +\(1 left out by the filter")
        self.assertRegex(text, r" 25\.0% +skips\n")
        self.assertIn("filter: *fixed*,gc/skips\n", text)
        text = self.convert(data, "text", "--filter", "jit/exits", "--by", "cell")
        self.assertRegex(text, r"(?s) 25\.0% +trace, exits\n.*filter: jit/exits\n")
        self.assertNotIn("filter", self.convert(data, "text", "--filter", "gc"))

    def test_a_filter_keeps_a_distribution_whole(self) -> None:
        data = self.dumps("fork")
        for globs in "gc/pause[p99]", "gc/*/mean", "gc,-*/9*", "gc,-gc/pause[max]":
            text = self.convert(data, "text", "--merge", "--filter", globs)
            self.assertRegex(text, r" 1000 +276 us +93\.2 us .* 9\.04 ms", globs)
        for globs in "*9*", "*count*", "gc/pause[p99],-gc/pause":
            text = self.convert(data, "text", "--merge", "--filter", globs)
            self.assertNotIn("gc/pause  ", text, globs)

    def test_part_of_a_histogram_has_no_figures(self) -> None:
        cells = [
            counter("g/h", 5, cell="histogram", key=key, label=label)
            for key, label in ((4, "4..7"), (64, "64..127"))
        ]
        data = dump(*cells)
        text = self.convert(data, "text", "--filter", "g/h/4*")
        self.assertRegex(text, r" 50\.0% +4\.\.7\n")
        self.assertNotIn("p99", text)
        self.assertRegex(self.convert(data, "text", "--filter", "g/h[p99]"), " ~96 ")

    def test_a_worker_that_has_exited_has_no_level_for_prometheus(self) -> None:
        path = self.folder / "all.prom"
        host = "tests/format/pauses_host"
        self.succeeds(execute(host, "worker", BENCHCTR_OUTPUT=str(path)))
        metrics = [line.split("{")[0] for line in path.read_text().splitlines()]
        self.assertEqual(metrics.count("benchctr_peak"), 2)
        self.assertEqual(metrics.count("benchctr_value"), 1)

    def test_graal_keeps_figures_apart_from_counts(self) -> None:
        lines = self.convert(self.dumps(), "graal").splitlines()
        self.assertIn("distributions;gc;pause[p99];93184", lines)
        counts = [
            line for line in lines if line.startswith("dynamic counters;gc;pause")
        ]
        self.assertEqual(counts, ["dynamic counters;gc;pause[92160..94207];980"])


if __name__ == "__main__":
    unittest.main()

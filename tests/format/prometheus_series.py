# SPDX-License-Identifier: MIT
"""Histograms, statistics, descriptions and cells from zero, for Prometheus."""

import os
import re
import subprocess
import unittest

from common import COMMAND, ENVIRONMENT, Case, counter, dump, execute
from known_values import HOST, adding, around, dumps_of, truth

SHORT, LONG = around(93e3, 500), around(9e6, 20)


def written(*inputs, **variables):
    return dumps_of(*inputs, name="all.prom", **variables)


def series(text, metric, name, by):
    """A table for each process."""
    tables = {}
    for labels, value in re.findall(rf"^benchctr_{metric}\{{(.*)\}} (.*)", text, re.M):
        own = dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels))
        if own["name"] == name:
            table = tables.setdefault(own.get("process"), {})
            assert own.get(by) not in table, labels
            table[own.get(by)] = float(value)
    return list(tables.values())


def buckets(text, name="pause"):
    return series(text, "distribution_bucket", name, "le")


class Series(Case):
    def test_each_bucket_counts_the_values_up_to_its_edge(self):
        values = [0, 1, 63, 64, *SHORT, *LONG, 2**40]
        text = written(adding(values) + adding(values, "size"))
        for name, unit in ("pause", "ns"), ("size_bytes", "bytes"):
            (table,) = buckets(text, name)
            wanted = {le: sum(v <= float(le) for v in values) for le in table}
            self.assertEqual(table, wanted)
            self.assertEqual(list(table), sorted(table, key=float))
            self.assertIn("+Inf", table)
            for metric, value in ("sum", sum(values)), ("count", len(values)):
                found = series(text, f"distribution_{metric}", name, "unit")
                self.assertEqual(found, [{unit: value}])

    def test_usual_values_do_not_change_the_edges(self):
        text = written("", adding(SHORT), adding(LONG), "pause 4000000000 1\n")
        first, *others = (list(table) for table in buckets(text))
        self.assertEqual(others, [first] * 3)
        self.assertLess(len(first), 850)
        self.assertEqual([len(t) for t in buckets(text, "size_bytes")], [66] * 4)

    def test_unusual_values_get_fine_edges_too(self):
        for value in 100, 10**12, 2**63:
            (table,) = buckets(written(f"pause {value} 1\n"))
            low = max(float(le) for le, n in table.items() if not n)
            high = min(float(le) for le, n in table.items() if n)
            self.assertLess(high - low, value / 31)

    def test_statistics(self):
        text = written(adding(SHORT + LONG), BENCHCTR_THREADS="1")
        for metric in "statistic", "thread_statistic":
            (table,) = series(text, metric, "pause", "statistic")
            self.assertEqual(table.pop("count"), 520)
            self.assertEqual(list(table), list(truth(SHORT)))
            for name, value in truth(SHORT + LONG).items():
                self.assertAlmostEqual(table[name] / value, 1, delta=0.016)
        self.assertEqual(series(text, "statistic", "depth", "statistic"), [])

    def test_only_a_histogram_s_buckets_are_counters_too(self):
        text = written("pause 5 1\nsize 5 2\n", BENCHCTR_THREADS="1")
        for metric in "total", "static", "thread_total":
            self.assertEqual(series(text, metric, "pause", "label"), [])
        self.assertEqual(series(text, "total", "size_bytes", "label"), [{"4..7": 2}])

    def test_named_cells_are_there_before_they_count(self):
        zeros = {"add": 0, "call": 0, "(other)": 0}
        for data, wanted in ("", {}), ("opcode 1 5\nopcode 2 1\n", {"call": 5, "2": 1}):
            text = written(data)
            self.assertEqual(
                series(text, "total", "opcodes", "label"), [zeros | wanted]
            )
        for name in "a.json", "a.csv", "a.txt":
            self.assertNotIn("opcodes", dumps_of("", name=name))

    def test_a_reading_from_outside_has_them_too(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(HOST, env=ENVIRONMENT, text=True, **pipes) as host:
            print("opcode 0 2\npause 9000 1\ndump", file=host.stdin, flush=True)
            host.stdout.readline()
            result = execute(COMMAND, "dump", "--format=prometheus", host.pid)
        text = self.succeeds(result).stdout
        cells = series(text, "total", "opcodes", "label")
        self.assertEqual(cells, [{"add": 2, "call": 0, "(other)": 0}])
        counts = [buckets(text, name)[0]["+Inf"] for name in ("pause", "depth")]
        self.assertEqual(counts, [1, 0])

    def test_a_filter_leaves_no_series_of_the_rest(self):
        text = written("", BENCHCTR_FILTER="vm/opcodes/a*,gc/time")
        self.assertEqual(series(text, "total", "opcodes", "label"), [{"add": 0}])
        self.assertEqual(series(text, "info", "time", "unit"), [{"ns": 1}])
        self.assertNotIn("pause", text)

    def test_a_description_stays_text(self):
        found = series(written(""), "info", "pause", "description")
        self.assertEqual(found, [{r"A \"stop\" \\ of all threads": 1}])

    @unittest.skipUnless(os.environ.get("PROMTOOL"), "$PROMTOOL names no promtool")
    def test_promtool_accepts_a_shared_file(self):
        text = written("", adding(SHORT), "size 9 9\n", BENCHCTR_THREADS="1")
        result = execute(os.environ["PROMTOOL"], "check", "metrics", data=text)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    @unittest.skipIf(execute(COMMAND, "report", "--help").returncode, "no report")
    def test_a_dump_with_no_sum_gets_an_estimate(self):
        old = dump(counter("g/h", 3, label="4..7", cell="histogram", key=4))
        text = execute(COMMAND, "report", "--format=prometheus", "-", data=old).stdout
        self.assertEqual(series(text, "distribution_sum", "h", "name"), [{"h": 18}])


unittest.main()

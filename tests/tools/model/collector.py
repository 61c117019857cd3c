#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The example collector's counts are exact, and keep the gc model's invariants."""

import csv
import json
import unittest
from pathlib import Path

from common import execute, model

ROUNDS = 12000


class Collector(unittest.TestCase):
    def check(self, threads):
        run = execute(
            Path("examples/gc/gc"), str(threads), str(ROUNDS), BENCHCTR_FORMAT="json"
        )
        self.assertEqual(run.returncode, 0, run.stderr[-500:])
        dumps = [json.loads(line) for line in run.stderr.splitlines()]
        totals = {
            (c["name"], c.get("label")): c["total"] for c in dumps[-1]["counters"]
        }
        each_round = {"cons:pair": 1, "fixed:node": 15, "fixed:number": 17}
        for label, objects in each_round.items():
            self.assertEqual(
                totals["allocated_objects", label], objects * ROUNDS * threads
            )
        self.assertEqual(
            totals["allocated_words", "variable:string"],
            threads * sum(2 + i % 40 for i in range(ROUNDS)),
        )
        self.assertGreater(totals["promoted_objects", "cons:pair"], 0)
        figures = {row["name"]: row for row in dumps[-1]["distributions"]}
        self.assertEqual(figures["pause"]["unit"], "ns")
        self.assertEqual(figures["pause"]["count"], len(dumps) - 1)
        self.assertEqual(
            figures["object_words"]["sum"],
            sum(n for (name, _), n in totals.items() if name == "allocated_words"),
        )

        result = model("gc", run.stderr)
        self.assertEqual(result.returncode, 0, result.stderr)
        *rows, total = csv.DictReader(result.stdout.splitlines())
        self.assertEqual(len(rows), len(dumps) - 1)
        self.assertEqual(float(total["scan"]), 12 * totals["derefs", None])
        return {dump.get("window") for dump in dumps}

    def test_one_mutator(self):
        self.assertEqual(self.check(1), {"minor", "major", None})

    def test_eight_mutators(self):
        self.assertIn("minor", self.check(8))


if __name__ == "__main__":
    unittest.main()

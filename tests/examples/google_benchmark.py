#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The example with Google Benchmark reports exact counts per iteration."""

import json
import unittest
from pathlib import Path

from common import execute


def opcodes(n):
    counts = {f"vm/opcodes[{name}]": n for name in ("allocate", "add", "loop")}
    return counts | {"vm/opcodes[halt]": 1}


def everything(n):
    sizes = {"vm/object_bytes.count": n, "vm/object_bytes.sum": 8 * n}
    return opcodes(n) | sizes | {"vm/runs": 1}


class GoogleBenchmark(unittest.TestCase):
    def test_counts_per_iteration(self):
        run = execute(
            Path("examples/google_benchmark/interpreter"),
            "--benchmark_format=json",
            "--benchmark_min_time=0.001",
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        found = {
            row["name"]: {k: v for k, v in row.items() if k.startswith("vm/")}
            for row in json.loads(run.stdout)["benchmarks"]
        }
        self.assertEqual(
            found,
            {
                "sum_to/10": everything(10),
                "sum_to/1000": everything(1000),
                "sum_to/1000/threads:4": everything(1000),
                "after_warming_up": opcodes(10),
            },
        )


if __name__ == "__main__":
    unittest.main()

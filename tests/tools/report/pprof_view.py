# SPDX-License-Identifier: MIT
"""report --format pprof, as the real pprof shows it. $PPROF may name that."""

import gzip
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from common import COMMAND, execute
from outside import skip
from pages import HOSTILE, Object, as_lines, block, counter, dump, page_of, report
from pages import scope
from known_values import dumps_of

PPROF = os.environ.get("PPROF") or shutil.which("pprof")


class Pprof(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "counts.pprof"
        source = self.folder / "sum.lua"
        source.write_text("function sum()\n  loop()\n  done()\nend\n")
        rows = [block("loop", 90, 2), block("done", 10, 3), counter("jit/exits", 3)]
        rows.append(counter("jit/edges", 900, label="loop->done"))
        self.scopes = [
            scope("jit/module", 5),
            scope("jit/sum", 6, *rows, parent=5, file=str(source), line=1),
            scope("jit/other", 7, block("loop", 7, 0), parent=5),
            scope("jit/(others)", 0, counter("jit/exits", 4), released=True),
        ]

    def write(self, *dumps: Object) -> None:
        self.path.write_bytes(page_of(*dumps, flags=["--format=pprof"]))

    def pprof(self, *flags: str) -> str:
        result = execute(PPROF, *flags, self.path, HOME=str(self.folder))
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def top(self, kind: str = "") -> dict[str, tuple[int, int]]:
        """Each name's own count, and that with all within it."""
        text = self.pprof("-top", "-nodefraction=0", f"-sample_index={kind}")
        rows = re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+%  (.*)", text, re.M)
        return {name: (int(flat), int(cum)) for flat, cum, name in rows}

    def test_blocks_are_the_default_and_processes_add_up(self) -> None:
        dumps = (dump(1, scopes=self.scopes, pid=n, reason="exit") for n in (7, 8))
        self.write(*dumps)
        self.assertIn(b"jit/blocks", gzip.decompress(self.path.read_bytes()))
        cells = {"sum: loop": 180, "sum: done": 20, "other: loop": 14}
        scopes = {"sum": (0, 200), "other": (0, 14), "module": (0, 214)}
        self.assertEqual(self.top(), scopes | {k: (n, n) for k, n in cells.items()})
        self.assertRegex(self.pprof("-traces"), r"180 +sum: loop\n +sum\n +module\n")

    def test_source(self) -> None:
        self.write(dump(1, scopes=self.scopes))
        lines = re.findall(r"(\d+) +(\d): +(.*)", self.pprof("-list=^sum$"))
        self.assertEqual(lines, [("90", "2", "loop()"), ("10", "3", "done()")])

    def test_unlike_counts_stay_apart_and_none_counts_twice(self) -> None:
        plain = [counter("jit/exits", 9), counter("jit/flushes", 2)]
        plain += [counter("jit/ops", 5, label="add")]
        self.write(dump(1, *plain, scopes=self.scopes))
        exits = {"sum": (3, 3), "(others)": (6, 6), "module": (0, 3)}
        self.assertEqual(self.top("jit/exits"), exits)
        self.assertEqual(self.top("jit"), {"flushes": (2, 2)})
        self.assertEqual(self.top("jit/ops"), {"add": (5, 5)})

    def test_units_and_distributions(self) -> None:
        data = "pause 9043968 100\ntime 2000000000\nruns 3\nsize 1024 2\n"
        self.write(json.loads(dumps_of(data)))
        self.assertEqual(self.top("gc"), {"runs": (3, 3)})
        counts = {"pause": (100, 100), "size_bytes": (2, 2)}
        self.assertEqual(self.top("gc:values"), counts)
        self.assertEqual(self.top("gc/size_bytes"), {"1024..2047": (2, 2)})
        times = self.pprof("-top", "-sample_index=gc:ns", "-unit=ms")
        self.assertRegex(times, r"2000ms .* time\n +904.40ms .* pause\n")
        self.assertRegex(self.pprof("-top", "-sample_index=gc:bytes"), "2kB .* size_")
        self.assertNotRegex(self.pprof("-raw"), r"gc/pause/|\(sum\)")
        comment = "gc/pause: count 100, mean 9.04 ms, p50 9.04 ms, p90 9.04 ms, p99 9"
        self.assertIn(comment, self.pprof("-comments"))

    def test_names_notes_and_deep_chains(self) -> None:
        names = [*HOSTILE, "_Z3fooi", "f(int)"]
        chain = [scope(f"jit/s{i}", i, parent=i - 1) for i in range(1, 300)]
        chain += [
            scope("jit/" + name, 300 + i, counter("jit/n", 1), parent=299)
            for i, name in enumerate(names)
        ]
        self.write(dump(1, scopes=chain, notes=[{"name": "missing", "text": "some"}]))
        self.assertCountEqual([k for k, n in self.top().items() if n[0]], names)
        self.assertEqual(self.pprof("-comments"), "missing: some\n")

    def test_limits(self) -> None:
        self.write(dump(1, counter("g/a", 2**63 - 1)))
        self.assertIn(f"{2**63 - 1}: 1", self.pprof("-raw"))
        for counters, why in (
            ([counter("g/a", 2**62), counter("g/b", 2**62)], b"g/* add up"),
            ([counter("g/a", 0)], b"nothing was counted"),
            ([counter(f"g{i}/a", 1) for i in range(12000)], b"too many"),
        ):
            result = report("--format=pprof", "-", data=as_lines(dump(1, *counters)))
            self.assertEqual((result.returncode, result.stdout), (1, b""))
            self.assertIn(why, result.stderr)

    def test_a_failed_write(self) -> None:
        data = as_lines(dump(1, counter("g/a", 1)))
        result = report("--format=pprof", "-o", "/dev/full", "-", data=data)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"No space left", result.stderr)

    def test_a_real_run_equals_its_own_profile(self) -> None:
        dumps, edges = self.folder / "dumps.json", self.folder / "edges.json"
        flags = ["--mem-size=64k", f"--output={dumps}", f"--profile-output={edges}"]
        execute(COMMAND, "run", *flags, "examples/bpf/sort.bpf.o").check_returncode()
        execute(COMMAND, "report", "-o", self.path, dumps).check_returncode()
        functions = json.loads(edges.read_text())["functions"]
        counts = [b["count"] for f in functions for b in f["blocks"] if b["count"]]
        self.assertGreater(len(counts), 10)
        self.assertCountEqual([n for n, _ in self.top().values() if n], counts)


if __name__ == "__main__":
    if not PPROF:
        skip("pprof is missing; scripts/check outside gets it")
    unittest.main()

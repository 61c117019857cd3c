#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Compares what benchctr counts in Lua with what Lua's own hooks report."""

import json
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from lua_counts import HERE, Dump, cells, command, last_dump, output, printed_pairs

SCRIPTS = "calls", "loops", "trees", "callbacks", "coroutines"
LINES = (HERE / "counts.lines").read_text()
README = (HERE.parents[2] / "README.md").read_text()


def under_stat(words: list[str]) -> Dump:
    """It reads the process from outside, where last_dump() lets it write."""
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        stat = ["benchctr", "stat", "-o", file.name, "--", *words]
        subprocess.run(stat, check=True, capture_output=True)
        return dict(json.loads(Path(file.name).read_text()))


def code_bytes(folder: str) -> int:
    totals = output("size", "--totals", f"{folder}/lvm.o", f"{folder}/lgc.o")
    return int(totals.splitlines()[-1].split()[0])


class Counts(unittest.TestCase):
    def assert_counts(self, dump: Dump, pairs: Counter[str]) -> None:
        opcodes: Counter[str] = Counter()
        for label, count in pairs.items():
            opcodes[label.split(", ")[1]] += count
        self.assertGreater(len(pairs), 10)
        self.assertEqual(dict(cells(dump, "pairs")), dict(pairs))
        self.assertEqual(dict(cells(dump, "opcodes")), dict(opcodes))

    def test_one_thread_and_two(self) -> None:
        for script in SCRIPTS:
            for program in "lua", "threads":
                with self.subTest(script=script, program=program):
                    pairs = printed_pairs(command(f"hook/{program}", script, 3))
                    ours = command(f"counts/{program}", script, 3)
                    self.assert_counts(last_dump(ours), pairs)
                    self.assert_counts(under_stat(ours), pairs)

    def test_finalizers_count_though_no_hook_sees_them(self) -> None:
        pairs = printed_pairs(command("hook/lua", "collector", 7))
        pairs["(entry), RETURN0"] += 7
        self.assert_counts(last_dump(command("counts/lua", "collector", 7)), pairs)

    def test_pauses(self) -> None:
        for program, threads in ("counts/lua", 1), ("counts/threads", 2):
            few, many = (
                cells(last_dump(command(program, "collector", n)), "gc_pause").total()
                for n in (1, 11)
            )
            self.assertEqual(many - few, 3 * 10 * threads)

    def test_heap(self) -> None:
        words = command("counts/lua", "collector", 1)
        (gauge,) = last_dump(words)["gauges"]
        self.assertEqual(f"heap {gauge['value']}\n", output(*words))


class Lines(unittest.TestCase):
    def test_they_are_refused_unless_their_place_is_certain(self) -> None:
        for heading, why in [
            ("a.c: after absent @@", "in 0 lines, not 1"),
            ("a.c: after twice @@", "in 2 lines, not 1"),
            ("a.c: before twice @@ 3 times", "in 2 lines, not 3"),
            ("b.c: after twice @@", "No such file"),
            ("a.c: near twice @@", "expected @@"),
        ]:
            with self.subTest(heading), tempfile.TemporaryDirectory() as folder:
                Path(folder, "a.c").write_text("twice\ntwice\n")
                Path(folder, "ours").write_text(f"@@ {heading}\n+ours\n")
                words = [str(HERE.parent / "insert_lines.py"), ".", "ours"]
                run = subprocess.run(words, cwd=folder, capture_output=True, text=True)
                self.assertEqual(run.returncode, 1)
                self.assertRegex(run.stderr, f"^ours: @@ {heading}\n.*{why}")

    def test_the_readme_shows_them(self) -> None:
        self.assertEqual(re.findall(r"```diff\n(.*?)```", README, re.S), [LINES])

    def test_the_readme_shows_their_counts(self) -> None:
        dump = last_dump(command("counts/lua", "trees", 20))
        counts = cells(dump, "opcodes") + cells(dump, "pairs")
        shown = re.findall(r"^ +(\d+) .*% +([A-Z][\w, ]+)$", README, re.M)
        self.assertTrue(shown)
        self.assertEqual(shown, [(str(counts[label]), label) for _, label in shown])

    def test_disabled_they_leave_no_count(self) -> None:
        # Not byte for byte: an unused variable makes GCC pick other registers.
        output(*command("disabled/lua", "trees", 1))
        self.assertNotIn("bctr", output("nm", "disabled/lua"))
        plain = code_bytes("plain")
        self.assertLess(code_bytes("disabled"), 1.01 * plain)
        self.assertGreater(code_bytes("counts"), 1.01 * plain)


if __name__ == "__main__":
    unittest.main(verbosity=2)

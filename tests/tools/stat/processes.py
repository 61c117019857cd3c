# SPDX-License-Identifier: MIT
"""benchctr stat: the time, memory and gauges of a family of processes."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from harness import SUBJECT, Case, dumps, notes, row

MIB = 2**20
# It does not link the library. It takes 64 MiB, and 50 ms of CPU time.
HOG = """import time
data = b"x" * (64 << 20)
while time.process_time() < 0.05:
    pass
"""


def levels(dump):
    return {g["name"]: (g["value"], g.get("peak")) for g in dump["gauges"]}


class Costs(Case):
    def setUp(self):
        super().setUp()
        Path("hog.py").write_text(HOG)
        self.hog = f"'{sys.executable}' -S hog.py"

    def test_children_and_orphans_that_do_not_count(self):
        # The pipe holds the command until the orphan has ended.
        run = self.summed("sh", "-c", f'"$S" a=1; {self.hog}; ({self.hog} &) | cat')
        self.assertGreaterEqual(run["cpu_ns"], 10**8)
        self.assertGreaterEqual(run["elapsed_ns"], 10**8)
        self.assertIn(run["peak_bytes"] // MIB, range(64, 128))

    def test_a_command_that_never_counts(self):
        result = self.stat("-r2", "--format=json", "sleep", "0.02", status=1)
        self.assertEqual(result.stderr.count("left no counts"), 1)
        first, second = dumps(result.stdout)
        self.assertGreaterEqual(second["elapsed_ns"], 2 * 10**7)
        self.assertTrue(second["cpu_ns"] and second["peak_bytes"])
        self.assertTrue(notes(second, "missing"))

    def test_they_are_always_shown(self):
        for repeats in "-r1", "-r2":
            table = self.stat(repeats, "--filter=none", SUBJECT, "a=1").stdout
            self.assertRegex(table, r"(?s)s +wall time.*s +CPU time.*iB +peak memory")

    def test_our_memory_is_not_the_commands(self):
        counters = [
            dict(group="g", name=f"{i:04000}", total=1, delta=1) for i in range(4000)
        ]
        dump = dict(schema=1, pid=9, reason="exit", counters=counters)
        Path("dump").write_text(json.dumps(dump) + "\n")
        script = 'test -e ran || cat dump >>"$(echo tmp*/*/*-watched)"; : >ran'
        table = self.stat("-r2", "--rows=1", "sh", "-c", script, status=1).stdout
        (line,) = (line for line in table.splitlines() if "peak memory" in line)
        least, most = (
            float(number) / {"KiB": 1024, "MiB": 1}[unit]
            for number, unit in (line.split()[3:5], line.split()[5:7])
        )
        self.assertLess(most, least + 8)

    def test_a_process_that_we_did_not_start(self):
        script = f'{self.hog}; "$S" a=1 ready read'
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with subprocess.Popen(["sh", "-c", script], env=self.environment, **pipes) as p:
            p.stdout.readline()
            run = self.summed("-p", str(p.pid), "true")
            p.communicate()
        # The kernel gives the time of ended children in whole ticks.
        self.assertGreaterEqual(run["cpu_ns"], 3 * 10**7)
        self.assertGreater(run["peak_bytes"], MIB)


class Gauges(Case):
    def follow(self, *words):
        """An interval from when the command was ready, and the whole run."""
        job = self.start("-I5ms", "--format=json", *words)
        while job.stdout.readline() != "ready\n":
            pass
        # The first may have been read before.
        during = [json.loads(job.stdout.readline()) for _ in range(2)][1]
        job.stdin.write("\n")
        job.stdin.flush()
        last = dumps(job.stdout.read())[-1]
        self.finish(job)
        return levels(during), levels(last)

    def test_workers_that_have_exited_leave_the_sum(self):
        steps = "set size 100 kinds " + "worker a=1 join " * 5 + "ready read"
        during, last = self.follow(SUBJECT, *steps.split())
        expected = {"size": (100, None), "slack": (-7, None)}
        self.assertEqual((during, last), (expected, expected))

    def test_their_last_value_and_peak_are_kept(self):
        for end in "", "_exit", "kill":
            worker = f"worker a=1 set size 900 set own 8 set own 7 {end} join"
            steps = f"set size 100 {worker} ready read".split()
            during, last = self.follow(SUBJECT, *steps)
            self.assertEqual(during, {"size": (100, 900), "own": (0, 8)})
            self.assertEqual(last, {"size": (100, 900), "own": (7, 8)})

    def test_the_last_to_end(self):
        for steps, expected in (
            ("set size 1 worker a=1 set size 5 _exit join", (1, 5)),
            ("set size 1 worker a=1 set size 5 kill join _exit", (1, 5)),
            ("set size 5 exec set size 1", (1, 5)),
        ):
            run = self.summed(SUBJECT, *steps.split())
            self.assertEqual(levels(run), {"size": expected}, steps)
        run = self.summed("sh", "-c", '"$S" set size 5; sleep .01; "$S" set size 1')
        self.assertEqual(levels(run), {"size": (1, 5)})
        table = self.stat("-r2", SUBJECT, *"set size 5 set size 1".split()).stdout
        self.assertEqual(row(table, "heap/size (peak)")[0], "5")

    def merged(self, *lives):
        lines = [
            dict(schema=1, pid=pid, process=f"p{pid}", reason=reason, counters=[])
            | dict(time_ms=end, elapsed_ns=(end - start) * 10**6)
            | dict(gauges=[dict(group="g", name="size", value=value)])
            for pid, reason, start, end, value in lives
        ]
        Path("in.json").write_text("".join(json.dumps(x) + "\n" for x in lines))
        result = self.benchctr("report", "--merge", "--format=json", "in.json")
        return levels(json.loads(result.stdout))["size"]

    def test_merged_files(self):
        # So many that the first are folded into one sum.
        ended = [(n, "exit", 10 + n, 20 + n, 300) for n in range(3, 2500)]
        running = [(1, "interval", 1, 9000, 10), (2, "interval", 5, 9000, 20)]
        self.assertEqual(self.merged(*ended, *running), (30, 300))
        parent = 1, "exit", 1, 9000, 10
        self.assertEqual(self.merged(*ended, parent), (10, 300))
        self.assertEqual(self.merged(parent, *ended), (10, 300))


if __name__ == "__main__":
    unittest.main()

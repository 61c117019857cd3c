# SPDX-License-Identifier: MIT
"""benchctr stat: what runs record, what they read, and two commands at once."""

import json
import os
import pty
import random
import socket
import subprocess
import unittest
import zlib
from pathlib import Path

from harness import SUBJECT, Case, dumps, notes, row, totals

MODEL = """hit_rate = count("vm/hits") / (count("vm/hits") + count("vm/misses"))
invariant few_misses: count("vm/misses") < 50
"""


class Records(Case):
    def test_command_name_repeat_and_tags(self):
        flags = "-r2 --name=fib --tag=commit=1 --tag=os=a=b --tag=commit=2".split()
        for name in "out.json", "out.csv":
            self.stat(*flags, "-o", name, "sh", "-c", '"$S" a=1')
            runs = dumps(self.benchctr("report", "--format=json", name).stdout)
            self.assertEqual(
                [notes(r, "repeat") for r in runs], [["1 of 2"], ["2 of 2"]]
            )
            self.assertEqual(notes(runs[1], "command"), ["sh -c '\"$S\" a=1'"])
            self.assertEqual(notes(runs[1], "benchmark"), ["fib"])
            self.assertEqual(notes(runs[1], "tag"), ["commit=2", "os=a=b"])
            self.assertEqual(notes(runs[1], "failed"), [])

    def test_a_shell_reads_any_command_back(self):
        generator = random.Random(3)
        words = [b"", b"it's", "é\u202e\\'".encode(), bytes(range(1, 256)), b"a,b"]
        words += [generator.randbytes(9).replace(b"\0", b"7") for _ in range(30)]
        words = [b"sh", b"-c", b'"$S" a=1', *words]
        self.stat("-oout.csv", *words)
        (run,) = dumps(self.benchctr("report", "--format=json", "out.csv").stdout)
        script = "printf '%s\\0' " + notes(run, "command")[0]
        echoed = subprocess.check_output(["bash", "-c", script.encode()])
        self.assertEqual(echoed.split(b"\0")[:-1], words)

    def test_long_commands_stay_apart(self):
        words = "sh", "-c", '"$S" a=1', "é" * 5000
        a, b, c = (notes(self.summed(*words, last), "command") for last in "121")
        self.assertNotEqual(a, b)
        self.assertEqual(a, c)

    def test_bad_flags_waste_no_run(self):
        tags = [f"--tag=k{i}=v" for i in range(65)]
        for *flags, cause in (
            ("--name=", "empty"),
            ("--name=a\nb", "control character"),
            ("--tag=commit", "KEY=VALUE"),
            ("--tag==a", "KEY=VALUE"),
            (*tags, "64"),
            ("--append", "-o FILE"),
            ("--append", "-oa.prom", "prometheus"),
            ("--threshold=2%", "--compare"),
            ("--compare", ":::"),
            ("--compare", "-I1s", "-I"),
            ("-w1", "-p1", "-p"),
            ("--model=gc", "--format=graal", "--model"),
        ):
            self.assertIn(cause, self.stat(*flags, "touch", "ran", status=2).stderr)
        self.stat("--model=no-such", "touch", "ran", status=1)
        self.assertEqual(os.listdir(), ["tmp %p"])

    def test_a_failed_repeat_is_recorded(self):
        command = self.plan("a=1", "a=1 kill", "a=1")
        self.stat("-r3", "-oout.json", *command, status=137)
        runs = dumps(Path("out.json").read_text())
        self.assertEqual(
            [notes(r, "failed") for r in runs], [[], ["signal 9 (Killed)"]]
        )
        self.benchctr("diff", "--threshold=2%", "out.json", "out.json", status=1)

    def test_warm_up_runs_are_left_out(self):
        command = self.plan("a=900", "a=900", "a=1", "a=2")
        runs = dumps(self.stat("-w2", "-r2", "--format=json", *command).stdout)
        self.assertEqual(
            [(totals(r)["a"], *notes(r, "repeat")) for r in runs],
            [(1, "1 of 2"), (2, "2 of 2")],
        )
        result = self.stat("-w1", "--format=json", "sh", "-c", "exit 3", status=3)
        (run,) = dumps(result.stdout)
        self.assertEqual(notes(run, "failed"), ["exit status 3, in a warm-up run"])

    def test_jobs_append_at_once(self):
        many = [f"counter{i}=1" for i in range(200)]
        for name in "out.json", "out.csv":
            flags = "-r2", "--append", "-o", name, "--tag=commit=1"
            jobs = [self.start(*flags, f"--name={n}", SUBJECT, *many) for n in "abc"]
            for job in jobs:
                self.finish(job)
            runs = dumps(self.benchctr("report", "--format=json", name).stdout)
            names = sorted(notes(run, "benchmark")[0] for run in runs)
            self.assertEqual(names, list("aabbcc"))
            merged = self.benchctr("report", "--merge", "--format=json", name)
            self.assertEqual(
                [note["name"] for note in json.loads(merged.stdout)["notes"]],
                ["command", "tag"],
            )
        self.assertEqual(Path("out.csv").read_text().count("seq,"), 1)
        self.stat("--append", "--format=json", "-oout.csv", "true", status=2)

    def test_a_torn_line_spoils_no_later_run(self):
        Path("out.json").write_text('{"schema":1,"cou')
        self.stat("--append", "-oout.json", SUBJECT, "a=1")
        torn, whole = Path("out.json").read_text().splitlines()
        self.assertEqual(totals(json.loads(whole)), {"a": 1})

    def test_a_models_values(self):
        Path("model").write_text(MODEL)
        lines = [f"hits={100 - n} misses={n}" for n in (25, 10, 60)]
        flags = "--model=model", "--filter=vm/hits"
        table = self.stat(*flags, *self.plan(*lines)).stdout
        self.assertEqual(row(table, "hit_rate")[0], "0.75")
        self.assertEqual(row(table, "few_misses")[0], "holds")
        table = self.stat(*flags, "-r3", *self.plan(*lines)).stdout
        self.assertEqual(row(table, "hit_rate")[:4], ["0.75", "33.33%", "0.4", "0.9"])
        self.assertEqual(row(table, "few_misses")[0], "broken")
        run = self.summed(*flags, *self.plan(*lines))
        self.assertEqual(notes(run, "value"), ["hit_rate=0.75", "few_misses=1"])
        self.assertEqual(totals(run), {"hits": 75})


class Input(Case):
    def counts(self, script, source):
        """What the script prints in each of three runs, after a warm-up."""
        words = "-w1", "-r3", "--format=json", "sh", "-c", f'"$S" a=$({script})'
        runs = dumps(self.stat(*words, stdin=source).stdout)
        return [totals(run)["a"] for run in runs]

    def produce(self, *argv):
        producer = subprocess.Popen(argv, stdout=subprocess.PIPE)
        self.addCleanup(producer.wait)
        self.addCleanup(producer.stdout.close)
        return producer.stdout

    def test_a_file_from_where_it_stood(self):
        Path("input").write_text("1234")
        with open("input") as source:
            source.seek(2)
            self.assertEqual(self.counts("cat", source), [34] * 3)

    def test_a_pipe(self):
        for n in 0, 10, 100000:
            self.assertEqual(self.counts("wc -l", self.produce("seq", str(n))), [n] * 3)

    def test_every_byte_in_order(self):
        data = random.Random(1).randbytes(300000)
        Path("input").write_bytes(data)
        self.counts("cat >>seen; echo 1", self.produce("cat", "input"))
        self.assertEqual(zlib.crc32(Path("seen").read_bytes()), zlib.crc32(data * 4))

    def test_a_socket(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(b"42")
            ours.shutdown(socket.SHUT_WR)
            self.assertEqual(self.counts("cat", theirs), [42] * 3)

    def test_later_runs_may_read_further(self):
        script = "echo >>runs; head -n $(wc -l <runs)00000 | tail -n 1"
        counts = self.counts(script, self.produce("seq", "inf"))
        self.assertEqual(counts, [200000, 300000, 400000])

    def test_a_pipe_that_stays_open(self):
        reader, writer = os.pipe()
        self.assertEqual(self.counts("echo 1", reader), [1] * 3)
        os.write(writer, b"7\n")
        self.assertEqual(self.counts("head -n 1", reader), [7] * 3)
        os.close(reader)
        os.close(writer)

    def test_what_the_command_does_not_read_stays(self):
        source = self.produce("seq", "inf")
        self.assertEqual(self.counts("echo 1", source), [1] * 3)
        self.assertEqual(source.readline(), b"1\n")

    def test_a_terminal_is_the_commands(self):
        master, slave = pty.openpty()
        self.assertEqual(self.counts("test -t 0; echo $?", slave), [0] * 3)
        os.close(master)
        os.close(slave)


class Comparing(Case):
    def compare(self, old, new, *flags, status=0):
        words = "--compare", *flags, "--", SUBJECT, *old.split(), ":::", SUBJECT
        return self.stat(*words, *new.split(), status=status)

    def test_they_take_turns_on_the_same_input(self):
        script = 'printf %s "$0$(cat)" >>order; "$S" a=1'
        old, new = (["sh", "-c", script, name] for name in "AB")
        job = self.start("--compare", "-w1", "-r3", *old, ":::", *new)
        self.assertIn("wall", job.communicate(".", timeout=100)[0])
        self.assertEqual(Path("order").read_text(), "A.B.B.A.A.B.B.A.")

    def test_the_threshold_decides_the_status(self):
        flags = "-r5", "--threshold=2%"
        self.compare("a=100", "a=101", *flags)
        result = self.compare("a=100", "a=150", *flags, status=1)
        self.assertRegex(result.stdout, r"\+50\.0+%.*vm/a")
        self.compare("a=100", "a=150", "-r2")

    def test_a_run_that_fails_fails_the_threshold(self):
        result = self.compare("a=1", "a=1 kill", "--threshold=2%", status=1)
        self.assertIn("where the new command failed", result.stderr)
        self.compare("a=1 kill", "a=1", status=137)

    def test_no_comparison_is_no_breach(self):
        self.compare("a=1", "a=1", "-r1", "--threshold=2%", "-o/dev/full", status=3)
        self.compare("a=1", "a=1", "--threshold=2%", "-omissing/out", status=3)

    def test_markdown_with_a_model(self):
        Path("model").write_text(MODEL)
        flags = "-r2", "--model=model", "-oout.md"
        self.compare("hits=9 misses=1", "hits=8 misses=2", *flags)
        self.assertRegex(Path("out.md").read_text(), r"\|.*hit.*rate")


if __name__ == "__main__":
    unittest.main()

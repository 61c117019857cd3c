#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""benchctr report: formats, merging, outputs and memory."""

import csv
import io
import os
import random
import subprocess
import unittest
from pathlib import Path

from samples import COMMAND, ENVIRONMENT, MAX, FileCase, Object, counter, dump, event
from samples import execute, gauge, objects, process, report, run

PIECES = [*"=+-@'\",;|\\ /aZ0é漢\U0001f600\u2028\ufeff", "seq", "1e5", "(other)"]
EDGES = [0, 1, 2**53 + 1, 2**63, MAX, 10**15, 10**19, 1234567890123450000]


class Random(random.Random):
    def text(self) -> str:
        if self.random() < 0.01:
            return self.choice("\"'") * 255
        return "".join(self.choices(PIECES, k=self.randint(1, 5)))

    def names(self) -> list[str]:
        return sorted({self.text() for _ in range(self.choice([0, 0, 1, 4]))})

    def number(self) -> int:
        return self.choice([self.choice(EDGES), self.getrandbits(self.randint(1, 64))])

    def maybe(self, **fields: object) -> Object:
        return fields if self.random() < 0.3 else {}

    def counter(self, name: str, static: bool) -> Object:
        row: Object = dict(group=self.text(), name=name, total=self.number() or 1)
        row |= dict(delta=self.number()) | self.maybe(inexact=True)
        row |= dict(static=self.number()) if static else {}
        cell: Object = self.choice(
            [
                dict(cell="family", key=self.number()),
                dict(cell="type_profile", overflow=True),
                dict(cell="histogram", key=2 ** self.randrange(64)),
            ]
        )
        return row | self.maybe(label=self.text(), **cell)

    def part(self, static: bool) -> Object:
        status = self.choice(["ok", "scaled", "partial"])
        return dict(
            counters=[self.counter(name, static) for name in self.names()],
            events=[
                event(name, self.choice([None, self.number()]), status)
                | self.maybe(why=self.text())
                for name in self.names()
            ],
        )

    def dump(self) -> str:
        fields = self.part(True) | dict(pid=self.getrandbits(31))
        for key in "seq", "time_ms", "elapsed_ns", "interval_ns":
            fields[key] = self.number()
        fields |= self.maybe(reason="window", window=self.text())
        fields |= self.maybe(process=self.text().replace(" ", "_"))
        fields |= self.maybe(cpu_ns=self.number() or 1, peak_bytes=self.number() or 1)
        fields |= self.maybe(refused=self.number() or 1)
        values = [-(2**63), 2**63 - 1, -(10**18), self.number() // 2]
        gauges = [gauge(name, self.choice(values)) for name in self.names()]
        threads = [
            dict(tid=tid, name=name[1:]) | self.maybe(exited=True) | self.part(False)
            for tid, name in enumerate(self.names())
        ]
        if self.random() < 0.2:
            reused = dict(tid=9, name="reused") | self.maybe(exited=True)
            threads += [reused | self.part(False), reused | self.part(False)]
        fields |= {k: v for k, v in dict(gauges=gauges, threads=threads).items() if v}
        return dump(**fields)


def x(total: int, **more: object) -> Object:
    return counter("a/x", total, **more)


class Formats(FileCase):
    def test_json_to_csv_and_back(self) -> None:
        source = Random(7)
        dumps = [source.dump() for _ in range(1500)]
        data = "".join(dumps + dumps[-1:] + dumps[:3])
        table = self.convert(data, "csv")
        back = report(table, "--format=json")
        self.assertEqual(back.stderr, "")
        self.assertEqual(len(objects(back.stdout)), 1504)
        self.assertEqual(back.stdout, self.convert(data, "json"))
        for got, wanted in zip(objects(back.stdout), objects(data)):
            for part in got, *got.get("threads", []):
                part.pop("distributions", None)
            self.assertEqual(got, wanted)
        for row in csv.DictReader(io.StringIO(table)):
            for key in "window", "thread", "group", "name", "label", "why", "process":
                self.assertNotRegex(row[key], "^[-=+@]")

    def test_the_longest_names(self) -> None:
        name = "=" + '"' * 4094
        row = x(1, name=name, label=name, cell="family", key=0, static=0)
        data = process(1, 1, row, events=[], reason="window", window=name)
        back = self.convert(self.convert(data, "csv"), "json")
        self.assertEqual(objects(back), objects(data))

    def test_graal_leaves_out_windows(self) -> None:
        data = process(1, 1, x(5), reason="window", window="w") + process(1, 2, x(7))
        self.assertEqual(
            self.convert(data, "graal"),
            "static counters;a;x;0\ndynamic counters;a;x;7\n",
        )

    def test_prometheus_has_each_sample_once(self) -> None:
        one = process(4, 1, x(5)) + process(4, 2, x(7))
        two = one + process(5, 1, x(1))
        for data, owner, total in (one, '"4",process="p4at0"', 7), (two, '"0"', 8):
            lines = self.convert(data, "prometheus").splitlines()
            self.assertEqual(
                [line for line in lines if line.startswith("benchctr_total")],
                [f'benchctr_total{{pid={owner},group="a",name="x"}} {total}'],
            )

    def test_filter_and_rows(self) -> None:
        data = run(x(2), counter("a/y", 1), counter("b/z", 1))
        got = objects(self.convert(data, "json", "--filter=a,-a/y"))
        self.assertEqual([row["name"] for row in got[0]["counters"]], ["x"])
        self.assertIn("(1 more;", self.convert(data, "text", "--rows=1"))
        for flag in "--filter=-", "--format=xml", "--rows=0":
            self.assertEqual(report(data, flag).returncode, 2)

    def test_the_model_reads_csv(self) -> None:
        if "not built" in execute(COMMAND, "--help").stdout.split("  model")[1]:
            self.skipTest("benchctr model is not built")
        model = self.file("m.model", 'x = count("a/x")')
        table = self.convert(process(1, 1, x(5)) + process(1, 2, x(7)), "csv")
        result = execute(COMMAND, "model", "--format=json", model, "-", data=table)
        got = [row["values"]["x"] for row in objects(self.succeeds(result).stdout)]
        self.assertEqual(got, [5, 7, 12])


class Merging(FileCase):
    def merged(self, *dumps: str) -> Object:
        (result,) = objects(self.convert("".join(dumps), "json", "--merge"))
        return result

    def test_each_process_counts_once(self) -> None:
        first, last = process(1, 1, x(1)), process(1, 2, x(10), reason="exit")
        other = process(2, 1, x(100), reason="exit")
        late: Object = dict(elapsed_ns=3 * 10**9, reason="exit")
        twin = [process(1, seq, x(500 * seq), start=60) for seq in (1, 2)]
        for name, (total, *dumps) in dict(
            interleaved=(110, first, other, last),
            backwards=(110, last, other, first),
            window=(1, first, process(1, 2, x(9), reason="window", window="w")),
            pid_reused=(1010, first, last, *twin),
            pid_reused_after_a_kill=(1001, first, *twin),
            one_pid_in_two_containers=(1010, first, twin[0], last, twin[1]),
            clock_stepped=(10, first, process(1, 2, x(10), time_ms=5)),
            second_dumper=(12, last, process(1, 3, x(12)).replace('q": 3', 'q": 1')),
            second_dumper_later=(112, last, other, process(1, 1, x(12), **late)),
            second_dumper_earlier=(12, process(1, 1, x(12), **late), first, last),
            replayed=(110, first, other, last, first, other, last),
            twins=(3, first, process(1, 1, x(2), process="elsewhere")),
            wraps=(99, other, process(3, 1, x(MAX))),
        ).items():
            with self.subTest(name):
                (row,) = self.merged(*map(str, dumps))["counters"]
                self.assertEqual((row["total"], row["delta"]), (total, total))

    def total(self, data: str) -> int:
        """Which must be the same by way of CSV."""
        (row,) = self.merged(data)["counters"]
        self.assertEqual(self.merged(self.convert(data, "csv"))["counters"], [row])
        return int(row["total"])

    def test_equal_dumps_of_two_processes(self) -> None:
        data = "".join(process(1, 1, x(4), process=name) for name in "pq")
        self.assertEqual(self.total(data), 8)

    def test_without_an_identifier(self) -> None:
        window: Object = dict(reason="window", window="w")
        steps: list[tuple[int, int, int, Object]] = [
            (1, 1, 1, {}),
            (2, 1, 50000, {}),
            (1, 1, 19, {}),
            (1, 2, 20, {}),
            (1, 1, 299, window),
            (1, 3, 300, dict(reason="exit")),
            (1, 4, 4000, {}),
        ]
        data = "".join(dump(x(n), pid=p, seq=seq, **more) for p, seq, n, more in steps)
        self.assertEqual(self.total(data), 54321)

    def test_real_execs_and_forks(self) -> None:
        subject = Path.cwd() / "tests/tools/stat/subject"
        if not subject.exists():
            self.skipTest("benchctr stat is not built")
        for i, (steps, total) in enumerate(
            [
                ("a=1 dump exec a=20 dump dump exec a=300", 321),
                ("a=1 dump exec window a=20", 21),
                ("a=1 dump fork a=20 fork a=300", 321),
            ]
        ):
            for suffix in "json", "csv":
                output = f"BENCHCTR_OUTPUT={self.folder}/{i}-%p.{suffix}"
                self.succeeds(execute("env", output, subject, *steps.split()))
                data = "".join(f.read_text() for f in self.folder.glob(f"{i}*{suffix}"))
                with self.subTest(steps, suffix=suffix):
                    self.assertEqual(self.total(data), total)
                    self.assertEqual(self.total(data + data), total)

    def test_processes_that_ended_long_before(self) -> None:
        data = "".join(process(pid, 1, x(1), reason="exit") for pid in range(1, 2501))
        again = report(data + data, "--merge", "--format=json")
        late = report(data + process(1, 2, x(9)), "--merge", "--format=json")
        self.assertEqual(again.stderr, "")
        self.assertIn("process 1 has a dump too far after its exit", late.stderr)
        for result in again, late:
            self.assertEqual(objects(result.stdout)[0]["counters"][0]["total"], 2500)

    def test_a_process_is_one_repeat(self) -> None:
        one, two = (process(1, 1, x(n), start=n, reason="exit") for n in (10, 20))
        old = self.file("old.json", one + two)
        first, second = (
            self.succeeds(
                execute(COMMAND, "diff", "--separate-runs", old, "-", data=data)
            )
            for data in (one + two, one + two + two)
        )
        self.assertEqual(first.stdout, second.stdout)

    def test_marks_and_cells_survive(self) -> None:
        def bucket(key: int) -> Object:
            return counter("a/h", 1, label=str(key), cell="histogram", key=key)

        first = [event("a", 1), event("b", 1), event("c", None), event("d", 1)]
        second = [event("a", 2, "scaled"), event("b", None), event("c", None)]
        one: Object = dict(reason="exit", gauges=[gauge("n", -5)], refused=1)
        total = self.merged(
            process(1, 1, bucket(16), x(1, inexact=True), events=first, **one),
            process(2, 1, bucket(2), bucket(16), x(1), events=second, start=2, **one),
        )
        self.assertEqual(
            [(c.get("key"), c["total"], "inexact" in c) for c in total["counters"]],
            [(2, 1, False), (16, 2, False), (None, 2, True)],
        )
        self.assertEqual(
            [(e["status"], e.get("total")) for e in total["events"]],
            [("scaled", 3), ("partial", 1), ("unavailable", None), ("partial", 1)],
        )
        self.assertEqual(total["gauges"], [gauge("n", -5)])
        self.assertEqual(
            [total[key] for key in ("pid", "reason", "refused", "elapsed_ns")],
            [0, "exit", 2, 3 * 10**9],
        )

    def test_a_killed_process_is_mentioned(self) -> None:
        result = report(process(1, 1, x(1)), "--merge")
        self.assertIn("1 of 1 processes have no exit dump", result.stderr)


class Outputs(FileCase):
    def test_the_extension_picks_the_format(self) -> None:
        for name, start in dict(csv="seq,", JSONL="{", prom="# ", log="bench").items():
            self.succeeds(report(run(x(1)), "-o", self.folder / f"out.{name}"))
            self.assertTrue((self.folder / f"out.{name}").read_text().startswith(start))

    def test_text_names_a_filter_and_keeps_shares_of_the_whole(self) -> None:
        cells = [counter("a/f", n, label=k) for k, n in (("cons", 924), ("fixed", 76))]
        for pids, flag in ([1], "--rows=9"), ([1], "--merge"), ([1, 2], "--merge"):
            data = "".join(process(pid, 1, *cells, reason="exit") for pid in pids)
            text = self.convert(data, "text", "--filter=*fixed*", flag)
            self.assertIn("*fixed*", text)
            self.assertRegex(text, r" 7\.6% .* fixed\n")
            self.assertNotIn("cons", text)

    def test_filters_add_up(self) -> None:
        data = run(*(counter(f"a/{name}", 1) for name in "xyz"))
        (dump,) = objects(self.convert(data, "json", "--filter=a/x", "--filter=a/z"))
        self.assertEqual([row["name"] for row in dump["counters"]], ["x", "z"])

    def test_text_is_never_reordered(self) -> None:
        controls = "\u061c\u200e\u200f\u202a\u202e\u2066\u2069"
        name = f"<{controls}\u2010\u202f>"
        data = run(
            counter(f"{name}/{name}", 1),
            counter(f"a/{name}", 1, label=name),
            gauges=[gauge(name, 1) | dict(group=name)],
            events=[event(name, None) | dict(why=name)],
            threads=[dict(tid=1, name=name, counters=[counter("a/x", 1)])],
        )
        data += process(1, 1, reason="window", window=name)
        text = self.convert(data, "text") + report(name).stderr
        self.assertFalse(set(text) & set(controls))
        self.assertEqual(text.count("<???????\u2010\u202f>"), 12)

    def test_an_input_is_never_written(self) -> None:
        path, link = self.file("in.json", run(x(1))), self.folder / "link"
        link.symlink_to(path)
        for script in '-o "$2" "$1"', '-o "$1" - <"$1"', '"$1" >>"$1"':
            result = execute("sh", "-c", '"$0" report ' + script, COMMAND, path, link)
            self.fails(result, "is also an input")
        self.assertEqual(path.read_text(), run(x(1)))

    def test_a_failure_keeps_the_old_output(self) -> None:
        path = self.file("out.csv", "precious")
        self.fails(report(run(x(1)) + "oops\n", "-o", path), ":2: ")
        self.assertEqual(path.read_text(), "precious")
        self.assertEqual(os.listdir(self.folder), ["out.csv"])
        self.fails(report(run(x(1)), "-o", "/dev/full"), "No space left")


def peak_memory_kb(data: str, *arguments: str | Path) -> int:
    """The peak once nearly all is read, but before the input has ended."""
    # The sanitizer keeps freed memory aside, and a record of each call stack.
    asan = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
    asan = ENVIRONMENT.get("ASAN_OPTIONS", "") + asan + ":malloc_context_size=0"
    with subprocess.Popen(
        [COMMAND, *arguments, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=ENVIRONMENT | {"ASAN_OPTIONS": asan},
    ) as child:
        assert child.stdin
        # The blank lines push all else out of the pipe.
        child.stdin.write(data.encode() + b"\n" * 2**17)
        child.stdin.flush()
        status = Path(f"/proc/{child.pid}/status").read_text()
        child.communicate()
    assert child.returncode == 0
    return int(status.split("VmHWM:")[1].split()[0])


class Memory(FileCase):
    def test_it_does_not_grow_with_the_file(self) -> None:
        rows = [counter(f"a/{i}", i) for i in range(20)]
        pair = process(777, 1, *rows) + process(777, 2, *rows, reason="exit")
        short, long = (
            "".join(pair.replace("777", str(pid)) for pid in range(1, n))
            # Both are past the number of ended processes that are kept whole.
            for n in (1300, 2200)
        )
        old = self.file("old.json", pair)
        for small, large, *arguments in (
            (short, long, "report", "--format=csv"),
            (
                self.convert(short, "csv"),
                self.convert(long, "csv"),
                "report",
                "--merge",
            ),
            (short, long, "diff", "--separate-runs", str(old)),
        ):
            with self.subTest(arguments):
                # diff keeps each run's numbers, for medians. Keeping the exit
                # dumps would take four times this margin.
                margin = 3072 if "BENCHCTR_TEST_INSTRUMENTED" in os.environ else 1024
                limit = peak_memory_kb(small, *arguments) + margin
                self.assertLess(peak_memory_kb(large, *arguments), limit)


if __name__ == "__main__":
    unittest.main()

# SPDX-License-Identifier: MIT
"""benchctr stat, on real processes. It runs from the build directory."""

import csv
import json
import os
import pty
import random
import signal
import statistics
import unittest
from pathlib import Path

from harness import SUBJECT, Case, dumps, notes, row, take_terminal, totals


class Sums(Case):
    def test_table(self) -> None:
        result = self.stat("--", SUBJECT, "a=30", "b=10", "kinds", "fork", "b=60")
        self.assertEqual(result.stderr, "")
        self.assertIn("\n2 processes, ", result.stdout)
        self.assertEqual(row(result.stdout, "b")[0], "70")
        self.assertIn("70.0%", row(result.stdout, "b"))
        self.assertNotIn("\x1b", result.stdout)

    def test_pipeline_of_many(self) -> None:
        script = 'cd /; for i in $(seq 12); do "$S" a=$i fork b=1 | "$S" b=2 & done'
        dump = self.summed("sh", "-c", script + "; wait")
        self.assertEqual(totals(dump), {"a": 78, "b": 36})

    def test_one_pid_for_several_programs(self) -> None:
        for steps in (
            "a=1 dump exec a=20 dump dump exec a=300",
            "a=1 dump exec window a=20 dump exec window a=300",
        ):
            self.assertEqual(totals(self.summed(SUBJECT, *steps.split())), {"a": 321})

    def test_one_pid_whatever_the_clocks_say(self) -> None:
        """As for a reused pid, and for two processes in pid namespaces."""
        lines = [
            {
                "schema": 1,
                "pid": 9,
                "process": f"p{start_ms}",
                "seq": seq,
                "reason": reason,
                "time_ms": start_ms + elapsed_ms,
                "elapsed_ns": elapsed_ms * 10**6,
                "counters": [{"group": "g", "name": "a", "total": total, "delta": 0}],
            }
            for seq, reason, start_ms, elapsed_ms, total in (
                (1, "exit", 1000, 2, 1),
                (1, "exit", 1001, 1, 20),
                (1, "interval", 2000, 100, 299),
                (1, "interval", 2050, 100, 4000),
                (2, "exit", 2000, 160, 300),
            )
        ]
        Path("dumps").write_text("".join(json.dumps(line) + "\n" for line in lines))
        dump = self.summed("sh", "-c", 'cat dumps >>"$(echo tmp*/*/*-watched)"')
        self.assertEqual(totals(dump), {"a": 4321})

    def test_windows_and_earlier_dumps_count_once(self) -> None:
        dump = self.summed(SUBJECT, "a=1", "dump", "window", "a=20", "dump", "a=300")
        self.assertEqual(totals(dump), {"a": 321})
        dump = self.summed(SUBJECT, "a=1", "window", "a=20", "flush", "_exit")
        self.assertEqual(totals(dump), {"a": 21})

    def test_windows_stand_for_a_process_that_has_no_store(self) -> None:
        self.environment["BENCHCTR_STORES"] = "/no/such/folder"
        steps = "a=1 window b=2 c=3 dump window d=4 window b=5 flush _exit"
        dump = self.summed(SUBJECT, *steps.split())
        self.assertEqual(totals(dump), {"a": 1, "b": 7, "c": 3, "d": 4})
        steps = "window a=1 dump window b=2 flush _exit"
        self.assertEqual(totals(self.summed(SUBJECT, *steps.split())), {"a": 1, "b": 2})

    def test_process_that_outlives_the_command(self) -> None:
        dump = self.summed("sh", "-c", '"$S" a=1; "$S" a=20 &')
        self.assertEqual(totals(dump), {"a": 21})

    def test_daemon_is_not_waited_for(self) -> None:
        reader, writer = os.pipe()
        script = 'exec 3<&0; "$S" a=1; cat <&3 >/dev/null 2>&1 &'
        result = self.stat("sh", "-c", script, stdin=reader)
        os.close(reader)
        os.close(writer)
        self.assertIn("left processes running", result.stderr)

    def test_writer_killed_within_a_dump(self) -> None:
        self.environment["BENCHCTR_STORES"] = "/no/such/folder"
        tear = """printf '{"schema":1,"cou' >>"$(echo tmp*/*/*-watched)";"""
        result = self.stat("sh", "-c", f'"$S" a=1; {tear} "$S" a=20; {tear}')
        self.assertEqual(row(result.stdout, "a")[0], "21")
        self.assertEqual(result.stderr.count("cut off"), 2, result.stderr)

    def test_variables_apply_unless_a_flag_does(self) -> None:
        self.environment |= {
            "BENCHCTR_FILTER": "vm/a",
            "BENCHCTR_EVENTS": "task-clock",
            "BENCHCTR_THREADS": "1",
            "BENCHCTR_OUTPUT": "unused.csv",
            "BENCHCTR_FORMAT": "graal",
        }
        steps = [SUBJECT, "a=1", "b=5", "fork", "a=20"]
        dump = self.summed(*steps)
        self.assertEqual(totals(dump), {"a": 21})
        self.assertEqual([event["name"] for event in dump["events"]], ["task-clock"])
        shares = {t["name"]: totals(t) for t in dump["threads"] if t["counters"]}
        self.assertEqual(shares, {"subject": {"a": 1}, "child": {"a": 20}})
        dump = self.summed("--filter=vm/b", "-e", "cs", "-e", "faults", *steps)
        self.assertEqual(totals(dump), {"b": 5})
        self.assertEqual([event["name"] for event in dump["events"]], ["cs", "faults"])
        self.assertFalse(Path("unused.csv").exists())


class Endings(Case):
    def test_status(self) -> None:
        result = self.stat("sh", "-c", '"$S" a=4; exit 42', status=42)
        self.assertEqual(row(result.stdout, "a")[0], "4")
        self.assertIn("no such command", self.stat("no-such", status=127).stderr)
        Path("script").write_text('"$S" a=1\n')
        self.assertIn("denied", self.stat("./script", status=126).stderr)
        Path("script").chmod(0o755)
        self.assertEqual(totals(self.summed("./script")), {"a": 1})

    def test_no_dump_is_explained(self) -> None:
        self.environment["BENCHCTR_INTERVAL"] = "0"
        for words, status, cause in (
            (["true"], 1, "does not link"),
            (["sh", "-c", "exit 3"], 3, "status 3"),
            ([SUBJECT], 1, "never registers"),
            (["sh", "-c", "kill -9 $$"], 137, "signal 9"),
        ):
            result = self.stat(*words, status=status)
            self.assertIn(cause, result.stderr)
            self.assertRegex(result.stdout, r"0 processes, .* wall time(.|\n)*missing")

    def test_with_no_store_a_missing_exit_dump_is_flagged(self) -> None:
        self.environment["BENCHCTR_STORES"] = "/no/such/folder"
        for end, status in ("_exit", 0), ("kill", 137):
            result = self.stat(
                "--format=json", SUBJECT, "a=5", "dump", end, status=status
            )
            (dump,) = dumps(result.stdout)
            self.assertEqual((totals(dump), dump["reason"]), ({"a": 5}, "interval"))
            self.assertIn("nor a dump at exit", result.stderr)

    def test_a_pipeline_does_not_hide_a_kill(self) -> None:
        dump = self.summed("sh", "-c", '"$S" a=5 kill | cat')
        self.assertEqual(len(notes(dump, "ending")), 1)

    def test_the_status_is_that_of_the_last_program(self) -> None:
        result = self.stat(SUBJECT, "a=1", "exec", "a=20", "kill", status=137)
        self.assertEqual(row(result.stdout, "a")[0], "21")
        self.assertRegex(result.stdout, r"by exec\nending: pid \d+ ended by signal 9")

    def test_signals_are_passed_on(self) -> None:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            process = self.start(SUBJECT, "a=5", "dump", "ready", "read")
            assert process.stdout
            process.stdout.readline()
            process.send_signal(number)
            process.wait(100)
            self.assertEqual(
                row(self.finish(process, 128 + number).stdout, "a")[0], "5"
            )

    def test_ctrl_c_waits_for_a_pipeline(self) -> None:
        master, slave = pty.openpty()
        script = 'true | "$S" a=5 await a=20'
        process = self.start("sh", "-c", script, stdin=slave, preexec_fn=take_terminal)
        assert process.stdout
        process.stdout.readline()
        os.write(master, b"\x03")
        self.assertEqual(row(self.finish(process, 130).stdout, "a")[0], "25")
        os.close(master)
        os.close(slave)

    def test_usage(self) -> None:
        self.assertIn("Example:", self.stat("--help").stdout)
        self.stat(status=2)
        for flags in "-r0", "-I5", "--format=x", "--rows=0", "-e,", "-r2 -o a.prom":
            self.stat(*flags.split(), "touch", "ran", status=2)
        self.assertEqual(os.listdir(), ["tmp %p"])


class Repeats(Case):
    def test_median_and_spread(self) -> None:
        generator = random.Random(7)
        values = [generator.randrange(10**6) for _ in range(5)]
        top = 2**64 - 1
        lines = [f"a={v} huge={top - i} kinds" for i, v in enumerate(values)]
        lines[3] += " rare=10"
        result = self.stat("-r5", "-e", "bogus", *self.plan(*lines))
        low, median, high = statistics.quantiles(values, method="inclusive")
        table, spread = result.stdout, 100 * (high - low) / median
        self.assertEqual(
            row(table, "a")[:4],
            [f"{median:.0f}", f"{spread:.2f}%", str(min(values)), str(max(values))],
        )
        self.assertEqual(row(table, "huge")[:2], [str(top - 2), "0.00%"])
        self.assertEqual(row(table, "rare")[:4], ["0", "0.00%", "0", "10"])
        self.assertEqual(row(table, "heap/slack")[0], "-7")
        self.assertNotIn("(peak)", table)
        self.assertEqual(row(table, "bogus (unavailable)")[:4], ["-"] * 4)
        self.assertEqual((row(table, "count")[0], row(table, "p99")[0]), ("11", "~96"))
        self.assertNotIn("(sum)", table)
        self.assertNotIn("[run", result.stderr)

    def test_distributions_are_summarised_run_by_run(self) -> None:
        lines = [f"pauses {n}" for n in (1000, 1000000, 2000)]
        table = self.stat("-r3", *self.plan(*lines)).stdout
        self.assertEqual(row(table, "count")[:4], ["100", "0.00%", "100", "100"])
        self.assertEqual(row(table, "mean")[:2], ["101", "us"])
        for name, microseconds in dict(p50=100, p90=180, p99=198, max=200).items():
            median, unit = row(table, name)[:2]
            self.assertAlmostEqual(float(median) / microseconds, 1, delta=0.02)
            self.assertEqual(unit, "us")
        self.assertIn("gc/pause_ns (distribution)", table)
        self.assertNotIn("..", table)

    def test_shares_are_of_all_like_things(self) -> None:
        steps = [SUBJECT, "a=10", "b=30", "stop_ns=2500000"]
        for repeats in "-r1", "-r2":
            self.assertIn("25.0%", row(self.stat(repeats, *steps).stdout, "a"))
            table = self.stat(repeats, "--filter=vm/a", *steps).stdout
            self.assertIn("25.0%", row(table, "a"))
            self.assertRegex(table, r"75\.0% +\(1 left out by the filter")
            self.assertIn("filter: vm/a", table)
            self.assertNotIn("stop_ns\n", table)
        table = self.stat("-r2", *steps).stdout
        self.assertEqual(row(table, "stop_ns")[:2], ["2.50", "ms"])

    def test_hidden_rows_are_owned_up_to(self) -> None:
        table = self.stat("-r2", "--rows=1", SUBJECT, "a=1", "b=6", "c=1").stdout
        self.assertRegex(table, r"75\.0% +b\n +25\.0% +\(2 more")

    def test_addresses_share_a_row(self) -> None:
        table = self.stat("-r2", SUBJECT, "types").stdout
        self.assertEqual(row(table, "(unlabelled)")[:2], ["10", "0.00%"])
        self.assertIn("label callback", table)

    def test_failed_run_is_left_out(self) -> None:
        command = self.plan("a=10", "a=20", "a=1 dump kill", "a=40")
        result = self.stat("-r4", *command, status=137)
        self.assertIn("stopped at run 3 of 4", result.stderr)
        self.assertEqual(row(result.stdout, "a")[0], "15")
        self.assertIn("failed: signal 9", result.stdout)

    def test_interrupt_ends_them_even_if_the_command_succeeds(self) -> None:
        process = self.start("-r3", *self.plan("a=10", "a=1 await", "a=1"))
        assert process.stdout
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertEqual(row(self.finish(process, 130).stdout, "a")[0], "10")

    def test_progress_and_colour_on_a_terminal(self) -> None:
        for no_colour in "", "1":
            self.environment["NO_COLOR"] = no_colour
            master, slave = pty.openpty()
            words = ["-r2", "sh", "-c", '"$S" a=1 #\x1b]0;title']
            self.stat(*words, stdout=slave, stderr=slave)
            os.write(slave, b"END")
            screen = b""
            while not screen.endswith(b"END"):
                screen += os.read(master, 4096)
            os.close(master)
            os.close(slave)
            self.assertIn(b"[run 2 of 2", screen)
            self.assertNotIn(b"\x1b]", screen)
            self.assertEqual(b"\x1b" in screen, not no_colour)


class Outputs(Case):
    def test_one_dump_for_each_repeat(self) -> None:
        lines = "a=1 dump fork a=10", "a=2 fork a=20"
        Path("out.json").write_text("stale\n" * 1000)
        self.assertEqual(self.stat("-r2", "-oout.json", *self.plan(*lines)).stdout, "")
        runs = [json.loads(x) for x in Path("out.json").read_text().splitlines()]
        self.assertEqual(
            [(run["seq"], run["reason"], totals(run)["a"]) for run in runs],
            [(1, "exit", 11), (1, "exit", 22)],
        )
        self.stat("-r2", "-oout.CSV", *self.plan(*lines))
        rows = csv.DictReader(Path("out.CSV").read_text().splitlines())
        self.assertEqual([r["total"] for r in rows if r["name"] == "a"], ["11", "22"])

    def test_extensions(self) -> None:
        self.stat("-oout.graal", SUBJECT, "a=1")
        self.assertIn("dynamic counters;", Path("out.graal").read_text())
        result = self.stat("-oout.html", SUBJECT, "a=1", status=2)
        self.assertIn("cannot write html", result.stderr)

    def test_filters_add_up(self) -> None:
        flags = "--filter=vm/a", "--filter=vm/c"
        dump = self.summed(*flags, SUBJECT, "a=1", "b=2", "c=3")
        self.assertEqual(totals(dump), {"a": 1, "c": 3})

    def test_diff_takes_them_as_repeats(self) -> None:
        for name, lines in ("old.json", "a=90 a=110"), ("new.csv", "a=690 a=710"):
            self.stat("-r2", "-o", name, *self.plan(*lines.split()))
        rows = dumps(
            self.benchctr("diff", "--format=json", "old.json", "new.csv").stdout
        )
        (a,) = (each for each in rows if each.get("name") == "a")
        self.assertEqual((a["old"], a["new"]), (100, 700))

    def test_intervals_come_as_it_runs_and_add_up(self) -> None:
        process = self.start("-I5ms", "--format=json", SUBJECT, "a=5", "read", "a=20")
        assert process.stdout and process.stdin
        seen = [json.loads(process.stdout.readline()) for _ in range(3)]
        process.stdin.write("\n")
        process.stdin.flush()
        seen += dumps(process.stdout.read())
        self.finish(process)
        self.assertEqual([d["seq"] for d in seen], list(range(1, len(seen) + 1)))
        self.assertEqual((seen[0]["reason"], seen[-1]["reason"]), ("interval", "exit"))
        self.assertEqual(sum(c["delta"] for d in seen for c in d["counters"]), 25)

    def test_closed_pipe_ends_the_command(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        process = self.start("-I5ms", SUBJECT, "a=5", "read", stdout=writer)
        os.close(writer)
        process.wait(100)
        self.assertIn("cannot write", self.finish(process, 1).stderr)

    def test_nothing_is_lost(self) -> None:
        Path("kept.json").write_text("kept")
        self.stat("-okept.json", "no-such", status=127)
        self.stat("-okept.json", "cat", "./kept.json", status=2)
        self.stat("-okept.json", "cat", "--from=kept.json", status=2)
        self.assertEqual(Path("kept.json").read_text(), "kept")
        self.stat("-onew.json", "no-such", status=127)
        self.stat("-omissing/new.json", "touch", "ran", status=1)
        self.assertEqual(sorted(os.listdir()), ["kept.json", "tmp %p"])

    def test_failed_write_fails(self) -> None:
        for flags in "-r1", "-r2":
            result = self.stat(flags, "-o/dev/full", SUBJECT, "a=1", status=1)
            self.assertIn("No space", result.stderr)
            result = self.stat(
                flags, SUBJECT, "a=1", status=1, preexec_fn=lambda: os.close(1)
            )
            self.assertIn("cannot write", result.stderr)


if __name__ == "__main__":
    unittest.main()

# SPDX-License-Identifier: MIT
"""With no settings but an output, an untidy host loses nothing and is not harmed."""

import json
import os
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from common import COMMAND, ENVIRONMENT, counter, dump, execute
from scenes import BUILD, HOST, INSTRUMENTED, Scenes, by_name, dumps, play, variables


class Descriptors(Scenes):
    def test_a_reused_number_is_left_alone(self):
        for scene in "close_then_count", "count_then_close":
            for settings in (
                {"interval": "1s"},
                {"output": "-"},
                {"output": "/dev/fd/2"},
                {"output": "no/such/folder"},
                {"interval": "bad", "capacity": "bad"},
            ):
                with self.subTest(scene=scene, **settings):
                    self.succeeds(play(scene, **settings))
                    self.assertEqual(Path("data").read_text(), "payload")

    def test_a_file_is_still_written(self):
        self.succeeds(play("count_then_close", output="o.json"))
        self.assertEqual(self.total("ops", "o.json"), 1)


class StartUp(Scenes):
    def test_an_early_signal_gets_its_dump(self):
        self.succeeds(play("early_signal", signal="USR1", output="o.json"))
        self.assertEqual([each["reason"] for each in dumps()], ["signal", "exit"])

    def test_with_no_settings_the_signal_is_the_hosts(self):
        self.assertLess(play("early_signal").returncode, 0)

    def test_an_early_chdir_does_not_move_the_output(self):
        os.mkdir("inner")
        self.succeeds(play("early_chdir", "inner", output="o.json"))
        self.assertEqual(os.listdir("inner"), [])
        self.assertEqual(self.total("ops", "o.json"), 1)

    def test_a_host_can_still_refuse_the_variables(self):
        result = play(
            "refuse_variables",
            signal="USR1",
            output="o.json",
            events="task-clock",
            interval="bad",
        )
        self.assertEqual((self.succeeds(result).stderr, os.listdir()), ("", []))

    @unittest.skipIf(INSTRUMENTED, "the leak checker cannot end on our thread")
    def test_two_copies_both_report(self):
        for name in "ab":
            shutil.copy(BUILD / ".libs/libbenchctr.so", name)
        settings = variables(output="o.json", signal="USR1")
        result = execute(BUILD / "tests/hosts/copies", "./a", "./b", **settings)
        self.assertEqual(self.succeeds(result).stderr, "")
        self.assertEqual([each["reason"] for each in dumps()].count("signal"), 2)
        self.assertEqual(self.total("n", "o.json"), 2)
        settings = variables(output="%p.prom", signal="USR1")
        self.succeeds(execute(BUILD / "tests/hosts/copies", "./a", "./b", **settings))
        (file,) = Path().glob("*.prom")
        self.assertEqual(file.read_text().count('name="n"} 1\n'), 2)


@unittest.skipIf(INSTRUMENTED, "the sanitizers start threads their own way")
class ScarceThreads(Scenes):
    def need_seccomp(self):
        if play("without_threads").returncode == 77:
            self.skipTest("no seccomp filters")

    def test_a_small_stack_will_do(self):
        self.succeeds(play("huge_stacks", output="o.json"))
        self.assertEqual([each["reason"] for each in dumps()], ["request", "exit"])

    def test_the_last_dump_needs_none(self):
        self.need_seccomp()
        result = self.succeeds(play("without_threads", output="o.json"))
        self.assertEqual(result.stderr, "")
        self.assertEqual([by_name(each)["ops"]["total"] for each in dumps()], [1])
        result = self.succeeds(play("without_threads", interval="1s"))
        self.assertIn("no dumps until exit", result.stderr)
        self.assertRegex(result.stderr, r"(?s)\(exit\).* 1 .* ops")

    def test_a_broken_pipe_raises_no_signal(self):
        self.need_seccomp()
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        result = subprocess.run(
            [HOST, "without_threads"],
            env=ENVIRONMENT | variables(output="-"),
            stdout=writer,
            stderr=subprocess.PIPE,
        )
        self.assertEqual(result.returncode, 0)
        self.assertIn(b"Broken pipe", result.stderr)


class SlowReaders(Scenes):
    def start(self, output):
        return subprocess.Popen(
            [HOST, "many_counters", "5000"],
            env=ENVIRONMENT | variables(output=output, format="json"),
            stdout=subprocess.PIPE,
        )

    def test_late_readers_get_every_row(self):
        os.mkfifo("fifo")
        with self.start("-") as piped, self.start("fifo"):
            time.sleep(2)
            texts = piped.stdout.read(), Path("fifo").read_bytes()
        for text in texts:
            self.assertEqual(len(json.loads(text)["counters"]), 5000)


class Callbacks(Scenes):
    def last(self, *scene):
        Path("o.json").write_text("")
        self.succeeds(play(*scene, output="o.json"))
        last = dumps()[-1]
        self.assertEqual(last["reason"], "exit")
        return by_name(last), by_name(last, "gauges")

    def test_the_last_call_comes_before_the_teardown(self):
        for scene in (
            "torn_down_at_exit",
            "constructed",
            "constructed_on_a_thread",
            "thread_local_state",
            "main_ends_first",
        ):
            with self.subTest(scene):
                counters, gauges = self.last(scene)
                level = {"group": "vm", "name": "level", "value": 8}
                self.assertEqual(gauges["level"], level)
                self.assertEqual(counters["cells"]["label"], "named")

    def test_a_dumper_may_start_after_the_registration(self):
        self.succeeds(play("constructed_before_a_dumper"))
        self.assertEqual(by_name(dumps()[-1], "gauges")["level"]["value"], 8)

    def test_a_stuck_one_costs_only_its_own_value(self):
        for earlier in [], ["stuck in an earlier dump"]:
            counters, gauges = self.last("stuck_callbacks", *earlier)
            self.assertEqual(counters["cells"]["total"], 5)
            self.assertEqual(counters["cells"]["label"], "1")
            self.assertEqual(gauges["level"]["value"], 7)
            self.assertEqual(gauges["stuck"]["value"], 3)
            self.assertGreater(gauges["stuck"]["age_ns"], 10**9)
            self.assertNotIn("never", gauges)

    def test_the_last_value_and_the_peak_stay(self):
        _, gauges = self.last("levels")
        self.assertEqual(
            {name: (row["value"], row["peak"]) for name, row in gauges.items()},
            {"heap": (20, 150), "debt": (-5, 0), "level": (4, 7)},
        )
        self.succeeds(execute(COMMAND, "report", "-o", "o.csv", "o.json"))
        self.assertEqual(by_name(self.merged("o.csv"), "gauges"), gauges)
        for form, line in (
            ("text", "vm/heap  # peak 150"),
            ("prometheus", 'name="heap"} 150'),
        ):
            result = execute(COMMAND, "report", "--format", form, "o.json")
            self.assertIn(line, result.stdout)

    @unittest.skipIf(INSTRUMENTED, "the sanitizer gives each plugin a destructor")
    def test_the_last_call_comes_before_an_unload(self):
        counters, gauges = self.last("unloaded", BUILD / "tests/hosts/.libs/plugin.so")
        self.assertEqual(counters["starts"]["total"], 2)
        self.assertEqual(gauges["level"]["value"], 7)

    def test_no_call_follows_a_plugins_destructor(self):
        _, gauges = self.last("unloaded", BUILD / "tests/hosts/.libs/destructing.so")
        self.assertEqual(gauges["level"]["value"], 6)
        self.assertIn("age_ns", gauges["level"])


class Refusals(Scenes):
    def test_each_is_in_every_format(self):
        for form, line in (
            ("text", "6 registration(s) were refused"),
            ("json", '"refused":6'),
            ("csv", ",refused,,,,,,,,,,6,"),
            ("prometheus", "benchctr_refused_total{"),
            ("graal", "dynamic counters;benchctr;refused;6"),
        ):
            result = self.succeeds(play("refused_names", format=form))
            self.assertIn(line, result.stderr)

    def test_a_child_that_has_nothing_else_to_tell(self):
        for name, *ending in ["exit.json"], ["abrupt.json", "_exit"]:
            self.succeeds(play("refused_in_a_child", *ending, output=name))
            self.assertEqual(self.merged(name)["refused"], 1)

    def gate(self, old, new):
        return execute(COMMAND, "diff", "--threshold=2%", old, new)

    def test_stat_warns_and_the_gate_fails(self):
        stat = COMMAND, "stat", "-o"
        self.succeeds(execute(*stat, "good.json", HOST, "early_chdir", "."))
        result = self.succeeds(execute(*stat, "bad.json", HOST, "refused_names"))
        self.assertIn("warning: counts are missing", result.stderr)
        self.succeeds(self.gate("good.json", "good.json"))
        self.fails(self.gate("good.json", "bad.json"), "counts are missing")
        self.fails(self.gate("bad.json", "good.json"), "counts are missing")

    def test_the_gate_fails_on_an_inexact_counter(self):
        Path("good").write_text(dump(counter("vm/ops", 5), reason="exit"))
        Path("bad").write_text(dump(counter("vm/ops", 5, inexact=True), reason="exit"))
        result = self.gate("good", "bad")
        self.fails(result, "1 of 1 numbers fail")
        self.assertIn("(new: inexact)", result.stdout)


if __name__ == "__main__":
    unittest.main()

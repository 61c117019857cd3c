# SPDX-License-Identifier: MIT
"""Totals are exact after every ending, under stat and top and with only an output."""

import json
import os
import unittest
from pathlib import Path

from common import COMMAND, column
from scenes import HOST, INSTRUMENTED, dumps, play
from watching import Watching, notes, ops

SIGNALS = ["2", "15", "9"] + ([] if INSTRUMENTED else ["6", "11"])
ENDINGS = SIGNALS + ["_exit", "exec"]


class UnderStat(Watching):
    def stat(self, *scene, status=0):
        result = self.command("stat", "-o", "s.json", HOST, *scene)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(os.listdir(self.stores), [])
        (run,) = dumps("s.json")
        self.assertEqual((run["reason"], notes(run, "missing")), ("exit", []))
        return run

    def test_any_ending(self):
        for how in ENDINGS:
            with self.subTest(how):
                killed = how in SIGNALS
                run = self.stat("watched_ending", how, status=killed and 128 + int(how))
                self.assertEqual(ops(run), 100)
                (ending,) = notes(run, "ending")
                self.assertIn(f"by signal {how} " if killed else "status 0", ending)
                gate = self.command("diff", "--threshold=1", "s.json", "s.json")
                self.assertEqual(gate.returncode, killed, gate.stderr)
                self.assertEqual(f"failed: signal {how} " in gate.stderr, killed)

    def test_many_workers_make_one_note(self):
        run = self.stat("watched_workers", 300)
        self.assertEqual(ops(run), 300100)
        (ending,) = notes(run, "ending")
        self.assertRegex(ending, r"^300 processes ended without exit\(\)")

    def test_an_orphan_has_its_real_status(self):
        run = self.stat("watched_orphan", 15)
        self.assertEqual(ops(run), 1100)
        self.assertRegex(*notes(run, "ending"), r"^pid \d+ ended by signal 15 ")

    def test_dropped_privileges(self):
        if os.geteuid():
            self.skipTest("it takes root")
        self.assertEqual(ops(self.stat("watched_drop", "_exit")), 100)

    def test_a_child_has_one_thread(self):
        self.stat("watched_sandbox", status=play("watched_sandbox").returncode)

    def test_a_killed_program_has_its_true_time(self):
        script = f"(sleep 0.5; kill -9 $$) & exec {HOST} watched_server <fifo 3>&1 >log"
        os.mkfifo("fifo")
        self.addCleanup(os.close, os.open("fifo", os.O_RDWR))
        run = json.loads(
            self.command("stat", "--format=json", "sh", "-c", script).stdout
        )
        self.assertEqual(ops(run), 100)
        self.assertGreater(run["elapsed_ns"], 0.25e9)

    def test_exit_loses_nothing_when_the_store_is_removed(self):
        server = self.serve(COMMAND, "stat", "-o", "s.json")
        (store,) = Path(self.stores).iterdir()
        store.unlink()
        self.order(server, "c")
        server.communicate()
        (run,) = dumps("s.json")
        self.assertEqual((ops(run), notes(run, "missing")), (110, []))

    def test_a_store_that_is_never_found_is_missing(self):
        os.mkdir(f"{self.stores}/other")
        lost = f"BENCHCTR_STORES={self.stores}/other {HOST} watched_ending 9"
        script = f"{lost}; {HOST} watched_ending _exit"
        self.succeeds(self.command("stat", "-o", "s.json", "sh", "-c", script))
        (run,) = dumps("s.json")
        self.assertEqual(ops(run), 100)
        self.assertRegex(*notes(run, "missing"), r"store of pid \d+ was removed")
        result = self.command("diff", "--threshold=2", "s.json", "s.json")
        self.assertEqual(result.returncode, 1)

    def test_redirected_top(self):
        result = self.command("top", "--", HOST, "watched_workers", 4)
        self.assertRegex(self.succeeds(result).stdout, r"5 processes:\n +4,100  vm/ops")
        self.assertIn("ending: 4 processes", result.stdout)
        self.assertEqual(os.listdir(self.stores), [])


class WithAnOutput(Watching):
    def test_any_ending(self):
        for how in ENDINGS:
            with self.subTest(how):
                play("watched_ending", how, output=f"{how}.json")
                run = self.merged(f"{how}.json")
                self.assertEqual((ops(run), run["reason"]), (100, "exit"))
                self.assertEqual(len(notes(run, "ending")), 1)

    def test_workers(self):
        play("watched_workers", 4, output="o.json")
        self.assertEqual(self.total("ops", "o.json"), 4100)

    def test_dropped_privileges(self):
        if os.geteuid():
            self.skipTest("it takes root")
        play("watched_drop", output="o.json")
        self.assertEqual(self.total("ops", "o.json"), 100)

    def test_privileges_dropped_before_the_first_count(self):
        if os.geteuid():
            self.skipTest("it takes root")
        os.mkdir("open")
        os.chmod("open", 0o777)
        os.chmod(".", 0o755)
        for output in "o.json", "open/o.json":
            play("watched_drop_first", 9, output=output)
            self.assertEqual(self.total("ops", output), 300)

    def test_deltas_go_on_from_the_last_dump(self):
        Path("m").write_text('n = count("vm/ops")\nshow n\n')
        for name in "o.json", "o.csv":
            play("watched_dump_then_ending", 9, output=name)
            before = Path(name).read_bytes(), os.listdir(self.stores)
            found = [(ops(d), ops(d, "delta")) for d in self.json("report", name)]
            self.assertEqual(found, [(60, 60), (100, 40)])
            result = self.succeeds(self.command("model", "--format=csv", "m", name))
            self.assertEqual(column(result, "n")[:2], ["60", "40"])
            self.assertEqual((Path(name).read_bytes(), os.listdir(self.stores)), before)

    def test_a_gate_sees_what_a_killed_run_counted(self):
        play("watched_ending", 9, output="old.json")
        play("watched_orphan", 9, output="new.json")
        self.succeeds(self.command("diff", "--threshold=2", "old.json", "old.json"))
        result = self.command("diff", "--threshold=2", "old.json", "new.json")
        self.fails(result, "the threshold")

    def test_a_file_that_is_gone(self):
        play("watched_ending", 9, output="o.json")
        os.unlink("o.json")
        self.assertEqual(self.total("ops", "o.json"), 100)
        self.fails(self.command("report", "other.json"), "No such file")

    def test_workers_in_a_removed_store_are_missing(self):
        server = self.serve(output="o.json")
        (store,) = Path(self.stores).iterdir()
        store.unlink()
        self.order(server, "wk")
        server.communicate()
        self.assertIn("it was removed", *notes(self.merged("o.json"), "missing"))

    def test_a_folder_that_never_was(self):
        play("watched_ending", 9, output="no/o.json")
        self.assertEqual(self.total("ops", "no/o.json"), 100)
        self.fails(self.command("report", "no/other.json"), "No such file")
        os.mkdir("no")
        self.assertEqual(self.total("ops", os.path.abspath("no/o.json")), 100)

    def test_a_process_counts_once_for_its_files(self):
        play("watched_ending", 9, output="o.json")
        self.assertEqual(self.total("ops", "o.json", "./o.json"), 100)

    def test_one_that_still_runs_passes_no_gate(self):
        self.serve(output="o.json")
        self.assertEqual(self.total("ops", "o.json"), 100)
        result = self.command("diff", "--threshold=2", "o.json", "o.json")
        self.fails(result, "did not finish")


if __name__ == "__main__":
    unittest.main()

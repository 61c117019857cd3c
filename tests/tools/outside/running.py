# SPDX-License-Identifier: MIT
"""ps, dump, stat -p and top -p, on a server that they did not start."""

import json
import os
import re
import resource
import signal
import unittest
from pathlib import Path

from common import COMMAND, execute
from scenes import INSTRUMENTED, by_name, play
from watching import Watching, notes, ops

NO_SUCH_PID = 2**31 - 1


class Listing(Watching):
    def test_running_and_ended(self):
        plain, stored = self.serve(), self.serve(output="o.json")
        table = self.succeeds(self.command("ps")).stdout
        self.assertRegex(table, rf"\n *{plain.pid}  running .* host +-\n")
        self.assertEqual(len(re.findall(rf"\n *{stored.pid}  running", table)), 1)
        self.assertNotRegex(table, rf"\n *{os.getpid()} ")
        for server in plain, stored:
            server.kill()
            server.wait()
        table = self.succeeds(self.command("ps")).stdout
        self.assertRegex(table, rf"\n *{stored.pid}  ended .* host +/.*/o.json\n")
        self.assertNotRegex(table, rf"\n *{plain.pid} ")
        (listed,) = (each for each in self.json("ps") if each["pid"] == stored.pid)
        self.assertTrue(Path(*notes(listed, "store")).exists())


class Dumping(Watching):
    def test_totals_so_far(self):
        server = self.serve()
        self.assertEqual(ops(*self.json("dump", server.pid)), 100)
        self.order(server, "cc")
        (dump,) = self.json("dump", "--by-thread", "--filter=vm", server.pid)
        self.assertEqual((list(by_name(dump)), ops(dump)), (["ops"], 120))
        self.assertEqual({t["tid"]: ops(t) for t in dump["threads"]}[server.pid], 120)
        self.succeeds(self.command("dump", "-o", "o.prom", server.pid))
        self.assertRegex(Path("o.prom").read_text(), r'name="ops".*} 120\n')

    def test_one_that_was_killed(self):
        server = self.serve(output="o.json")
        server.kill()
        server.wait()
        self.assertEqual(ops(*self.json("dump", server.pid)), 100)

    def test_a_core_file(self):
        server = self.serve()
        hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
        pattern = Path("/proc/sys/kernel/core_pattern").read_text()
        if INSTRUMENTED or not hard or re.search("[|/]", pattern):
            self.skipTest("cores do not go to the working folder")
        resource.prlimit(server.pid, resource.RLIMIT_CORE, (hard, hard))
        server.send_signal(signal.SIGABRT)
        server.wait()
        (core,) = os.listdir()
        self.assertEqual(ops(*self.json("dump", "--core", core)), 100)
        self.assertTrue(self.command("dump", "--core", core, "-o", core).returncode)
        self.assertEqual(ops(*self.json("dump", "--core", core)), 100)

    def test_refusals(self):
        idle = self.start("cat")
        for words in ["dump"], ["stat", "-p"], ["top", "-p"]:
            self.fails(self.command(*words, NO_SUCH_PID), str(NO_SUCH_PID))
            self.fails(self.command(*words, idle.pid), str(idle.pid), "counters")
            self.assertEqual(self.command(*words, "12x").returncode, 2)
        self.fails(self.command("dump", "--core", __file__), "core")
        for line in "dump", "dump 1 --core x", "ps 1", "stat -p1 -r2", "top -p1 x":
            self.assertEqual(self.command(*line.split()).returncode, 2, line)


class Attaching(Watching):
    def attach(self, server, *flags):
        self.seen = []
        self.stat = self.start(
            COMMAND, "stat", "--format=json", "-I10ms", "-p", server.pid, *flags
        )
        self.until(100)

    def until(self, total):
        while not self.seen or ops(self.seen[-1]) < total:
            self.seen.append(json.loads(self.stat.stdout.readline()))

    def finish(self):
        self.seen += [json.loads(line) for line in self.stat.stdout]
        self.assertEqual(self.stat.wait(), 0)
        totals = [ops(each) for each in self.seen]
        self.assertEqual(totals, sorted(totals))
        self.assertEqual(
            sum(ops(each, "delta") for each in self.seen), totals[-1] - 100
        )
        return self.seen[-1]

    def test_a_child_with_no_store_stays_in_the_totals(self):
        server = self.serve()
        self.attach(server)
        self.order(server, "w")
        self.until(1100)
        self.order(server, "kc")
        self.until(1110)
        self.stat.terminate()
        last = self.finish()
        self.assertEqual((ops(last), last["reason"]), (1110, "interval"))
        self.assertIn("nothing in a store", *notes(last, "missing"))
        self.assertIsNone(server.poll())

    def test_stores_have_children_that_were_never_seen(self):
        # With such an output, it leaves its dead children in the store.
        server = self.serve(output=os.path.abspath("o.benchctr-watched"))
        play("watched_ending", 9, output="stranger.json")
        self.attach(server)
        self.stat.send_signal(signal.SIGSTOP)
        self.order(server, "wkwkc")
        server.kill()
        server.wait()
        self.stat.send_signal(signal.SIGCONT)
        last = self.finish()
        self.assertEqual((ops(last), last["reason"]), (2110, "exit"))
        self.assertEqual(notes(last, "missing"), [])

    def test_a_worker_has_neither_its_parent_nor_its_siblings(self):
        server = self.serve(output="o.json")
        self.order(server, "wkw")
        running = [each for each in self.json("ps") if each["reason"] != "exit"]
        here = [each for each in running if self.stores in str(notes(each, "store"))]
        (worker,) = {each["pid"] for each in here} - {server.pid}
        self.assertEqual(ops(*self.json("stat", "-p", worker, "true")), 1000)
        self.order(server, "k")

    def test_a_script_stands_for_what_it_starts(self):
        shell = self.serve("sh", "-c", '"$@"; :', "-")
        result = self.succeeds(self.command("stat", "-p", shell.pid, "sleep", "0.01"))
        self.assertRegex(result.stdout, r"\n +100 +0 .* ops\n")

    def test_events_cover_new_threads_and_children(self):
        if (
            '"ok"'
            not in execute(COMMAND, "events", "--format=json", "task-clock").stdout
        ):
            self.skipTest("perf events do not open")
        server = self.serve()
        self.order(server, "tttt")
        self.attach(server, "-e", "task-clock,{task-clock,faults},bogus")
        self.order(server, "tp")
        self.stat.terminate()
        events = by_name(self.finish(), "events")
        for name in "task-clock", "task-clock#2":
            self.assertEqual(events[name]["status"], "ok")
            self.assertTrue(0.09e9 < events[name]["total"] < 0.29e9, events)
        deltas = [by_name(each, "events")["task-clock"]["delta"] for each in self.seen]
        self.assertEqual(sum(deltas), events["task-clock"]["total"])
        self.assertEqual(events["bogus"]["status"], "unavailable")


class PlainTop(Watching):
    def until(self, top, pattern):
        self.assertTrue(any(re.search(pattern, line) for line in top.stdout), pattern)

    def test_a_pid(self):
        server = self.serve()
        top = self.start(COMMAND, "top", "-I20ms", "-f", "vm", "-p", server.pid)
        self.until(top, r"^ +0\S* +100 .* vm/ops$")
        self.order(server, "w")
        self.until(top, r"^ +[1-9]\S* +1,100 .* vm/ops$")
        self.order(server, "k")
        self.until(top, "1 running, 1 ended")
        server.kill()
        rest = top.stdout.read()
        self.assertEqual(top.wait(), 0)
        self.assertRegex(
            rest, r"Totals of 2 processes:\n.*\n +1,100  vm/ops\nmissing: 2"
        )
        self.assertNotIn("\x1b", rest)

    def test_a_file_is_completed(self):
        for name in "o.json", "gone.json":
            server = self.serve(output=name)
            Path("gone.json").unlink(missing_ok=True)
            top = self.start(COMMAND, "top", name, interval="20ms")
            self.until(top, " 100 .* vm/ops$")
            self.order(server, "c")
            server.kill()
            self.until(top, "0 running, 1 ended")
            top.terminate()
            self.assertRegex(top.stdout.read(), r"1 process:\n.*\n +110  vm/ops")


if __name__ == "__main__":
    unittest.main()

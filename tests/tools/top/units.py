# SPDX-License-Identifier: MIT
"""Distributions, units and shares in benchctr top."""

import json
import re
import subprocess

from pane import COMMAND, ENVIRONMENT, Case, main
from known_values import dumps_of

# Its pauses are the middles of their buckets, so the quantiles are exact.
FIRST = (
    "pause 93184 90\ndump\npause 9043968 10\nruns 3\nmarks 1\ntime 646000000\ndump\n"
)
SECOND = "size 1500 4\npause 93184 800\ndump\n"


def running(*inputs, **variables):
    """Without the dumps at exit, and with intervals of two seconds."""
    dumps = map(json.loads, dumps_of(*inputs, **variables).splitlines())
    return "".join(
        json.dumps(dump | {"interval_ns": 2 * 10**9}) + "\n"
        for dump in dumps
        if dump["reason"] != "exit"
    )


class Units(Case):
    def plain(self, dumps, *flags):
        """The first table, and the last totals."""
        (self.folder / "dumps").write_text(dumps)
        argv = [COMMAND, "top", *flags, self.folder / "dumps"]
        with subprocess.Popen(
            argv, stdout=subprocess.PIPE, env=ENVIRONMENT, text=True
        ) as top:
            table = "".join(iter(lambda: top.stdout.readline() or "\n", "\n"))
            top.terminate()
            return re.sub(" +", " ", table), re.sub(" +", " ", top.stdout.read())

    def test_redirected(self):
        table, totals = self.plain(running(FIRST, SECOND))
        for line in (
            "RATE/s TOTAL MEAN P50 P90 P99 MAX NAME",
            '405 900 193us 93.2us 93.2us 9.04ms 9.04ms gc/pause A "stop" \\ of all',
            "2 4 1.46KiB 1.50KiB 1.50KiB 1.50KiB 1.50KiB gc/size_bytes\n",
            "RATE/s TOTAL SHARE NAME",
            "323ms 646ms 100.0% gc/time\n",
            "1.50 3 75.0% gc/runs\n",
            "2 4 100.0% gc/size_bytes[1024..2047]\n",
        ):
            self.assertIn("\n " + line, table)
        self.assertIn(
            "900 gc/pause mean 193us p50 93.2us p90 93.2us p99 9.04ms", totals
        )
        self.assertIn("646,000,000 gc/time 646ms\n", totals)
        self.assertNotRegex(table + totals, r"pause\[|\(sum\)")

    def test_the_latest_quantiles_and_threads(self):
        dumps = running(FIRST, BENCHCTR_THREADS="1")
        table, _ = self.plain(dumps, "--latest", "--by-thread")
        self.assertRegex(table, r"\n 5 100 (9.04ms ){5}\d+/\d+ \S+ gc/pause ")

    def test_shares_are_of_the_whole_or_left_out(self):
        table, _ = self.plain(running(FIRST), "--filter=gc/marks")
        self.assertIn(" 0.50 1 25.0% gc/marks\n", table)
        table, _ = self.plain(running(FIRST, BENCHCTR_FILTER="gc/marks"))
        self.assertIn(" 0.50 1 gc/marks\nfilter: gc/marks\n", table)

    def test_on_screen(self):
        (self.folder / "dumps").write_text(running(FIRST, SECOND))
        self.start("top dumps")
        self.resize(80, 24)
        self.shows(
            "RATE/s +TOTAL +MEAN +P50 +P90 +P99 +MAX +NAME$",
            "405 +900 +193us +93.2us +93.2us +9.04ms +9.04ms +gc/pause",
            "RATE/s +TOTAL +SHARE +NAME$",
            "323ms +646ms +100.0% .* gc/time$",
        )
        self.keys("l")
        self.shows("latest quantiles", "900 +204us .* gc/pause")
        self.resize(34, 8)
        self.shows("^ +P50 +P99 +NAME$", "93.2us +9.04ms +gc/pause", "gc/time\nq quit")
        self.keys("End")
        self.shows("RATE/s", "gc/marks", without="P99")


main()

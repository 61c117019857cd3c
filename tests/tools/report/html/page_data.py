# SPDX-License-Identifier: MIT
"""The data in an HTML report, and its bounds. page_view.py has the browser."""

import random
import subprocess
import unittest
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from pages import COMMAND, ENVIRONMENT, HOSTILE, MAX, START_MS, Object
from pages import as_lines, at_rates, cell, counter, data_in, distribution, dump
from pages import function, page_of, past_every_limit, profile, report


def data_of(*objects: Object) -> Any:
    return data_in(page_of(*objects))


def column(listing: Object, key: str) -> list[Any]:
    return [row.get(key) for row in listing["rows"]]


def steady(n: int, delta: int, **more: Any) -> list[Object]:
    return [dump(i, counter("g/a", i * delta, delta), **more) for i in range(1, n + 1)]


def steps_of(row: Object) -> list[tuple[float, float, float, float]]:
    """Each one's start and end in seconds, its level and its peak."""
    steps, end = [], 0
    for wait, length, *levels in row["steps"]:
        end += wait + length
        steps.append(((end - length) / 1e6, end / 1e6, levels[0], levels[-1]))
    return steps


def steps(*objects: Object) -> list[tuple[float, float, float, float]]:
    return steps_of(data_of(*objects)["counters"]["rows"][0])


def rates(data: Object) -> list[float]:
    return [step[2] for step in steps_of(data["counters"]["rows"][0])]


class Totals(unittest.TestCase):
    def test_counts_and_their_sums_are_exact(self) -> None:
        data = data_of(dump(1, counter("g/b", MAX - 1), counter("g/a", MAX)))
        self.assertEqual(column(data["counters"], "total"), [str(MAX), str(MAX - 1)])
        self.assertEqual(column(data["groups"], "total"), [str(2 * MAX - 1)])

    def test_processes_add_up_and_windows_do_not(self) -> None:
        window = dump(2, counter("g/a", 99), reason="window", window="gc")
        again = steady(2, 5, start_ms=START_MS + 3000)
        data = data_of(*steady(3, 10), window, window, *again)
        self.assertEqual(column(data["counters"], "total"), ["40"])
        self.assertEqual((data["processes"], data["dumps"]), ("2", "5"))
        self.assertEqual(column(data["windows"], "count"), ["2"])
        self.assertEqual((max(rates(data)), min(rates(data))), (10, 5))

    def test_a_cell_is_a_share_of_its_family(self) -> None:
        cells = [cell("g/f", "family", "x", 0, 30), cell("g/f", "family", "y", 1, 10)]
        data = data_of(dump(1, counter("g/a", 8), counter("g/b", 2), *cells))
        self.assertEqual(column(data["counters"], "share"), [0.75, 0.25, 0.8, 0.2])
        self.assertEqual(column(data["groups"], "total"), ["10"])
        self.assertEqual(column(data["families"], "total"), ["40"])

    def test_a_sum_is_no_bucket_and_has_no_share(self) -> None:
        for bits, labels in (0, ["64..127", "8..15"]), (5, ["(count)"]):
            data = data_of(dump(1, *distribution("g/d", {10: 1, 100: 3}, bits)))
            self.assertEqual(column(data["counters"], "label"), ["(sum)", *labels])
            self.assertIsNone(column(data["counters"], "share")[0])
            (row,) = data["histograms"]["rows"]
            self.assertEqual((row["count"], row["mean"]), ("4", 77.5))
            self.assertEqual(sum(int(count) for _, count in row["bars"]), 4)

    def test_bars_hold_each_value_once(self) -> None:
        rng = random.Random(2)
        cases = [{0: 1}, {MAX: 1}, {0: 1, MAX: 1}] + [
            Counter(base + rng.getrandbits(rng.randint(1, top)) for _ in range(50))
            for top in (3, 8, 20, 50)
            for base in (0, 1 << top)
        ]
        rows = (distribution(f"g/{i:02}", case) for i, case in enumerate(cases))
        data = data_of(dump(1, *chain(*rows)))
        for case, row in zip(cases, data["histograms"]["rows"], strict=True):
            low = int(row["lowest"])
            for high, count in row["bars"]:
                inside = sum(n for v, n in case.items() if low <= v <= int(high))
                self.assertEqual(int(count), inside)
                low = int(high) + 1
            self.assertTrue(int(row["lowest"]) <= min(case) and max(case) < low)
            self.assertLessEqual(len(row["bars"]), 65)

    def test_a_filter_never_changes_a_quantile(self) -> None:
        one = dump(
            1,
            *distribution("g/d", {5: 99, 9: 1}),
            *distribution("g/e", {5: 99, 9: 1}, 0),
        )
        for glob, wanted in ("g/d[max]", ("5", "9")), ("g/e/8*", ("6", "12")):
            page = page_of(one, flags=["--filter", glob])
            (row,) = data_in(page)["histograms"]["rows"]
            self.assertEqual((row["count"], row["p50"], row["max"]), ("100", *wanted))

    def test_names_cannot_end_the_script(self) -> None:
        page = page_of(dump(1, *(counter("g/" + name, 1) for name in HOSTILE)))
        self.assertCountEqual(column(data_in(page)["counters"], "name"), HOSTILE)
        self.assertEqual(page.count(b"<script"), 3)

    def test_the_page_carries_the_licence_of_its_charts(self) -> None:
        page = page_of(dump(1))
        self.assertIn(b"Chart.js Contributors", page)
        self.assertIn(b"Permission is hereby granted", page)


class Time(unittest.TestCase):
    def test_a_steady_rate_is_flat_though_time_ms_is_rounded(self) -> None:
        for n in (2, 30, 3000):
            flat = [(0, n * 1500 / 1e6, 2000, 2000)]
            self.assertEqual(steps(*steady(n, 3, ns=1_500_000)), flat)

    def test_the_order_of_dumps_does_not_matter(self) -> None:
        dumps = at_rates(range(1, 600))
        exact = [(i - 1, i, i, i) for i in range(1, 600)]
        self.assertEqual(steps(*dumps), exact)
        random.Random(1).shuffle(dumps)
        self.assertEqual(steps(*dumps), exact)

    def test_processes_add_up_and_time_without_any_is_a_gap(self) -> None:
        later = steady(2, 1, pid=9, start_ms=START_MS + 10_000)
        data = data_of(*steady(2, 10), *steady(2, 5, pid=8), *later)
        self.assertEqual(rates(data), [15, 1])
        self.assertEqual(steps_of(data["time"]), [(0, 2, 1, 1), (10, 12, 1, 1)])

    def test_bursts_keep_their_time_and_add_up_though_steps_are_joined(self) -> None:
        rng, dumps = random.Random(3), []
        for pid in 1, 2:
            noise = [rng.randint(90, 110) for _ in range(9000)]
            noise[500:502] = 1000, 1000
            dumps += at_rates(noise, pid=pid)
        got = steps(*dumps)
        self.assertLess(len(got), 9000)
        high = [step for step in got if step[3] > 220]
        self.assertEqual(high, [(500, 502, 2000, 2000)])
        area = sum((end - begin) * level for begin, end, level, _ in got)
        counted = sum(one["counters"][0]["delta"] for one in dumps)
        self.assertAlmostEqual(area / counted, 1, places=3)

    def test_more_bursts_than_steps_are_kept_as_peaks(self) -> None:
        got = steps(*at_rates([0, 0, 70] * 9000))
        self.assertLess(min(level for _, _, level, _ in got), 70)
        self.assertEqual({peak for *_, peak in got}, {70})

    def test_rounded_clocks_and_a_brief_last_dump_make_no_peak(self) -> None:
        follower = steady(2, 100, pid=8, start_ms=START_MS + 1999)
        self.assertEqual(rates(data_of(*steady(2, 100), *follower)), [100])
        late = steady(4, 100)
        late[2]["time_ms"] -= 200
        self.assertEqual(rates(data_of(*late)), [100])
        last = dump(3, counter("g/a", 201, 1), reason="exit", time_ms=START_MS + 2000)
        last |= {"elapsed_ns": 2 * 10**9 + 5000, "interval_ns": 5000}
        self.assertEqual(rates(data_of(*steady(2, 100), last)), [100, 101])

    def test_the_mean_rate_is_of_the_time_that_dumps_cover(self) -> None:
        rotated = steady(100, 10)[90:]
        next_day = steady(10, 30, pid=9, start_ms=START_MS + 86_400_000)
        self.assertEqual(column(data_of(*rotated)["counters"], "rate"), [10])
        self.assertEqual(column(data_of(*rotated, *next_day)["counters"], "rate"), [20])

    def test_dumps_given_twice_are_noticed(self) -> None:
        dumps = steady(3, 1)
        twice = data_of(*dumps, *dumps[:2])
        self.assertEqual(column(data_of(*dumps)["counters"], "repeated"), [None])
        self.assertEqual(column(twice["counters"], "repeated"), [True])

    def test_an_event_that_was_not_counted_is_never_zero(self) -> None:
        lost = {"name": "cycles", "status": "unavailable", "why": "no PMU"}
        found = {"name": "cycles", "status": "scaled", "total": 6, "delta": 6}
        self.assertEqual(data_of(dump(1, events=[lost]))["events"]["rows"], [lost])
        data = data_of(dump(1, events=[lost]), dump(2, events=[found]))
        self.assertEqual(steps_of(data["events"]["rows"][0]), [(1, 2, 6, 6)])
        self.assertEqual(column(data["events"], "status"), ["scaled"])

    def test_gauges(self) -> None:
        samples = [{"group": "g", "name": "v", "value": v} for v in (-4, 9, 2)]
        dumps = [dump(i + 1, gauges=[sample]) for i, sample in enumerate(samples)]
        (row,) = data_of(*dumps)["gauges"]["rows"]
        self.assertEqual((row["least"], row["most"], row["last"]), ("-4", "9", "2"))
        self.assertEqual([step[3] for step in steps_of(row)], [-4, 9, 2])

    def test_gauges_of_processes_that_have_exited_leave_the_sum(self) -> None:
        heap = [{"group": "g", "name": "heap", "value": 100}]
        parent = [dump(i, gauges=heap) for i in (1, 2, 3)]
        workers = [dump(1, gauges=heap, pid=10 + i, reason="exit") for i in range(5)]
        (row,) = data_of(*workers, *parent)["gauges"]["rows"]
        self.assertEqual(steps_of(row), [(0, 1, 600, 600), (1, 3, 100, 100)])
        self.assertEqual(row["last"], "100")

    def test_extreme_times(self) -> None:
        for value in (0, 1, MAX):
            times: Object = dict.fromkeys(("elapsed_ns", "interval_ns"), value)
            for ms in (0, MAX):
                data = data_of(dump(1, counter("g/a", 1), time_ms=ms, **times))
                self.assertEqual(column(data["counters"], "total"), ["1"])
                self.assertEqual(bool(data["time"]["steps"]), bool(value))


class Profiles(unittest.TestCase):
    def test_the_hottest_come_first(self) -> None:
        data = data_of(profile(function("f", 1, 0, 3), function("g", MAX)))
        (shown,) = data["profiles"]["rows"]
        self.assertEqual(column(shown["functions"], "weight"), [str(2 * MAX), "8"])
        self.assertEqual(column(shown["blocks"], "count"), [str(MAX), "3", "1"])
        self.assertEqual(column(shown["blocks"]["rows"][2]["edges"], "to"), ["2"])

    def test_any_name_leaves_the_page_in_utf_8(self) -> None:
        for name, shown in (
            (b"a\xab\x7fb", "a\ufffd\ufffdb"),
            ("a\u202eb".encode(), "a\ufffd\ufffd\ufffdb"),
            ("é".encode() * 3000, "é" * 2047 + "…"),
        ):
            data = as_lines(profile(function("NAME", 1))).replace(b"NAME", name)
            (row,) = data_in(report("-", data=data).stdout)["profiles"]["rows"]
            self.assertEqual(column(row["functions"], "name"), [shown])

    def test_a_damaged_one_is_named(self) -> None:
        for key, value, cause in (
            ("blocks", 3, '"blocks" must be of type array'),
            ("blocks", [None], "is missing"),
            ("entries", -1, '"entries" is not from 0'),
        ):
            bad = profile(function("f", 1) | {key: value})
            result = report("-", data=as_lines(dump(1), bad))
            self.assertEqual((result.returncode, result.stdout), (1, b""))
            self.assertRegex(result.stderr.decode(), ":2: .*" + cause)

    def test_a_newer_one_is_refused(self) -> None:
        result = report("-", data=as_lines(profile(function("f", 1), schema=2)))
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertRegex(result.stderr.decode(), "profile has schema 2.* a newer one")


class Bounds(unittest.TestCase):
    def test_many_counters_leave_the_largest(self) -> None:
        n = 40_000
        data = data_of(dump(1, *(counter(f"g/{i}", n - i) for i in range(n))))
        totals = [int(total) for total in column(data["counters"], "total")]
        self.assertEqual(totals, list(range(n, n - 5000, -1)))
        self.assertEqual(data["counters"]["hidden"], n - 5000)
        self.assertEqual(rates(data), [n])

    def test_long_names_fill_each_list_and_the_page_stays_small(self) -> None:
        page = page_of(*past_every_limit(4095))
        data = data_in(page)
        self.assertLess(len(page), 5_000_000)
        for key, listing in data.items():
            if isinstance(listing, dict) and key not in ("files", "time"):
                self.assertTrue(listing["rows"] and listing["hidden"], key)
        self.assertEqual(len(data["counters"]["rows"][0]["name"]), 4095)

    def peak_memory_kb(self, n: int) -> int:
        """The peak when all but a pipe's worth of the input has been read."""
        # The sanitizer keeps freed memory aside, and a record of each call stack.
        asan = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        asan = ENVIRONMENT.get("ASAN_OPTIONS", "") + asan + ":malloc_context_size=0"
        with subprocess.Popen(
            [COMMAND, "report", "--format=html", "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ENVIRONMENT | {"ASAN_OPTIONS": asan},
        ) as process:
            assert process.stdin
            for i in range(1, n + 1):
                window = dump(i, reason="window", window=f"gc {i}")
                process.stdin.write(as_lines(dump(i, counter("g/a", i * i, i)), window))
            status = Path(f"/proc/{process.pid}/status").read_text()
            self.assertEqual(data_in(process.communicate()[0])["dumps"], str(n))
        return int(status.split("VmHWM:")[1].split()[0])

    def test_memory_does_not_grow_with_the_dumps(self) -> None:
        self.assertLess(self.peak_memory_kb(22_000), self.peak_memory_kb(10_000) + 1024)


if __name__ == "__main__":
    unittest.main()

# SPDX-License-Identifier: MIT
"""The data in an HTML report, and its bounds. page_view.py has the browser."""

import random
import subprocess
import unittest
from pathlib import Path
from typing import Any

from pages import COMMAND, ENVIRONMENT, HOSTILE, MAX, START_MS, Object
from pages import as_lines, cell, counter, data_in, dump, function, page_of
from pages import past_every_limit, profile, report


def data_of(*objects: Object) -> Any:
    return data_in(page_of(*objects))


def column(listing: Object, key: str) -> list[Any]:
    return [row.get(key) for row in listing["rows"]]


def steady(n: int, delta: int, **more: Any) -> list[Object]:
    return [dump(i, counter("g/a", i * delta, delta), **more) for i in range(1, n + 1)]


def rates(data: Object) -> list[Any]:
    return list(data["counters"]["rows"][0]["points"])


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
            points = rates(data_of(*steady(n, 3, ns=1_500_000)))
            self.assertEqual(set(points), {2000})
            self.assertTrue(128 <= len(points) <= 256)

    def test_the_order_of_dumps_does_not_matter(self) -> None:
        dumps = [dump(i, counter("g/a", i * i, 2 * i - 1)) for i in range(1, 600)]
        data = data_of(*dumps)
        for time, rate in zip(data["time"]["points"], rates(data)):
            self.assertAlmostEqual(rate, 2 * time, delta=1.1)
        random.Random(1).shuffle(dumps)
        for shuffled, rate in zip(rates(data_of(*dumps)), rates(data), strict=True):
            self.assertAlmostEqual(shuffled, rate, delta=rate / 1000)

    def test_processes_add_up_and_time_without_any_is_a_gap(self) -> None:
        later = steady(2, 1, pid=9, start_ms=START_MS + 10_000)
        points = rates(data_of(*steady(2, 10), *steady(2, 5, pid=8), *later))
        self.assertEqual((points[0], points[len(points) // 2]), (15, None))
        self.assertEqual(points[-1], 1)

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
        self.assertEqual(set(data["events"]["rows"][0]["points"]), {None, 6})
        self.assertEqual(column(data["events"], "status"), ["scaled"])

    def test_gauges(self) -> None:
        samples = [{"group": "g", "name": "v", "value": v} for v in (-4, 9, 2)]
        dumps = [dump(i + 1, gauges=[sample]) for i, sample in enumerate(samples)]
        (row,) = data_of(*dumps)["gauges"]["rows"]
        self.assertEqual((row["least"], row["most"], row["last"]), ("-4", "9", "2"))
        self.assertEqual((row["points"][0], row["points"][-1]), (-4, 2))

    def test_extreme_times(self) -> None:
        for value in (0, 1, MAX):
            times: Object = dict.fromkeys(("elapsed_ns", "interval_ns"), value)
            for ms in (0, MAX):
                data = data_of(dump(1, counter("g/a", 1), time_ms=ms, **times))
                self.assertEqual(column(data["counters"], "total"), ["1"])
                self.assertEqual(bool(data["time"]["points"]), bool(value))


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
    def test_many_counters_get_fewer_points_and_the_rest_is_summed(self) -> None:
        n = 40_000
        data = data_of(dump(1, *(counter(f"g/{i}", n - i) for i in range(n))))
        totals = [int(total) for total in column(data["counters"], "total")]
        self.assertEqual(totals, list(range(n, n - 5000, -1)))
        self.assertEqual(data["counters"]["hidden"], n - 5000)
        self.assertEqual(int(data["hidden_total"]), sum(range(n - 5000 + 1)))
        self.assertLessEqual(len(rates(data)), 128)
        # It is one of the first 32,768, whose points were merged.
        self.assertEqual(set(rates(data)), {n})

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
                process.stdin.write(as_lines(dump(i, counter("g/a", i, 1)), window))
            status = Path(f"/proc/{process.pid}/status").read_text()
            self.assertEqual(data_in(process.communicate()[0])["dumps"], str(n))
        return int(status.split("VmHWM:")[1].split()[0])

    def test_memory_does_not_grow_with_the_dumps(self) -> None:
        self.assertLess(self.peak_memory_kb(12_000), self.peak_memory_kb(2000) + 1024)


if __name__ == "__main__":
    unittest.main()

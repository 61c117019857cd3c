# SPDX-License-Identifier: MIT
"""report --format trace. html/perfetto_view.py opens one in Perfetto."""

import json
import unittest
from typing import Any

from pages import HOSTILE, MAX, START_MS, Object, counter, dump, page_of
from known_values import dumps_of


def events_of(*dumps: Object) -> Any:
    return json.loads(page_of(*dumps, flags=["--format=trace"]))["traceEvents"]


def seconds(event: Object) -> float:
    return float(event["ts"] - START_MS * 1000) / 1e6


def track(events: list[Object], name: str, pid: int = 1) -> list[Any]:
    mine = (e for e in events if (e["ph"], e["name"], e["pid"]) == ("C", name, pid))
    return [(seconds(e), *e["args"].values()) for e in mine]


class Trace(unittest.TestCase):
    def test_a_rate_holds_from_its_interval_s_start_to_its_end(self) -> None:
        rows = [[counter("g/a", 99, n)] for n in (5, 5, 8)]
        rows += [[], [counter("g/a", 99, 1)]]
        dumps = [dump(i + 1, *r, ns=5 * 10**8) for i, r in enumerate(rows)]
        expected = [(0, 10), (1, 16), (1.5, 0), (2, 2), (2.5, 0)]
        self.assertEqual(track(events_of(*dumps), "g/a"), expected)

    def test_time_that_no_dump_covers_has_no_rate(self) -> None:
        events = events_of(dump(1, counter("g/a", 3)), dump(4, counter("g/a", 9, 3)))
        self.assertEqual(track(events, "g/a"), [(0, 3), (1, 0), (3, 3), (4, 0)])

    def test_gauges_are_exact_and_stand_where_they_were_read(self) -> None:
        dumps = [
            dump(i + 1, gauges=[{"group": "g", "name": "a", "value": value}])
            for i, value in enumerate([0, 0, -(2**63)])
        ]
        self.assertEqual(track(events_of(*dumps), "g/a"), [(1, 0), (3, -(2**63))])

    def test_processes_with_one_pid_stay_apart(self) -> None:
        later = dump(1, counter("g/a", 2), start_ms=START_MS + 500)
        events = events_of(dump(1, counter("g/a", 1)), later)
        names = [(e["pid"], e["args"]["name"]) for e in events if e["ph"] == "M"]
        self.assertEqual(names, [(1, "pid 7"), (2, "pid 7")])
        self.assertEqual(track(events, "g/a", 2), [(0.5, 2), (1.5, 0)])

    def test_a_window_has_exact_counts_and_adds_to_no_rate(self) -> None:
        for name in HOSTILE:
            window = dump(2, counter("g/" + name, MAX), reason="window", window=name)
            _, begin, end = events_of(window)
            self.assertEqual((begin["name"], begin["id"]), (name, end["id"]))
            self.assertEqual((seconds(begin), seconds(end)), (1, 2))
            self.assertEqual(begin["args"], {"g/" + name: str(MAX)})

    def test_a_distribution_has_tracks_of_its_statistics(self) -> None:
        data = "pause 10 9\npause 50 1\ntime 5\ndump\npause 20 4\ndump\n"
        dumps = [
            real | dump(i + 1, *real["counters"])
            for i, real in enumerate(map(json.loads, dumps_of(data).splitlines()))
        ]
        events = events_of(*dumps)
        wanted = {"count": (10, 4), "sum": (140, 80), "mean": (14, 20)}
        wanted |= {"p50": (10, 20), "p90": (10, 20), "p99": (50, 20), "max": (50, 20)}
        for name, (first, second) in wanted.items():
            found = track(events, f"gc/pause[{name}]")
            self.assertEqual(found, [(0, first), (1, second), (2, 0)])
        units = {e["name"]: list(e["args"]) for e in events if e["ph"] == "C"}
        self.assertEqual(len(units), len(wanted) + 1)
        self.assertEqual(units["gc/pause[p99]"], ["ns"])
        self.assertEqual(units["gc/pause[count]"], ["per second"])
        self.assertEqual(units["gc/time"], ["ns per second"])

    def test_a_window_has_the_statistics_of_its_own_values(self) -> None:
        data = "pause 60 1\nbegin\npause 10 3\npause 30 1\nend\n"
        _, begin, _ = events_of(json.loads(dumps_of(data).splitlines()[0]))
        wanted = {"sum": "60", "mean": 15, "p50": 10, "p90": 30, "p99": 30, "max": 30}
        args = {f"gc/pause[{name}] (ns)": value for name, value in wanted.items()}
        self.assertEqual(begin["args"], args | {"gc/pause[count]": "4"})

    def test_caveats_show(self) -> None:
        scaled = {"name": "cycles", "status": "scaled", "total": 4, "delta": 4}
        notes = [{"name": "ending", "text": "killed"}]
        events = events_of(dump(1, events=[scaled], notes=notes))
        self.assertEqual(track(events, "cycles[scaled]"), [(0, 4), (1, 0)])
        marks = [(e["name"], e["args"]) for e in events if e["ph"] == "i"]
        self.assertEqual(marks, [("ending", {"text": "killed"})])

    def test_absurd_times_fit_a_viewer_s_nanoseconds(self) -> None:
        times = {"time_ms": MAX, "elapsed_ns": MAX, "interval_ns": MAX}
        for event in events_of(dump(1, counter("g/a", MAX)) | times):
            self.assertTrue(0 <= event["ts"] * 1000 < 2**63)


if __name__ == "__main__":
    unittest.main()

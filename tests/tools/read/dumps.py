#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The reader of JSON dumps."""

import json
import tempfile
import unittest
from pathlib import Path

from common import COMMAND, Case, Result, as_editors_save, column, counter, dump
from common import execute, model, window

MAX = 2**64 - 1
ODD = 'é "quoted" \\ 99999999999999999999 \U0001f600'
EVENTS = [
    {"name": "cycles", "status": "ok", "total": MAX, "delta": MAX - 1},
    {"name": "branches", "status": "scaled", "total": 2, "delta": 1, "why": "turns"},
    {"name": "faults", "status": "partial", "total": 2, "delta": 1},
    {"name": "instructions", "status": "unavailable", "why": "no PMU"},
]
FULL = window(
    counter("a/" + ODD, 2**53 + 1, total=MAX, static=2**63, inexact=True),
    counter("a/f", 1, static=0, label=ODD, cell="family", key=3),
    counter("a/f", 2, static=0, label="other", cell="family", overflow=True),
    counter("a/h", 3, static=0, label="4-7", cell="histogram", key=4),
    counter("a/t", 4, static=0, label="Foo", cell="type_profile", key=MAX),
    distributions=[
        dict(group="a", name="h", sum=18)
        | dict(delta_count=3, delta_sum=15, delta_mean=5, delta_p50=6, delta_p90=6)
        | dict(delta_p99=6, delta_max=6)
    ],
    cpu_ns=5,
    peak_bytes=MAX,
    seq=3,
    pid=42,
    process="p1f",
    time_ms=1790000000000,
    elapsed_ns=MAX,
    interval_ns=7,
    refused=2,
    events=EVENTS,
    gauges=[
        {"group": "g", "name": "low", "value": -(2**63)},
        {"group": "g", "name": "high", "value": 2**63 - 1},
    ],
    threads=[
        {"tid": 0, "name": "", "exited": True, "counters": [], "events": []},
        {"tid": 43, "name": "w", "counters": [counter("a/x", MAX)], "events": EVENTS},
    ],
)
GC = [counter("gc/forwards", 1), counter("gc/derefs", 1)]


def rewrite(data: str) -> Result:
    return execute(COMMAND, "report", "--format=json", "-", data=data)


def one(**fields: object) -> str:
    return dump(counter("a/x", 1) | fields)


class Dumps(Case):
    def reads(self, data: str, expected: str) -> Result:
        result = self.succeeds(rewrite(data))
        got, wanted = (text.splitlines() for text in (result.stdout, expected))
        self.assertEqual(list(map(json.loads, got)), list(map(json.loads, wanted)))
        return result

    def test_nothing_is_lost(self) -> None:
        written = self.reads(FULL, FULL).stdout
        self.assertEqual(rewrite(written).stdout, written)

    def test_unknown_keys_are_skipped(self) -> None:
        self.reads(FULL.replace("{", '{"new": [1.5, {"a": null}], '), FULL)

    def test_what_scripts_write_and_json_forbids(self) -> None:
        odd = '{"new": [NaN, -Infinity, "\t", "\\ud800", "\\u0000"], "": 1, '
        self.reads(FULL.replace("{", odd), FULL)
        for spelt, meant in {
            'NaN \\" Infinity': 'NaN " Infinity',
            "\\ud83d\\ude00\\udce9\\ud83dx": "\U0001f600\ufffd\ufffdx",
            "\\\\ud800": "\\ud800",
        }.items():
            # At each place within the blocks that are scanned together.
            names = ["x" * n + "@" for n in range(20)]
            text = "".join(one(static=0, name=name) for name in names)
            result = self.succeeds(rewrite(text.replace("@", spelt)))
            found = [json.loads(x)["counters"] for x in result.stdout.splitlines()]
            self.assertEqual(
                [counters[0]["name"] for counters in found],
                [name.replace("@", meant) for name in names],
            )

    def test_the_last_of_two_keys_counts(self) -> None:
        self.reads(FULL.replace("{", '{"total": "x", "counters": [1], '), FULL)

    def test_as_editors_and_jq_save_it(self) -> None:
        spread = json.dumps(json.loads(FULL), indent="\t", sort_keys=True) + "\n"
        for text in [*as_editors_save(FULL * 2), *as_editors_save(spread * 2)]:
            self.assertEqual(self.reads(text, FULL * 2).stderr, "")
        self.reads(("\ufeff" + FULL) * 2, FULL * 2)

    def test_cut_off_anywhere(self) -> None:
        last = dump(counter("é/\\", 10, inexact=True), new=[None, -1.5]).encode()
        for length in range(1, len(last) - 1):
            tail = last[:length].decode(errors="surrogateescape")
            with self.subTest(tail):
                result = self.reads(FULL + tail + "\n" * (length % 2), FULL)
                self.assertIn(":2: warning: the last dump is cut off", result.stderr)

    def test_a_dump_may_lack_only_its_newline(self) -> None:
        self.assertEqual(self.reads(FULL.strip() + FULL, FULL * 2).stderr, "")

    def test_errors_name_the_line_and_the_cause(self) -> None:
        for text, cause in {
            "seq,reason\n": "not a JSON dump, such as BENCHCTR_FORMAT=json writes",
            "\x1b[2J\x9b\n": 'it starts "?[2J?"',
            "{}\n": "not a benchctr dump",
            dump(schema=2, counters=1): "schema 2, and this benchctr reads schema 1",
            dump(reason="boredom"): '"boredom" is not a known reason',
            dump(counters={}): '"counters" must be of type array',
            dump(counters=[1]): '"group" is missing from 1',
            dump(pid=2**31): '"pid" is not from 0 to 2147483647',
            one(delta=None): '"delta" is missing',
            one(delta=-1): '"delta" is not from 0 to 18446744073709551615',
            one(total=MAX + 1): '"total" is not from 0 to 18446744073709551615',
            one(total=1e19): '"total" must be of type integer',
            one(total="1"): '"total" must be of type integer',
            one(name="a\0b"): "holds a NUL",
            one(name="a\nb"): "control character",
            one(name="\udce9"): "UTF-8",
            dump(*[counter("a/x", 1)] * 2): '"a/x" already',
            dump(gauges=[dict(group="g", name="n", value=2**63)]): "2^63 - 1",
            dump(gauges=[dict(group="g", name="n", value=-(2**63) - 1)]): "2^63 - 1",
            dump(events=[dict(name="cycles", status="ok")]): '"total" is missing',
            dump(threads=[dict(tid=1, counters=[{}])]): '"group" is missing',
            one()[:30] + '"]\n': "the dump is damaged",
            one().strip() + "oops\n": "the dump is damaged",
            one().strip() + "tru\n": "trailing garbage",
            '{"a":1' + "\n1" * 1000 + "\n": "a value never ends",
            one(total=float("nan")): '"total" must be of type integer',
            "{" + '"a":[{' * 10000 + "\n": "nesting too deep",
        }.items():
            with self.subTest(text[:100]):
                result = rewrite(FULL + "\n" + text + FULL)
                self.fails(result, "standard input:3: ", cause)
                self.assertEqual(len(result.stderr.splitlines()), 1)
                self.assertEqual(len(result.stdout.splitlines()), 1)

    def test_the_model_gets_whole_dumps_only(self) -> None:
        text = 'x = count("a/x")'
        result = self.succeeds(model(text, one() * 2 + one()[:-5]))
        self.assertEqual(column(result, "x"), ["1", "1", "2"])
        result = model(text, one() + "oops\n" + one())
        self.fails(result, ":2: not a JSON dump")
        self.assertEqual(column(result, "row"), ["1"])
        self.fails(model(text, ""), "no whole dump")

    def test_reading_starts_no_dumper(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "gc.json")
            path.write_text(window(*GC))
            result = execute(COMMAND, "model", "gc", path, BENCHCTR_OUTPUT=str(path))
            self.succeeds(result)
            self.assertEqual(path.read_text(), window(*GC))

    def test_memory_does_not_grow(self) -> None:
        self.streams(window(*GC, *[counter(f"a/{i}", i) for i in range(50)]), "gc")


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Independent readers get back the names and values that a host counted.

Run it from the build directory. $PROMTOOL may name Prometheus's own checker.
"""

import csv
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HOST = "tests/format/formats_host"
FORMATS = ["json", "csv", "prometheus", "graal", "text"]
SKIPPED = 77

CSV_HEADER = (
    "seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,kind,tid,thread,exited,"
    "group,name,label,total,delta,static,value,status,why,cell,key,process"
).split(",")
FORMULA_STARTS = tuple("=+-@'")

AWKWARD = [
    "plain",
    'say "hi"',
    '"',
    "a,b",
    "a;b",
    'a;"b"\\',
    "back\\slash",
    "not\\na newline",
    "ends in \\",
    "=1+1",
    "+1",
    "-1",
    "@sum",
    "'quoted'",
    '=","',
    " spaces ",
    '{a="b"} 1 # c',
    "%s%n",
    "größe",
    "計数",
    "\U0001f9ee",
    "line\u2028separator",
]
LONGEST = [("g" * 255, "n" * 4095), ('"' * 255, "\\" * 4095), ("計" * 85, "数" * 1365)]
KEYS = [(text, text) for text in AWKWARD] + LONGEST


def spread(values):
    """Gives each key one of the values, in turn."""
    return {key: values[i % len(values)] for i, key in enumerate(KEYS)}


BEFORE = spread([1, 2**32, 2**53 + 1, 2**63, 2**64 - 8, 0])
IN_WINDOW = spread([7])
TOTALS = {key: BEFORE[key] + IN_WINDOW[key] for key in KEYS}
STATIC = spread([0, 3, 2**40])
GAUGES = spread([0, -1, 2**63 - 1, -(2**63)])
WINDOW = '=warm "up", größe\\'

# Threads count what IN_WINDOW says for one key each. The kernel keeps any 15
# bytes as a name, so these may hold what no counter's name can.
THREAD_NAMES = ['=a,"b";\\', "größe", "\x1b[1m\r", "é" * 8]
THREAD_KEYS = dict(zip(KEYS, THREAD_NAMES))

# Reason, window, totals and deltas of each dump.
DUMPS = [
    ("request", None, BEFORE, BEFORE),
    ("window", WINDOW, TOTALS, IN_WINDOW),
    ("exit", None, TOTALS, IN_WINDOW),
]


def commands():
    for key in KEYS:
        yield "add", *key, BEFORE[key]
        yield "emit", *key, STATIC[key]
        yield "gauge", *key, GAUGES[key]
    yield ("dump",)
    yield "begin", WINDOW
    for key in KEYS:
        if key in THREAD_KEYS:
            yield "thread", *key, IN_WINDOW[key], THREAD_KEYS[key]
        else:
            yield "add", *key, IN_WINDOW[key]
    yield ("end",)


def run_host(lines_of_fields):
    """Returns the host's pid and its output in each format, which is UTF-8."""
    script = "".join("\t".join(map(str, fields)) + "\n" for fields in lines_of_fields)
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, name) for name in FORMATS}
        arguments = [word for pair in paths.items() for word in pair]
        with subprocess.Popen([HOST, *arguments], stdin=subprocess.PIPE) as host:
            host.communicate(script.encode())
        if host.returncode:
            raise subprocess.CalledProcessError(host.returncode, HOST)
        return host.pid, {name: paths[name].read_bytes().decode() for name in paths}


def lines(text):
    """Unlike splitlines(), this leaves U+2028 inside its line."""
    *whole, rest = text.split("\n")
    assert rest == "", "the last line has no end"
    return whole


def by_key(entries, field):
    values = {(entry["group"], entry["name"]): int(entry[field]) for entry in entries}
    assert len(values) == len(entries), "a name comes twice"
    return values


def unescape(text):
    return re.sub(r'\\([\\"])', r"\1", text)


class Formats(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.pid, cls.output = run_host(commands())

    def json_dumps(self):
        return [
            json.loads(line, parse_float=self.fail)
            for line in lines(self.output["json"])
        ]

    def csv_rows(self):
        stream = io.StringIO(self.output["csv"], newline="")
        header, *rows = csv.reader(stream, strict=True)
        self.assertEqual(header, CSV_HEADER)
        self.assertEqual({len(row) for row in rows}, {len(header)})
        rows = [dict(zip(header, row)) for row in rows]
        for row in rows:
            for column in "window", "thread", "group", "name":
                row[column] = self.strip_guard(row[column])
        return rows

    def strip_guard(self, field):
        if not field.startswith(FORMULA_STARTS):
            return field
        self.assertEqual(field[0], "'", "a spreadsheet would run this")
        self.assertTrue(field[1:].startswith(FORMULA_STARTS), field)
        return field[1:]

    def check_threads(self, threads):
        """Takes (name, totals) for each thread of the last dump."""
        for key, total in TOTALS.items():
            self.assertEqual(sum(share.get(key, 0) for _, share in threads), total)
        for key, name in THREAD_KEYS.items():
            (seen,) = [seen for seen, share in threads if share == {key: 7}]
            if name.isprintable() and len(name.encode()) <= 15:
                self.assertEqual(seen, name)

    def test_json_values(self):
        dumps = self.json_dumps()
        self.assertEqual([dump["seq"] for dump in dumps], [1, 2, 3])
        self.assertEqual(max(TOTALS.values()), 2**64 - 1)
        for dump, (reason, window, totals, deltas) in zip(dumps, DUMPS):
            self.assertEqual(dump["schema"], 1)
            self.assertEqual(dump["pid"], self.pid)
            self.assertEqual(dump["reason"], reason)
            self.assertEqual(dump.get("window"), window)
            self.assertAlmostEqual(dump["time_ms"] / 1000, time.time(), delta=3600)
            self.assertLessEqual(dump["interval_ns"], dump["elapsed_ns"])
            self.assertEqual(by_key(dump["counters"], "total"), totals)
            self.assertEqual(by_key(dump["counters"], "delta"), deltas)
            self.assertEqual(by_key(dump["counters"], "static"), STATIC)
            self.assertEqual(by_key(dump["gauges"], "value"), GAUGES)

    def test_all_dumpers_name_the_process_alike(self):
        (name,) = {each["process"] for each in self.json_dumps() + self.csv_rows()}
        self.assertRegex(name, "^p[0-9a-f]{24}$")

    def test_json_threads(self):
        threads = self.json_dumps()[-1]["threads"]
        self.assertIn(self.pid, [thread["tid"] for thread in threads])
        self.check_threads(
            [(each["name"], by_key(each["counters"], "total")) for each in threads]
        )

    def test_csv_values(self):
        rows = self.csv_rows()
        self.assertEqual({row["seq"] for row in rows}, {"1", "2", "3"})
        for seq, (reason, window, totals, deltas) in enumerate(DUMPS, 1):
            dump = [row for row in rows if row["seq"] == str(seq)]
            counters = [row for row in dump if row["kind"] == "counter"]
            gauges = [row for row in dump if row["kind"] == "gauge"]
            self.assertEqual(
                {(row["reason"], row["window"], row["pid"]) for row in dump},
                {(reason, window or "", str(self.pid))},
            )
            self.assertEqual(by_key(counters, "total"), totals)
            self.assertEqual(by_key(counters, "delta"), deltas)
            self.assertEqual(by_key(counters, "static"), STATIC)
            self.assertEqual(by_key(gauges, "value"), GAUGES)

    def test_csv_threads(self):
        threads = {}
        for row in self.csv_rows():
            if row["seq"] == "3" and row["kind"] == "thread_counter":
                threads.setdefault((row["tid"], row["thread"]), []).append(row)
                self.assertEqual(row["exited"] == "1", row["tid"] != str(self.pid))
        self.check_threads(
            [(name, by_key(rows, "total")) for (_, name), rows in threads.items()]
        )

    def test_csv_lines_end_in_crlf(self):
        self.assertEqual({line[-1] for line in lines(self.output["csv"])}, {"\r"})

    def test_prometheus_values(self):
        label = r'"((?:[^"\\]|\\[\\"])*)"'
        thread = rf',tid="{self.pid}",thread="[\w-]+"'
        owner = rf'pid="{self.pid}",process="p\w+"(?:{thread})?'
        sample = rf"(\w+)\{{{owner},group={label},name={label}\}} (-?\d+)"
        metrics = {}
        for line in lines(self.output["prometheus"]):
            if line.startswith(("# HELP ", "# TYPE ", "benchctr_written_")):
                continue
            match = re.fullmatch(sample, line)
            self.assertTrue(match, line)
            metric, group, name, value = match.groups()
            entry = {"group": unescape(group), "name": unescape(name), "value": value}
            metrics.setdefault(metric, []).append(entry)
        self.assertEqual(by_key(metrics["benchctr_total"], "value"), TOTALS)
        self.assertEqual(by_key(metrics["benchctr_value"], "value"), GAUGES)
        self.assertEqual(by_key(metrics["benchctr_static"], "value"), STATIC)
        # Only live threads have samples, which here is the main one.
        share = TOTALS | {key: BEFORE[key] for key in THREAD_KEYS}
        self.assertEqual(by_key(metrics["benchctr_thread_total"], "value"), share)

    @unittest.skipUnless(os.environ.get("PROMTOOL"), "$PROMTOOL names no promtool")
    def test_promtool_accepts_the_metrics(self):
        result = subprocess.run(
            [os.environ["PROMTOOL"], "check", "metrics"],
            input=self.output["prometheus"].encode(),
            capture_output=True,
        )
        self.assertEqual((result.returncode, result.stderr), (0, b""))

    def test_graal_values(self):
        field = r'("(?:[^"\\]|\\[\\"])*;(?:[^"\\]|\\[\\"])*"|[^;]*)'
        row = rf"(dynamic|static) counters;{field};{field};(\d+)"
        sums = {"dynamic": dict.fromkeys(KEYS, 0), "static": dict.fromkeys(KEYS, 0)}
        for line in lines(self.output["graal"]):
            match = re.fullmatch(row, line)
            self.assertTrue(match, line)
            kind, *names, value = match.groups()
            key = tuple(unescape(n[1:-1]) if ";" in n else n for n in names)
            sums[kind][key] += int(value)
        for key in KEYS:
            deltas = sum(dump[3][key] for dump in DUMPS)
            self.assertEqual(sums["dynamic"][key], deltas)
            self.assertEqual(sums["static"][key], STATIC[key] * len(DUMPS))

    def test_text_shows_names_and_nothing_that_a_terminal_obeys(self):
        text = self.output["text"]
        for name in AWKWARD + [WINDOW]:
            self.assertIn(name, text)
        self.assertIn(str(2**64 - 1), text.replace(",", ""))
        self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f]")


class Cells(unittest.TestCase):
    """Each is (group, name, label, kind of cell, key, total)."""

    LABELLED = [(*key, key[1], "family", 0, 2**64 - 1) for key in KEYS]
    NUMBERED = [
        ("g", "sizes", "0", "histogram", 0, 1),
        ("g", "sizes", "4..7", "histogram", 4, 2),
        ("g", "sizes", f"{2**63}..{2**64 - 1}", "histogram", 2**63, 1),
        ("g", "types", "0x0", "type_profile", 0, 1),
        ("g", "types", "0xffffffffffffffff", "type_profile", 2**64 - 1, 1),
        ("g", "types", "(other)", "type_profile", None, 1),
    ]
    ALL = LABELLED + NUMBERED

    @classmethod
    def setUpClass(cls):
        script = [("cell", *key, 2**64 - 1, key[1]) for key in KEYS]
        script += [("cell", "g", "back to 0", n, "x") for n in (1, 2**64 - 1)]
        script += [("sample", "g", "sizes", n) for n in (2**64 - 1, 7, 4, 0)]
        script += [("key", "g", "types", n) for n in (2**64 - 1, 5, 0)]
        cls.pid, cls.output = run_host(script)

    csv_rows = Formats.csv_rows
    strip_guard = Formats.strip_guard
    test_promtool_accepts_the_metrics = Formats.test_promtool_accepts_the_metrics

    def test_json(self):
        dump = json.loads(self.output["json"])
        fields = "group", "name", "label", "cell", "key", "total"
        for counters in dump["counters"], dump["threads"][0]["counters"]:
            self.assertEqual([tuple(map(c.get, fields)) for c in counters], self.ALL)
            for cell in counters:
                self.assertEqual(cell.get("overflow", False), "key" not in cell)

    def test_csv(self):
        for kind in "counter", "thread_counter":
            cells = [
                (
                    row["group"],
                    row["name"],
                    self.strip_guard(row["label"]),
                    row["cell"],
                    int(row["key"]) if row["key"] else None,
                    int(row["total"]),
                )
                for row in self.csv_rows()
                if row["kind"] == kind
            ]
            self.assertEqual(cells, self.ALL)

    def test_prometheus(self):
        text = r'"((?:[^"\\]|\\[\\"])*)"'
        names = f"group={text},name={text},label={text},cell={text}"
        sample = rf'^benchctr_total\{{pid="{self.pid}",process="p\w+",{names}\}} (\d+)$'
        samples = re.findall(sample, self.output["prometheus"], re.M)
        self.assertEqual(
            [(*map(unescape, names), int(total)) for *names, total in samples],
            [(*names, total) for *names, _, total in self.ALL]
            + [(*key, "(other)", "family", 0) for key in KEYS]
            + [("g", "back to 0", label, "family", 0) for label in ("x", "(other)")],
        )

    def test_graal(self):
        def field(text):
            return json.dumps(text, ensure_ascii=False) if ";" in text else text

        self.assertEqual(
            [row for row in lines(self.output["graal"]) if row.startswith("dynamic")],
            [
                f"dynamic counters;{field(group)};{field(f'{name}[{label}]')};{total}"
                for group, name, label, _, _, total in self.ALL
            ],
        )

    def test_text_has_a_table_a_family_and_buckets_in_order(self):
        text = self.output["text"]
        self.assertNotIn("back to 0", text)
        for group, name, label, kind, _, _ in self.LABELLED:
            table = text.split(f"  {group}/{name} ({kind})\n")[1]
            self.assertTrue(table.split("\n")[0].endswith(f"  {label}"))
        rows = text.split("  g/sizes (histogram)\n")[1].split("\n")[:3]
        self.assertEqual(
            [row.split()[-2:] for row in rows],
            [[f"{25 * cell[5]}.0%", cell[2]] for cell in self.NUMBERED[:3]],
        )


if __name__ == "__main__":
    if os.environ.get("BENCHCTR_TEST_EMULATED"):
        print("SKIP: the host program is for another processor")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)

# SPDX-License-Identifier: MIT
"""What any release wrote opens whole, and is still written from the same data."""

import csv
import json
import re
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, Iterator

from outputs import FROM_DUMPS, as_prometheus, run_program
from product import RELEASES, benchctr, need

import pane
from pages import data_in

Object = dict[str, Any]
Name = tuple[str, str, str | None]

HISTOGRAM = "gc", "sizes"


def objects(text: str) -> list[Object]:
    return [json.loads(line) for line in text.splitlines()]


def name_of(row: Object) -> Name:
    return row.get("group") or "", row["name"], row.get("label")


def totals(release: Path, kind: str, key: str = "total") -> dict[Name, int]:
    """The sum over processes, worked out with no code of the product's."""
    sums: dict[Name, int] = {}
    for dump in objects((release / "dumps.json").read_text()):
        for row in dump.get(kind, []) if dump["reason"] == "exit" else []:
            if key in row:
                sums[name_of(row)] = sums.get(name_of(row), 0) + row[key]
    assert sums
    return sums


def numbers(release: Path) -> dict[Name, int]:
    gauges = totals(release, "gauges", "value")
    return totals(release, "counters") | totals(release, "events") | gauges


def column(table: Object, key: str) -> dict[Name, int]:
    return {name_of(row): int(row[key]) for row in table["rows"] if key in row}


class Stored(pane.Case):
    maxDiff = None

    def each_file_of_dumps(self) -> Iterator[tuple[Path, str]]:
        self.assertTrue(RELEASES)
        return ((r, name) for r in RELEASES for name in ("dumps.json", "dumps.csv"))

    def assert_holds(self, new: Any, old: Any, where: str) -> None:
        """Equal, but for keys that have been added."""
        if isinstance(old, dict):
            for key in old:
                self.assertIn(key, new, where)
                self.assert_holds(new[key], old[key], f"{where}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old), where)
            for i, item in enumerate(old):
                self.assert_holds(new[i], item, f"{where}[{i}]")
        else:
            self.assertEqual(new, old, where)

    def assert_compares_alike(self, text: str, stored: Path) -> None:
        """Buckets have since become statistics, and the verdicts are today's."""

        def rows(text: str) -> dict[Name, Object]:
            if stored.suffix == ".json":
                return {name_of(row): row for row in objects(text)}
            return {name_of(row): row for row in csv.DictReader(text.splitlines())}

        now = rows(text)
        for name, row in rows(stored.read_text()).items():
            if name[:2] == HISTOGRAM:
                continue
            del row["verdict"]
            if str(row["new"]) == str(2**64 - 1):
                row["change"] = type(row["change"])(-1)
            self.assert_holds(now[name], row, f"{stored} {name}")

    def assert_same(self, text: str, stored: Path) -> None:
        """As far as docs/compatibility.md promises for the format."""
        old = stored.read_bytes().decode()
        if stored.stem == "diff":
            self.assert_compares_alike(text, stored)
        elif stored.suffix == ".json":
            self.assert_holds(objects(text), objects(old), str(stored))
        elif stored.suffix == ".csv":
            then, now = (list(csv.reader(t.splitlines())) for t in (old, text))
            if stored.name == "dumps.csv":
                at = then[0].index("kind")
                now = [row for row in now if row[at] in {row[at] for row in then}]
                # Rows about a whole dump may stand anywhere in it.
                for rows in then, now:
                    rows.sort(key=lambda row: row[at] in ("round", "refused"))
            self.assertEqual([row[: len(then[0])] for row in now], then, stored)
        elif stored.suffix == ".prom":
            metric = re.compile(r"benchctr_\w+")
            known = set(metric.findall(old))
            if ",process=" not in old:
                text = re.sub(r'(\{pid="\d+"),process="\w+"', r"\1", text)
            kept = [s for s in text.splitlines() if metric.findall(s)[0] in known]
            self.assertEqual(kept, old.splitlines(), stored)
        else:
            if ";refused;" not in old:
                text = text.replace("dynamic counters;benchctr;refused;2\n", "")
            if "distributions;" not in old:
                text = re.sub(r"(?m)^distributions;.*\n", "", text)
            self.assertEqual(text, old, stored)

    def test_report_diff_and_model_write_what_they_did(self) -> None:
        for release, dumps in self.each_file_of_dumps():
            for name, command in FROM_DUMPS.items():
                with self.subTest(dumps=dumps, name=name):
                    text = benchctr(release, *command.split(), dumps)
                    self.assert_same(text, release / name)

    def test_distributions_notes_and_scopes_stay_whole(self) -> None:
        stored = [path for release in RELEASES for path in release.glob("with_*")]
        self.assertTrue(stored)
        for path in stored:
            text = benchctr(path.parent, "report", f"--format={path.suffix[1:]}", path)
            self.assert_same(text, path)

    def test_dumpers_write_the_same_metrics(self) -> None:
        for release in RELEASES:
            self.assert_same(as_prometheus(release), release / "dumps.prom")

    def test_diff_sees_each_number(self) -> None:
        for release, dumps in self.each_file_of_dumps():
            rows = objects(benchctr(release, "diff", "--format=json", dumps, dumps))
            seen = {name_of(row): row["old"] for row in rows if row["old"] is not None}
            expected = numbers(release)
            buckets = [name for name in expected if name[:2] == HISTOGRAM]
            expected[*HISTOGRAM, "count"] = sum(map(expected.pop, buckets))
            # It pools the cells whose keys may be addresses, with the overflow.
            pooled = sum(expected.pop(name) for name in expected.keys() - seen.keys())
            expected["vm", "receivers", "(unlabelled)"] = pooled
            self.assertEqual({name: seen[name] for name in expected}, expected)

    def test_a_model_sees_each_delta(self) -> None:
        def globs(name: Name) -> str:
            parts = [f"{name[0]}/{name[1]}", *filter(None, name[2:])]
            return ", ".join(
                '"%s"' % re.sub(r"[^\w/]+", "*", p, 0, re.A) for p in parts
            )

        for release, dumps in self.each_file_of_dumps():
            names = list(totals(release, "counters"))
            with tempfile.NamedTemporaryFile("w") as model:
                for i, name in enumerate(names):
                    print(f"v{i} = sum({globs(name)})", file=model, flush=True)
                result = benchctr(release, "model", "--format=json", model.name, dumps)
            stored = objects((release / "dumps.json").read_text())
            for dump, row in zip(stored, objects(result)[:-1], strict=True):
                deltas = {name_of(c): c["delta"] for c in dump["counters"]}
                signed = [
                    (deltas.get(n, 0) + 2**63) % 2**64 - 2**63 for n in names
                ]
                self.assertEqual(list(row["values"].values()), signed)

    def test_the_page_shows_each_number(self) -> None:
        for release, dumps in self.each_file_of_dumps():
            page = data_in(benchctr(release, "report", "--format=html", dumps).encode())
            for kind, key, shown in (
                ("counters", "total", "total"),
                ("counters", "static", "static"),
                ("events", "total", "total"),
                ("gauges", "value", "last"),
            ):
                rows = column(page[kind], shown)
                # Dumps keep this apart from the counters.
                rows.pop((*HISTOGRAM, "(sum)"), None)
                self.assertEqual(rows, totals(release, kind, key))
            self.assertEqual(
                column(page["windows"], "count"), {("", "minor gc", None): 1}
            )

    def test_top_shows_each_number(self) -> None:
        need(shutil.which("tmux"), "tmux")
        for release, dumps in self.each_file_of_dumps():
            self.start(f"top {shlex.quote(str(release / dumps))}")
            self.resize(200, 60)
            self.shows("gc/unattached", "q quit")
            self.keys("q")
            rows = re.findall(r"^ +(-?[\d,]+)  (.*?)(?:  |$)", self.ends(0), re.M)
            self.assertEqual(
                {title: int(total.replace(",", "")) for total, title in rows},
                {
                    f"{group}/{name}".lstrip("/") + (f"[{label}]" if label else ""): n
                    for (group, name, label), n in numbers(release).items()
                }
                | {"gc/sizes": 3},
            )

    def test_the_page_shows_the_whole_profile(self) -> None:
        for release in RELEASES:
            stored = json.loads((release / "profile.json").read_text())
            page = benchctr(release, "report", "--format=html", "profile.json")
            (shown,) = data_in(page.encode())["profiles"]["rows"]
            for key in "program", "mode", "runs", "estimate":
                self.assertEqual(str(shown[key]), str(stored[key]))
            for function in stored["functions"]:
                self.assert_shows(shown, function)

    def assert_shows(self, shown: Object, function: Object) -> None:
        def rows(kind: str) -> dict[int, Object]:
            own = [
                row for row in shown[kind]["rows"] if row["name"] == function["name"]
            ]
            return {int(row.get("pc", 0)): row for row in own}

        self.assertEqual(int(rows("functions")[0]["entries"]), function["entries"])
        for block in filter(lambda block: block["count"], function["blocks"]):
            row = rows("blocks")[block["pc"]]
            edges = [
                {"to": str(edge["to"]), "probability": edge["probability"]}
                for edge in function["edges"]
                if edge["from"] == block["pc"]
            ]
            self.assert_holds(row["edges"]["rows"], edges, "edges")
            self.assertEqual(int(row["count"]), block["count"])
            self.assertEqual(int(row["weight"]), block["count"] * block["instructions"])
            self.assertEqual(row["frequency"], block["frequency"])
        for call in function["calls"]:
            row = rows("calls")[call["pc"]]
            self.assertEqual(int(row["weight"]), call["count"])
            self.assertEqual(int(row["unrecorded"]), call["unrecorded"])
            self.assertEqual(
                [(t["name"], t["probability"]) for t in row["targets"]["rows"]],
                [(t["name"], t["probability"]) for t in call["targets"]],
            )

    @unittest.skipIf(sys.byteorder == "big", "the objects are little-endian")
    def test_the_object_gives_the_same_counts_and_profiles(self) -> None:
        for release in RELEASES:
            made = run_program(release, "--profile-output=profile.json")
            self.assert_same(made["program.txt"], release / "program.txt")
            self.assert_same(made["profile.json"], release / "profile.json")
            # The promises leave out the JIT's own counters.
            now, then = (
                [
                    row
                    for row in json.loads(text)["counters"]
                    if row["group"] != "profile"
                ]
                for text in (
                    made["program.json"],
                    (release / "program.json").read_text(),
                )
            )
            self.assert_holds(sorted(now, key=name_of), sorted(then, key=name_of), "")


unittest.main()

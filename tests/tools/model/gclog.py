#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The shipped gc model, on simulator logs and on dumps."""

import csv
import math
import os
import unittest
from pathlib import Path

from common import Case, Object, Result, as_editors_save, column, counter, model, window

COSTS = "alloc,scan,type_forward,transport,update,total,measured".split(",")
LINES = Path(__file__).with_name("gc_vectors.tsv").read_text().splitlines()
VECTORS = list(csv.DictReader(LINES, delimiter="\t"))
MIXED = next(vector for vector in VECTORS if vector["name"] == "fractional")

COLUMNS = {
    "cons": [11],
    "fixed": [1, 2, 3, 5, 6, 12, 13, 14, 15],
    "variable": [4, 7, 8, 9, 10, 16, 17, 18],
}
FAMILIES = {
    "__aobj": "allocated_objects",
    "__awrd": "allocated_words",
    "__cobj": "copied_objects",
    "__cwrd": "copied_words",
    "__pobj": "promoted_objects",
    "__pwrd": "promoted_words",
}


def tables(vector: Object) -> dict[str, list[int]]:
    """The counts of cons, fixed and variable objects."""

    def by_class(prefix: str) -> list[int]:
        return [int(vector[f"{prefix}_{kind}"]) for kind in ("cons", "fixed", "var")]

    return {
        "__aobj": [int(vector["alloc_objects"]), 0, 0],
        "__awrd": [0, 0, int(vector["alloc_words"])],
        "__cobj": by_class("copied"),
        "__cwrd": by_class("words"),
        "__pobj": by_class("promoted"),
        "__pwrd": [2 * count for count in by_class("promoted")],
    }


def record(vector: Object = MIXED, turn: int = 0) -> str:
    """Each turn puts the counts of a class in another of its columns."""
    text = f"__gcbegin 0 99 {1000 + turn}\n__pause_length {vector['pause_length']}\n"
    text += f"__cgc_forward {vector['forwards']}\n__cgc_deref {vector['derefs']}\n"
    text += "__unknown x y\n"
    for key, counts in tables(vector).items():
        values = [0] * 18 + [sum(counts)]
        for columns, count in zip(COLUMNS.values(), counts):
            values[columns[turn % len(columns)] - 1] = count
        text += "\t".join([key, *map(str, values)]) + "\n"
    return text


def collection(vector: Object, **more: object) -> str:
    cells = [
        counter(f"gc/{FAMILIES[key]}", count, label=f"{kind}:thing")
        for key, counts in tables(vector).items()
        for kind, count in zip(COLUMNS, counts)
        if count
    ]
    for name in "forwards", "derefs", "pause_length":
        cells.append(counter(f"gc/{name}", int(vector[name])))
    return window(*cells, name="minor", **more)


def read(log: str) -> Result:
    return model("gc", log, "--from=gclog")


class Costs(Case):
    def costs(
        self, result: Result, expected: list[Object], with_total: bool = False
    ) -> None:
        self.succeeds(result)
        header = result.stdout.splitlines()[0]
        self.assertEqual(header, ",".join(["row", "start", *COSTS]))
        for name in COSTS:
            values = column(result, name)[: None if with_total else -1]
            for value, vector in zip(values, expected, strict=True):
                close = math.isclose(float(value), float(vector[name]), rel_tol=1e-12)
                self.assertTrue(close, f"{name} is {value} for {vector}")

    def test_vectors_from_a_log_in_every_column(self) -> None:
        result = read("".join(record(v, turn) for turn in range(9) for v in VECTORS))
        self.costs(result, VECTORS * 9)
        self.assertEqual(result.stderr, "")
        self.assertEqual(column(result, "start")[-2:], ["1008", ""])

    def test_vectors_from_dumps(self) -> None:
        data = "".join(collection(v, pid=pid) for pid, v in enumerate(VECTORS))
        self.costs(model("gc", data), VECTORS)

    def test_instructions_are_measured_if_counted(self) -> None:
        events = [{"name": "instructions", "status": "ok", "total": 9, "delta": 7}]
        result = model("gc", collection(MIXED, events=events))
        self.assertEqual(column(result, "measured"), ["7", "7"])
        events = [{"name": "instructions", "status": "unavailable", "why": "no PMU"}]
        data = collection(MIXED, events=events).replace("pause_length", "other")
        result = self.succeeds(model("gc", data))
        self.assertEqual(column(result, "measured"), ["undefined"] * 2)
        self.assertIn("no PMU", result.stderr)

    def test_a_type_must_have_a_class(self) -> None:
        result = model("gc", collection(MIXED).replace("fixed:", "fxed:"))
        self.fails(result, "row 1 breaks the invariant copied_objects_add_up")

    def test_a_real_log(self) -> None:
        folder = os.environ.get("BENCHCTR_TEST_DATA")
        if not folder:
            print("SKIP: BENCHCTR_TEST_DATA names no folder with gc_real.log")
            self.skipTest("no data")
        result = self.succeeds(read(Path(folder, "gc_real.log").read_text()))
        lines = Path(folder, "gc_real.expected.csv").read_text().splitlines()
        expected = list(csv.DictReader(lines))
        self.costs(result, expected, with_total=True)
        for name in "row", "start":
            self.assertEqual(column(result, name), [row[name] for row in expected])
        self.assertEqual(result.stderr, "")


class Logs(Case):
    def test_each_invariant(self) -> None:
        broken = {
            "copies_are_forwarded": record(MIXED | {"forwards": 6}),
            "forwards_are_scanned": record(MIXED | {"derefs": 9}),
            "promoted_cons_are_copied": record(MIXED | {"promoted_cons": 5}),
            "promoted_fixed_are_copied": record(MIXED | {"promoted_fixed": 3}),
            "promoted_variable_are_copied": record(MIXED | {"promoted_var": 2}),
        }
        for key, family in FAMILIES.items():
            line = next(line for line in record().splitlines() if key in line)
            broken[f"{family}_add_up"] = record().replace(line, line + "0")
        for name, text in broken.items():
            with self.subTest(name):
                result = read(record() + text + record())
                self.fails(result, f":22: record 2 breaks the invariant {name}:")
                self.assertEqual(result.stderr.count("breaks"), 1)
                self.assertEqual(column(result, "row"), ["1", "2", "3", "Total"])

    def test_errors_name_the_record(self) -> None:
        for old, new, cause in [
            ("__cobj\t2", "__cobj", "__cobj has 18 values, and needs 19"),
            ("__cobj", "__cobj 0", "__cobj has 20 values, and needs 19"),
            ("__gcbegin 0", "__gcbegin", "__gcbegin has 2 values, and needs 3"),
            ("deref 50", "deref -5", '__cgc_deref: "-5" is not a count'),
            ("deref 50", "deref 5.0", '__cgc_deref: "5.0" is not a count'),
            ("deref 50", f"deref {2**64}", f'__cgc_deref: "{2**64}" is not a count'),
            ("deref 50", f"deref {2**64 - 1}", "__cgc_deref adds up to more than"),
            ("__cgc_deref", "__other", "it has no __cgc_deref"),
            ("__gcbegin", "__other", "it has no __gcbegin"),
            ("__pwrd", "__other", "the next __gcbegin comes before its __pwrd"),
            ("__cobj", "__aobj", "it has __aobj twice"),
        ]:
            with self.subTest(cause):
                result = read(record() + record().replace(old, new) + record())
                self.fails(result, f"record 2: {cause}")
                self.assertEqual(column(result, "row"), ["1"])
        self.fails(read("hello\n"), "no whole record")

    def test_summaries_at_the_ends_are_skipped(self) -> None:
        log = "__pause_length x\n__pwrd 1\n" + record() + "__cgc_forward 0\n"
        self.assertEqual(self.succeeds(read(log)).stdout, read(record()).stdout)

    def test_as_editors_save_it(self) -> None:
        clean = self.succeeds(read(record() * 2)).stdout
        for text in as_editors_save(record() * 2):
            result = self.succeeds(read(text))
            self.assertEqual((result.stdout, result.stderr), (clean, ""))

    def test_cut_off_anywhere(self) -> None:
        clean = read(record()).stdout
        last = record(MIXED | {"copied_var": 60, "promoted_var": 60})
        end = len(last) - 1
        for length in [*range(1, end, 11), last.index("__pwrd"), *range(end - 5, end)]:
            with self.subTest(last[:length][-20:]):
                result = self.succeeds(read(record() + last[:length]))
                self.assertEqual(result.stdout, clean)
                self.assertIn("record 2 is cut off", result.stderr)

    def test_memory_does_not_grow(self) -> None:
        self.streams(record(), "--from=gclog", "gc")


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Files that are not dumps, or met a crash, an editor or a spreadsheet."""

import csv
import io
import unittest
from typing import Any

from samples import MAX, FileCase, as_editors_save, counter, event, gauge, objects
from samples import process, report

BIG = 12345678901234567890
PROCESS = "p5c1e07a9d3b2486f90ae41c7"
DATA = "".join(
    process(
        42,
        seq,
        counter('a/ =x, "y"; z', 120 * seq),
        counter("a/big", BIG),
        counter("a/-f", 3, label="(other)", cell="family", overflow=True),
        events=[event("cycles", 1500), event("branches", None)],
        gauges=[gauge("n", -7)],
        process=PROCESS,
    )
    for seq in (1, 2)
)


def saved(rows: list[list[str]], **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Damaged(FileCase):
    def uncounted(self, data: str) -> str:
        """As CSV with no `rows` row, which must show its damage in other ways."""
        lines = self.convert(data, "csv").splitlines(keepends=True)
        return "".join(line for line in lines if ",rows," not in line)

    def setUp(self) -> None:
        self.table = self.uncounted(DATA)
        self.rows = list(csv.reader(io.StringIO(self.table)))
        self.clean = self.convert(DATA, "json")

    def test_harmless_changes(self) -> None:
        header, *body = rows = self.rows
        for text in [
            *as_editors_save(self.table),
            *(saved(rows, delimiter=separator) for separator in ";\t|"),
            saved(rows, quoting=csv.QUOTE_ALL),
            saved([row[::-1] for row in rows]),
            saved([["", *row, ""] for row in rows]),
            saved([["note", *header]] + [["two\nlines", *row] for row in body]),
            saved([[f" {title.upper()} " for title in header], *body]),
            saved([[title.replace("_", " ").title() for title in header], *body]),
            saved([["Counts"], [""] * 23, *rows, [""] * 23]),
            "sep=;\n" + saved(rows, delimiter=";"),
            saved(rows[:7]) + "\ufeff" + saved([header, *rows[7:]]),
            "\n".join(line.rstrip(",") for line in self.table.splitlines()),
            self.table.replace(",120,", ",120.0,").replace(f",{BIG}", f",'{BIG}"),
        ]:
            with self.subTest(text):
                result = report(text, "--format=json")
                self.assertEqual((result.stderr, result.stdout), ("", self.clean))

    def test_a_stray_quote_ends_with_its_field(self) -> None:
        for spelt, name in {'b"ig': 'b"ig', '"b"ig': "big", '"b" "g"': 'b "g"'}.items():
            data = self.convert(self.table.replace(",big,", f",{spelt},"), "json")
            self.assertEqual(objects(data)[0]["counters"][1]["name"], name)
        quoted = self.table.replace(PROCESS, f'"{PROCESS}" ')
        self.assertEqual(self.convert(quoted, "json"), self.clean)

    def test_order_does_not_change_a_sum(self) -> None:
        backwards = saved(self.rows[:1] + self.rows[:0:-1])
        self.assertEqual(
            self.convert(backwards, "json", "--merge"),
            self.convert(DATA, "json", "--merge"),
        )

    def test_errors_name_the_line_and_the_cause(self) -> None:
        table, (header, *body) = self.table, self.rows
        by_name = sorted(body, key=lambda row: row[header.index("name")])
        for text, line, cause in [
            (table.replace(str(BIG), "1.23457E+19"), 3, "scientific notation"),
            (table.replace("1790000001000", '"1,79E+12"'), 2, "scientific notation"),
            (table.replace(str(BIG), str(round(BIG, -5))), 3, "spreadsheet rounded"),
            (table.replace(str(BIG), str(round(MAX, -5))), 3, "may have rounded"),
            (table.replace(",1500,", ',"1,500",'), 5, "thousands separator"),
            (table.replace(",1500,", ",1.000,"), 5, "thousands separator"),
            (table.replace(",120,", ",-120,"), 2, "not negative"),
            (table.replace(",120,", ",,"), 2, 'total is ""'),
            (table.replace(",total,", ",sum,"), 1, 'lacks the column "total"'),
            (table.replace(",static,", ",total,"), 1, '"total" twice'),
            (table.replace(",big,", ",b,i,g,h,i,j,"), 3, "in double quotes"),
            (table.replace(",big,", ",\udce9,"), 3, "UTF-8"),
            (table.replace(",big,", "," + "x" * 70000), 3, "past the limit"),
            (table + '"\n\nmore\n', 14, "never closed"),
            (saved([header, *by_name]), 4, "as if the file was sorted"),
            (saved([header, body[0], *body]), 3, "already"),
            (saved([header, body[0][:16], *body]), 2, "cut off"),
            (saved([*body, header], delimiter=";"), 1, "no header above"),
            (self.convert(DATA, "text"), 1, "a text dump"),
            (self.convert(DATA, "graal"), 1, "a graal file"),
            (self.convert(DATA, "prometheus"), 1, "a Prometheus file"),
            ("[\n" + DATA, 1, "a JSON array"),
            ("\n\x1b[2Jhello\n" + DATA, 2, "not a dump, which starts with {"),
            (DATA + '{"schema":1,"functions":[]}', 3, "a JIT profile"),
            (table.replace(PROCESS, "p 42"), 2, "identifier has a space"),
            (DATA + '{"schema":2}', 3, "takes a newer one"),
        ]:
            with self.subTest(cause):
                result = report(text, "--merge")
                self.fails(result, f"standard input:{line}: ", cause)
                self.assertEqual(result.stdout, "")
                self.assertNotIn("\x1b", result.stderr)

    def test_rounding_is_seen_beside_a_round_number(self) -> None:
        data = process(1, 1, counter("a/x", 10**19), counter("a/y", BIG))
        table = self.convert(data, "csv").replace(str(BIG), str(round(BIG, -5)))
        self.fails(report(table), "a spreadsheet rounded some")

    def test_a_dump_that_is_cut_off_is_left_out(self) -> None:
        lines = self.table.splitlines(keepends=True)
        for whole in 7, 8:
            for length in [*range(1, len(lines[whole]) - 2, 3), -3, -8]:
                text = "".join(lines[:whole]) + lines[whole][:length]
                with self.subTest(text[-100:]):
                    result = self.succeeds(report(text, "--format=json"))
                    self.assertEqual(objects(result.stdout), objects(self.clean)[:1])
                    self.assertIn(f":{whole + 1}: warning: the last", result.stderr)

    def test_no_cut_of_a_dump_goes_unnoticed(self) -> None:
        table = self.convert(DATA, "csv")
        start = table.index("\n2,") + 1
        ends = [at + 1 for at in range(start, len(table) - 1) if table[at] == "\n"]
        self.assertEqual(len(ends), 6)
        for rows, end in enumerate(ends):
            result = self.succeeds(report(table[:end], "--format=json"))
            self.assertIn(f":9: warning: a CSV dump has {rows} of the 6", result.stderr)
            self.assertEqual(objects(result.stdout)[1]["notes"][0]["name"], "missing")
        for end in range(start + 1, len(table) - 2, 11):
            self.assertIn("cut off", report(table[:end]).stderr)

    def test_a_run_may_append_after_a_cut(self) -> None:
        later = process(43, 1, counter("a/x", 1), start=9, reason="exit")
        first, second = self.clean.splitlines(keepends=True)
        wanted = objects(first + self.convert(later, "json"))
        header, appended = self.uncounted(later).splitlines(keepends=True)
        lines = self.table.splitlines(keepends=True)
        texts = [
            first + second[:length] + end + later
            for length in (1, 15, second.index("[") + 1, len(second) - 2)
            for end in ("\n", "")
        ]
        texts += [
            "".join(lines[:whole]) + lines[whole][:length] + "\n" + end + appended
            for whole in (7, 8)
            for length in range(1, len(lines[whole]) - 2, 7)
            for end in ("", header)[: 1 + (length < 9)]
        ]
        for text in texts:
            with self.subTest(text[-300:]):
                result = self.succeeds(report(text, "--format=json"))
                self.assertEqual(objects(result.stdout), wanted)
                self.assertIn("warning: this dump is cut off", result.stderr)

    def test_a_shorter_identifier_is_not_a_cut(self) -> None:
        x = counter("a/x", 1)
        for name in "run-1", None:
            data = process(1, 1, x, process="run-10") + process(1, 1, x, process=name)
            back = self.convert(self.convert(data, "csv"), "json")
            self.assertEqual(back, self.convert(data, "json"))

    def test_a_lost_column_is_mentioned(self) -> None:
        result = self.succeeds(report(self.table.replace(",static,", ",size,")))
        self.assertIn('warning: the header lacks the column "static"', result.stderr)

    def test_unknown_kinds_are_skipped(self) -> None:
        text = self.table + self.table.splitlines()[-1].replace("gauge", "mood")
        result = report(text, "--format=json")
        self.assertEqual(result.stdout, self.clean)
        self.assertIn('such as "mood"', result.stderr)

    def test_nothing_is_explained(self) -> None:
        for text in "", "\n", saved(self.rows[:1]), DATA[:50]:
            self.fails(report(text), "no whole dump")


if __name__ == "__main__":
    unittest.main()

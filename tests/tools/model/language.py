#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The language of models, and the tables that they give."""

import json
import random
import unittest

from common import COMMAND, Case, as_editors_save, column, counter, dump, execute
from common import model, window

ANY = dump(counter("vm/calls", 6))

SAMPLE = """# A comment, with "a quote
phases parse,\trun
show whole
whole = parse + run\t# used before they are defined
parse\t= 2 * count("vm/to#kens")
run = sum("vm/op", "add*")
invariant few: parse <= 100
"""
SAMPLE_DUMPS = dump(
    counter("vm/to#kens", 5),
    counter("vm/op", 10, label="add"),
    counter("vm/op", 20, label="addi"),
    counter("vm/op", 99, label="sub"),
    elapsed_ns=70,
    interval_ns=30,
) + dump(counter("vm/to#kens", 15))


class Formulas(Case):
    def values(self, expected: dict[str, str]) -> None:
        text = "".join(f"f{i} = {formula}\n" for i, formula in enumerate(expected))
        row = self.succeeds(model(text, ANY)).stdout.splitlines()[1]
        self.assertEqual(dict(zip(expected, row.split(",")[2:])), expected)

    def test_operators_and_functions(self) -> None:
        self.values(
            {
                "1 + 2 * 3": "7",
                "10 - 3 - 2": "5",
                "10 - 3 + 2": "9",
                "64 / 4 / 2 * 3": "24",
                "2 ^ 3 ^ 2": "512",
                "-2 ^ 2": "-4",
                "2 ^ -1": "0.5",
                "+2--3": "5",
                "-0": "0",
                "1e3 + .5 + 010": "1010.5",
                "1 || 1 && 0": "1",
                "1 + 1 == 2 && 2 <= 2 && 3 >= 3 && 1 != 2 && 1 < 2 && 2 > 1": "1",
                "(2 < 1) == 0": "1",
                "if (1 < 2, 3 < 2, 5)": "0",
                "min(3, 1, 2) + max(10, 30, 20)": "31",
                "abs(-1) + floor(2.5) + ceil(2.5) + sqrt(16) + log2(8)": "13",
            }
        )

    def test_arithmetic_is_pythons(self) -> None:
        generator = random.Random(1)
        expected = {}
        for _ in range(200):
            text = "1.0"
            for _ in range(8):
                term = generator.choice(["3.0", "-7.0", "0.1", "(2.0 - 5.0)"])
                text += generator.choice("+-*/") + term
                text = generator.choice([text, text, f"({text})"])
            expected[text] = f"{eval(text) + 0.0:.17g}"
        self.values(expected)

    def test_undefined_never_becomes_a_number(self) -> None:
        formulas = """1/0 0/0 1/(1/0) 0*(1/0) (0/0)^0 1^(0/0) 0^-1 1/0>1 0/0==0/0
            0/0!=1 min(1,1/0) max(1,0/0) if(0/0,1,2) 1&&0/0 0||0/0 log2(0) sqrt(-1)
            1e308*10 first(1/0) count("no/such") gauge("no/such") event("cycles")
            1/(count("vm/calls")-6) duration_ns()"""
        self.values({formula: "undefined" for formula in formulas.split()})

    def test_a_guard_keeps_undefined_out(self) -> None:
        self.values(
            {
                "if(1, 2, 1/0)": "2",
                "first(1/0, 0, 3)": "0",
                "1 || 1/0": "1",
                "1/0 && 0": "0",
                'has("vm/c*") + 2 * has("no/such")': "1",
            }
        )

    def test_errors_name_the_line_and_the_cause(self) -> None:
        for line, cause in {
            "x = 1 +": "expected a number or a name at the end",
            "x =": "expected a number or a name at the end",
            "x = (1": 'expected an operator or ")"',
            "x = 1)": 'expected an operator at ")"',
            "x = 12 ok": 'expected an operator at "ok"',
            "x = 1 % 2": 'expected an operator at "% 2"',
            "x = 1 \x1b[2J": 'at "?[2J"',
            "x = if(1, 2)": "Too few parameters",
            "x = abs(1, 2)": "Too many parameters",
            "x = abs": 'needs a "("',
            "x = 1e999": "too large",
            "x = count(vm/calls)": 'write it as count("group/name")',
            'x = count("vm/calls)': 'write it as count("group/name")',
            "x = okay": 'unknown name "okay"',
            "x = sin(1)": 'unknown name "sin"',
            "show okay": 'unknown name "okay"',
            "show ok, ok": "a column already",
            "x = x + 1": "circular definition: x -> x",
            "x = 1 <= 2 <= 3": "comparisons do not chain",
            "x = 1 < (2) + max(1, 2) == 3": "comparisons do not chain",
            "x = ok = 2": '"=" in a formula',
            "invariant x: ok = 2": '"=" in a formula',
            "x = 1,000": "a comma only separates",
            "x = max((1, 2))": "a comma only separates",
            "x = 1 ? 2 : 3": "if(a, b, c)",
            "ok = 2": "defined already, on line 1",
            "sum = 2": "the name of a function",
            "start = 2": "the name of a column",
            "invariant ok <= 1": "invariant NAME: CONDITION",
            "rows all": '"rows dumps" or "rows windows"',
            "x + 1": 'expected "x = FORMULA"',
            "x" * 65 + " = 1": "64 characters at most",
            "x = " + "(" * 65 + "1" + ")" * 65: "more than 64 deep",
            "#" * 4097: "limit of 4096 bytes",
            "x\0 \0": "UTF-16",
        }.items():
            with self.subTest(line[:30]):
                result = model(f"ok = 1\r\n\r\n{line}\r\n", ANY)
                self.fails(result, "test.model:3: ", cause)
                self.assertEqual(result.stdout, "")

    def test_a_circle_is_named_and_not_what_leads_to_it(self) -> None:
        result = model("a = c\nb = c\nc = d\nd = b + 1\n", ANY)
        self.fails(result, "test.model:2: circular definition: b -> c -> d -> b\n")

    def test_the_limit_on_formulas(self) -> None:
        chain = "show f0\n" + "".join(f"f{i} = f{i + 1} + 1\n" for i in range(1023))
        chain += "f1023 = 1\n"
        self.assertEqual(column(model(chain, ANY), "f0"), ["1024", "1024"])
        self.fails(model(chain + "x = 1", ANY), ":1026: ", "1024 formulas at most")

    def test_as_editors_save_it(self) -> None:
        clean = self.succeeds(model(SAMPLE, SAMPLE_DUMPS)).stdout
        for text in as_editors_save(SAMPLE):
            self.assertEqual(self.succeeds(model(text, SAMPLE_DUMPS)).stdout, clean)


class Rows(Case):
    def test_the_total_is_of_pooled_counts(self) -> None:
        def row(hits: int, tries: int, size: int) -> str:
            gauges = [{"group": "c", "name": "size", "value": size}]
            counters = counter("c/hits", hits), counter("c/tries", tries)
            return dump(*counters, gauges=gauges, interval_ns=5)

        text = """rate = count("c/hits") / count("c/tries")
            size = gauge("c/s*")
            time = duration_ns()"""
        result = model(text, row(1, 1, 7) + row(0, 0, 8) + row(1, 7, -9))
        self.assertEqual(column(result, "rate")[1::2], ["undefined", "0.25"])
        self.assertEqual(column(result, "size"), ["7", "8", "-9", "-9"])
        self.assertEqual(column(result, "time"), ["5", "5", "5", "15"])

    def test_globs(self) -> None:
        paths = ["a/b", "a/bc", "ab/c", "a/b/c", "b/a*"]
        data = dump(*[counter(path, 10**i) for i, path in enumerate(paths)])
        expected = {"a": 0, "a/": 0, "a/b": 1, "a/b*": 1011, "a*": 1111, "*c": 1110}
        expected |= {"a/b/c": 1000, "?/b?": 10, "[b]/*": 10000, r"b/a\*": 10000}
        text = "".join(f'x{i} = sum("{glob}")\n' for i, glob in enumerate(expected))
        sums = model(text, data).stdout.splitlines()[1].split(",")[2:]
        self.assertEqual(dict(zip(expected, map(int, sums))), expected)

    def test_sums_do_not_wrap(self) -> None:
        data = dump(counter("a/x", 2**63 - 1), counter("a/y", 2**63 - 1)) * 2
        sums = column(model('n = sum("a/*")', data), "n")
        self.assertEqual([float(n) for n in sums], [2.0**64, 2.0**64, 2.0**65])

    def test_counters_may_go_down(self) -> None:
        data = dump(counter("a/x", 6)) + dump(
            counter("a/x", 2**64 - 10, total=2**64 - 4)
        )
        for call in ("count", "sum", "since"):
            result = model(f'x = {call}("a/x")', data)
            self.assertEqual(column(result, "x"), ["6", "-10", "-4"])

    def test_overlapping_windows_get_a_warning(self) -> None:
        def span(start: int, end: int, name: str = "gc", pid: int = 1) -> str:
            return window(name=name, pid=pid, elapsed_ns=end, interval_ns=end - start)

        nested = span(2, 3) + span(3, 5) + span(1, 9, "request")
        self.assertIn("rows 2 and 3 overlap", model("x = 1", nested).stderr)
        self.assertIn("--window", model("x = 1", span(1, 3) + span(2, 4)).stderr)
        for result in (
            model("x = 1", nested, "--window=gc"),
            model("x = 1", nested + dump()),
            model("x = 1", span(1, 3) + span(2, 4, pid=2)),
            model("x = 1", span(5, 6) + span(1, 2)),
        ):
            self.assertEqual(self.succeeds(result).stderr, "")

    def test_windows_are_not_counted_twice(self) -> None:
        data = window(counter("a/x", 1)) + window(counter("a/x", 2), name="jit")
        data += dump(counter("a/x", 10))
        text = 'x = count("a/x")\n'
        for result, expected in [
            (model(text, data), "1 2 10 10"),
            (model(text + "rows windows", data), "1 2 3"),
            (model(text + "rows dumps", data), "10 10"),
            (model(text, data, "--window=j*"), "2 2"),
        ]:
            self.assertEqual(column(result, "x"), expected.split())
        self.fails(model(text, data, "--window=x"), 'no window is named "x"')
        self.fails(model("gc", ANY), "takes only windows")

    def test_since_follows_each_process(self) -> None:
        data = "".join(
            window(counter("a/x", 0, total=total), pid=pid, seq=seq)
            for pid, seq, total in [(1, 1, 10), (2, 1, 500), (1, 2, 13), (1, 1, 20)]
        )
        result = model('x = since("a/x")', data)
        self.assertEqual(column(result, "x"), ["10", "500", "3", "20", "533"])

    def test_since_tells_equal_pids_apart(self) -> None:
        data = "".join(
            window(counter("a/x", 0, total=total), pid=1, process=name, seq=seq)
            for name, seq, total in [("p", 1, 10), ("q", 2, 500), ("p", 1, 13)]
        )
        result = model('x = since("a/x")', data)
        self.assertEqual(column(result, "x"), ["10", "500", "3", "513"])

    def test_an_unavailable_event_is_not_zero(self) -> None:
        counted = {"name": "cycles", "status": "scaled", "total": 9, "delta": 4}
        missed = {"name": "cycles", "status": "unavailable", "why": "no PMU here"}
        text = 'c = event("cycles")\ninvariant busy: c > 0'
        data = dump(events=[counted]) + dump(events=[missed]) + dump(events=[counted])
        result = self.succeeds(model(text, data))
        self.assertEqual(column(result, "c"), ["4", "undefined", "4", "undefined"])
        self.assertIn(':1: "cycles" is undefined: no PMU here', result.stderr)
        self.assertIn('"cycles" is scaled', result.stderr)
        self.assertIn("invariant busy is undefined, first in row 2", result.stderr)

    def test_a_misspelt_sum_gets_a_warning(self) -> None:
        result = self.succeeds(model('x = sum("vm/cals")', ANY))
        self.assertIn('no counter matches "vm/cals"', result.stderr)

    def test_a_misspelt_label_gets_a_warning(self) -> None:
        data = dump(counter("vm/op", 1, label="add")) + ANY
        for call in ("sum", "since"):
            text = f'x = {call}("vm/op", "a*") + {call}("vm/op", "Add")\n'
            (warning,) = self.succeeds(model(text, data)).stderr.splitlines()
            self.assertIn('no label of "vm/op" matches "Add"', warning)
            self.assertEqual(model(text + 'y = has("vm/op", "A*")', data).stderr, "")

    def test_an_invariant_that_is_never_defined_fails(self) -> None:
        result = model('x = 1\ninvariant few: count("vm/cals") < 9', ANY * 2)
        self.fails(result, ":2: the invariant few is undefined in every row", "vm/cals")
        self.assertEqual(column(result, "row"), ["1", "2", "Total"])

    def test_a_broken_invariant(self) -> None:
        data = "".join(dump(counter("vm/to#kens", n)) for n in (50, 51, 50))
        result = model(SAMPLE, data, "--format=json")
        self.fails(result, "row 2 breaks the invariant few: parse <= 100, parse = 102")
        self.assertEqual(result.stderr.count("breaks"), 1)
        rows = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual([row["broken"] for row in rows], [[], ["few"], [], []])


class Output(Case):
    def prints(self, *flags: str) -> list[str]:
        result = self.succeeds(model(SAMPLE, SAMPLE_DUMPS, *flags))
        self.assertEqual(result.stderr, "")
        return result.stdout.splitlines()

    def test_text(self) -> None:
        expected = [
            "  row         start         parse           run         whole  window",
            "    1            40            10            30            40",
            "    2             0            30             0            30",
            "Total                          40            30            70",
            "Share                       57.1%         42.9%",
        ]
        self.assertEqual(self.prints("--format=text"), expected)
        shares = self.prints("--format=text", "--shares")[2]
        self.assertEqual(shares.split(), ["Share", "25.0%", "75.0%"])

    def test_csv(self) -> None:
        header, first = "row,start,parse,run,whole", "1,40,10,30,40"
        expected = [header, first, "2,0,30,0,30", "Total,,40,30,70"]
        self.assertEqual(self.prints(), expected)
        expected = [header + ",parse.share,run.share", first + ",0.25,0.75"]
        self.assertEqual(self.prints("--shares")[:2], expected)

    def test_json(self) -> None:
        first, _, total = map(json.loads, self.prints("--format=json"))
        self.assertEqual((first["row"], first["start"]), (1, 40))
        self.assertEqual(first["values"], {"parse": 10, "run": 30, "whole": 40})
        self.assertEqual(first["shares"], {"parse": 0.25, "run": 0.75})
        self.assertEqual((total["row"], total["start"]), ("Total", None))

    def test_rows_say_where_they_come_from(self) -> None:
        name = 'a "b" \\ é'
        data = window(name=name, pid=7) + dump()
        lines = model("x = 1", data, "--format=json").stdout.splitlines()
        keys = ("schema", "reason", "window", "pid")
        self.assertEqual(
            [[json.loads(line)[key] for key in keys] for line in lines],
            [
                [1, "window", name, 7],
                [1, "interval", None, None],
                [1, None, None, None],
            ],
        )
        self.assertIn(f" 1  {name}\n", model("x = 1", data, "--format=text").stdout)
        self.fails(model("x = 1", window(name="\x1b[2J")), "control character")

    def test_shares_of_nothing_are_undefined(self) -> None:
        text = "a = 0\nb = 1 / a\nphases a\nshow b"
        row = json.loads(model(text, ANY, "--format=json").stdout.splitlines()[0])
        self.assertEqual((row["values"]["b"], row["shares"]["a"]), (None, None))

    def test_usage(self) -> None:
        for words in ["", "gc", "- -", "--format=x gc -", "--from=x gc -", "-x gc -"]:
            self.assertEqual(execute(COMMAND, "model", *words.split()).returncode, 2)
        self.fails(execute(COMMAND, "model", "gc", "none"), "none: No such file")
        self.fails(execute(COMMAND, "model", "gc", "/"), "/: Is a directory")
        self.fails(execute(COMMAND, "model", "gc", "/dev/zero"), "not text")

    def test_the_model_in_the_help_works(self) -> None:
        text = self.succeeds(execute(COMMAND, "model", "--help")).stdout
        text = text.split("to a line:\n")[1].split("\n\n")[0]
        self.succeeds(
            model(text, dump(counter("vm/calls", 6), counter("vm/returns", 6)))
        )


if __name__ == "__main__":
    unittest.main()

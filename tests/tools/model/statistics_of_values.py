# SPDX-License-Identifier: MIT
"""Models over distributions, and over windows that leave counters out."""

import unittest

from common import Case, column, counter, dump, model, window
from known_values import adding, around, dumps_of, truth

SHORT, LONG = around(93e3, 300), around(9e6, 9)
ALL = "".join(f'{name} = {name}("gc/pause")\n' for name in [*truth([1])][:-1])
ALL += 'most = max("gc/pause")\nn = count("gc/pause")\ntotal = total("gc/pause")\n'


class Statistics(Case):
    def has_rows(self, result, *rows):
        self.succeeds(result)
        self.assertEqual(column(result, "n"), [str(len(row)) for row in rows])
        self.assertEqual(column(result, "total"), [str(sum(row)) for row in rows])
        for i, row in enumerate(rows):
            for name, value in truth(row or [1]).items():
                text = column(result, name.replace("max", "most"))[i]
                if row:
                    self.assertAlmostEqual(float(text) / value, 1, delta=0.016)
                else:
                    self.assertEqual(text, "undefined")

    def test_the_total_pools_the_values_of_all_processes(self):
        for name in "dumps.json", "dumps.csv":
            dumps = dumps_of(adding(SHORT), adding(LONG), name=name)
            self.has_rows(model(ALL, dumps), SHORT, LONG, SHORT + LONG)

    def test_windows_have_their_own_values(self):
        rounds = (f"pause 7 1\nbegin\n{adding(v)}end\n" for v in (SHORT, [], LONG))
        result = model(ALL, dumps_of("".join(rounds)), "--window=gc")
        self.has_rows(result, SHORT, [], LONG, SHORT + LONG)
        self.assertIn("no values in some row", result.stderr)

    def test_any_quantile(self):
        dumps = dumps_of(adding(list(range(1, 51)), "depth"))
        for q, wanted in {"0": "1", "0.14": "7", " .5 ": "25", "1": "50"}.items():
            result = model(f'q = quantile("vm/depth",{q})', dumps)
            self.assertEqual(column(result, "q"), [wanted] * 2)
        for rest in "", ",", ", 1.5", ", -1", ", nan", ", x":
            result = model(f'q = quantile("vm/depth"{rest})', dumps)
            self.fails(result, "test.model:1: ", "from 0 to 1")

    def test_counts_never_take_in_the_sum_of_the_values(self):
        dumps = dumps_of("size 1000 3\npause 5000 2\nruns 1\n")
        text = 'a = sum("gc/*")\nb = since("gc/size*", "*")\nc = has("gc/*", "(*")'
        result = model(text, dumps)
        self.assertEqual([column(result, name)[0] for name in "abc"], ["6", "3", "0"])

    def test_formulas_may_have_the_new_names(self):
        text = """mean = 2
            quantile = mean * 3
            total = max(mean, quantile) + max ( "vm/depth")
            p99 = total + mean("vm/depth")"""
        result = model(text, dumps_of("depth 10 1\n"))
        self.assertEqual(column(result, "p99"), ["26", "26"])

    def test_what_cannot_be_worked_out_says_why(self):
        dumps = dumps_of("size 8 1\npause 8 1\nruns 1\n")
        for formula, value, why in (
            ('p50("gc/*")', "undefined", "different units"),
            ('p50("gc/puase")', "undefined", "no such distribution"),
            ('mean("gc/runs")', "undefined", "no such distribution"),
            ('total("gc/puase")', "0", "no distribution or histogram matches"),
        ):
            result = model(f"x = {formula}", dumps)
            self.assertEqual(column(result, "x"), [value] * 2)
            self.assertIn(why, result.stderr)

    def test_a_dump_with_no_sum_has_an_estimated_mean(self):
        old = dump(counter("g/h", 3, label="4..7", cell="histogram", key=4))
        result = model('x = mean("g/h")', old)
        self.assertEqual(column(result, "x"), ["6", "6"])
        self.assertIn("estimated", result.stderr)


class SparseWindows(Case):
    TEXT = 'c = count("g/a")\nh = has("g/a")\ns = since("g/*")\nx = count("g/typo")'

    def test_a_counter_that_is_left_out_stood_still(self):
        first = counter("g/a", 2, total=5), counter("g/b", 0, total=10)
        dumps = [
            window(*first, process="p"),
            window(process="p"),
            window(counter("g/b", 1, total=14), process="p"),
            window(process="another"),
        ]
        result = model(self.TEXT, "".join(dumps))
        self.assertEqual(column(result, "c")[:4], ["2", "0", "0", "undefined"])
        self.assertEqual(column(result, "h"), ["1", "1", "1", "0", "1"])
        self.assertEqual(column(result, "s"), ["15", "0", "4", "0", "19"])
        self.assertEqual(set(column(result, "x")), {"undefined"})

    def test_a_window_that_makes_no_row_still_tells_what_changed(self):
        dumps = window(counter("g/a", 7), name="other", process="p")
        result = model(self.TEXT, dumps + window(process="p"), "--window=gc")
        self.assertEqual([column(result, name)[0] for name in "cs"], ["0", "7"])

    def test_real_windows(self):
        dumps = dumps_of("begin\nend\nmarks 3\nbegin\nruns 2\nend\nbegin\nend\n")
        text = 'rows windows\nr = count("gc/runs")\nm = since("gc/marks")\n'
        result = self.succeeds(model(text + "invariant few: r < 3", dumps))
        self.assertEqual(column(result, "r"), ["0", "2", "0", "2"])
        self.assertEqual(column(result, "m"), ["0", "3", "0", "3"])
        typo = 'invariant few: count("gc/rnus") < 3'
        self.fails(model(text + typo, dumps), "never checked")


unittest.main()

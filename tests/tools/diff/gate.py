#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""What passes and fails benchctr diff --threshold, and what it says."""

import itertools
import random
import unittest

from samples import COMMAND, MAX, FileCase, counter, execute, objects, run


def noted(*counters, **notes):
    return run(*counters, notes=[dict(name=k, text=v) for k, v in notes.items()])


def repeats(*values, **notes):
    return "".join(
        noted(counter("a/x", value), repeat=f"{i + 1} of {len(values)}", **notes)
        for i, value in enumerate(values)
    )


def suite(key, start="", **sizes):
    return "".join(
        repeats(*range(size - 2, size + 3), **{key: start + name})
        for name, size in sizes.items()
    )


class Case(FileCase):
    def diff(self, old, new, *flags):
        return execute(COMMAND, "diff", *flags, self.file("old", old), "-", data=new)

    def gate(self, old, new, *flags):
        return self.diff(old, new, "--threshold=2%", *flags)

    def rows(self, old, new, *flags, kind="counter"):
        result = self.gate(old, new, "--format=json", *flags)
        return [row for row in objects(result.stdout) if row["kind"] == kind]


class Noise(Case):
    def test_ranks_decide_as_in_an_exact_test(self):
        """Against a count of all orders, for each number of inversions."""
        for n, m in (4, 4), (5, 5), (8, 6):
            orders = {}
            for old in itertools.combinations(range(n + m), n):
                orders.setdefault(sum(old) - sum(range(n)), []).append(old)
            total, within = sum(map(len, orders.values())), 0
            for inversions in range(n * m // 4):
                within += len(orders[inversions])
                old = orders[inversions][-1]
                new = [rank for rank in range(n + m) if rank not in old]
                (row,) = self.rows(
                    *(repeats(*(100 + r for r in s)) for s in (old, new))
                )
                self.assertEqual(row["fails"], within / total <= 0.025, (old, new))

    def test_many_runs_show_a_small_rise(self):
        old = repeats(*range(1000, 1400, 4))
        self.succeeds(self.gate(old, repeats(*range(1026, 1426, 4))))
        self.fails(self.gate(old, repeats(*range(1042, 1442, 4))))

    def test_one_stray_run_on_either_side_hides_nothing(self):
        old, new = [1000, 1001, 999, 1002], [1500, 1501, 1499, 1502]
        for strays in (9000, 1500), (1000, 900), (1000, 9000), (10, 1500):
            self.fails(self.gate(repeats(*old, strays[0]), repeats(*new, strays[1])))
        self.succeeds(self.gate(repeats(*old, 1000), repeats(*old, 9000)))

    def test_too_few_runs(self):
        for n, m in (1, 1), (2, 2), (3, 3), (1, 5), (5, 1):
            old, new = repeats(*range(1000, 1000 + n)), repeats(*range(1100, 1100 + m))
            self.fails(self.gate(old, new), "too few runs")
        old, new = repeats(900, 1000, 1100), repeats(1000, 1100, 1200)
        self.assertIn("too few runs", self.succeeds(self.gate(old, new)).stderr)
        self.assertEqual(self.rows(old, new)[0]["verdict"], "unsure")
        exact = self.gate(repeats(100, 100), repeats(103, 103))
        self.fails(exact)
        self.assertNotIn("too few", exact.stderr)

    def test_many_noisy_counters_pass_and_hide_no_rise(self):
        draw = random.Random(1)

        def runs(rise):
            def one():
                yield counter("a/x", round(draw.gauss(1e6 * rise, 3e4)))
                for i in range(300):
                    yield counter(f"b/{i}", round(draw.gauss(1e6, 3e4)))
                    yield counter(f"rare/{i}", draw.randrange(2) if i < 20 else 0)

            return "".join(run(*one()) for _ in range(5))

        old = runs(1)
        self.succeeds(self.gate(old, runs(1)))
        self.fails(self.gate(old, runs(1.25)), "1 of 601")


class Benchmarks(Case):
    def test_each_has_a_row_and_all_a_geometric_mean(self):
        old = suite("benchmark", a=100, b=1000, c=10000)
        new = suite("benchmark", c=10000, a=800, b=1000)
        keys = "benchmark", "old", "new", "fails"
        self.assertEqual(
            [tuple(row[key] for key in keys) for row in self.rows(old, new)],
            [
                ("a", 100, 800, True),
                ("b", 1000, 1000, False),
                ("c", 10000, 10000, False),
                ("(geomean)", 1000, 2000, False),
            ],
        )
        shown = r"\+0.00% +c +a/x\n.*\+100.00% +\(geomean\) +a/x\n"
        self.assertRegex(self.gate(old, new).stdout, shown)

    def test_commands_match_but_for_what_they_all_start_with(self):
        for start in "old/vm ", "new/vm --fast ", "new/":
            old = suite("command", "old/vm ", a1=100, a2=1000)
            self.succeeds(self.gate(old, suite("command", start, a2=1000, a1=100)))
            self.fails(self.gate(old, suite("command", start, a2=100, a1=1000)), "1 of")

    def test_lone_ones_match_unless_both_are_named(self):
        for old in repeats(9), repeats(9, command="a"), repeats(9, benchmark="a"):
            self.succeeds(self.gate(old, repeats(9, command="b")))
        self.fails(self.gate(old, repeats(9, benchmark="b")), "benchmark a is gone")

    def test_one_that_is_gone_fails_and_a_new_one_passes(self):
        for key in "benchmark", "command":
            both, one = suite(key, a=100, b=100), suite(key, a=100)
            self.fails(self.gate(both, one), "benchmark b is gone")
            self.succeeds(self.gate(one, both))
            self.assertIn("warning", self.succeeds(self.diff(both, one)).stderr)


class Faults(Case):
    def test_a_run_that_failed(self):
        failed = repeats(9, failed="exit status 7")
        for sides in (repeats(9), failed), (failed, repeats(9)):
            self.fails(self.gate(*sides), "a run failed: exit status 7")

    def test_a_file_that_lacks_repeats(self):
        whole = repeats(9, 9, 9, 9, 9)
        lines = whole.splitlines(keepends=True)
        self.succeeds(self.gate(whole, whole + repeats(9, 9)))
        self.fails(self.gate(whole, "".join(lines[:2])), "only 2 of its 5 runs")
        self.fails(self.gate("".join(lines[:4]) + whole, whole), "only 9 of its 10")
        self.fails(self.gate(whole, "".join(lines[1:])), "lacks the first")

    def test_a_csv_file_that_is_cut_between_any_rows(self):
        whole = "".join(
            noted(counter("a/x", 9), counter("a/y", 9), repeat=f"{i} of 2")
            for i in (1, 2)
        )
        rows = self.convert(whole, "csv").splitlines(keepends=True)
        self.succeeds(self.gate(whole, "".join(rows)))
        for kept in range(2, len(rows)):
            result = self.gate(whole, "".join(rows[:kept]))
            self.assertIn(result.returncode, (1, 3))
            self.assertIn("cut off", result.stderr)

    def test_totals_below_zero(self):
        for old, new in (-5, 10), (-5, 0), (-1000, -900):
            old, new = repeats(old % 2**64), repeats(new % 2**64)
            self.fails(self.gate(old, new), "rose from below zero")
            self.succeeds(self.gate(new, old))
        (row,) = self.rows(repeats(MAX), repeats(1))
        self.assertEqual((row["old"], row["change"], row["percent"]), (MAX, 2, 200))
        self.fails(self.gate(repeats(2**63 - 1), repeats(2**63 + 2**60)))

    def test_a_bad_file_has_its_own_status(self):
        for new, flags in ("{]\n", ()), ("", ()), (repeats(9), ("-o", "/dev/full")):
            self.assertEqual(self.gate(repeats(9), new, *flags).returncode, 3)
        result = execute(COMMAND, "diff", self.folder / "none", "-", data=repeats(9))
        self.assertEqual(result.returncode, 3)


class Resources(Case):
    def cost(self, wall=6 * 10**7, cpu=5 * 10**7, memory=2**20):
        return run(counter("a/x", 9), elapsed_ns=wall, cpu_ns=cpu, peak_bytes=memory)

    def test_they_are_always_shown(self):
        result = self.gate(self.cost(), self.cost(wall=3 * 10**9), "--filter=a")
        text = self.succeeds(result).stdout
        self.assertRegex(text, r"60 ms +3 s .*\+4900.00% +run/wall_time \(not gated")
        self.assertRegex(text, r"50 ms +50 ms .* run/cpu_time")
        self.assertRegex(text, r"1 MiB +1 MiB .* run/peak_memory")

    def test_each_gates_when_asked(self):
        for worse, asked in itertools.product(("wall", "cpu", "memory"), repeat=2):
            result = self.gate(
                self.cost(), self.cost(**{worse: 10**9}), "--gate", asked
            )
            self.assertEqual(result.returncode, int(worse == asked))
        self.fails(self.gate(self.cost(), self.cost(cpu=10**9), "--gate=wall,cpu"))

    def test_one_that_is_asked_for_must_be_there(self):
        self.succeeds(self.gate(self.cost(cpu=0), self.cost()))
        self.fails(self.gate(self.cost(cpu=0), self.cost(), "--gate=cpu"))

    def test_bad_flags(self):
        for flags in ["--gate=wall"], ["--gate=wal", "--threshold=1"]:
            self.assertEqual(self.diff(self.cost(), self.cost(), *flags).returncode, 2)


class Cells(Case):
    def test_a_histogram_with_no_sum_is_set_against_its_like(self):
        def pauses(low, *summary):
            label = f"{low}..{2 * low - 1}"
            bucket = counter("a/h", 10, label=label, cell="histogram", key=low)
            return run(bucket, distributions=summary)

        exact = pauses(1024, dict(group="a", name="h", sum=20000))
        self.assertEqual(self.rows(exact, exact, kind="distribution")[1]["new"], 2000)
        mean = self.rows(pauses(1024), exact, kind="distribution")[1]
        self.assertEqual((mean["verdict"], mean["new_status"]), ("same", "estimated"))
        self.fails(self.gate(pauses(1024), pauses(2048)), "1 of")
        self.succeeds(self.gate(pauses(1024), pauses(512)))

    def test_a_callback_may_be_renumbered_if_that_shows(self):
        def family(first):
            return run(
                counter("a/f", 10, label="add", key=first, callback=True),
                counter("a/f", 99, label="sub", key=first + 1, callback=True),
            )

        self.succeeds(self.gate(family(1), family(2)))


class Models(Case):
    def setUp(self):
        super().setUp()
        if "configure left" in execute(COMMAND, "model", "--help").stderr:
            self.skipTest("SKIP: models are not built")
        text = (
            'rate = count("ic/hits") / count("ic/calls")\ninvariant sane: rate <= 1\n'
        )
        self.flags = "--model", self.file("ic.model", text), "--filter=model"
        self.turned = *self.flags, "--higher-is-better=model/rate"

    def cache(self, hits, calls=1000):
        return run(counter("ic/hits", hits), counter("ic/calls", calls))

    def test_direction(self):
        good, bad = self.cache(900), self.cache(800)
        self.fails(self.gate(bad, good, *self.flags), "1 of 1")
        result = self.succeeds(self.gate(good, bad, *self.flags))
        self.assertIn("--higher-is-better model/rate", result.stderr)
        self.assertRegex(result.stdout, r"0.9 +0.8 +-0.1 +-11.11% +model/rate\n")
        self.fails(self.gate(good, bad, *self.turned), "1 of 1")
        self.succeeds(self.gate(bad, good, *self.turned))

    def test_what_cannot_be_worked_out_fails(self):
        old = self.cache(900)
        self.fails(self.gate(old, self.cache(0, 0), *self.turned), "1 of 1")
        self.fails(self.gate(old, self.cache(1001), *self.turned), "sane is broken")
        typo = "--higher-is-better=model/rat"
        self.fails(self.gate(old, old, *self.flags, typo), "selects nothing")
        self.assertEqual(self.gate(old, old, "--model=/none").returncode, 3)


class Markdown(Case):
    def test_the_page(self):
        def side(x, z, tag):
            return noted(counter("a/x", x), counter("a/z", z), tag=tag)

        path = self.folder / "comment.md"
        old = "".join(side(100, 1000 + n, "commit=1") for n in range(5))
        new = "".join(side(150, 1001 + n, "commit=2") for n in range(5))
        self.fails(self.gate(old, new, "-o", path))
        lines = path.read_text().splitlines()
        self.assertEqual(lines[0], "### benchctr diff: fails")
        self.assertIn("    1 of 2 numbers fail the threshold", lines)
        self.assertIn("- New: `standard input`, 5 runs, `commit=2`", lines)
        row = "| `a/x` | 100 ±0.0% | 150 ±0.0% | +50 | +50.00% | **FAILS** |"
        self.assertIn(row, lines)
        self.assertRegex(path.read_text(), r"(?s)<details>.*`a/z`.*noise.*</details>")

    def test_a_long_table_is_cut(self):
        old, new = (run(*(counter(f"a/{i}", n) for i in range(999))) for n in (1, 2))
        text = self.gate(old, new, "--format=md").stdout
        self.assertIn("849 more that fail", text)
        self.assertIn("run/wall_time", text)
        text = self.gate(old, new, "--format=md", "--all").stdout
        self.assertEqual(text.count("FAILS"), 999)

    def test_names_stay_text(self):
        name = "x|`<b>\\|@me"

        def side(total):
            row = counter(f"a/{name}", total, unit="<b>|")
            return noted(row, benchmark=name, tag=name) + noted(row, benchmark="b")

        text = self.gate(side(1), side(2), "--format=markdown").stdout
        self.assertIn("<code>a/x&#124;&#96;&#60;b&#62;&#92;&#124;&#64;me</code>", text)
        self.assertNotIn("<b>", text)
        rows = [line for line in text.splitlines() if line.startswith("|")]
        self.assertEqual({row.count("|") for row in rows}, {8})


if __name__ == "__main__":
    unittest.main()

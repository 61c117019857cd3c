# SPDX-License-Identifier: MIT
"""Scopes and profiles, through dumps and each subcommand."""

import csv
import json
import unittest
from pathlib import Path

from common import COMMAND, dump, execute
from scenes import BUILD, dumps, variables
from watching import Watching

HOST = BUILD / "tests/tools/scopes/host"
HOT = "f > trace 17, a.lua:10"
COLD = "g > trace 17, b.lua:20"
SCOPES = {HOT: 627, COLD: 400, "sum, s.lua:1": 1206}
BLOCKS = {
    "sum, blocks[start], s.lua:2": 2,
    "sum, blocks[head], s.lua:3": 602,
    "sum, blocks[body], s.lua:3": 600,
    "sum, blocks[end], s.lua:4": 2,
}
CELLS = BLOCKS | {
    "f > trace 17, exits[3], a.lua:12": 600,
    "f > trace 17, exits[4], a.lua:12": 7,
    "f > trace 17, runs, a.lua:10": 20,
    "g > trace 17, runs, b.lua:20": 400,
}
LINES = {"s.lua:2": 2, "s.lua:3": 602, "s.lua:4": 2}
LINES |= {"a.lua:10": 20, "a.lua:12": 607, "b.lua:20": 400}


def totals(run, key="total"):
    return {row["name"]: row[key] for row in run["counters"]}


class Scopes(Watching):
    def play(self, *scene, output="o.json"):
        self.succeeds(execute(HOST, *scene, **variables(output=output)))
        return output

    def text(self, *words):
        return self.succeeds(self.command(*words)).stdout

    def top(self, *flags):
        """Of a file, it would wait for more."""
        data = Path("o.json").read_text()
        return self.succeeds(execute(COMMAND, "top", *flags, "-", data=data)).stdout

    def ranked(self, by, *words):
        return totals(self.json("report", "--by", by, *words)[-1])

    def test_each_ranking(self):
        self.play("once", 600)
        for by, right in dict(
            scope=SCOPES, cell=CELLS, block=BLOCKS, line=LINES
        ).items():
            found = self.ranked(by, "o.json")
            self.assertEqual(found, right)
            self.assertEqual(list(found.values()), sorted(right.values())[::-1])
        edges = self.ranked("cell", "--filter=*/edges", "o.json")
        self.assertEqual(edges["sum, edges[head->body], s.lua:3"], 600)

    def test_conversion_loses_nothing(self):
        self.play("once", 600)
        self.assertEqual(len(dumps()[0]["scopes"]), 5)
        self.assertEqual(self.json("report", "o.json"), dumps())

    def test_text_ranks_them(self):
        own = Path(self.play("once", 600, output="o.txt")).read_text()
        for text in own, self.text("stat", HOST, "once", 600):
            self.assertRegex(
                text,
                rf"jit, by scope\n +627 +627 .* 61.1% +{HOT}\n"
                rf" +400 .* 38.9% +{COLD} \(released\)\n",
            )
            self.assertRegex(text, r"jit, by cell\n +600 .*exits\[3\], a.lua:12\n")

    def test_processes_are_summed(self):
        (run,) = self.json("stat", HOST, "twins", 600)
        self.assertEqual(len(run["scopes"]), 5)
        (run,) = self.json("stat", "--by=cell", HOST, "twins", 600)
        self.assertEqual(totals(run), {name: 2 * n for name, n in CELLS.items()})

    def test_a_kill(self):
        result = self.command("stat", "--by=line", "--format=json", HOST, "killed", 600)
        self.assertEqual(result.returncode, 137)
        self.assertEqual(totals(json.loads(result.stdout)), LINES)
        self.assertIn("signal 9", result.stdout)

    def test_repeats(self):
        text = self.text("stat", "-r2", "--by=block", HOST, "once", 600)
        self.assertRegex(text, r" 602 +0.00% .* sum, blocks\[head\]\n")

    def test_many_scopes_give_a_page(self):
        for view in ("stat",), ("top", "-I60s", "--"):
            text = self.text(*view, HOST, "patterns", 14300)
            self.assertLess(text.count("\n"), 50)
            self.assertRegex(text, r"42,?900 .*pattern 14300\n")
            self.assertIn("14285 more", text)
        text = self.text("stat", "--rows=2", HOST, "patterns", 5)
        self.assertRegex(text, r"pattern 4\n +18 .*\(3 more")

    def test_size_follows_the_kept_scopes(self):
        few, many = (self.play("churn", n, output=f"{n}.json") for n in (1000, 50000))
        self.assertLess(Path(many).stat().st_size, 1.2 * Path(few).stat().st_size)
        self.assertEqual(sum(self.ranked("scope", many).values()), 3 * 25000 * 50001)

    def test_names_stay_text_and_apart(self):
        self.play("odd", 0)
        found = self.ranked("scope", "o.json")
        self.assertEqual(sorted(found.values()), list(range(1, 30)))
        text = self.text("report", "--rows=all", "o.json")
        self.assertIn('="a"\\t', text)
        self.assertNotRegex(text + self.top("--by=line"), "[\t\033\u202e]")
        table = self.text("report", "--by=scope", "--format=csv", "o.json")
        names = [row["name"] for row in csv.DictReader(table.splitlines())]
        self.assertEqual([name[0] for name in names if '"a"' in name], ["'"])

    def test_a_running_process(self):
        server = self.start(HOST, "serve", 600)
        self.assertEqual(server.stdout.readline(), "\n")
        self.assertEqual(totals(self.json("dump", "--by=scope", server.pid)[0]), SCOPES)
        self.assertIn(f"{COLD} (released)\n", self.text("dump", server.pid))
        script = f"cd /proc/{server.pid}/fd; printf xxx >0; head -n3 1 >/dev/null"
        (run,) = self.json("stat", "--by=scope", "-p", server.pid, "sh", "-c", script)
        self.assertEqual(totals(run, "delta"), dict.fromkeys(SCOPES, 0) | {HOT: 3})

    def test_top(self):
        self.play("once", 600)
        text = self.top("--by=line")
        self.assertRegex(
            text, r"by line\n.* 607 .*jit/a.lua:12\n.* 602 .*code/s.lua:3\n"
        )
        self.assertIn(f"jit/{COLD} (released)\n", self.top())

    def test_diff_gates_on_sums_unless_asked(self):
        def run(file, line, *heats):
            scopes = [
                {
                    "group": "jit",
                    "name": name,
                    "id": i + line,
                    "file": "a",
                    "line": line,
                }
                | {
                    "counters": [
                        {"group": "jit", "name": "runs", "total": n, "delta": n}
                    ]
                }
                for i, (name, n) in enumerate(zip("fg", heats))
            ]
            row = {"group": "jit", "name": "runs", "total": sum(heats), "delta": 0}
            Path(file).write_text(dump(row, reason="exit", pid=5, scopes=scopes))
            return file

        files = run("a", 1, 10, 20), run("b", 7, 15, 15)
        self.text("diff", "--threshold=1", *files)
        self.text("diff", "--threshold=60", "--by=scope", "--filter=jit/runs", *files)
        result = self.command("diff", "--threshold=40", "--by=scope", *files)
        self.fails(result, "1 of 2 numbers")
        self.assertRegex(result.stdout, r"\+50.00% +FAILS +jit/f\n")
        flags = "--threshold=60", "--by=scope", "--filter=jit/runs,jit/typo"
        self.fails(self.command("diff", *flags, *files), "jit/typo")
        self.fails(
            self.command("diff", "--by=block", *files), "neither file has a block"
        )

    def test_diff_of_profiles(self):
        files = [self.play("once", n, output=f"{n}.json") for n in (600, 700)]
        text = self.text("diff", "--by=line", *files)
        self.assertRegex(text, r"602 +702 +\+100 .*code/s.lua:3\n")
        text = self.text("diff", "--by=cell", *files)
        self.assertRegex(text, r"400 +300 +-100 .*jit/g > trace 17, runs\n")

    def test_bad_input(self):
        one = {"group": "jit", "name": "f", "id": 1}
        for scopes, why in (
            ([one | {"parent": 1}], "not an earlier one"),
            ([one, one], "two scopes have the id 1"),
            ([one | {"file": "\x1b"}], "the file"),
            ([one | {"line": 2**32}], '"line" is not from 0'),
        ):
            self.fails(execute(COMMAND, "report", "-", data=dump(scopes=scopes)), why)
        for flags in (
            ["--by=x"],
            ["--by=line", "--by-thread"],
            ["--by=line", "-oa.prom"],
        ):
            result = self.command("stat", *flags, "true")
            self.assertEqual(result.returncode, 2)
            self.assertIn("--by", result.stderr)

    def test_a_word_about_a_store_is_no_process(self):
        notes = [{"name": "missing", "text": "no space"}]
        rest = dump(reason="exit", pid=5, process="p1-rest", notes=notes)
        with open(self.play("once", 600), "a") as file:
            file.write(rest)
        self.assertIn("Totals of 1 process:", self.top())


if __name__ == "__main__":
    unittest.main()

# SPDX-License-Identifier: MIT
"""Notes, through every format, sum and gate."""

import json
import unittest
from pathlib import Path

from common import COMMAND, counter, dump, execute, model
from scenes import Scenes
from watching import notes

AWKWARD = '=1+1, "quoted"; \\ </script> é '


def noted(pid, *pairs):
    listed = [{"name": name, "text": text} for name, text in pairs]
    return dump(counter("vm/ops", 1), reason="exit", pid=pid, notes=listed)


class Notes(Scenes):
    def report(self, data, *flags):
        return self.succeeds(execute(COMMAND, "report", *flags, "-", data=data)).stdout

    def sum(self, data):
        return self.report(data, "--merge", "--format=json")

    def test_formats(self):
        data = noted(7, ("missing", AWKWARD), ("-own", "b"), ("-own", "b"))
        refused = json.dumps(json.loads(data) | {"refused": 2})
        back = self.report(self.report(refused, "--format=csv"), "--format=json")
        self.assertEqual(json.loads(back)["notes"], json.loads(data)["notes"])
        self.assertIn(f"\nmissing: {AWKWARD}\n", self.report(data))
        self.assertIn("benchctr;missing;1\n", self.report(data, "--format=graal"))
        self.assertNotIn("missing", self.report(noted(7), "--format=graal"))

    def test_the_page(self):
        data = noted(7, ("missing", "no </script> room"))
        result = execute(COMMAND, "report", "--format=html", "-", data=data)
        if "configure left" in result.stderr:
            self.skipTest("SKIP: the page is not built")
        self.assertRegex(result.stdout, r'"name":"missing","text":"no [^<]+ room"')

    def test_bad_notes_are_refused(self):
        for note in {"name": "a"}, {"name": "a", "text": "\x1b"}, {"text": "a"}, 5:
            result = execute(COMMAND, "report", "-", data=dump(notes=[note]))
            self.fails(result, "standard input:1: ")

    def test_like_notes_are_counted_through_sums_of_sums(self):
        def ended(pids):
            return "".join(noted(n, ("ending", f"pid {n} fell")) for n in pids)

        self.assertEqual(
            notes(json.loads(self.sum(ended([5]))), "ending"), ["pid 5 fell"]
        )
        both = self.sum(self.sum(ended(range(1, 5001))) + self.sum(ended([9])))
        self.assertEqual(notes(json.loads(both), "ending"), ["5001 processes fell"])

    def test_unlike_notes_are_bounded_and_missing_survives(self):
        data = "".join(noted(n, (f"name{n}", f"text {n}")) for n in range(1, 1000))
        run = json.loads(self.sum(data + noted(1000, ("missing", "no room"))))
        self.assertLess(len(run["notes"]), 40)
        self.assertTrue(notes(run, "missing"))

    def test_only_missing_fails_gates(self):
        Path("plain").write_text(noted(1))
        for name, status in ("ending", 0), ("missing", 1):
            data = noted(1, (name, "the reason"))
            for text in data, self.sum(data), self.report(data, "--format=csv"):
                for files in ("plain", "-"), ("-", "plain"):
                    result = execute(
                        COMMAND, "diff", "--threshold=5", *files, data=text
                    )
                    self.assertEqual(result.returncode, status, result.stderr)
                    self.assertIn(f"{name}: the reason", result.stderr)
            formula = 'n = count("vm/ops")\nshow n\n'
            self.succeeds(model(formula, data))
            result = model(formula + "invariant some: n > 0\n", data)
            self.assertEqual(result.returncode, status, result.stderr)


if __name__ == "__main__":
    unittest.main()

# SPDX-License-Identifier: MIT
"""benchctr events. It must hold on any machine, whatever that can count."""

import json
import tempfile
import unittest
from pathlib import Path

from outside import COMMAND, execute


def listed(*arguments: str) -> dict[str, dict[str, str]]:
    result = execute(COMMAND, "events", "--format", "json", *arguments)
    return {event["name"]: event for event in json.loads(result.stdout)["events"]}


class Events(unittest.TestCase):
    def test_the_list_agrees_with_a_dump(self) -> None:
        events = listed()
        with tempfile.TemporaryDirectory() as folder:
            for name in "instructions", "task-clock", "page-faults", "cpu-migrations":
                path = Path(folder, f"{name}.json")
                execute(
                    "examples/minimal", BENCHCTR_EVENTS=name, BENCHCTR_OUTPUT=str(path)
                )
                (dumped,) = json.loads(path.read_text().splitlines()[-1])["events"]
                if dumped["status"] in ("ok", "unavailable"):
                    self.assertEqual(events[name]["status"], dumped["status"])
                    self.assertEqual(events[name].get("why"), dumped.get("why"))

    def test_each_reason_is_given_once(self) -> None:
        events = listed().values()
        brief = execute(COMMAND, "events").stdout
        full = execute(COMMAND, "events", "*").stdout
        for why in {event["why"] for event in events if "why" in event}:
            reason, remedy = why.split("; ", 1)
            for text in brief, full:
                self.assertEqual(text.count(f" {reason}\nRemedy: {remedy}\n"), 1)
        rows = [row.split()[0] for row in full.splitlines() if row.startswith("  ")]
        self.assertCountEqual(rows, [event["name"] for event in events])
        for event in events:
            if event["status"] == "ok":
                self.assertIn(f"  {event['name']}", brief)

    def test_patterns(self) -> None:
        self.assertEqual(list(listed("M??OR-faults")), ["minor-faults", "major-faults"])
        self.assertEqual(list(listed("K-CLO")), ["task-clock"])

    def test_a_spelling_that_is_not_listed_is_tried(self) -> None:
        if listed("page-faults")["page-faults"]["status"] == "ok":
            self.assertEqual(list(listed("page-faults:u")), ["page-faults:u"])
        result = execute(COMMAND, "events", "page-faults:q")
        self.assertIn("modifier is not supported", result.stderr)

    def test_mistakes(self) -> None:
        for status, arguments in (
            (1, "no-such*"),
            (1, "no-such\033c"),
            (2, "a b"),
            (2, "--format=csv"),
            (2, "--bad"),
        ):
            result = execute(COMMAND, "events", *arguments.split())
            self.assertEqual((result.returncode, result.stdout), (status, ""))
            self.assertRegex(result.stderr, "^benchctr: [^\033]*$")

    def test_settings_for_dumps_are_ignored(self) -> None:
        result = execute(COMMAND, "events", "task-clock", BENCHCTR_FORMAT="json")
        self.assertEqual((result.returncode, result.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()

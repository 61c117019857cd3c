#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The scanner's derived profile equals its direct one, and a walk of the text."""

import os
import random
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

SCANNER = Path("examples/scanner/scanner").resolve()
# What each byte of a match may be.
PATTERNS = {
    "ab": ["a", "b"],
    "^a.c$": ["a", "abc", "c"],
    "[ab]c$": ["ab", "c"],
    "^c": ["c"],
    "abcabcabz": list("abcabcabz"),
}
FILES = 8


def path_through(pattern, text):
    """The labels of the blocks that one call passes."""
    tests = [(f"byte {i}", i, allowed) for i, allowed in enumerate(PATTERNS[pattern])]
    length = len(tests)
    if pattern.startswith("^"):
        tests.insert(0, ("^", -1, "\n"))
    if pattern.endswith("$"):
        tests.append(("$", length, "\n"))
    text, cursor = "\n" + text, 1
    while cursor < len(text):
        yield "attempt"
        for label, offset, allowed in tests:
            yield label
            if text[cursor + offset] not in allowed:
                yield "mismatch"
                cursor += 1
                break
        else:
            yield "match"
            cursor += length
    yield from ("attempt", "done")


def walk(pattern, texts):
    rows = Counter()
    for text in texts:
        # The scanner makes a second call for what follows the last newline.
        for part in text, "":
            path = list(path_through(pattern, part))
            rows["entries", None] += 1
            rows.update(("blocks", label) for label in path)
            rows.update(("edges", f"{a}->{b}") for a, b in zip(path, path[1:]))
    return dict(rows)


class ScannerProfile(unittest.TestCase):
    def scan(self, folder, mode):
        flags = [f"-e{pattern}" for pattern in PATTERNS]
        done = subprocess.run(
            [SCANNER, "-j4", "--profile", mode, *flags, folder],
            env={k: v for k, v in os.environ.items() if "BENCHCTR" not in k},
            capture_output=True,
            text=True,
            check=True,
        )
        rows = totals = {}
        profiles = {}
        for line in done.stdout.splitlines():
            if line.startswith("Profile of "):
                rows = profiles.setdefault(line.removeprefix("Profile of "), {})
            else:
                count, name, *label = line.split(maxsplit=2)
                rows[name, label[0] if label else None] = int(count)
        return totals, profiles

    def test_derived_counts_equal_direct_ones(self):
        choose = random.Random(1).choices
        texts = ["".join(choose("abc\n", k=5000)) + "\n" for _ in range(FILES)]
        with tempfile.TemporaryDirectory() as folder:
            for number, text in enumerate(texts):
                Path(folder, str(number)).write_text(text)
            few, derived = self.scan(folder, "edges")
            many, direct = self.scan(folder, "blocks")
        self.assertEqual(derived, direct)
        self.assertEqual(derived, {p: walk(p, texts) for p in PATTERNS})
        self.assertLess(few["profile/probes", None], many["profile/probes", None] / 2)
        for pattern, rows in derived.items():
            self.assertEqual(
                rows.get(("blocks", "match"), 0), few[f"matches/{pattern}", None]
            )


if __name__ == "__main__":
    if not SCANNER.exists():
        sys.exit(77)
    unittest.main(verbosity=2)

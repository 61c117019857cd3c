#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Adds the lines of each .lines file to the sources in a folder. See README.md."""

import argparse
import re
import sys
from pathlib import Path

HUNK = re.compile(
    r"@@ (?P<files>.+?): (?P<side>before|after|end of) (?P<pattern>.+) @@"
    r"(?: (?P<times>\d+) times)?\n(?P<lines>(?:\+.*\n)+)"
)


def insert(source: Path, side: str, pattern: str, times: int, ours: str) -> None:
    # A macro is one line, however often it is continued.
    lines = re.findall(r"(?:.*\\\n)*.*\n|.+", source.read_text())
    found = [i for i, line in enumerate(lines) if re.search(pattern, line)]
    if len(found) != times:
        raise ValueError(f"{source} has that in {len(found)} lines, not {times}")
    for i in found:
        if side == "end of":
            lines[i] = " \\\n".join([lines[i][:-1], *ours.splitlines()]) + "\n"
        else:
            lines[i] = ours + lines[i] if side == "before" else lines[i] + ours
    source.write_text("".join(lines))


def add_hunk(folder: Path, text: str) -> None:
    hunk = HUNK.fullmatch(text)
    if not hunk:
        raise ValueError("expected @@ FILE: PLACE PATTERN @@, then lines with a +")
    ours = re.sub(r"(?m)^\+", "", hunk["lines"])
    times = int(hunk["times"] or 1)
    for name in hunk["files"].split(", "):
        insert(folder / name, hunk["side"], hunk["pattern"], times, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("additions", type=Path, nargs="*")
    options = parser.parse_args()
    for path in options.additions:
        for text in filter(None, re.split(r"(?m)^(?=@@)", path.read_text())):
            try:
                add_hunk(options.folder, text)
            except (OSError, ValueError, re.error) as error:
                sys.exit(f"{path}: {text.splitlines()[0]}\n  {error}")


if __name__ == "__main__":
    main()

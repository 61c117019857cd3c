#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Fills each block of docs/recipes.md from the program that is linked above it."""

import argparse
import difflib
import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/recipes.md"
FOLDERS = ["examples/recipes", "rust/examples"]
BLOCK = re.compile(r"^(From \[.*\]\(\.\./(.*)\):\n\n```\w+\n)(?s:.*?)^```\n", re.M)
MARKED = re.compile(r"begin recipe.*\n((?s:.*?))^.*end recipe", re.M)


def programs() -> dict[str, str]:
    """The marked parts of each, by its path."""
    paths = [path for folder in FOLDERS for path in (ROOT / folder).glob("*")]
    parts = {path: MARKED.findall(path.read_text()) for path in paths}
    return {
        str(path.relative_to(ROOT)): "\n".join(map(textwrap.dedent, texts))
        for path, texts in parts.items()
        if texts
    }


def filled(page: str) -> str:
    recipes = programs()
    shown = {block[2] for block in BLOCK.finditer(page)}
    for path in shown - set(recipes):
        sys.exit(f'{path} is missing, or has no "begin recipe" and "end recipe"')
    for path in set(recipes) - shown:
        sys.exit(f"{path} has a recipe that is not in {PAGE.name}")
    if "```" in BLOCK.sub("", page):
        sys.exit(f'a block in {PAGE.name} does not follow "From [NAME](../PATH):"')
    return BLOCK.sub(lambda block: f"{block[1]}{recipes[block[2]]}```\n", page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail on a change")
    check = parser.parse_args().check
    old = PAGE.read_text()
    new = filled(old)
    if not check:
        PAGE.write_text(new)
    elif new != old:
        lines = difflib.unified_diff(old.splitlines(True), new.splitlines(True))
        sys.exit(f"{''.join(lines)}{PAGE.name} is out of date: run scripts/recipes.py")


if __name__ == "__main__":
    main()

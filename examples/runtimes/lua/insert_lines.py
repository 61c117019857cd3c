#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Copies C files, and adds lines to them at the definitions that a list names."""

import argparse
import re
import sys
from pathlib import Path

HEAD = r"^\w[^\n;(]*\b{} ?\([^\n;]*\{{\n"

# The lines go where the match ends.
PLACES = {
    "before": rf"(?={HEAD})",
    "start of": HEAD,
    "end of": r"^#define {}\((?:.*\\\n)*.*",
}


def insert(texts: dict[str, str], place: str, name: str, lines: str) -> None:
    if place == "end of":
        lines = "".join(f" \\\n{line}" for line in lines.splitlines())
    pattern = re.compile(PLACES[place].format(name), re.M)
    if not any(map(pattern.search, texts.values())):
        sys.exit(f"{', '.join(texts)}: there is no definition of {name}")
    for file, text in texts.items():
        texts[file] = pattern.sub(lambda match: match[0] + lines, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("additions", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    texts = {path.name: path.read_text() for path in options.sources}

    for hunk in options.additions.read_text().split("@@ ")[1:]:
        parts = re.fullmatch(rf"({'|'.join(PLACES)}) (.*) @@\n((?:\+.*\n)+)", hunk)
        if not parts:
            sys.exit(f"{options.additions}: cannot read @@ {hunk.splitlines()[0]}")
        for name in parts[2].split(", "):
            insert(texts, parts[1], name, re.sub(r"(?m)^\+", "", parts[3]))
    options.folder.mkdir(exist_ok=True)
    for file, text in texts.items():
        (options.folder / file).write_text(text)


if __name__ == "__main__":
    main()

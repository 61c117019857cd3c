#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Usage: insert_lines.py FOLDER HOOKS...

In a file of hooks, "@ FILE before|after PATTERN" says where the lines below it
go: at each line of FOLDER/FILE that has that regular expression.
"""

import re
import sys
from pathlib import Path


def insert(folder: Path, hook: str) -> None:
    place, ours = hook.split("\n", 1)
    name, side, pattern = place.split(" ", 2)
    lines = (folder / name).read_text().splitlines(keepends=True)
    found = [i for i, line in enumerate(lines) if re.search(pattern, line)]
    if not found:
        sys.exit(f"{folder / name}: no line has {pattern}: is this another LuaJIT?")
    for i in reversed(found):
        lines.insert(i + ("before", "after").index(side), ours)
    (folder / name).write_text("".join(lines))


for hooks in sys.argv[2:]:
    for text in re.split(r"^@ ", Path(hooks).read_text(), flags=re.MULTILINE)[1:]:
        insert(Path(sys.argv[1]), text)

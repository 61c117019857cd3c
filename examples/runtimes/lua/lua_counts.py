# SPDX-License-Identifier: MIT
"""Runs one of the builds of Lua, and reads what it counted."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Dump = dict[str, Any]


def command(program: str, script: str, rounds: int) -> list[str]:
    return [program, str(HERE / f"scripts/{script}.lua"), str(rounds)]


def output(*words: str) -> str:
    return subprocess.check_output(words, text=True)


def printed_pairs(words: list[str]) -> Counter[str]:
    """Those of the hook, or of the static array."""
    lines = re.findall(r"^pair (\d+) (.*)", output(*words), re.M)
    return Counter({label: int(count) for count, label in lines})


def last_dump(words: list[str]) -> Dump:
    settings = os.environ | {"BENCHCTR_FORMAT": "json"}
    run = subprocess.run(words, env=settings, check=True, capture_output=True)
    return dict(json.loads(run.stderr))


def cells(dump: Dump, name: str) -> Counter[str]:
    rows = [row for row in dump["counters"] if row["name"] == name]
    return Counter({row["label"]: row["total"] for row in rows})

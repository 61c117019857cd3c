# SPDX-License-Identifier: MIT
"""Runs a script with benchctr in LuaJIT, and reads the dump."""

import json
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


@dataclass
class Run:
    counts: Counter[str]
    stdout: str
    stderr: str


def counts_of(dump: dict[str, Any]) -> Counter[str]:
    """Keys are like "FORL", "exits", "exits a.lua:3" and "trace 1 exits 4"."""
    counts: Counter[str] = Counter()
    for counter in dump["counters"]:
        assert not counter.get("inexact"), counter
        for key in {counter["name"], counter.get("label")} - {None}:
            counts[key] += counter["total"]
    for scope in dump.get("scopes", []):
        for counter in scope["counters"]:
            row = {"file": "", "line": 0, "label": ""} | scope | counter
            place = f"{Path(row['file']).name}:{row['line']}"
            cell = f"{scope['name']} {row['name']} {row['label']}".strip()
            counts[f"{row['name']} {place}"] += row["total"]
            counts[cell] += row["total"]
    return counts


def run(vms: str, script: str, argument: str) -> Run:
    with tempfile.NamedTemporaryFile() as output:
        settings = {"BENCHCTR_FORMAT": "json", "BENCHCTR_OUTPUT": output.name}
        command = [os.path.abspath("ours/vms"), vms, script, argument]
        done = subprocess.run(
            command, cwd=HERE, env=os.environ | settings, capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{command} gave {done.returncode}: {done.stderr}")
        dump = json.loads(Path(output.name).read_text())
    assert "refused" not in dump, dump["refused"]
    return Run(counts_of(dump), done.stdout, done.stderr)

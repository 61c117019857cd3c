#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Times LuaJIT plain, with static arrays and with benchctr, on one thread and two."""

import os
import re
import shlex
import subprocess

from luajit_counts import HERE, run

SCRIPT = str(HERE / "workloads.lua")
NAMES = "opcodes", "entries", "loops", "exits"


def compare(workload: str, threads: str, *options: str) -> None:
    title = f"{workload}, {threads} thread(s)"
    commands = [
        f"{way}={shlex.join([f'{way}/vms', threads, SCRIPT, workload])}"
        for way in ("plain", "array", "ours")
    ]
    subprocess.run([HERE.parent / "compare.py", title, *commands, *options], check=True)


def array_sums(workload: str, threads: str) -> list[int]:
    command = ["array/vms", threads, SCRIPT, workload]
    settings = os.environ | {"PRINT_SUMS": "1"}
    done = subprocess.run(command, env=settings, check=True, capture_output=True)
    sums = dict(line.split() for line in done.stderr.decode().splitlines())
    return [int(sums[name]) for name in NAMES]


def our_sums(workload: str, threads: str) -> list[int]:
    counts = run(threads, SCRIPT, workload).counts
    return [counts[name] for name in NAMES]


def show_losses(workload: str) -> None:
    one = array_sums(workload, "1")
    assert our_sums(workload, "1") == one, "the two do not count the same"
    assert our_sums(workload, "2") == [2 * n for n in one], "ours is not exact"
    lost = 1 - sum(array_sums(workload, "2")) / (2 * sum(one))
    print(f"Of {2 * sum(one)} counts, ours lost none and the array {lost:.1%}.")


with open(SCRIPT) as script:
    for name in re.findall(r"workloads\.(\w+)\(", script.read()):
        compare(name, "1")
        compare(name, "2", "--no-instructions")
        show_losses(name)

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Compares benchctr's counts in PCRE2 with the driver's tally, or the array's."""

import argparse
import json
import mmap
import os
import re
import subprocess
import sys
from collections import Counter
from typing import Any

NAMES = ["calls", "starts", "steps", "matches"]
N_PATTERNS = 1_000_000
MAX_GROWTH_KIB = 512

Counts = Counter[tuple[str, str]]


def run(*command: str) -> tuple[list[list[str]], Any]:
    """The words of each line that it prints, and its dump if it writes one."""
    settings = {k: v for k, v in os.environ.items() if not k.startswith("BENCHCTR_")}
    settings["BENCHCTR_FORMAT"] = "json"
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} gave {done.returncode}: {done.stderr}")
    lines = [line.split() for line in done.stdout.splitlines()]
    return lines, json.loads(done.stderr or "null")


def named(pattern: str, numbers: list[str]) -> Counts:
    return Counter({(pattern, name): int(n) for name, n in zip(NAMES, numbers)})


def dumped(pattern: str, holder: Any) -> Counts:
    return Counter({(pattern, c["name"]): c["total"] for c in holder["counters"]})


def shown(name: bytes) -> str:
    return re.sub(rb"[^ -~]", lambda byte: b"\\x%02x" % byte[0][0], name).decode()


def expect_equal(ours: Counts, theirs: Counts) -> None:
    wrong = sorted(key for key in {*ours, *theirs} if ours[key] != theirs[key])
    for key in wrong[:10]:
        print(*key, f"is {ours[key]}, and should be {theirs[key]}", file=sys.stderr)
    if wrong or not +theirs:
        sys.exit(f"{len(wrong)} of {len(theirs)} counts differ")


def check_tally() -> None:
    lines, dump = run("benchctr/tally", str(N_PATTERNS), "4")
    ours, tally, pages = dumped("(all)", dump), Counts(), []
    for scope in dump["scopes"]:
        if scope["id"] and not scope.get("released"):
            ours.update(dumped(scope["name"], scope))
    for kind, *words in lines:
        if kind == "resident":
            pages.append(int(words[0]))
        else:
            name = shown(bytes.fromhex(words[4])) if kind == "live" else "(all)"
            tally.update(named(name, words))
    expect_equal(ours, tally)
    totals = ", ".join(f"{tally['(all)', name]:,} {name}" for name in NAMES)
    print(f"Exact, in total and for each live pattern: {totals}")

    early, late = (n * mmap.PAGESIZE // 1024 for n in pages)
    print(f"Memory: {early} KiB after a tenth of {N_PATTERNS:,} patterns, then {late}")
    if late - early > MAX_GROWTH_KIB:
        sys.exit(f"that is over {MAX_GROWTH_KIB} KiB more")


def array_totals(workload: str, threads: str) -> Counts:
    totals = Counts()
    for words in run("array/workloads", workload, threads)[0]:
        totals.update(named("(all)", words))
    return totals


def show_losses(workload: str) -> None:
    """The array is exact on one thread, and two threads do the same work."""
    exact, racy = array_totals(workload, "1"), array_totals(workload, "2")
    expect_equal(dumped("(all)", run("benchctr/workloads", workload, "2")[1]), exact)
    lost = 1 - sum(racy.values()) / sum(exact.values())
    print(f"The array lost {lost:.1%} of its counts. benchctr is exact.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--losses", metavar="WORKLOAD")
    workload = parser.parse_args().losses
    if workload:
        show_losses(workload)
    else:
        check_tally()


if __name__ == "__main__":
    main()

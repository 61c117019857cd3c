#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Compares LuaJIT's counts with those that known.lua works out."""

import re
from collections import Counter

from luajit_counts import HERE, Run, run


def check(vms: str, case: str) -> Run:
    result = run(vms, "known.lua", case)
    expected: Counter[str] = Counter()
    for line in result.stdout.splitlines():
        count, key = line.split(" ", 1)
        expected[key] += int(count)
    wrong = {k: (n, result.counts[k]) for k, n in expected.items()}
    wrong = {k: pair for k, pair in wrong.items() if pair[0] != pair[1]}
    assert expected and not wrong, f"{case} on {vms}: (known, counted) {wrong}"
    return result


def check_cases() -> None:
    for case in re.findall(r"cases\.(\w+)\(", (HERE / "known.lua").read_text()):
        for vms in "1", "2", "far":
            check(vms, f"{case} 30")
        print(f"{case}: exact in one VM, in two at once, and in a far one")


def check_memory() -> None:
    slots, kib = map(int, check("1", "churn 30").stderr.split())
    later_slots, later_kib = map(int, check("1", "churn 600").stderr.split())
    print(f"1,200 traces took {slots} slots and {kib} KiB")
    print(f"24,000 traces took {later_slots} slots and {later_kib} KiB")
    assert later_slots == slots and later_kib < kib + 1024


check_cases()
check_memory()

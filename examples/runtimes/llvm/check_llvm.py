# SPDX-License-Identifier: MIT
"""check_llvm.py LLVM-BINDIR: compares the profile with what LLVM's tools count.

llvm-cov counts the program as it was written, so it judges the profile of code
that has not been optimised. LLVM's PGO judges that of optimised code.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
from ir_listing import Block, Place, functions  # noqa: E402

TOOLS = Path(sys.argv[1])
Rows = dict[str, dict[str, Any]]  # one function's, by label
Profile = dict[tuple[str, str], Rows]  # by file and function
compared: Counter[str] = Counter()


def same(what: str, ours: object, theirs: object, where: object) -> None:
    if ours != theirs:
        sys.exit(f"{what} at {where}: benchctr has {ours}, and not {theirs}")
    compared[what] += bool(ours)


def run(folder: str, threads: int, *flags: str) -> Profile:
    dump = subprocess.run(
        ["./orc", folder, "text", str(threads), *flags],
        env={**os.environ, "BENCHCTR_FORMAT": "json"},
        check=True,
        stderr=subprocess.PIPE,
    ).stderr
    if b"inexact" in dump:
        sys.exit(f"the profile of {folder} is marked inexact")
    return {
        (Path(scope["file"]).stem, scope["name"]): {
            row.get("label", row["name"]): row for row in scope["counters"]
        }
        for scope in json.loads(dump)["scopes"]
    }


def count(rows: Rows, label: str) -> int:
    return rows[label]["total"] if label in rows else 0


def ways(rows: Rows, number: int, block: Block) -> list[int]:
    return [count(rows, f"#{number}->#{target}") for target in block.targets]


def region_count(regions: list[list[int]], place: Place) -> int:
    """Of the innermost region of code that holds the place."""
    around = [r for r in regions if (r[0], r[1]) <= place < (r[2], r[3]) and not r[7]]
    return max(around, key=lambda r: (r[0], r[1], -r[2], -r[3]))[4]


def compare_function(rows: Rows, blocks: list[Block], theirs: dict[str, Any]) -> None:
    name, regions = theirs["name"], theirs["regions"]
    branches = Counter(tuple(sorted(branch[4:6])) for branch in theirs["branches"])
    same("functions", count(rows, "entries"), theirs["count"], name)
    for number, block in enumerate(blocks):
        ours = count(rows, f"#{number}")
        for place in block.accesses:
            same("loads and calls", ours, region_count(regions, place), (name, place))
        # llvm-cov has the parts of `a && b`, and not the whole.
        if len(block.targets) == 2 and ours and not block.tests_a_phi:
            pair = tuple(sorted(ways(rows, number, block)))
            same("branches", pair, pair if branches[pair] else None, (name, number))
            branches[pair] -= 1


def compare_lines(profile: Profile, report: dict[str, Any]) -> None:
    """On a line that lies in one region, each block has that line's count."""
    segments = {
        Path(file["filename"]).stem: file["segments"] for file in report["files"]
    }
    for (file, name), rows in profile.items():
        for row in rows.values():
            if row["name"] != "blocks" or "line" not in row:
                continue
            last = [s for s in segments[file] if s[0] <= row["line"]][-1]
            if last[0] < row["line"]:
                same("lines", row["total"], last[2], (file, name, row["line"]))


def compare_with_coverage(profile: Profile) -> None:
    command = [f"{TOOLS}/llvm-cov", "export", "coverage"]
    command += ["-instr-profile=coverage.profdata"]
    report = json.loads(subprocess.check_output(command))["data"][0]
    theirs = {
        (Path(function["filenames"][0]).stem, function["name"].split(":")[-1]): function
        for function in report["functions"]
    }
    for path in Path("expanded").glob("*.bc"):
        for name, blocks in functions(TOOLS, path).items():
            key = path.stem, name
            compare_function(profile.get(key, {}), blocks, theirs[key])
    compare_lines(profile, report)


def compare_with_pgo(profile: Profile) -> None:
    """PGO splits edges, which leaves the branches as they were, and in order."""
    for path in Path("optimised").glob("*.bc"):
        weighted = functions(TOOLS, Path("weighted") / path.name)
        for name, blocks in functions(TOOLS, path).items():
            rows = profile.get((path.stem, name), {})
            ours = [(i, b) for i, b in enumerate(blocks) if len(b.targets) > 1]
            theirs = [b for b in weighted[name] if len(b.targets) > 1]
            for (number, block), other in zip(ours, theirs, strict=True):
                edges: Counter[int] = Counter()
                for target, weight in zip(block.targets, other.weights):
                    edges[target] += weight
                for target, taken in zip(block.targets, ways(rows, number, block)):
                    same("optimised edges", taken, edges[target], (name, number))


def compare_twice(one: Profile, two: Profile) -> None:
    for key in one.keys() | two.keys():
        for label in one[key].keys() | two[key].keys():
            twice = 2 * count(one[key], label)
            same("rows on two threads", count(two[key], label), twice, (key, label))


def main() -> None:
    early, late = run("expanded", 1, "--optimise"), run("optimised", 1)
    compare_with_coverage(early)
    compare_with_pgo(late)
    compare_twice(early, run("expanded", 2, "--optimise"))
    compare_twice(late, run("optimised", 2))
    print("Equal, and not 0:", ", ".join(f"{n} {what}" for what, n in compared.items()))
    if len(compared) != 6 or min(compared.values()) < 50:
        sys.exit("too few counts were compared")


main()

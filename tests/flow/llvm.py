#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Propagated frequencies against LLVM's. Run it from the build directory."""

import os
import random
import re
import shutil
import subprocess
import sys

N_GRAPHS = 500
TOLERANCE = 1e-4
CALLS = 2**32
SKIPPED = 77

# For each block, its successors and their weights.
Graph = list[list[tuple[int, int]]]


def dominators(graph: Graph) -> list[set[int]]:
    """For a graph whose edges all lead to higher numbers."""
    found = [{0}] + [set(range(len(graph))) for _ in graph[1:]]
    for block, edges in enumerate(graph):
        for to, _ in edges:
            found[to] &= found[block] | {to}
    return found


def random_graph(rng: random.Random) -> Graph:
    """Any reducible graph is an acyclic one, with edges back to dominators."""
    n = rng.randint(3, 40)
    graph: Graph = [[] for _ in range(n)]

    def join(source: int, to: int) -> None:
        graph[source].append((to, rng.randint(1, 20)))

    for block in range(1, n):
        join(rng.randint(max(0, block - 2), block - 1), block)
        if rng.random() < 0.4:
            join(rng.randint(max(0, block - 6), block - 1), block)
    for block, above in enumerate(dominators(graph)):
        # LLVM allows no edge to the entry. Some of these loops are endless.
        if block and rng.random() < (0.35 if graph[block] else 0.1):
            join(block, rng.choice(sorted(above - {0})))
        rng.shuffle(graph[block])
    return graph


def as_llvm(number: int, graph: Graph) -> str:
    lines = [f"define void @f{number}(i32 %x) {{"]
    for block, edges in enumerate(graph):
        lines.append(f"b{block}:")
        if not edges:
            lines.append("ret void")
            continue
        cases = (f"i32 {i}, label %b{to}" for i, (to, _) in enumerate(edges[1:]))
        weights = ", ".join(f"i32 {weight}" for _, weight in edges)
        lines.append(
            f"switch i32 %x, label %b{edges[0][0]} [{' '.join(cases)}], "
            f'!prof !{{!"branch_weights", {weights}}}'
        )
    return "\n".join(lines) + "\n}\n"


def as_numbers(graph: Graph) -> str:
    edges = [f"{b} {to} {w}" for b, out in enumerate(graph) for to, w in out]
    return f"{len(graph)} {len(edges)} {CALLS} {' '.join(edges)}\n"


def output_of(argv: list[str], text: str) -> str:
    return subprocess.check_output(
        argv, input=text, text=True, stderr=subprocess.STDOUT
    )


def main() -> int:
    opt = shutil.which("opt")
    if not opt:
        print("SKIP: opt is missing (Debian: llvm)")
        return 1 if os.environ.get("BENCHCTR_TEST_ALL") else SKIPPED
    rng = random.Random(6)
    graphs = [random_graph(rng) for _ in range(N_GRAPHS)]
    module = "".join(as_llvm(i, graph) for i, graph in enumerate(graphs))
    printed = output_of([opt, "-passes=print<block-freq>", "-disable-output"], module)
    theirs = [float(x) for x in re.findall(r"- b\d+: float = ([^,]+),", printed)]
    ours = output_of(["tests/flow/expect_host"], "".join(map(as_numbers, graphs)))
    places = [(i, b) for i, graph in enumerate(graphs) for b in range(len(graph))]

    worst = 0.0
    for place, word, expected in zip(places, ours.split(), theirs, strict=True):
        found = int(word) / CALLS
        # Our result is a whole number of runs.
        error = max(0, abs(found - expected) - 1 / CALLS) / expected
        worst = max(worst, error)
        if error > TOLERANCE:
            print(f"block {place[1]}: {found}, and LLVM has {expected}")
            print(as_llvm(place[0], graphs[place[0]]))
            return 1
    print(f"{len(places)} blocks in {N_GRAPHS} graphs agree within {worst:.1e}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

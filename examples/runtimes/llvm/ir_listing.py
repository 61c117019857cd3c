# SPDX-License-Identifier: MIT
"""The blocks of a bitcode file, as llvm-dis prints them."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

Place = tuple[int, int]  # a line and a column


@dataclass
class Block:
    accesses: list[Place]  # of its loads and calls
    targets: list[int]
    weights: list[int]  # one for each target, or none
    tests_a_phi: bool


def read_block(text: str, numbers: dict[str, int], metadata: dict[str, str]) -> Block:
    accesses = []
    # The load of what is returned is at the closing brace, wherever it came from.
    for name in re.findall(r"\b(?:load|call) .*!dbg (!\d+)\n(?!  ret )", text):
        if found := re.search(r"line: (\d+), column: (\d+)", metadata[name]):
            accesses.append((int(found[1]), int(found[2])))
    weights = re.search(r"^  (?:br i1 |\]).*!prof (!\d+)", text, re.M)
    tested = re.search(r"br i1 (%[\w.]+)", text)
    return Block(
        accesses,
        [numbers[name] for name in re.findall(r"label %([\w.]+)", text)],
        [int(n) for n in re.findall(r"i32 (\d+)", metadata[weights[1]])]
        if weights
        else [],
        bool(tested and f"{tested[1]} = phi" in text),
    )


def functions(tools: Path, bitcode: Path) -> dict[str, list[Block]]:
    text = subprocess.check_output([tools / "llvm-dis", bitcode, "-o", "-"], text=True)
    metadata = dict(re.findall(r"^(!\d+) = (.*)", text, re.M))
    found = {}
    for name, body in re.findall(r"^define [^@]*@([\w.]+)(.*?)^}", text, re.M | re.S):
        blocks = body.split("\n\n")
        numbers = {block.split(":")[0]: i for i, block in enumerate(blocks)}
        found[name] = [read_block(block, numbers, metadata) for block in blocks]
    return found

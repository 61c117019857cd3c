#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Times commands in turns, counts their instructions, and prints the ratios."""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time

Command = list[str]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def instructions(command: Command) -> int:
    with tempfile.TemporaryDirectory() as folder:
        tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        tool += ["--smc-check=all-non-file", f"--cachegrind-out-file={folder}/out"]
        log = subprocess.run(tool + command, check=True, capture_output=True).stderr
    return int(re.findall(rb"I +refs: +([\d,]+)", log)[-1].replace(b",", b""))


def in_turns(commands: dict[str, Command], rounds: int) -> dict[str, list[float]]:
    """Each round starts with another command, so that no place is favoured."""
    names = list(commands)
    times: dict[str, list[float]] = {name: [] for name in names}
    for turn in range(rounds):
        first = turn % len(names)
        for name in names[first:] + names[:first]:
            times[name].append(seconds(commands[name]))
    return times


def ratio(times: list[float], others: list[float]) -> str:
    low, median, high = statistics.quantiles(a / b for a, b in zip(times, others))
    return f"{median:.3f} ({low:.2f}-{high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("title")
    parser.add_argument("commands", nargs="+", metavar="NAME=COMMAND")
    parser.add_argument("--rounds", type=int, default=os.environ.get("ROUNDS", "11"))
    parser.add_argument("--no-instructions", action="store_true")
    options = parser.parse_args()
    pairs = (text.split("=", 1) for text in options.commands)
    commands = {name: shlex.split(command) for name, command in pairs}
    bases = list(commands)[:2]

    times = in_turns(commands, options.rounds)
    print(f"\n{options.title}: median (quartiles) of {options.rounds} rounds")
    columns = [["", *commands]]
    columns.append(["seconds", *(f"{statistics.median(times[n]):.3f}" for n in times)])
    for base in bases:
        columns.append(
            [f"time / {base}", *(ratio(t, times[base]) for t in times.values())]
        )
    if not options.no_instructions:
        counts = {name: instructions(command) for name, command in commands.items()}
        for base in bases:
            cells = (f"{count / counts[base]:.3f}" for count in counts.values())
            columns.append([f"instructions / {base}", *cells])
    for row in zip(*columns):
        widths = (max(map(len, column)) for column in columns)
        print("  ".join(cell.rjust(width) for cell, width in zip(row, widths)))


if __name__ == "__main__":
    main()

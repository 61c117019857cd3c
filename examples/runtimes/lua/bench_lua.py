#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Times Lua plain, with a static array, and with benchctr."""

import shlex
import subprocess

from lua_counts import HERE, cells, command, last_dump, printed_pairs

ONE_THREAD = {"calls": 200, "loops": 120, "trees": 20, "callbacks": 150}
ONE_THREAD |= {"coroutines": 80}
# The array is many times slower here, so these are shorter.
TWO_THREADS = {"loops": 60, "trees": 10}
FOLDERS = {"plain": "threaded", "array": "array", "benchctr": "counts"}
FOLDERS |= {"plain, merged": "plain"}


def compare(title: str, program: str, script: str, rounds: int, *flags: str) -> None:
    ways = [
        f"{way}={shlex.join(command(f'{folder}/{program}', script, rounds))}"
        for way, folder in FOLDERS.items()
    ]
    subprocess.run([str(HERE.parent / "compare.py"), *flags, title, *ways], check=True)


def report_losses(script: str, rounds: int) -> None:
    executed = 2 * printed_pairs(command("array/lua", script, rounds)).total()
    array = printed_pairs(command("array/threads", script, rounds)).total()
    dump = last_dump(command("counts/threads", script, rounds))
    lost = executed - cells(dump, "pairs").total()
    print(f"Of {executed} counts, the array lost {executed - array}", end="")
    print(f" ({1 - array / executed:.1%}), and benchctr {lost}", flush=True)
    if lost:
        raise SystemExit("benchctr is not exact")


def main() -> None:
    for script, rounds in ONE_THREAD.items():
        compare(f"Lua, {script}", "lua", script, rounds)
    for script, rounds in TWO_THREADS.items():
        title = f"Lua, {script}, two threads"
        compare(title, "threads", script, rounds, "--no-instructions")
        report_losses(script, rounds)


if __name__ == "__main__":
    main()

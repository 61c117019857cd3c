#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs real programs with less and less address space, and fewer descriptors,
until they cannot be loaded. Each gives the right result, or says what it lacks.

    ulimit.py [CASE]
"""

import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from resource import RLIMIT_AS, RLIMIT_NOFILE, RLIMIT_STACK
from signal import SIGABRT, SIGBUS, SIGSEGV
from subprocess import DEVNULL, PIPE, Popen

from capped import BUILD, COMMAND, ENVIRONMENT, MIB, MINIMAL, Done, execute

LONG = bool(os.environ.get("BENCHCTR_TEST_LONG"))
NOT_LOADED = 127
# What Linux maps at exec. More may find no address space, and that is a crash.
FIRST_STACK = 128 * 1024
DUMP = {"BENCHCTR_OUTPUT": "out.json", "BENCHCTR_EVENTS": "task-clock,page-faults"}

SORT = f"--mem-size 4k {BUILD}/examples/bpf/sort.bpf.o"
CASES = {
    "host": f"{BUILD}/tests/torture/limits/host",
    "minimal": f"{MINIMAL}",
    "gc": f"{BUILD}/examples/gc/gc 1 1",
    "run": f"{COMMAND} run --threads 4 --profile-output profile.json {SORT}",
    "stat": f"{COMMAND} stat --format graal {MINIMAL}",
    "report": f"{COMMAND} report --format csv large.json",
    "from_csv": f"{COMMAND} report --format json large.csv",
    "mended": f"{COMMAND} report --format json mended.json",
    "profile": f"{COMMAND} report --format html stored.json",
    "html": f"{COMMAND} report --format html large.json",
    "diff": f"{COMMAND} diff --all large.json large.json",
    "model": f"{COMMAND} model model large.json",
}


def address_spaces() -> Iterator[int]:
    """Most goes wrong in the last few megabytes, so the steps shrink."""
    size = 1024 * MIB
    while True:
        yield size
        share = 8 if size > 64 * MIB else 32
        size -= size // (share * 8 if LONG else share // 2)


def run(name: str, limits: dict[int, int]) -> tuple[Done, dict[str, int]]:
    """Also the totals of its dump, which nothing but the time may change."""
    Path("out.json").unlink(missing_ok=True)
    dumps = name in ("host", "minimal", "gc", "run")
    done = execute(CASES[name], limits, None, **(DUMP if dumps else {}))
    if not Path("out.json").exists() or not Path("out.json").stat().st_size:
        return done, {}
    dump = json.loads(Path("out.json").read_text().splitlines()[-1])
    for event in dump.get("events", []):
        assert event["status"] == "ok" or event["why"], event
    if dump.get("refused"):
        done.stderr += "the dump says that names were refused"
    return done, {
        f"{c['group']}/{c['name']}/{c.get('label')}": c["total"]
        for c in dump["counters"]
        if c["group"] != "safepoint" and not re.search("_ns|pause", c["name"])
    }


def outcome(name: str, limits: dict[int, int], clean: tuple[Done, dict]) -> str:
    done, totals = run(name, limits)
    if done.returncode == NOT_LOADED and done.stderr:
        return "not loaded"
    if done.returncode not in (0, 1, 3) or done.returncode and not done.stderr:
        return f"FAIL with status {done.returncode}: {done.stderr[:200]}"
    if done.returncode:
        return "refused"
    output, expected = clean[0].stdout, clean[1]
    if name == "host":
        output, expected = done.stdout, {"host/counts/None": int(done.stdout)}
    warned = done.stderr != clean[0].stderr
    if done.stdout != output and "counts are missing" not in done.stderr:
        return f"FAIL with other output: {done.stdout[:200]}"
    if totals != expected and not (warned and totals.items() <= expected.items()):
        return f"FAIL with other totals: {totals.items() - expected.items()}"
    return "warned" if warned else "right"


def sweep(name: str) -> bool:
    clean = run(name, {})
    assert clean[0].returncode == 0, clean
    seen: Counter[str] = Counter()
    descriptors = range(64 if LONG else 12, 2, -1)
    for flag, kind, values in (
        ("-v", RLIMIT_AS, address_spaces()),
        ("-n", RLIMIT_NOFILE, descriptors),
        ("-s", RLIMIT_STACK, [FIRST_STACK]),
    ):
        for value in values:
            result = outcome(name, {kind: value}, clean)
            if result == "not loaded":
                break
            if result.startswith("FAIL"):
                shown = value if kind == RLIMIT_NOFILE else value >> 10
                print(f"{name} under ulimit {flag} {shown}: {result}")
            seen[result.split()[0]] += 1
    print(f"{name}: {dict(seen)}")
    return seen["right"] > 0 and not seen["FAIL"]


def check_tightest_start() -> None:
    """Just above what the loader needs, a library's start-up may fail."""

    def status(size: int) -> int:
        return execute(f"{COMMAND} --version", {RLIMIT_AS: size}).returncode

    size = next(n * MIB for n in range(4, 1024) if status(n * MIB) == 0)
    seen = {status(size - step) for step in range(0, 2 * MIB, MIB // 16)}
    assert 0 in seen and seen <= {0, 1, NOT_LOADED}, seen


def check_crash_is_seen() -> None:
    """No handler may stand between a crash and its status."""
    argv = [str(COMMAND), "report", "-"]
    with Popen(argv, stdin=PIPE, stderr=DEVNULL, env=ENVIRONMENT) as process:
        assert process.stdin
        # More than a pipe holds, so that the command is known to be reading.
        process.stdin.write(b" " * MIB)
        process.stdin.flush()
        status = Path(f"/proc/{process.pid}/status").read_text()
    caught = int(status.split("SigCgt:")[1].split()[0], 16)
    for number in SIGABRT, SIGBUS, SIGSEGV:
        assert not caught & 1 << (number - 1), f"the command catches {number!r}"


def main() -> None:
    check_crash_is_seen()
    check_tightest_start()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        execute(CASES["gc"], {}, None, BENCHCTR_OUTPUT="gc.json")
        dump = json.loads(Path("gc.json").read_text().splitlines()[-1])
        dump["counters"] = [
            {"group": "g", "name": f"n{i}", "total": i, "delta": i} for i in range(3000)
        ]
        Path("model").write_text('all = sum("g/*")\n')
        Path("large.json").write_text(json.dumps(dump) + "\n")
        execute(f"{COMMAND} report -o large.csv large.json", {})
        dump["note"] = [float("nan"), "\n" * 200000]
        Path("mended.json").write_text(json.dumps(dump) + "\n")
        execute(f"{COMMAND} run --profile-output stored.json {SORT}", {})
        sys.exit(not all([sweep(name) for name in sys.argv[1:] or CASES]))


main()

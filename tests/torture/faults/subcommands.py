#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Fails each call of the command in turn. Run it from the build directory.

    subcommands.py [--all] [CASE [CALL]]

It must give its whole result, or warn, or fail with a message and leave the
output file as it was. Without --all, each site fails only at its first call,
and the allocations of other libraries are sampled.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path.cwd()
COMMAND = BUILD / "tests/torture/faults/benchctr"
BEFORE = "what the file held\n"
FAULTS = ["fails", "keeps failing", "is interrupted", "is short", "is torn"]

MODEL = """work = 3 * count("gc/copied_words") + sum("gc/*")
invariant sane: work >= 0
"""
RUN = "run --mem ../model --profile-output out.json --output - --format graal"
CASES = {
    "run": f"{RUN} {BUILD}/examples/bpf/queens.bpf.o",
    "convert": "report --filter gc -o out.json ../dumps.csv",
    "merge": "report --merge -o out.json ../dumps.json ../dumps.json",
    "html": "report --format html -o out.json ../dumps.json ../profile.json",
    "diff": "diff --all --filter gc -o out.json ../dumps.json ../dumps.csv",
    "model": "model ../model ../dumps.json",
    "stat": f"stat --filter gc -o out.json -- {BUILD}/examples/minimal",
    "events": "events task-clock",
}


def execute(words: str, fault: str) -> tuple[int, str, str, str]:
    """The status, the messages, the output, and the output file."""
    shutil.rmtree("empty", ignore_errors=True)
    output = Path("empty/out.json")
    output.parent.mkdir()
    output.write_text(BEFORE)
    done = subprocess.run(
        [COMMAND, *words.split()],
        cwd="empty",
        env={"FAULT": fault, "TMPDIR": "."},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
    )
    left = sorted(os.listdir("empty"))
    held = output.read_text() if left == ["out.json"] else f"files: {left}"
    return done.returncode, done.stderr, done.stdout, held


def steady(text: str) -> str:
    """Without what differs between two runs of a program."""
    return re.sub(r'"(pid|process|peak_bytes|\w+_[mn]s)": ?"?\w+', "", text)


def judge(seen: tuple[int, str, str, str], clean: tuple[int, str, str, str]) -> str:
    status, messages, output, held = seen
    if status not in (0, 1, 3, 126, 127):
        return f"status {status}"
    # A run that fails still has a profile, of what it did until then.
    is_profile = status and held.endswith("}\n") and '"functions"' in held
    # A run of stat's that lost counts, or that failed, says so.
    owns_up = messages != clean[1] and re.search('"interval"|"failed"', held)
    is_sound = is_profile or owns_up and held.endswith("}\n")
    if held != BEFORE and steady(held) != steady(clean[3]) and not is_sound:
        return f"the file is damaged: {held[:60]!r}"
    if status:
        return "" if "benchctr: " in messages else "no message"
    if held == BEFORE != clean[3]:
        return "the file was not written"
    if steady(output) != steady(clean[2]) and messages == clean[1]:
        if "Reason: " in output:
            return ""
        return f"the result is wrong: {output[:60]!r}"
    return ""


def sweep(name: str, everything: bool, only: int) -> int:
    clean = execute(CASES[name], "0 0")
    assert clean[0] == 0, clean
    calls = [line.split() for line in Path("calls").read_text().splitlines()]
    sites: set[str] = set()
    injected = findings = 0
    for n, (function, site, kinds) in enumerate(calls, 1):
        is_foreign = site == "0"
        is_sampled = n % 29 == 0 if is_foreign else site not in sites
        if not (n == only if only else everything or is_sampled):
            continue
        sites.add(site)
        wanted = int(kinds) if everything or only else 0b1
        for kind, how in enumerate(FAULTS):
            if not wanted & 1 << kind:
                continue
            injected += 1
            seen = execute(CASES[name], f"{n} {kind}")
            if finding := judge(seen, clean):
                findings += 1
                print(f"FAIL {name} {n}: when {function} at 0x{site} {how}: {finding}")
                print(seen[1], end="")
    print(f"{name}: {len(calls)} calls, {len(sites)} sites, {injected} faults")
    return findings


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--all"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("model").write_text(MODEL)
        for path in ("dumps.json", "dumps.csv"):
            variables = {"BENCHCTR_OUTPUT": path, "BENCHCTR_THREADS": "1"}
            subprocess.run(BUILD / "examples/minimal", env=variables, check=True)
        Path("profile.json").write_text(execute(CASES["run"], "0 0")[3])
        only = int(words[1]) if words[1:] else 0
        findings = [sweep(n, "--all" in sys.argv, only) for n in words[:1] or CASES]
    sys.exit(any(findings))


main()

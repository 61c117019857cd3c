# SPDX-License-Identifier: MIT
"""What the tests of the command share. They run from the build directory."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Iterator

COMMAND = Path.cwd() / "tools/benchctr"
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("BENCHCTR_")}

# libtool's wrapper script takes longer than the command does.
if Path("tools/.libs/benchctr").exists():
    COMMAND = Path.cwd() / "tools/.libs/benchctr"
    ENVIRONMENT["LD_LIBRARY_PATH"] = str(Path.cwd() / ".libs")

Result = subprocess.CompletedProcess[str]
Object = dict[str, Any]


def execute(*argv: object, data: str = "", **variables: str) -> Result:
    return subprocess.run(
        [str(word) for word in argv],
        input=data,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=ENVIRONMENT | variables,
        timeout=120,
    )


def model(text: str, data: str, *flags: str) -> Result:
    """Runs a model, or gc, on standard input. The output is CSV by default."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.model")
        path.write_bytes(text.encode())
        name = "gc" if text == "gc" else str(path)
        return execute(COMMAND, "model", "--format=csv", *flags, name, "-", data=data)


def counter(path: str, delta: int, **more: Any) -> Object:
    group, name = path.split("/", 1)
    return {"group": group, "name": name, "total": delta, "delta": delta} | more


def dump(*entries: Object, **more: Any) -> str:
    fields = {"schema": 1, "reason": "interval", "counters": entries} | more
    return json.dumps(fields, ensure_ascii=False) + "\n"


def window(*counters: Object, name: str = "gc", **more: Any) -> str:
    return dump(*counters, reason="window", window=name, **more)


def column(result: Result, name: str) -> list[str]:
    return [row[name] for row in csv.DictReader(result.stdout.splitlines())]


def as_editors_save(text: str) -> Iterator[str]:
    yield text.replace("\n", "\r\n")
    yield text.replace("\n", "\r")
    yield "\ufeff" + text
    yield text.replace("\t", "    ")
    yield text.replace("\n", " \n\n \t\n  ")
    yield text.rstrip()
    yield "\ufeff" + text.rstrip().replace("\n", "\r\n")


def peak_memory_kb(data: str, repeats: int, *arguments: str) -> int:
    """The peak once all rows are out, but before the input has ended."""
    # The sanitizer keeps freed memory aside, and a record of each call stack.
    asan = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
    asan = ENVIRONMENT.get("ASAN_OPTIONS", "") + asan + ":malloc_context_size=0"
    with subprocess.Popen(
        [COMMAND, "model", "--format=json", *arguments, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=ENVIRONMENT | {"ASAN_OPTIONS": asan},
    ) as process:
        assert process.stdin and process.stdout
        for _ in range(repeats):
            process.stdin.write(data.encode())
            process.stdin.flush()
            assert process.stdout.readline()
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.communicate()
    assert process.returncode == 0
    return int(status.split("VmHWM:")[1].split()[0])


class Case(unittest.TestCase):
    def succeeds(self, result: Result) -> Result:
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def fails(self, result: Result, *phrases: str) -> None:
        self.assertEqual(result.returncode, 1, result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def streams(self, row: str, *arguments: str) -> None:
        short, long = (peak_memory_kb(row, n, *arguments) for n in (150, 1500))
        # Keeping the rows would take ten times this margin.
        self.assertLess(long, short + 1024)

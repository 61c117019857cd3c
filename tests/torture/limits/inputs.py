#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Each limit of the command and of the environment: what is at it is taken, and
what is past it is refused by name, in a second of CPU time and 128 MiB."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from resource import RLIMIT_AS, RLIMIT_CPU

from capped import COMMAND, MIB, MINIMAL, execute

CAPS = {RLIMIT_CPU: 1, RLIMIT_AS: 128 * MIB}
LONG = bool(os.environ.get("BENCHCTR_TEST_LONG"))


def write(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def sparse(size: int, start: bytes = b"") -> str:
    Path("sparse").write_bytes(start)
    os.truncate("sparse", size)
    return "sparse"


def program(n_insns: int, more: str = "") -> str:
    """Assembles an object. Its bare instructions go to the file `raw`."""
    add, end = (opcode.to_bytes(8, "little") for opcode in (0x07, 0x95))
    Path("raw").write_bytes(add * (n_insns - 1) + end)
    source = f'.globl entry\n.type entry,@function\nentry:\n.incbin "raw"\n{more}\n'
    subprocess.run(["clang", "-target", "bpf", "-c", write("p.s", source)], check=True)
    return "p.o"


def dump(group: str = "g", name: str = "n") -> str:
    counter = {"group": group, "name": name, "total": 1, "delta": 1}
    times = {"time_ms": 1, "elapsed_ns": 1, "interval_ns": 1}
    head = {"schema": 1, "seq": 1, "reason": "exit", "pid": 1, **times}
    return write("d.json", json.dumps({**head, "counters": [counter]}) + "\n")


class Limits(unittest.TestCase):
    def takes(self, words: str) -> None:
        done = execute(f"{COMMAND} {words}", {})
        self.assertEqual(done.returncode, 0, done.stderr)

    def refuses(
        self, words: str, limit: str, endless: str = "", caps: dict[int, int] = CAPS
    ) -> None:
        with subprocess.Popen(endless, shell=True, stdout=subprocess.PIPE) as source:
            done = execute(f"{COMMAND} {words}", caps, source.stdout)
        with self.subTest(words[:80]):
            self.assertIn(done.returncode, (1, 2, 3), done.stderr)
            self.assertIn(limit, done.stderr)
            self.assertLess(len(done.stderr), 1000)

    def test_instructions(self) -> None:
        self.takes(f"run {program(1_000_000)}")
        self.takes("run --raw raw")
        self.refuses(f"run {program(1_000_001)}", "1000000")
        self.refuses("run --raw raw", "1000000")
        self.refuses(f"run --raw {sparse(64 << 30)}", "1000000")
        self.refuses("run --raw /dev/zero", "1000000")
        self.refuses("run --raw /dev/stdin", "1000000", "yes")

    def test_data(self) -> None:
        def bss(size: int) -> str:
            return program(1, f".bss\n.zero {size}")

        self.takes(f"run {bss(256 * MIB)}")
        self.refuses(f"run {bss(256 * MIB + 1)}", "256 MiB")
        self.refuses(f"run {bss(1 << 40)}", "256 MiB")

    def test_files(self) -> None:
        self.refuses("run " + sparse(1024 * MIB + 1, b"\x7fELF"), "1 GiB")
        self.refuses(f"run --mem {sparse(64 << 30)} {program(1)}", "1 GiB")
        self.refuses("run /dev/zero", "not an ELF object")
        for command in ("report", "model gc", "model --from gclog gc"):
            self.refuses(f"{command} sparse", "NUL")
        self.refuses("diff /dev/zero /dev/zero", "NUL")

    @unittest.skipUnless(LONG, "only the long form reads a gigabyte")
    def test_limits_that_show_only_after_a_gigabyte(self) -> None:
        caps = {RLIMIT_CPU: 20, RLIMIT_AS: 1200 * MIB}
        self.takes(f"run --mem {sparse(1024 * MIB)} {program(1)}")
        self.refuses("run --mem /dev/zero p.o", "1 GiB", caps=caps)
        self.refuses("report -", "1073741824", "tr '\\0' '{' </dev/zero", caps)

    def test_flags(self) -> None:
        self.takes(f"run --threads {10000 if LONG else 10} {program(1)}")
        self.refuses("run --threads 10001 p.o", "10000")
        self.refuses(f"stat -r 1000001 {MINIMAL}", "1000000")
        self.takes(f"report --filter {'x' * 65536} {dump()}")
        for command in ("report", "diff d.json", "run", "stat"):
            self.refuses(f"{command} --filter {'x' * 65537} d.json", "65536")

    def test_names_in_dumps(self) -> None:
        self.takes(f"report {dump('g' * 255, 'n' * 4095)}")
        self.refuses(f"report {dump(group='g' * 256)}", "255")
        self.refuses(f"report {dump(name='n' * 4096)}", "4095")
        self.refuses(f"report {dump(name='n' * 10 * MIB)}", "4095")

    def test_rows(self) -> None:
        self.takes(f"report -o d.csv {dump()}")
        header = Path("d.csv").read_text().splitlines()[0]
        self.refuses("report " + write("wide.csv", header + ",x" * 256), "256")
        self.refuses("report -", "65536", "cat d.csv; tr '\\0' x </dev/zero")
        self.refuses("report -", "65536", "cat d.csv; echo '\"'; yes")
        self.refuses("model --from gclog gc -", "1048576", "tr '\\0' x </dev/zero")

    def test_models(self) -> None:
        models = {
            1024: lambda n: "".join(f"f{i} = 1\n" for i in range(n)),
            64: lambda n: f"{'f' * n} = 1",
            4096: lambda n: "f = 1".ljust(n),
        }
        nested = (64, lambda n: f"f = {'(' * n}1{')' * n}")
        for limit, make in (*models.items(), nested):
            self.takes(f"model {write('m', make(limit))} {dump()}")
            self.refuses(f"model {write('m', make(limit + 1))} d.json", str(limit))
        sums = [f'f{i} = sum("g/*") + sum("g/*")\n' for i in range(513)]
        self.takes(f"model {write('m', ''.join(sums[1:]))} d.json")
        self.refuses(f"model {write('m', ''.join(sums))} d.json", "1024")
        self.refuses("model - d.json", "4096", "tr '\\0' x </dev/zero")

    def test_variables(self) -> None:
        """A bad one costs a line, and the program counts all the same."""
        for name, at, past, limit in (
            ("CAPACITY", "1048576", "1048577", "1048576"),
            ("FILTER", "gc".ljust(65536, ","), "x" * 65537, "65536"),
            ("INTERVAL", "1ms", "999us", "1ms"),
            ("EVENTS", "cs," * 64, "cs," * 65, "64"),
            ("OUTPUT", "stderr", "x" * 4096, "4095"),
        ):
            for value in (at, past):
                variables = {"BENCHCTR_FORMAT": "json", f"BENCHCTR_{name}": value}
                done = execute(str(MINIMAL), CAPS, None, **variables)
                self.assertIn('"total":499500', done.stderr, name)
                warnings = [x for x in done.stderr.splitlines() if x[0] != "{"]
                self.assertEqual([limit in x for x in warnings], [True] * (value != at))


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    sys.exit(not unittest.main(exit=False).result.wasSuccessful())

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The benchctr command, as a user meets it. Run it from the build directory."""

import hashlib
import json
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from common import COMMAND, ENVIRONMENT, execute

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path.cwd()
NATIVE = BUILD / "examples/bpf/native/native"
EXAMPLES = sorted((SOURCE / "examples/bpf").glob("*.c"))
CLANGS = [name for name in ("clang", "clang-19") if shutil.which(name)]
POLLING = ["uncovered", "back-edge", "path"]
SKIPPED = 77

ENVIRONMENT.pop("CLANG", None)

needs_clang = unittest.skipUnless(CLANGS, "clang is missing")


def insn(opcode, dst=0, src=0, offset=0, imm=0):
    registers = src << 4 | dst if sys.byteorder == "little" else dst << 4 | src
    return struct.pack("=BBhi", opcode, registers, offset, imm)


def goto(offset):
    return insn(0x05, offset=offset)


def if_zero(register, offset):
    return insn(0x15, register, offset=offset)


EXIT = insn(0x95)
RETURN_42 = insn(0xB7, imm=42) + EXIT
RETURN_LENGTH = insn(0xBF, 0, 2) + EXIT
# r0 = ++*(u8 *)r1
BUMP_FIRST_BYTE = insn(0x71, 0, 1) + insn(0x07, imm=1) + insn(0x73, 1, 0) + EXIT

# With no memory, r2 is 0. No compiler can straighten these out.
ENDLESS_RAW = {
    "self loop": goto(-1) + EXIT,
    "zero-trip inner loop": if_zero(2, 2) + insn(0x85, imm=5) + goto(-3) + goto(-4),
    "irreducible": if_zero(2, 1) + insn(0x07, imm=1) + insn(0x07, imm=2) + goto(-3),
}

STEP = 'BCTR_COUNT("test", "steps", 1);'
ENDLESS_C = {
    "self loop": f"for (;;) {STEP}",
    "zero-trip inner loop": f"""
        for (;;) {{
            {STEP}
            for (volatile uint64_t i = 0; i < len; i++)
                bctr_bpf_clock();
        }}""",
    "irreducible": f"""
        if (len) goto second;
        first: {STEP}
        second: BCTR_COUNT("test", "others", 1);
        goto first;""",
    "recursion": "return fib(90 + len);",
}

# The xor keeps clang from turning one of the calls into a loop.
FIB = f"""
static __attribute__((noinline, unused)) uint64_t fib(uint64_t n)
{{
    {STEP}
    return n < 2 ? n : (fib(n - 1) + fib(n - 2)) ^ (n >> 32);
}}"""


def run(*arguments, **variables):
    return execute(COMMAND, "run", *arguments, **variables)


def dumps(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def totals(text, group):
    counters = dumps(text)[-1]["counters"]
    return {c["name"]: c["total"] for c in counters if c["group"] == group}


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def raw(self, code):
        return "--raw", self.file("program.bin", code)

    def c(self, body, before=""):
        return self.file(
            "program.c",
            f"#include <benchctr/bpf.h>\n{before}\n"
            f"uint64_t entry(void *mem, uint64_t len)\n{{\n{body}\n}}\n",
        )

    def prints(self, result, *values):
        expected = "".join(f"{value:#x}\n" for value in values)
        self.assertEqual((result.returncode, result.stdout), (0, expected), result)

    def fails(self, result, status, pattern):
        self.assertEqual((result.returncode, result.stdout), (status, ""), result)
        self.assertRegex(result.stderr, pattern)


class Usage(Case):
    def test_help_has_an_example(self):
        for words in (["--help"], ["-h"], ["run", "--help"]):
            result = execute(COMMAND, *words)
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertIn("Example:\n  benchctr run ", result.stdout)

    def test_version(self):
        output = execute(COMMAND, "--version").stdout
        self.assertRegex(output, r"\Abenchctr \d+\.\d+\.\d+\n\Z")

    def test_no_command_or_no_file(self):
        self.fails(execute(COMMAND), 2, "Usage")
        self.fails(execute(COMMAND, "walk"), 2, "'walk'")
        self.fails(run(), 2, "one file")
        self.fails(run("a.o", "b.o"), 2, "one file")

    def test_a_bad_flag_is_named(self):
        for flags in (
            "--nonsense",
            "--output x.html",
            "--profile-output x.csv",
            "--threads 0",
            "--threads -1",
            "--threads 10001",
            "--repeat 1x",
            "--repeat 18446744073709551616",
            "--mem-size 1.5k",
            "--mem-size 17179869184G",
            "--mem a --mem-size 1",
            "--timeout 2",
            "--timeout=",
            "--timeout",
            "--poll often",
            "--profile everything",
            "--entry main",
            "--format xml",
            "--interval soon",
            "--signal KILL",
            "--rows 0",
        ):
            with self.subTest(flags):
                result = run(*self.raw(RETURN_42), *flags.split())
                self.fails(result, 2, re.split("[ =]", flags)[0])


class Running(Case):
    def test_a_line_per_thread_and_nothing_else(self):
        result = run("--threads", 3, "--profile", "none", *self.raw(RETURN_42))
        self.prints(result, 42, 42, 42)
        self.assertEqual(result.stderr, "")

    def test_memory_sizes(self):
        program = self.raw(RETURN_LENGTH)
        self.prints(run(*program), 0)
        self.prints(run("--mem", self.file("empty", ""), *program), 0)
        self.prints(run("--mem", self.file("long", "x" * 8192), *program), 8192)
        for text, size in (("0", 0), ("13", 13), ("64k", 65536), ("2M", 2 << 20)):
            self.prints(run("--mem-size", text, *program), size)

    def test_each_run_has_fresh_memory(self):
        flags = ("--threads", 2, "--repeat", 5, *self.raw(BUMP_FIRST_BYTE))
        self.prints(run("--mem-size", 1, *flags), 1, 1)
        self.prints(run("--mem", self.file("memory", b"\7"), *flags), 8, 8)

    def test_polled_edges_are_listed(self):
        # r0 = 3; do r0--; while (r0);
        loop = insn(0xB7, imm=3) + insn(0x17, imm=1) + insn(0x55, offset=-2) + EXIT
        result = run("--list-polls", *self.raw(loop))
        self.prints(result, 0)
        self.assertRegex(result.stderr, r"polls 1,.*\n  \w+: 2 -> 1\n\Z")
        result = run("--list-polls", "--poll", "none", *self.raw(loop))
        self.assertRegex(result.stderr, r"\Astrategy none: polls 0,.*\n\Z")

    @needs_clang
    def test_entry(self):
        program = self.c("return 1;", "uint64_t other(void) { return 2; }")
        self.prints(run(program), 1)
        self.prints(run("--entry", "other", program), 2)
        self.fails(run("--entry", "absent", program), 1, "absent")

    @needs_clang
    def test_c_as_windows_saves_it(self):
        text = "\ufefflong entry(void)\r\n{\r\n\treturn 5;\r\n}\r\n"
        self.prints(run("--entry", "entry", self.file("MY PROGRAM.C", text)), 5)

    @unittest.skipUnless("clang-19" in CLANGS, "clang 19 is missing")
    def test_signed_division_and_large_frames(self):
        body = "volatile int64_t a[999]; a[len] = -84; a[0] = -2; return a[len] / a[0];"
        self.prints(run("--mem-size", 998, self.c(body)), 42)

    @unittest.skipUnless(os.environ.get("CLANG_NEWEST"), "CLANG_NEWEST is not set")
    def test_jump_tables_traps_and_ordered_accesses(self):
        cases = "".join(
            f"case {i}: a = a * {i + 2} + a % {i + 7}; break;" for i in range(20)
        )
        program = self.c(
            f"volatile uint64_t a = 1; switch (len) {{ {cases} default: stop(); }}"
            "__atomic_store_n(&g, a, __ATOMIC_RELEASE);"
            "return __atomic_load_n(&g, __ATOMIC_ACQUIRE);",
            "uint64_t g;"
            "__attribute__((noinline)) void stop(void) { __builtin_trap(); }",
        )
        newest = {"CLANG": os.environ["CLANG_NEWEST"]}
        self.prints(run("--mem-size", 5, program, **newest), 8)
        self.fails(run("--mem-size", 20, program, **newest), 1, "in stop: a trap")
        result = run("--mem-size", 5, "--profile", "edges", program, **newest)
        self.assertIn("(100%)", result.stdout + result.stderr)
        # Of the twenty cases, the listing has the one that ran.
        self.assertNotRegex(result.stdout + result.stderr, r"->.*,.*,")

    @needs_clang
    def test_once_installed_it_uses_the_installed_header(self):
        headers = self.folder / "include/benchctr"
        installed = self.folder / "bin/benchctr"
        headers.mkdir(parents=True)
        installed.parent.mkdir()
        execute("./libtool", "--mode=install", "install", COMMAND, installed)
        header = (SOURCE / "include/benchctr/bpf.h").read_text()
        (headers / "bpf.h").write_text(header + "#define INSTALLED 7\n")
        program = self.c("return INSTALLED;")
        self.prints(execute(installed, "run", program, LD_LIBRARY_PATH=".libs"), 7)

    def test_the_embedding_example(self):
        result = execute(BUILD / "examples/embed", BENCHCTR_FORMAT="json")
        self.assertEqual(result.stdout, "30\n")
        self.assertEqual(totals(result.stderr, "embed"), {"squares": 4})


class BadInput(Case):
    def test_unreadable_files(self):
        for name in ("absent.o", "absent.c"):
            self.fails(run(self.folder / name), 1, f"{name}: No such file")
        self.fails(run(self.folder), 1, "Is a directory")
        self.fails(run("--mem", "absent", *self.raw(RETURN_42)), 1, "absent: No such")

    def test_not_an_object(self):
        for content in (b"", RETURN_42):
            self.fails(run(self.file("program.o", content)), 1, "--raw")
        self.fails(run(sys.executable), 1, "machine|BPF")

    def test_the_bad_instruction_is_named(self):
        for name, bad in {
            "opcode": insn(0xFF),
            "register": insn(0xB7, 11),
            "jump": goto(5),
            "helper": insn(0x85, imm=999),
        }.items():
            with self.subTest(name):
                result = run(*self.raw(insn(0xB7) + bad + EXIT))
                self.fails(result, 1, r"program\.bin: .*instruction 1\b")
        for code in (b"", RETURN_42[:-1], RETURN_42[:8]):
            self.fails(run(*self.raw(code)), 1, r"program\.bin: ")

    @needs_clang
    def test_bad_objects(self):
        path = self.folder / "program.o"
        foreign = "bpfeb" if sys.byteorder == "little" else "bpfel"
        source = self.file("plain.c", "long entry(void) { return 1; }")
        execute(CLANGS[0], "-O2", "-target", foreign, "-c", source, "-o", path)
        self.fails(run(path), 1, "byte order|endian")
        execute(CLANGS[0], "-O2", "-target", "bpf", "-c", source, "-o", path)
        self.prints(run(path), 1)
        self.fails(run(self.file("cut.o", path.read_bytes()[:100])), 1, r"cut\.o: ")
        self.fails(run(self.c("return absent();", "long absent(void);")), 1, "absent")

    def test_missing_clang(self):
        program = self.c("return 0;")
        self.fails(run(program, CLANG="no-clang"), 1, "needs clang.*'no-clang'")
        self.fails(run(program, CLANG="false"), 1, "not a working clang")

    @needs_clang
    def test_an_error_in_c(self):
        result = run(self.c("return undeclared;"))
        self.fails(result, 1, r"(?s)program\.c:5:.*undeclared.*could not compile")

    def test_failed_runs(self):
        recursion = insn(0x85, src=1, imm=-1) + EXIT
        self.fails(run("--threads", 2, *self.raw(recursion)), 1, "run failed.*stack")
        self.fails(run(*self.raw(BUMP_FIRST_BYTE)), 1, "bad memory access.*--mem")

    def test_full_outputs(self):
        program = self.raw(RETURN_42)
        self.assertEqual(run("--output", "/dev/full", *program).returncode, 1)
        result = execute("sh", "-c", '"$@" >/dev/full', "-", COMMAND, "run", *program)
        self.fails(result, 1, "standard output")


@needs_clang
class Dumps(Case):
    def test_counts_are_shown_unasked(self):
        result = run("--threads", 3, "--repeat", 41, self.c(STEP + "return 0;"))
        self.prints(result, 0, 0, 0)
        self.assertEqual(
            len(re.findall(r"(?m)^(?=.*steps).*\b123\b", result.stderr)), 1
        )

    def test_flags_override_only_their_own_variables(self):
        program = self.c(STEP + 'BCTR_COUNT("test", "hidden", 1); return 0;')
        output, unused = self.folder / "output", self.folder / "unused"
        result = run(
            *("--output", output, "--format", "json", program),
            BENCHCTR_OUTPUT=str(unused),
            BENCHCTR_FORMAT="csv",
            BENCHCTR_FILTER="test/steps",
        )
        self.assertEqual((result.stderr, unused.exists()), ("", False))
        self.assertEqual(len(dumps(output.read_text())), 1)
        self.assertEqual(totals(output.read_text(), "test"), {"steps": 1})

    def test_events_and_threads(self):
        flags = "--format json --events task-clock --by-thread --threads 2".split()
        (dump,) = dumps(run(*flags, self.c(STEP + "return 0;")).stderr)
        self.assertEqual([event["name"] for event in dump["events"]], ["task-clock"])
        self.assertIn("threads", dump)

    def test_a_timer_and_a_signal(self):
        flags = "--format json --interval 20ms --signal USR1 --timeout 60s".split()
        argv = [COMMAND, "run", *flags, self.c(ENDLESS_C["self loop"])]
        with subprocess.Popen(argv, env=ENVIRONMENT, stderr=subprocess.PIPE) as child:
            try:
                reasons = (json.loads(line)["reason"] for line in child.stderr)
                self.assertEqual(next(reasons), "interval")
                child.send_signal(signal.SIGUSR1)
                self.assertIn("signal", reasons)
            finally:
                child.kill()


class TimeOuts(Case):
    def stops(self, *arguments):
        result = run("--timeout", "100ms", "--threads", 2, *arguments)
        self.fails(result, 124, "timed out after 0.1s")
        self.assertNotIn("did not stop", result.stderr)
        return result

    def test_endless_instructions(self):
        for shape, code in ENDLESS_RAW.items():
            for strategy in POLLING:
                with self.subTest(shape=shape, strategy=strategy):
                    self.stops("--poll", strategy, *self.raw(code))

    @needs_clang
    def test_endless_c_and_its_counts(self):
        for shape, body in ENDLESS_C.items():
            for strategy in POLLING:
                with self.subTest(shape=shape, strategy=strategy):
                    program = self.c(body, FIB)
                    result = self.stops("--poll", strategy, "--format=json", program)
                    self.assertGreater(totals(result.stderr, "test")["steps"], 0)

    @needs_clang
    def test_fib_has_no_loop_to_poll(self):
        result = self.stops("--list-polls", self.c(ENDLESS_C["recursion"], FIB))
        self.assertIn("polls 1, on entry 1, polled edges 0", result.stderr)

    def test_endless_repeats(self):
        self.stops("--repeat", 2**64 - 1, *self.raw(RETURN_42))

    @needs_clang
    def test_without_polls_it_still_exits_and_dumps(self):
        flags = "--poll none --timeout 100ms --format json".split()
        result = run(*flags, self.c(ENDLESS_C["self loop"]))
        self.fails(result, 124, "did not stop")
        self.assertGreater(totals(result.stderr, "test")["steps"], 0)

    def test_a_quick_run_does_not_wait(self):
        self.prints(run("--timeout", "1h", *self.raw(RETURN_42)), 42)


class Examples(Case):
    SIZE = 20011

    def native(self, name):
        result = execute(NATIVE, name, self.SIZE, BENCHCTR_FORMAT="json")
        return int(result.stdout, 16), totals(result.stderr, name)

    def test_sha256_is_the_real_one(self):
        digest = hashlib.sha256(bytes(i * i % 256 for i in range(self.SIZE)))
        self.assertEqual(self.native("sha256")[0], int(digest.hexdigest()[:16], 16))

    def agrees(self, name, *arguments, **variables):
        value, counts = self.native(name)
        self.assertNotEqual(value, 0, "its own check failed")
        flags = ("--mem-size", self.SIZE, "--format", "json")
        result = run(*flags, *arguments, **variables)
        self.prints(result, value)
        # Native code registers a counter only when it first counts.
        counted = {k: n for k, n in totals(result.stderr, name).items() if n}
        self.assertEqual(counted, counts)

    @needs_clang
    def test_from_source_with_each_clang(self):
        self.assertGreaterEqual(len(EXAMPLES), 8)
        for source in EXAMPLES:
            for clang in CLANGS:
                with self.subTest(source.name, clang=clang):
                    self.agrees(source.stem, source, CLANG=clang)

    @needs_clang
    def test_objects_under_every_strategy(self):
        for source in EXAMPLES:
            folder = BUILD / "examples/bpf"
            objects = list(folder.glob(f"{source.stem}.bpf*.o"))
            self.assertTrue(objects, "make check builds them")
            for path in objects:
                for strategy in POLLING + ["none"]:
                    with self.subTest(path.name, strategy=strategy):
                        self.agrees(source.stem, "--poll", strategy, path)

    @needs_clang
    def test_atomics_across_threads(self):
        value, counts = self.native("bank")
        flags = f"--threads 4 --repeat 10 --mem-size {self.SIZE} --format json"
        result = run(*flags.split(), SOURCE / "examples/bpf/bank.c")
        self.prints(result, *[value] * 4)
        transfers = totals(result.stderr, "bank")["transfers"]
        self.assertEqual(transfers, 40 * counts["transfers"])


if __name__ == "__main__":
    if os.environ.get("BENCHCTR_TEST_EMULATED"):
        print("SKIP: the command is for another processor")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The profiles that `benchctr run` writes. Run it from the build directory."""

import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from run_command import (
    BUILD,
    COMMAND,
    ENDLESS_RAW,
    EXAMPLES,
    EXIT,
    RETURN_42,
    SKIPPED,
    STEP,
    Case,
    dumps,
    execute,
    insn,
    needs_clang,
    run,
    totals,
)

needs_dot = unittest.skipUnless(
    shutil.which("dot") or os.environ.get("BENCHCTR_TEST_ALL"),
    "SKIP: dot is missing (Debian: graphviz)",
)

# 12 trips. Every fourth runs instruction 2, and none reaches instruction 6.
LOOP = b"".join(
    [
        insn(0xB7, imm=12),  # 0: r0 = 12
        insn(0x45, offset=1, imm=3),  # 1: if r0 & 3 goto 3
        insn(0xB7, 2),  # 2: r2 = 0
        insn(0x17, imm=1),  # 3: r0 -= 1
        insn(0x55, offset=-4),  # 4: if r0 goto 1
        insn(0x15, offset=1),  # 5: if !r0 goto 7
        insn(0xB7, imm=1),  # 6: r0 = 1
        EXIT,  # 7
    ]
)

LISTING = """\
count  frequency   share  block
   24         12   28.6%  function_0+1 -> +2 (25%), +3 (75%)
   24         12   57.1%  function_0+3 -> +5 (8.333%), +1 (91.67%)
    6          3    7.1%  function_0+2 -> +3 (100%)
    2          1    2.4%  function_0+0 -> +1 (100%)
    2          1    2.4%  function_0+5 -> +6 (0%), +7 (100%)
    2          1    2.4%  function_0+7 ends in a return
"""

TARGETS = """
static uint64_t often(void) { return 1; }
static uint64_t seldom(void) { return 2; }
static uint64_t (*volatile table[])(void) = { seldom, often, often, often };"""
CALLS = """
    uint64_t sum = 0;
    for (uint64_t i = 0; i < len; i++)
        sum += table[i % 4]();
    return sum;"""

# The same name in C, and as a profile shows it.
ODD_SYMBOL = r"a\"b\\N<i>&amp;\033[2J\n\377\303\251"
ODD_NAME = 'a"b\\N<i>&amp;\ufffd[2J\ufffd\ufffd\xe9'

RELEASE = Path(__file__).resolve().parents[2] / "compat/releases/0.1.0"

SVG = "{http://www.w3.org/2000/svg}"


class ProfileCase(Case):
    def written(self, name: str, *arguments: object, status: int = 0) -> str:
        result = run("--profile-output", self.folder / name, *arguments)
        self.assertEqual(result.returncode, status, result)
        return (self.folder / name).read_text(encoding="utf-8")

    def profile(self, *arguments: object, status: int = 0) -> Any:
        return json.loads(self.written("profile.json", *arguments, status=status))

    def drawn(self, *arguments: object) -> ElementTree.Element:
        self.written("profile.gv", *arguments)
        result = execute("dot", "-Tsvg", self.folder / "profile.gv")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return ElementTree.fromstring(result.stdout)


class Formats(ProfileCase):
    def test_json(self) -> None:
        for mode in ("blocks", "edges"):
            flags = ("--profile", mode, "--threads", 3, "--repeat", 2)
            profile = self.profile(*flags, *self.raw(LOOP))
            (function,) = profile.pop("functions")
            self.assertRegex(profile.pop("hash"), r"\A[0-9a-f]{16}\Z")
            self.assertEqual(profile.pop("program"), str(self.folder / "program.bin"))
            self.assertEqual(
                profile, {"schema": 1, "mode": mode, "runs": 6, "estimate": False}
            )
            frequencies = {0: 1, 1: 12, 2: 3, 3: 12, 5: 1, 6: 0, 7: 1}
            self.assertEqual(
                [(b["pc"], b["count"], b["frequency"]) for b in function["blocks"]],
                [(pc, 6 * n, n) for pc, n in frequencies.items()],
            )
            edges = {
                (e["from"], e["to"]): (e["count"], round(e["probability"] * 12, 12))
                for e in function["edges"]
            }
            self.assertEqual(
                edges,
                {
                    (0, 1): (6, 12),
                    (1, 2): (18, 3),
                    (1, 3): (54, 9),
                    (2, 3): (18, 12),
                    (3, 1): (66, 11),
                    (3, 5): (6, 1),
                    (5, 6): (0, 0),
                    (5, 7): (6, 12),
                    (6, 7): (0, 0),
                },
            )

    def test_text(self) -> None:
        text = self.written("profile.txt", "--repeat", 2, *self.raw(LOOP))
        heading, listing = text.split("\n", 1)
        self.assertRegex(heading, "program.bin, by edges: 2 runs, 6 of 7 blocks")
        self.assertEqual(listing, LISTING)

    @needs_dot
    def test_hotter_blocks_are_darker(self) -> None:
        fills = {
            node.findtext(f"{SVG}title"): shape.attrib["fill"]
            for node in self.drawn(*self.raw(LOOP)).iterfind(".//*[@class='node']")
            for shape in node.iter(f"{SVG}polygon")
        }
        self.assertEqual(fills.pop("b6"), "none")
        light = {name: sum(bytes.fromhex(fill[1:])) for name, fill in fills.items()}
        self.assertTrue(light["b1"] == light["b3"] < light["b2"] < light["b0"], light)

    @needs_clang
    def test_blocks_have_their_source_lines(self) -> None:
        source = self.c(CALLS, TARGETS)
        lines = source.read_text().split("\n")
        text = self.written("profile", "--mem-size", 400, source)
        for count, function in (300, "often"), (100, "seldom"):
            (number,) = (i for i, x in enumerate(lines, 1) if f" {function}(" in x)
            self.assertRegex(
                text, rf"\n +{count} .* {function}\+0 .*  at {source.name}:{number}\n"
            )

    @needs_clang
    def test_targets_of_calls(self) -> None:
        arguments = ("--mem-size", 400, "--threads", 2, self.c(CALLS, TARGETS))
        functions = self.profile(*arguments)["functions"]
        (call,) = (call for function in functions for call in function["calls"])
        self.assertEqual((call["count"], call["unrecorded"]), (800, 0))
        self.assertEqual(
            call["targets"],
            [
                {"name": "often", "count": 600, "probability": 0.75},
                {"name": "seldom", "count": 200, "probability": 0.25},
            ],
        )
        self.assertRegex(
            self.written("profile", *arguments),
            rf"entry\+{call['pc']}:\n +600  often \(75%\)\n +200  seldom \(25%\)\n",
        )
        self.assertIn("75% often", self.written("profile.DOT", *arguments))

    @needs_clang
    @needs_dot
    def test_names_stay_text(self) -> None:
        odd = f"""
            uint64_t odd(volatile uint64_t n) __asm__("{ODD_SYMBOL}");
            __attribute__((noinline)) uint64_t odd(volatile uint64_t n)
            {{ return n; }}"""
        program = self.c("return odd(len) + 1;", odd)
        program = program.rename(self.folder / 'my "\x1b.c')
        profile = self.profile(program)
        self.assertIn(ODD_NAME, [f["name"] for f in profile["functions"]])
        self.assertTrue(profile["program"].endswith('my "\ufffd.c'))
        text = self.written("profile.txt", program)
        self.assertIn(ODD_NAME + "+0", text)
        self.assertNotIn("\x1b", text)
        lines = [line.text for line in self.drawn(program).iter(f"{SVG}text")]
        self.assertIn('a"b\\N<i>&amp;\ufffd[2J', lines)

    @needs_clang
    def test_the_modes_agree_on_the_examples(self) -> None:
        for source in EXAMPLES:
            with self.subTest(source.stem):
                path = BUILD / f"examples/bpf/{source.stem}.bpf.o"
                blocks, edges = (
                    self.profile("--profile", mode, "--mem-size", "4k", path)
                    for mode in ("blocks", "edges")
                )
                self.assertEqual(blocks["functions"], edges["functions"])
                entry = next(f for f in edges["functions"] if f["name"] == "entry")
                self.assertEqual(entry["entries"], 1)


class Outputs(ProfileCase):
    def test_standard_error_by_default_and_no_dump(self) -> None:
        result = run("--profile", "blocks", *self.raw(RETURN_42))
        self.prints(result, 42)
        self.assertRegex(result.stderr, r"\AProfile of .*by blocks.*\n.*\n.*\n\Z")

    def test_standard_output_after_the_results(self) -> None:
        for path in ("-", "/dev/stdout"):
            result = run("--profile-output", path, *self.raw(RETURN_42))
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertRegex(result.stdout, r"\A0x2a\nProfile of ")

    def test_a_redirected_stream_keeps_its_contents(self) -> None:
        log = self.folder / "log"
        for path, redirection, before in (
            ("/dev/stdout", ">>", "old\n0x2a\n"),
            ("/dev/stderr", "2>>", "old\n"),
            (log, ">>", "old\n0x2a\n"),
            (log, ">", "0x2a\n"),
        ):
            log.write_text("old\n")
            words = (COMMAND, "run", "--profile-output", path, *self.raw(RETURN_42))
            result = execute("sh", "-c", f'"$@" {redirection}"$0"', log, *words)
            self.assertEqual(result.returncode, 0, result)
            self.assertRegex(log.read_text(), rf"\A{before}Profile of ")

    def test_the_file_of_dumps_is_refused(self) -> None:
        path, link = self.folder / "100%.json", self.folder / "link"
        link.symlink_to(path)
        flags = ("--profile-output", link, *self.raw(RETURN_42))
        self.fails(run("--output", path, *flags), 2, "would erase")
        self.assertEqual((path.exists(), link.is_symlink()), (False, True))
        path.write_text("old\n")
        pattern = f" {self.folder}/./100%%.json "
        self.fails(run(*flags, BENCHCTR_OUTPUT=pattern), 2, "would erase")
        self.assertEqual(path.read_text(), "old\n")
        self.prints(run("--output", self.folder / "other", *flags), 42)

    def test_an_old_file_lasts_until_there_is_a_profile(self) -> None:
        old = "old\n" * 1000
        self.file("profile.json", old)
        crash = insn(0x71, 0, 1) + EXIT
        for code in (insn(0xFF), crash):
            self.assertEqual(
                self.written("profile.json", *self.raw(code), status=1), old
            )
        self.assertEqual(self.profile(*self.raw(RETURN_42))["runs"], 1)

    def test_after_a_time_out(self) -> None:
        endless = ("--timeout", "100ms", *self.raw(ENDLESS_RAW["self loop"]))
        profile = self.profile(*endless, status=124)
        (function,) = profile["functions"]
        self.assertEqual((profile["estimate"], function["entries"]), (False, 1))
        self.assertGreater(function["blocks"][0]["count"], 0)
        unstopped = self.profile("--poll", "none", *endless, status=124)
        self.assertTrue(unstopped["estimate"])

    def test_after_a_failed_run(self) -> None:
        recursion = insn(0x85, src=1, imm=-1) + EXIT
        profile = self.profile(*self.raw(recursion), status=1)
        self.assertGreater(profile["functions"][0]["entries"], 100)

    def test_a_bad_path_is_reported_before_the_run(self) -> None:
        endless = ("--timeout", "1m", *self.raw(ENDLESS_RAW["self loop"]))
        for path, cause in (("absent/p.json", "No such file"), ("", "Is a directory")):
            result = run("--profile-output", self.folder / path, *endless)
            self.fails(result, 1, re.escape(f"{self.folder / path}: {cause}"))

    def test_its_group_switched_off(self) -> None:
        flags = ("--profile", "edges", *self.raw(RETURN_42))
        self.fails(run(*flags, BENCHCTR_GROUPS_OFF="profile"), 1, "switched off")

    def test_a_full_disk(self) -> None:
        result = run("--profile-output", "/dev/full", *self.raw(RETURN_42))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"\A.*/dev/full: .*No space.*\n\Z")

    def test_usage(self) -> None:
        raw, program = self.raw(RETURN_42)
        memory = self.file("memory", "kept")
        for flags, cause in (
            (["--profile", "both"], "none, blocks or edges"),
            (["--profile-output="], "empty"),
            (["--profile", "none", "--profile-output", "-"], "blocks or edges"),
            (["--profile-output", program], "is an input"),
            (["--profile-output", memory, "--mem", memory], "is an input"),
        ):
            self.fails(run(*flags, raw, program), 2, cause)

    @needs_clang
    def test_only_the_default_dump_leaves_it_out(self) -> None:
        flags = ("--profile-output", self.folder / "p", self.c(STEP + "return 0;"))

        def groups(*more: str) -> list[str]:
            (dump,) = dumps(run("--format", "json", *more, *flags).stderr)
            return sorted({c["group"] for c in dump["counters"]})

        self.assertEqual(groups(), ["profile", "test"])
        self.assertEqual(groups("--filter=-profile"), ["test"])
        unasked = run(*flags).stderr
        self.assertIn("steps", unasked)
        self.assertNotIn("profile", unasked)


class Weights(ProfileCase):
    def setUp(self) -> None:
        super().setUp()
        # 1,200 trips, of which all but the last 9 run instruction 2.
        start = insn(0xB7, imm=1200) + insn(0xA5, offset=1, imm=10)
        self.program = self.raw(start + LOOP[16:])

    def counted(self, *arguments: object) -> tuple[Any, int, str]:
        """The profile's functions, how many probes ran, and any warning."""
        profile, dump = self.folder / "now.json", self.folder / "dump.json"
        dump.unlink(missing_ok=True)
        result = run("--profile-output", profile, "--output", dump, *arguments)
        self.assertEqual(result.returncode, 0, result)
        hits = totals(dump.read_text(), "profile")["probes"]
        return json.loads(profile.read_text())["functions"], hits, result.stderr

    def test_profile_or_dump_saves_probes(self) -> None:
        functions, hits, _ = self.counted(*self.program)
        dump = (self.folder / "dump.json").rename(self.folder / "earlier.json")
        by_profile = self.counted("--weights", self.folder / "now.json", *self.program)
        self.assertEqual((by_profile[0], by_profile[2]), (functions, ""))
        self.assertLess(by_profile[1], hits / 2)
        self.assertEqual(self.counted("--weights", dump, *self.program), by_profile)

    def test_misfit_only_warns(self) -> None:
        functions, _, _ = self.counted(*self.program)
        text = (self.folder / "now.json").read_text()
        stale = self.file("stale", text.replace('"pc":3,', '"pc":4,'))
        zeros = self.file("zeros", re.sub(r'"count":\d+', '"count":0', text))
        for path, warning in (
            (stale, "do not fit 1 of the functions"),
            (zeros, "has no counts"),
            (RELEASE / "profile.json", "has no counts"),
            (RELEASE / "dumps.json", "has no counts"),
            (RELEASE / "dumps.csv", "has no counts"),
        ):
            found, _, errors = self.counted("--weights", path, *self.program)
            self.assertEqual(found, functions)
            self.assertRegex(errors, f"{path.name}: warning: .*{warning}")

    @unittest.skipUnless(sys.byteorder == "little", "SKIP: the object is not for it")
    def test_profile_of_the_first_release_fits(self) -> None:
        flags = ("--mem-size", 100, RELEASE / "program.bpf")
        functions, _, _ = self.counted(*flags)
        found, _, errors = self.counted("--weights", RELEASE / "profile.json", *flags)
        self.assertEqual((found, errors), (functions, ""))

    def test_bad_file_is_refused(self) -> None:
        good = self.written("good.json", *self.program)
        for content, error in (
            ("", "no whole dump"),
            (good[:100], "cut off"),
            (self.written("profile.txt", *self.program), "a JIT profile as text"),
            (good.replace('"schema":1', '"schema":2'), "schema 2"),
            (good.replace('"count":', '"count":-', 1), "count"),
            (good.replace('"edges":[', '"arcs":['), "edges"),
        ):
            result = run("--weights", self.file("bad", content), *self.program)
            self.fails(result, 1, f"bad.*{error}")
        missing = run("--weights", self.folder / "missing", *self.program)
        self.fails(missing, 1, "missing.*No such file")
        self.fails(run("--weights=", *self.program), 2, "empty")


if __name__ == "__main__":
    if os.environ.get("BENCHCTR_TEST_EMULATED"):
        print("SKIP: the command is for another processor")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)

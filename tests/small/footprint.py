# SPDX-License-Identifier: MIT
"""What one count adds to a program, and how each kind gets libpfm4."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from built import BUILD, SOURCE, configured, need, output
from common import ENVIRONMENT, execute

LIBRARIES = BUILD / ".libs"
PRIVATE = re.findall("Libs.private:(.*)", (BUILD / "benchctr.pc").read_text())[0]
STATIC = ["-static", *PRIVATE.split()]
ONE_COUNT = [f"{SOURCE}/examples/minimal.c", f"-L{LIBRARIES}", "-lbenchctr"]
NATIVE_NAME = "perf::PERF_COUNT_SW_PAGE_FAULTS:u"


def page_faults(program: Path) -> int:
    """The fewest of some runs, as they vary with where things are mapped."""
    children = (os.posix_spawn(program, [program.name], ENVIRONMENT) for _ in range(20))
    return min(os.wait4(child, 0)[2].ru_minflt for child in children)


class Footprint(unittest.TestCase):
    def setUp(self) -> None:
        if "-fsanitize" in " ".join(configured("CFLAGS")):
            self.skipTest("a sanitizer is built in")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.empty = self.folder / "empty.c"
        self.empty.write_text("int main(void) { return 0; }\n")

    def link(self, name: str, *words: str | Path) -> Path:
        if "-static" in words:
            need((LIBRARIES / "libbenchctr.a").exists(), "the static library")
        program = self.folder / name
        flags = ["-O2", "-s", f"-I{SOURCE}/include", f"-Wl,-rpath,{LIBRARIES}"]
        self.assertEqual(output(*configured("CC"), *flags, "-o", program, *words), "")
        return program

    def why_not(self, program: Path, **variables: str) -> str:
        variables |= {"BENCHCTR_EVENTS": NATIVE_NAME, "BENCHCTR_FORMAT": "json"}
        dump = json.loads(execute(program, **variables).stderr.splitlines()[-1])
        self.assertEqual(dump["counters"][0]["total"], 499500)
        return str(dump["events"][0].get("why"))

    def test_a_static_program_grows_by_at_most_300_kib(self) -> None:
        build = configured("host_cpu") + configured("CFLAGS")
        if build != ["x86_64", "-g", "-O2"]:
            self.skipTest("the limit is for x86-64 and the default flags")
        added = (
            self.link("counts", *ONE_COUNT, *STATIC).stat().st_size
            - self.link("empty", self.empty, *STATIC).stat().st_size
        )
        print(f"\n{added / 1024:.1f} KiB")
        self.assertLessEqual(added, 300 * 1024)

    def test_a_dynamic_program_takes_at_most_80_more_page_faults(self) -> None:
        added = page_faults(self.link("counts", *ONE_COUNT)) - page_faults(
            self.link("empty", self.empty)
        )
        print(f"\n{added} page faults")
        self.assertLessEqual(added, 80)

    def test_a_static_program_obeys_the_variables(self) -> None:
        program = self.link("counts", *ONE_COUNT, *STATIC)
        for ending in "txt", "csv", "json", "prom":
            file = self.folder / f"out.{ending}"
            result = execute(
                program,
                BENCHCTR_OUTPUT=str(file),
                BENCHCTR_EVENTS="task-clock",
                BENCHCTR_FILTER="gc/c*",
                BENCHCTR_INTERVAL="1s",
                BENCHCTR_SIGNAL="USR1",
                BENCHCTR_THREADS="1",
            )
            self.assertEqual(result.stderr, "")
            self.assertIn("499500", file.read_text())
            self.assertIn("task-clock", file.read_text())

    def test_a_static_program_is_told_how_to_link_libpfm(self) -> None:
        why = self.why_not(self.link("without", *ONE_COUNT, *STATIC))
        flags = re.findall("this static program: (.*)", why)[0].split()
        need(configured("PFM_LIBS"), "libpfm4")
        program = self.link("with", *ONE_COUNT, *STATIC, *flags)
        self.assertNotIn("libpfm4", self.why_not(program))

    def test_a_dynamic_program_is_told_that_libpfm_is_missing(self) -> None:
        program = self.link("counts", *ONE_COUNT)
        (self.folder / "libpfm.so.4").touch()
        why = self.why_not(program, LD_LIBRARY_PATH=str(self.folder))
        self.assertIn("install libpfm4: libpfm.so.4 did not load", why)
        need(configured("PFM_LIBS"), "libpfm4")
        self.assertNotIn("libpfm4", self.why_not(program))


unittest.main()

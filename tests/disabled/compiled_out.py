# SPDX-License-Identifier: MIT
"""Under BCTR_DISABLE no call needs the library, and no count leaves code."""

import platform
import re
import subprocess
import unittest

from built import BUILD, SOURCE, configured, output
from disabled import FLAGS, HEADERS, HOST, STRICT, Disabled, every_call

COUNTS = """
#include <benchctr/benchctr.h>
void count(uint64_t *base, bctr_id id, int n, struct bctr_type_profile *types,
           struct bctr_histogram *sizes, struct bctr_distribution *pauses)
{
    BCTR_TIME("a", "b");
    BCTR_COUNT("a", "b", n);
    bctr_inc(id);
    bctr_add(id, n + 1);
    bctr_add_at(base, bctr_family_id(&sizes->cells, n), 1);
    bctr_family_add(&sizes->cells, n, n);
    bctr_histogram_add(sizes, n, 1);
    bctr_distribution_add(pauses, n);
    bctr_type_profile_add(types, n, 1);
    bctr_gauge_set(id, n);
    bctr_gauge_add(id, n);
}
"""
A_CALL = r"^\s+(bctr_\w+|BCTR_\w+|count_object)\([^;]*;"


class Forms(Disabled):
    def test_each_exported_call_has_one(self):
        maps = [m for m in SOURCE.glob("lib/**/*.map") if m.parent.name != "jit"]
        names = re.findall(r"\bbctr_(\w*[^\W_]);", "".join(m.read_text() for m in maps))
        self.assertGreater(len(names), 150)
        symbols = output("nm", self.compile(every_call(), "gcc", "-O0", *STRICT))
        self.assertEqual(set(names) - set(re.findall(r"T call_(\w+)", symbols)), set())
        self.assertEqual(re.findall(r" [UTt] (bctr_\w+)", symbols), [])

    def test_the_host_uses_each_public_macro(self):
        text = "".join(header.read_text() for header in HEADERS)
        macros = set(re.findall(r"^#define (BCTR_\w*[^\W_])\(", text, re.M))
        self.assertIn("BCTR_COUNT", macros)
        self.assertEqual(macros - set(re.findall(r"\w+", HOST.read_text())), set())

    def test_each_header_stands_alone(self):
        output("gcc", *FLAGS, *STRICT, "-fsyntax-only", "-xc", *HEADERS)

    def test_the_jit_refuses(self):
        command = "gcc", *FLAGS, "-E", SOURCE / "examples/embed.c"
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("cannot be used under BCTR_DISABLE", result.stderr)


class Programs(Disabled):
    def test_a_host_stays_on_its_path(self):
        for compiler in "gcc -std=c89 -O0", "clang++ -xc++ -std=c++11 -O1":
            with self.subTest(compiler):
                self.run_program(*compiler.split(), *FLAGS, *STRICT, HOST)

    @unittest.skipUnless(platform.machine() == "x86_64", "it generates x86-64")
    def test_the_generator_of_the_tutorial_runs(self):
        page = (SOURCE / "docs/tutorial.md").read_text()
        code = "".join(re.findall(r"^```c\n(.*?)^```", page, re.M | re.S))
        printed = self.run_program("gcc", self.compile(code, "gcc", "-Wall"))
        self.assertEqual(printed, "849666 steps\n")

    def test_arithmetic_equals_that_of_the_library(self):
        source = SOURCE / "tests/disabled/arithmetic.c"
        real = self.run_program(
            *(BUILD / "libtool", "--silent", "--tag=CC", "--mode=link"),
            *configured("CC") + configured("CFLAGS") + configured("LDFLAGS"),
            *(f"-I{SOURCE}/include", "-no-install", source, BUILD / "libbenchctr.la"),
        )
        disabled = self.run_program("gcc", *FLAGS, source)
        for ours, theirs in zip(disabled.split("\n"), real.split("\n"), strict=True):
            self.assertEqual(ours, theirs)

    def test_an_unchecked_stop_gets_a_warning(self):
        code = "#include <benchctr/safepoint.h>\nvoid f(void) { bctr_world_stop(0); }"
        with self.assertRaisesRegex(AssertionError, "unused-result"):
            self.compile(code, "gcc")


class Code(Disabled):
    def assert_calls_leave_nothing(self, code, *compiler):
        without, n_calls = re.subn(A_CALL, "", code, flags=re.M)
        self.assertGreater(n_calls, 4)
        listings = [
            output("objdump", "-drh", self.compile(text, *compiler))
            for text in (code, without)
        ]
        self.assertEqual(*listings)

    def test_counts_without_an_optimiser(self):
        for compiler in "gcc", "clang":
            with self.subTest(compiler):
                self.assert_calls_leave_nothing(COUNTS, compiler, "-O0")

    def test_the_example_collector(self):
        folder = SOURCE / "examples/gc"
        code = (folder / "collect.c").read_text()
        self.assert_calls_leave_nothing(code, "gcc", "-O2", f"-I{folder}")


if __name__ == "__main__":
    unittest.main(verbosity=2)

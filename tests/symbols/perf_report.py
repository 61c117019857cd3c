# SPDX-License-Identifier: MIT
"""The real perf shows generated code: names, instructions and source lines."""

import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from outside import COMMAND, ENVIRONMENT, execute, skip

PROGRAM = """
typedef unsigned long word;

#define SPIN(name, step)                                   \\
    static __attribute__((noinline)) word name(word n)     \\
    {                                                      \\
        word x = n;                                        \\
        while (n--)                                        \\
            x = (x ^ x >> 7) * step;                       \\
        return x;                                          \\
    }
SPIN(heavy, 3)
SPIN(light, 5)

word entry(void *memory, word length)
{
    return heavy(3 * length) ^ light(length);
}
"""
RECORD = ("perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "999")
REUSER = Path("tests/symbols/reuser").absolute()
# The first instructions of its two loops.
FIRST = {"x86_64": ("bswap", "neg"), "aarch64": ("rev", "neg")}.get(platform.machine())


def samples_by_symbol(*flags: str, **variables: str) -> Counter[str]:
    """Of the samples in generated code."""
    with tempfile.TemporaryDirectory() as folder:
        source, data = Path(folder, "spin.c"), Path(folder, "perf.data")
        source.write_text(PROGRAM)
        run = ["run", *flags, "--mem-size=1M", "--repeat=60", str(source)]
        recorded = execute(
            *RECORD, "-o", data, "--", COMMAND, *run, TMPDIR=folder, **variables
        )
        assert recorded.returncode == 0, recorded.stderr
        report = execute("perf", "report", "-i", data, "--stdio", "-n", "-s", "dso,sym")
    samples: Counter[str] = Counter()
    row = r"% +(\d+) +\[JIT\] tid (\d+) +\[\.\] (.*\S)"
    for count, pid, symbol in re.findall(row, report.stdout):
        samples[symbol] += int(count)
        Path(f"/tmp/perf-{pid}.map").unlink(missing_ok=True)
    return samples


class Report(unittest.TestCase):
    def assert_named(self, samples: Counter[str]) -> None:
        print(dict(samples))
        heavy, light = samples["heavy [spin.c]"], samples["light [spin.c]"]
        self.assertGreater(light, 0)
        self.assertGreater(heavy, light)
        self.assertEqual([name for name in samples if "[spin.c]" not in name], [])

    def test_the_flag(self) -> None:
        self.assert_named(samples_by_symbol("--perf-map"))

    def test_the_variable(self) -> None:
        self.assert_named(samples_by_symbol(BENCHCTR_PERF_MAP="1"))

    def test_unasked_there_are_only_addresses(self) -> None:
        samples = samples_by_symbol()
        self.assertTrue(samples)
        self.assertEqual([name for name in samples if "[spin.c]" in name], [])


class Inject(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(self.clean_up)
        self.variables = {"TMPDIR": str(self.folder), "HOME": str(self.folder)}
        self.data = self.folder / "injected.data"
        self.source = self.folder / "loops.txt"
        self.source.write_text("swap it\nswap again\nnegate it\nnegate again\n")

    def clean_up(self):
        for dump in self.folder.glob("*/jit-*.dump"):
            Path(f"/tmp/perf-{dump.stem[4:]}.map").unlink(missing_ok=True)
        shutil.rmtree(self.folder)

    def output(self, *command):
        done = execute(*command, **self.variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def record(self, *arguments):
        """Returns the samples in injected code, by symbol."""
        raw = self.folder / "perf.data"
        self.output(*RECORD, "-k", "mono", "-o", raw, *arguments)
        self.output("perf", "inject", "--jit", "-i", raw, "-o", self.data)
        report = self.perf("report", "-n", "-s", "dso,sym")
        rows = re.findall(r"% +(\d+) +jitted-\S+ +\[\.\] (.*\S)", report)
        self.assertNotIn("[JIT]", report)
        return {symbol: int(count) for count, symbol in rows}

    def perf(self, command, *arguments):
        return self.output("perf", command, "-i", self.data, "--stdio", *arguments)

    def test_the_jit_with_a_profile(self):
        self.test_the_jit("--profile=edges")

    def test_the_jit(self, *flags):
        source = self.folder / "spin.c"
        source.write_text(PROGRAM)
        run = ["run", *flags, "--perf-map", "--mem-size=1M", "--repeat=20", source]
        samples = self.record("--", COMMAND, *run)
        self.assertGreater(samples["heavy [spin.c]"], samples["light [spin.c]"])
        listing = self.perf("annotate", "-s", "heavy [spin.c]")
        self.assertRegex(listing, r"\b(shr +\$0x7|lsr .*#7)")
        self.assertIn("SPIN(heavy, 3)", listing)

    @unittest.skipUnless(FIRST, "no loops for this processor")
    def test_two_functions_at_one_address(self):
        samples = self.record("--", REUSER, self.source)
        self.assertEqual(set(samples), {"swapper", "negator"})
        self.assertGreater(min(samples.values()), 5)
        for symbol, verb, own, other in (
            ("swapper", "swap", *FIRST),
            ("negator", "negate", *reversed(FIRST)),
        ):
            listing = self.perf("annotate", "-s", symbol)
            self.assertRegex(listing, rf"{verb} it\n.*\b{own} .*\n.*{verb} again\n")
            self.assertNotRegex(listing, rf"\b{other} ")

    @unittest.skipUnless(FIRST, "no loops for this processor")
    def test_a_child_that_adds_nothing(self):
        samples = self.record("--", REUSER, self.source, "fork")
        self.assertEqual(set(samples), {"swapper", "negator"})

    @unittest.skipUnless(FIRST, "no loops for this processor")
    def test_attaching_to_a_child(self):
        with subprocess.Popen(
            [REUSER, self.source, "attach"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**ENVIRONMENT, **self.variables},
        ) as host:
            pid = str(int(host.stdout.readline()))
            samples = self.record("-p", pid, "--", "sleep", "0.3")
        self.assertEqual(set(samples), {"negator"})


if __name__ == "__main__":
    if not shutil.which("perf"):
        skip("perf is missing (Debian: linux-perf)")
    with tempfile.TemporaryDirectory() as scratch:
        if execute(*RECORD, "-o", Path(scratch, "data"), "true").returncode:
            skip("perf may not record here")
    unittest.main()

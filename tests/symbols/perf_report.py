# SPDX-License-Identifier: MIT
"""The real perf shows the JIT's functions by name."""

import re
import shutil
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from outside import COMMAND, execute, skip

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


def samples_by_symbol(*flags: str, **variables: str) -> Counter[str]:
    """Of the samples in generated code."""
    with tempfile.TemporaryDirectory() as folder:
        source, data = Path(folder, "spin.c"), Path(folder, "perf.data")
        source.write_text(PROGRAM)
        run = ["run", *flags, "--mem-size=1M", "--repeat=60", str(source)]
        recorded = execute(*RECORD, "-o", data, "--", COMMAND, *run, **variables)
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


if __name__ == "__main__":
    if not shutil.which("perf"):
        skip("perf is missing (Debian: linux-perf)")
    with tempfile.TemporaryDirectory() as scratch:
        if execute(*RECORD, "-o", Path(scratch, "data"), "true").returncode:
            skip("perf may not record here")
    unittest.main()

# SPDX-License-Identifier: MIT
"""The disabled headers, with other compilers and for other systems."""

import os
import unittest
from pathlib import Path

from built import need, output
from disabled import FLAGS, HOST, STRICT, Disabled, every_call

NATIVE = [
    "gcc -std=c99 -O2 -Wdeclaration-after-statement -Wmissing-prototypes",
    "gcc -std=c11 -Og",
    "g++ -xc++ -std=c++11 -O2 -Wold-style-cast",
    "clang -std=c89 -O0 -Wunreachable-code",
    "clang++ -xc++ -std=c++20 -O0 -Wold-style-cast",
]
# There are no system headers for these here, so the objects are only compiled.
FOREIGN = [
    "--target=x86_64-pc-windows-msvc -std=c11",
    "--target=aarch64-pc-windows-msvc -xc++ -std=c++20",
    "--target=i686-w64-mingw32 -std=c99",
    "--target=arm64-apple-macos11 -xc++ -std=c++11",
    "--target=wasm32 -std=c99",
    "--target=armv7-none-eabi -std=c89 -Wno-long-long",
    "--target=sparcv9-sun-solaris -std=c99 -fintegrated-as",
    # As Microsoft's compiler, which has no attributes.
    "--target=i686-pc-windows-msvc -U__clang__ -std=c11",
    "--target=x86_64-pc-windows-msvc -U__clang__ -xc++ -std=c++20",
]


class Compilers(Disabled):
    def test_here(self):
        for compiler in map(str.split, NATIVE):
            with self.subTest(compiler):
                self.run_program(*compiler, *FLAGS, *STRICT, HOST)
                self.compile(every_call(), *compiler, *STRICT, "-fsyntax-only")

    def test_for_other_systems(self):
        for flags in FOREIGN:
            compiler = "clang", "-ffreestanding", "-nostdlibinc", *flags.split()
            # 4100 is its number for this, and clang does not act on the number.
            quiet = ["-Wno-unused-parameter"] if "-U__clang__" in flags else []
            for code in HOST.read_text(), every_call():
                with self.subTest(flags):
                    made = self.compile(code, *compiler, *STRICT, *quiet)
                    needed = output("llvm-nm", "--undefined-only", made).split()
                    ours = [name for name in needed if "bctr_" in name]
                    cannot_flush = "wasm" in flags and "call_flush_icache" in code
                    self.assertEqual(len(ours), cannot_flush, ours)

    def test_tcc(self):
        tcc = Path(os.environ.get("TCC_ROOT", "/"))
        need((tcc / "usr/bin/tcc").exists(), "tcc")
        compiler = f"{tcc}/usr/bin/tcc", f"-B{next(tcc.glob('usr/lib/*/tcc'))}", "-Wall"
        self.run_program(*compiler, *FLAGS, HOST)
        symbols = output("nm", self.compile(every_call(), *compiler))
        self.assertNotIn("U bctr_", symbols)


if __name__ == "__main__":
    unittest.main(verbosity=2)

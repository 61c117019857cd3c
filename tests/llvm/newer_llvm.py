# SPDX-License-Identifier: MIT
"""Builds the library and its suite for LLVM 19, whatever configure has found."""

import shutil
import tempfile
import unittest
from pathlib import Path

from built import BUILD, SOURCE, configured, need, output

CONFIG = "llvm-config-19"


class NewerLlvm(unittest.TestCase):
    def test_the_suite_passes(self) -> None:
        need(shutil.which(CONFIG), CONFIG)
        with tempfile.TemporaryDirectory() as folder:
            output(
                *(f"{BUILD}/libtool", "--tag=CC", "--mode=link", *configured("CC")),
                *("-Wall", "-Werror", "-D_GNU_SOURCE", "-no-install", "-o", "suite"),
                *(f"-I{SOURCE}", f"-I{SOURCE}/include"),
                *output(CONFIG, "--cflags", "--ldflags", "--libs").split(),
                *SOURCE.glob("lib/llvm/*.c"),
                *SOURCE.glob("tests/llvm/*.c"),
                *(SOURCE / "lib/base/error.c", SOURCE / "lib/base/sized.c"),
                BUILD / "tests/libsuite.la",
                folder=Path(folder),
            )
            self.assertIn("libLLVM.so.19", output("ldd", Path(folder) / "suite"))
            self.assertIn("100%", output(Path(folder) / "suite"))


if __name__ == "__main__":
    unittest.main(verbosity=2)

# SPDX-License-Identifier: MIT
"""What the tests of BCTR_DISABLE share."""

import re
import tempfile
import unittest
from functools import cache
from pathlib import Path

from built import SOURCE, output

HOST = SOURCE / "tests/disabled/host.c"
FLAGS = "-DBCTR_DISABLE", f"-I{SOURCE}/include"
STRICT = """-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual
    -Wcast-align -Wredundant-decls -Wwrite-strings -Werror""".split()

# The JIT's refuse the flag. bpf.h is for its programs, and includes libc's headers.
OF_THE_JIT = "bpf.h", "jit.h", "profile.h", "profile_write.h"
HEADERS = [h for h in SOURCE.glob("include/benchctr/*.h") if h.name not in OF_THE_JIT]


@cache
def every_call() -> str:
    """A file with a function for each public call, which makes that call."""
    includes = "".join(f"#include <benchctr/{h.name}>\n" for h in HEADERS)
    text = "".join(header.read_text() for header in HEADERS)
    pattern = r"^BCTR_API\s+([^;(]*?)\b(bctr_\w*[^\W_])\(([^;]*)\);"
    code = ""
    for result, name, parameters in re.findall(pattern, text, re.M):
        names = re.findall(r"(\w+)(?:,|$)", parameters) if parameters != "void" else []
        head = f"{result} call_{name[5:]}({parameters})"
        keyword = "" if result.strip() == "void" else "return"
        call = f"{head};\n{head} {{ {keyword} {name}({', '.join(names)}); }}\n"
        code += f"#if __STDC_HOSTED__\n{call}#endif\n" if "FILE" in call else call
    return includes + code


class Disabled(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile(self, code: str, *compiler: str) -> Path:
        """Even a remark from the compiler is a failure."""
        (self.folder / "code.c").write_text(code)
        command = *compiler, *FLAGS, "-c", "code.c", "-o", "code.o"
        self.assertEqual(output(*command, folder=self.folder), "")
        return self.folder / "code.o"

    def run_program(self, *command: str | Path) -> str:
        self.assertEqual(output(*command, "-o", "program", folder=self.folder), "")
        return output(self.folder / "program")

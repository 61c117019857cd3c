# SPDX-License-Identifier: MIT
"""What is compiled into programs, where abidiff cannot see it."""

import re
import tempfile
from pathlib import Path

from product import BUILD, HEADERS, SOURCE, configured, output

NOT_VALUES = re.compile(r"BCTR_(API|IN_MEMORY|\w*INLINE_|VERSION_\w+)")

PROGRAM = r"""
#include <stdio.h>
#define FORMAT(x) _Generic((x), char *: "%s \"%s\"\n", default: "%s %lld\n")
#define VALUE(x) _Generic((x), char *: (x), default: (long long)(x))
#define SHOW(x) printf(FORMAT(x), #x, VALUE(x));
"""

SHOWS_VARIABLES = """
#include <benchctr/init.h>
#include <stdio.h>
char *secure_getenv(const char *name) { puts(name); return NULL; }
int main(void) { return bctr_init(NULL) != 0; }
"""


def compiler(code: str, *flags: str) -> str:
    return output(
        *configured("CC"),
        "-D_GNU_SOURCE",
        f"-I{SOURCE}/include",
        *flags,
        "-xc",
        "-",
        data=code,
    )


def includes(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def list_all() -> list[str]:
    """Each header, and an expression for each macro, enumerator and typedef."""
    headers = [f"benchctr/{path.name}" for path in HEADERS]
    macros = re.findall(
        r"#define (BCTR_\w+) ", compiler(includes(headers), "-E", "-dM")
    )
    code = compiler(includes(headers), "-E", "-P")
    types = re.findall(r"typedef [^;]*?\b(bctr_\w+)(?:\)\(|;)", code)
    names = {*macros, *re.findall(r"\bBCTR_\w+", code)}
    return [
        *(f"<{header}>" for header in headers),
        *sorted(name for name in names if not NOT_VALUES.fullmatch(name)),
        "BCTR_SLOT_OFFSET(0)",
        "BCTR_SLOT_OFFSET(1048575)",
        *(f"sizeof({name})" for name in sorted(types)),
    ]


def evaluate(items: list[str]) -> list[str]:
    """The same list with today's values. What is gone fails to compile."""
    headers = [item for item in items if item.startswith("<")]
    code = includes([header[1:-1] for header in headers]) + PROGRAM
    shown = "".join(f"SHOW({item})\n" for item in items if item not in headers)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "constants")
        compiler(f"{code}int main(void) {{\n{shown}}}\n", "-o", str(program))
        return headers + output(program).splitlines()


def variables() -> list[str]:
    """Those that the library asks its environment for, as it starts."""
    library = "-Wl,--no-as-needed", f"-L{BUILD}/.libs", "-lbenchctr"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "variables")
        compiler(SHOWS_VARIABLES, *library, "-o", str(program))
        return sorted(set(re.findall(r"BENCHCTR_\w+", output(program))))

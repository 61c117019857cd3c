# SPDX-License-Identifier: MIT
"""Running the built programs under limits. The build directory is current."""

import resource
import subprocess
from pathlib import Path
from typing import IO

BUILD = Path.cwd()
# Not libtool's wrapper, which is a shell, with needs of its own.
COMMAND = BUILD / "tools/.libs/benchctr"
MINIMAL = BUILD / "examples/minimal"
ENVIRONMENT = {"LD_LIBRARY_PATH": f"{BUILD}/.libs"}
MIB = 1 << 20

Done = subprocess.CompletedProcess[str]


def execute(
    words: str,
    limits: dict[int, int],
    stdin: IO[bytes] | None = None,
    **variables: str,
) -> Done:
    def apply() -> None:
        for kind, value in {resource.RLIMIT_CORE: 0, **limits}.items():
            resource.setrlimit(kind, (value, value))

    return subprocess.run(
        words.split(),
        env=ENVIRONMENT | variables,
        preexec_fn=apply,
        stdin=stdin or subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
    )

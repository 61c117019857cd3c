# SPDX-License-Identifier: MIT
"""What the tests in this folder share. They run from the build directory."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("BENCHCTR_")}
COMMAND = Path.cwd() / "tools/benchctr"


def execute(*argv: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        argv,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env=ENVIRONMENT | variables,
        timeout=120,
    )


def skip(why: str) -> NoReturn:
    print(f"SKIP {Path(sys.argv[0]).name}: {why}")
    sys.exit(1 if os.environ.get("BENCHCTR_TEST_ALL") else 77)

# SPDX-License-Identifier: MIT
"""What the tests in this folder share. They run from the build directory."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from common import COMMAND, ENVIRONMENT, execute

__all__ = ["COMMAND", "ENVIRONMENT", "execute", "skip"]


def skip(why: str) -> NoReturn:
    print(f"SKIP {Path(sys.argv[0]).name}: {why}")
    sys.exit(1 if os.environ.get("BENCHCTR_TEST_ALL") else 77)

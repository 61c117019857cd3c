# SPDX-License-Identifier: MIT
"""What the guards of compatibility share. They run from the build directory."""

import re
import subprocess
from pathlib import Path

from built import BUILD, COMMAND, ENVIRONMENT, SOURCE
from built import configured, flags_in_help, need, output, subcommands

__all__ = ["BUILD", "SOURCE", "configured", "need", "output"]

HERE = Path(__file__).resolve().parent
HEADERS = sorted(SOURCE.glob("include/benchctr/*.h"))
RELEASES = sorted(HERE.glob("releases/*"))
VERSION = configured("PACKAGE_VERSION")[0]

# These are true of the stored counts. Any other line means that data was lost.
REMARKS = re.compile(
    rb'.*(\(unlabelled\) is the|"gc/unattached" may be low|2 registration).*\n'
    rb"|.*too few runs.*\n"
)


def benchctr(folder: Path, *arguments: str | Path) -> str:
    """Its output, with the line ends as they are. It must have no complaint."""
    result = subprocess.run(
        [COMMAND, *arguments], capture_output=True, cwd=folder, env=ENVIRONMENT
    )
    complaints = REMARKS.sub(b"", result.stderr)
    assert (result.returncode, complaints) == (0, b""), (arguments, complaints)
    return result.stdout.decode()


def flags() -> list[str]:
    return sorted(
        f"{name} {flag}" for name in subcommands() for flag in flags_in_help(name)
    )

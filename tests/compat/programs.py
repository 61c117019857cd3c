# SPDX-License-Identifier: MIT
"""A release's examples and headers, kept so that they can be built again."""

import re
import tarfile
import tempfile
from pathlib import Path

from product import BUILD, configured, output

# Their sources, and arguments with which they always count the same.
PROGRAMS = {"minimal.c": "", "embed.c": "", "gc/*.c": "1 2000"}
KEPT = "include/benchctr", "examples/minimal.c", "examples/embed.c", "examples/gc"


def keep(source: Path, release: Path) -> None:
    with tarfile.open(release / "programs.tar.xz", "w:xz") as archive:
        for name in KEPT:
            archive.add(source / name, name)


def run_kept(release: Path, headers: Path | None = None) -> list[str]:
    """What they count on this build's libraries. By default, with their own headers."""
    libraries = f"-L{BUILD}/.libs", "-lbenchctr-jit", "-lbenchctr"
    lines = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output("tar", "-xf", release / "programs.tar.xz", folder=folder)
        flags = "-O2", "-pthread", "-D_GNU_SOURCE", f"-I{headers or 'include'}"
        for pattern, arguments in PROGRAMS.items():
            sources = (folder / "examples").glob(pattern)
            output(*configured("CC"), *flags, *sources, *libraries, folder=folder)
            command = "env", "BENCHCTR_FORMAT=graal", "./a.out", *arguments.split()
            lines += output(*command, folder=folder).splitlines()
    # Pauses are timed, so they differ from run to run.
    timed = re.compile(";0$|_ns|;pause|^distributions;")
    return sorted(line for line in lines if not timed.search(line))

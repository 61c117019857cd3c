#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""layers.py BUILD-FOLDER: fails if a file uses one that is not beneath it.

A use is an #include, or a symbol that its object file needs. Run it from the top
of the source tree.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

# Lowest first. A file may use its own part and those of earlier lines, but not
# another part of its own line. The first pattern that matches places a file.
LIBRARY = """
    lib/base/*
    arch/*/stub/host.h,arch/*.h,arch/*.inc lib/store/*
    lib/core/*,arch/*/stub/trampoline.S
    arch/*/stub/*,arch/targets.c
    lib/flow/* lib/pmu/* lib/stub/* lib/symbols/*
    lib/callback/*
    lib/family/* lib/gauge/*
    lib/safepoint/* lib/scope/*
    lib/inline.c lib/profile/*
    lib/snapshot/*
    lib/format/* lib/outside/*
    lib/dump/*
    lib/listing/* lib/llvm/*
    arch/*/jit/*,arch/lowerings.c
    lib/jit/*
"""
COMMAND = """
    lib/base/*
    tools/common/*
    tools/read/*
    tools/model/*
    tools/diff/* tools/dump/* tools/events/* tools/ps/* tools/report/*
    tools/run/* tools/stat/* tools/top/*
    tools/main.c
"""

# Never read or called. It makes a static link take what BENCHCTR_* needs.
ANCHOR = "bctr_environment_anchor"

Use = tuple[str, str, str]


def place(layers: str, file: str) -> tuple[int, str] | None:
    for height, line in enumerate(layers.split("\n")):
        for part in line.split():
            if any(fnmatch(file, pattern) for pattern in part.split(",")):
                return height, part
    return None


def may_use(user: str, used: str) -> bool:
    layers = COMMAND if user.startswith("tools/") else LIBRARY
    above, below = place(layers, user), place(layers, used)
    return bool(above and below and (above == below or above[0] > below[0]))


def includes(sources: list[Path]) -> Iterator[Use]:
    for source in sources:
        for name in re.findall(r'^#include "(.*)"', source.read_text(), re.M):
            beside = source.parent / name
            yield str(source), str(beside) if beside.exists() else name, "includes"


def symbols(objects: list[Path], flag: str) -> list[str]:
    command = [
        "nm",
        "--extern-only",
        "--quiet",
        "--format=just-symbols",
        flag,
        *map(str, objects),
    ]
    return subprocess.check_output(command, text=True).split()


def links(sources: list[Path], build: Path) -> Iterator[Use]:
    """The command links the libraries, so it can only reach what they export."""
    objects = {
        str(source): found
        for source in sources
        if source.suffix != ".h"
        if (found := list((build / source.parent).glob(f"*-{source.stem}.o")))
    }
    if not objects:
        sys.exit(f"nothing is built in {build}")
    homes = {
        symbol: source
        for source, found in objects.items()
        for symbol in symbols(found, "--defined-only")
    }
    for source, found in objects.items():
        for symbol in set(symbols(found, "--undefined-only")) & set(homes) - {ANCHOR}:
            yield source, homes[symbol], f"needs {symbol} from"


def sources_in(*folders: str) -> list[Path]:
    return sorted(file for name in folders for file in Path(name).rglob("*.[chS]"))


def main() -> None:
    faults = [
        f"{user} {how} {used}, which is not beneath it"
        for sources in (sources_in("lib", "arch"), sources_in("tools"))
        for user, used, how in (*includes(sources), *links(sources, Path(sys.argv[1])))
        if not may_use(user, used)
    ]
    sys.exit("\n".join(faults) or None)


main()

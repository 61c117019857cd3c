# SPDX-License-Identifier: MIT
"""What the tests of the manual share. They run from the build directory."""

import os
import re
import shlex
import subprocess
import unittest
from functools import cache
from pathlib import Path

import common

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path.cwd()
COMMAND = common.COMMAND
ENVIRONMENT = common.ENVIRONMENT | {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}


def output(*argv: str | Path, data: str = "", folder: Path = BUILD) -> str:
    """Both streams of a command that must succeed."""
    result = subprocess.run(
        argv,
        input=data,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=ENVIRONMENT,
        cwd=folder,
        timeout=120,
    )
    assert result.returncode == 0, f"{argv} gave {result.returncode}:\n{result.stdout}"
    return result.stdout


@cache
def configured(name: str) -> list[str]:
    """The words of a variable in the Makefile."""
    makefile = (BUILD / "Makefile").read_text()
    return shlex.split(re.findall(rf"^{name} =(.*)", makefile, re.M)[0])


def compiles(code: str, *flags: str) -> None:
    flags += ("-Wall", "-Werror", "-fsyntax-only", f"-I{SOURCE}/include")
    output(*configured("CC"), *flags, "-xc", "-", data=code)


@cache
def subcommands() -> dict[str, bool]:
    """Whether each was built."""
    lines = re.findall(r"^  (\w{1,7})  +(.*)", output(COMMAND, "--help"), re.M)
    assert len(lines) > 1
    return {name: "(not built)" not in summary for name, summary in lines}


@cache
def flags_in_help(*subcommand: str) -> set[str]:
    """Those in the usage, and those that start a line."""
    text = output(COMMAND, *subcommand, "--help").split("\nExample")[0]
    places = re.findall(
        r"^(?:Usage:| +benchctr) .*|^  (?:    )?-.*?(?=  |$)", text, re.M
    )
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", " ".join(places)))


def need(present: object, what: str) -> None:
    if not present:
        assert not os.environ.get("BENCHCTR_TEST_ALL"), f"{what} is missing"
        print(f"\nSKIP: {what} is missing", flush=True)
        raise unittest.SkipTest(what)

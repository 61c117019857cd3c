# SPDX-License-Identifier: MIT
"""What the tests of benchctr stat share. They run from the build directory."""

import fcntl
import json
import os
import signal
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path
from typing import Any

import common
from common import Object, Result

COMMAND = str(common.COMMAND)
SUBJECT = str(Path.cwd() / "tests/tools/stat/subject")
ENVIRONMENT = common.ENVIRONMENT | {"S": SUBJECT, "TERM": "xterm", "NO_COLOR": ""}

# Sets $1... to the words of the next line of the file "plan".
NEXT = "echo >>runs; set -- $(sed -n $(wc -l <runs)p plan); "


def dumps(text: str) -> list[Object]:
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def totals(dump: Object) -> dict[str, int]:
    return {row["name"]: row["total"] for row in dump["counters"]}


def notes(dump: Object, name: str) -> list[str]:
    return [note["text"] for note in dump.get("notes", []) if note["name"] == name]


def row(table: str, name: str) -> list[str]:
    (found,) = (line for line in table.splitlines() if line.endswith("    " + name))
    return found.split()


def default_signals() -> None:
    """A shell starts a background job, such as this test, with some ignored."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


def take_terminal() -> None:
    default_signals()
    os.setsid()
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        # Relative, and with what BENCHCTR_OUTPUT would take for a pid.
        os.mkdir("tmp %p")
        self.environment = ENVIRONMENT | {"TMPDIR": "tmp %p"}
        stores = tempfile.TemporaryDirectory(dir="/dev/shm")
        self.addCleanup(stores.cleanup)
        self.stores = self.environment["BENCHCTR_STORES"] = stores.name

    def tearDown(self) -> None:
        self.assertEqual(os.listdir(self.stores), [])
        self.assertEqual(os.listdir("tmp %p"), [])

    def start(self, *words: str, **more: Any) -> "subprocess.Popen[str]":
        options: Object = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options |= {"env": self.environment, "preexec_fn": default_signals} | more
        return subprocess.Popen([COMMAND, "stat", *words], text=True, **options)

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> Result:
        out, err = process.communicate(timeout=100)
        self.assertEqual(process.returncode, status, err)
        return subprocess.CompletedProcess(process.args, status, out, err)

    def stat(self, *words: str, status: int = 0, **more: Any) -> Result:
        return self.finish(self.start(*words, **more), status)

    def benchctr(self, *words: str, status: int = 0) -> Result:
        result = common.execute(COMMAND, *words, BENCHCTR_STORES=self.stores)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def summed(self, *words: str) -> Object:
        (dump,) = dumps(self.stat("--format=json", *words).stdout)
        return dump

    def plan(self, *lines: str) -> list[str]:
        """A command whose steps differ from run to run."""
        Path("runs").write_text("")
        Path("plan").write_text("".join(line + "\n" for line in lines))
        return ["sh", "-c", NEXT + 'exec "$S" "$@"']

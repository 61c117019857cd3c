# SPDX-License-Identifier: MIT
"""Drives benchctr top in a private tmux. Tests run from the build directory."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Callable

import common
from common import COMMAND

HOST = Path.cwd() / "tests/tools/top/host"
UNWANTED = ("TMUX", "NO_COLOR")
ENVIRONMENT = {
    k: v for k, v in common.ENVIRONMENT.items() if not k.startswith(UNWANTED)
}
# LeakSanitizer spins for ever if the terminal closes while it looks.
ENVIRONMENT["ASAN_OPTIONS"] = "detect_leaks=0"
PATIENCE_S = 60

# The exported size is the first one, and must not outlast a resize.
SCRIPT = """export COLUMNS=100 LINES=24
top() {{ sh -c 'echo $$ >pid; exec "$@"' - "$TOP" top "$@"; }}
trap : INT
modes=$(stty -g)
{line}
status=$?
[ "$modes" = "$(stty -g)" ] && echo modes restored
echo "status $status."
exec sleep 600
"""


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.n_runs = 0

    def tmux(self, *arguments: str) -> str:
        socket = self.folder / f"socket{self.n_runs}"
        return subprocess.check_output(
            ["tmux", "-u", "-S", str(socket), "-f", os.devnull, *arguments],
            cwd=self.folder,
            env=ENVIRONMENT | {"TOP": str(COMMAND), "HOST": str(HOST)},
            encoding="utf-8",
        )

    def start(self, line: str) -> None:
        """Runs a line of shell, in which `top` is benchctr top."""
        if self.n_runs:
            self.tmux("kill-server")
        else:
            self.addCleanup(self.tmux, "kill-server")
        self.n_runs += 1
        script = SCRIPT.format(line=line)
        self.tmux("new-session", "-d", "-x100", "-y24", "bash", "-c", script)

    def keys(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def resize(self, columns: int, lines: int) -> None:
        self.tmux("resize-window", f"-x{columns}", f"-y{lines}")

    def until(self, holds: Callable[[str], object], what: str, *flags: str) -> str:
        deadline = time.monotonic() + PATIENCE_S
        while not holds(text := self.tmux("capture-pane", "-p", *flags)):
            self.assertLess(time.monotonic(), deadline, f"{what}, in:\n{text}")
            time.sleep(0.01)
        return text

    def shows(self, *patterns: str, without: str = r"(?!)") -> str:
        """Waits for a screen on which the patterns match, in this order."""
        pattern = "(?s:.*)".join(patterns)
        return self.until(
            lambda text: re.search(pattern, text, re.M)
            and not re.search(without, text),
            f"expected {patterns} without {without}",
        )

    def ends(self, status: int, *patterns: str) -> str:
        """Checks the status, the terminal, and what was left on it."""
        text = self.until(
            lambda text: re.search(r"^status \d+\.", text, re.M), "no end", "-JS-"
        )
        self.assertIn(f"modes restored\nstatus {status}.", text)
        state = "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}"
        self.assertEqual(self.tmux("display-message", "-p", state), "0 1 0\n")
        self.assertRegex(text, "(?s:.*)".join(patterns) or ".")
        return text

    def signal(self, number: int) -> None:
        os.kill(int((self.folder / "pid").read_text()), number)


def main() -> None:
    if not shutil.which("tmux"):
        print("SKIP: tmux is missing")
        sys.exit(1 if os.environ.get("BENCHCTR_TEST_ALL") else 77)
    unittest.main()

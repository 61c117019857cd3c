# SPDX-License-Identifier: MIT
"""Types at a real bash, and reads what the completion offers at a tab."""

import json
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

from built import COMMAND, ENVIRONMENT, SOURCE, flags_in_help, need, output, subcommands

LIBRARY = Path("/usr/share/bash-completion/bash_completion")
FILES = {"a b.json", "old.json", "sort.c"}
START = f"""
source {LIBRARY}
source {SOURCE}/tools/completion/benchctr
complete -W 'one two' runtime
record() {{
    _benchctr "$@"
    (IFS=$'\\t' && echo "${{COMPREPLY[*]}}")
    COMPREPLY=()
}}
complete -F record benchctr
echo ready
"""


class Completion(unittest.TestCase):
    shell: subprocess.Popen[str]
    keyboard: int

    @classmethod
    def setUpClass(cls) -> None:
        need(LIBRARY.exists(), "bash-completion")
        home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name in FILES:
            (home / name).touch()
        (home / ".start").write_text(START)
        cls.keyboard, terminal = pty.openpty()
        cls.shell = subprocess.Popen(
            [
                "timeout",
                "--foreground",
                "-sKILL",
                "300",
                "bash",
                "--rcfile",
                ".start",
                "-i",
            ],
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            cwd=home,
            env=ENVIRONMENT | {"HOME": str(home), "HISTFILE": "", "TERM": "dumb"},
            start_new_session=True,
        )
        os.close(terminal)
        assert cls.shell.stdout and "ready\n" in cls.shell.stdout

    @classmethod
    def tearDownClass(cls) -> None:
        os.write(cls.keyboard, b"exit\n")
        cls.shell.communicate()
        os.close(cls.keyboard)

    def offers(self, line: str) -> set[str]:
        # Control-U then clears the line.
        os.write(self.keyboard, f"benchctr {line}\t\x15".encode())
        assert self.shell.stdout
        reply = self.shell.stdout.readline()
        self.assertTrue(reply, "the shell has ended")
        return {word for word in reply[:-1].split("\t") if word and word != ".start"}

    def check(self, line: str, expected: set[str]) -> None:
        if subcommands()[line.split()[0]]:
            self.assertEqual(self.offers(line), expected, line)

    def test_subcommands(self) -> None:
        built = {name for name, on in subcommands().items() if on}
        self.assertEqual(self.offers(""), built | {"--help", "--version"})
        self.assertEqual(self.offers("ru"), {"run"})

    def test_flags(self) -> None:
        for name in filter(subcommands().get, subcommands()):
            self.check(f"{name} -", flags_in_help(name) | {"--help"})
        self.check("run sort.c --mem", {"--mem", "--mem-size"})
        self.check("run -- --mem", set())

    def test_values(self) -> None:
        for line in ("run --poll b", "run --poll=b", "run --rows=3 --raw --poll b"):
            self.check(line, {"back-edge"})
        self.check("report --format h", {"html"})
        self.check("run --format h", set())
        self.check("stat --format ", {"text", "csv", "json", "prometheus", "graal"})
        self.check("run --threads ", set())

    def test_the_command_takes_each_value_that_is_offered(self) -> None:
        flags = {"--format", "--from", "--poll", "--profile", "--signal", "--sort"}
        for name in filter(subcommands().get, subcommands()):
            for flag in flags & flags_in_help(name):
                values = self.offers(f"{name} {flag} ")
                self.assertGreater(len(values), 1, f"{name} {flag}")
                for value in values:
                    output(COMMAND, name, flag, value, "--help")

    def test_files(self) -> None:
        for line in ("run ", "run --threads 2 ", "run --mem ", "run --output="):
            self.check(line, FILES)
        self.check("run sort.c ", set())
        self.check("model --format csv ", FILES | {"gc"})
        self.check("model gc ", FILES)
        self.check("diff old.json a", {"a b.json"})
        self.check("report -o ", FILES)

    def test_the_measured_command_has_its_own_completion(self) -> None:
        for start in ("stat --", "stat -r 3", "stat --filter=a:b --", "top --"):
            self.check(f"{start} runtime t", {"two"})
        self.check("stat -- runtime --", set())

    def test_events(self) -> None:
        if not subcommands()["events"]:
            return
        listed = json.loads(output(COMMAND, "events", "--format=json", "task-c*"))
        usable = {e["name"] for e in listed["events"] if e["status"] == "ok"}
        self.check("run --events task-c", usable)
        self.check("run --events cycles,task-c", {f"cycles,{x}" for x in usable})


if __name__ == "__main__":
    unittest.main(verbosity=2)

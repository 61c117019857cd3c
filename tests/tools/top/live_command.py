# SPDX-License-Identifier: MIT
"""benchctr top -- COMMAND"""

import os
import re
import signal
import subprocess
from pathlib import Path

from pane import COMMAND, ENVIRONMENT, Case, main

RUN_HOST = 'top -I 50ms -- "$HOST" stop 7'
SCRIPT_TAG = re.escape("web/<script>alert(1)</script>")
ESCAPE_LIKE = re.escape(r"web/\033[2J%s%n")


def is_running(pid: str) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class Commands(Case):
    def pids(self) -> list[str]:
        return re.findall(r"\d+", self.shows(r"> pids \d+ \d+").split("> pids")[1])

    def all_end(self, pids: list[str]) -> None:
        self.until(lambda _: not any(map(is_running, pids)), f"{pids} live on")

    def test_a_whole_run(self) -> None:
        self.start(RUN_HOST)
        self.shows("2 running", r"^ +[1-9]\S* .* vm/naps$", f"2,000 .* {SCRIPT_TAG}$")
        self.shows(f" 40 .* {ESCAPE_LIKE}$", "^> pids", "^q quit", without="words")
        self.keys("t")
        self.shows("benchctr top", "THREAD", rf"1,000 .* boss.\[2J +{SCRIPT_TAG}")
        self.shows(rf"1,000 .* helper +{SCRIPT_TAG}")
        self.keys("o")
        self.shows("^first words\nsecond words$")
        (self.folder / "stop").touch()
        self.ends(
            7,
            "first words\nsecond words\npids",
            "Totals of 2 processes:",
            " 6  vm/farewells",
            f"2,000  {SCRIPT_TAG}",
            f" 40  {ESCAPE_LIKE}",
        )

    def test_scopes(self) -> None:
        host = Path.cwd() / "tests/tools/scopes/host"
        self.start(f"top -I 50ms -- sh -c '{host} once 600; exec sleep 60'")
        self.shows("jit/exits$", without="trace")
        self.keys("b")
        self.shows("each scope", r" 400 .* jit/g > trace 17, b.lua:20 \(released\)$")
        self.keys("b")
        self.shows(r" 600 .* jit/f > trace 17, exits\[3\], a.lua:12$")
        self.keys("q")
        self.ends(143, "Totals of 1 process:", "by scope")

    def test_ways_out_end_all_processes(self) -> None:
        for way, status in ("q", 143), ("C-c", 130), ("", 143):
            self.start(RUN_HOST)
            self.shows("2 running")
            pids = self.pids()
            if way:
                self.keys(way)
            else:
                self.signal(signal.SIGTERM)
            self.ends(status, "first words", "2 processes:", "vm/naps", "ending: 2")
            self.all_end(pids)

    def test_quitting_leaves_a_pid_running(self) -> None:
        host = '"$HOST" stop 0 >log 2>errors & echo $! >host'
        self.start(f"{host}; until [ -s errors ]; do sleep .01; done; top -I50ms -p$!")
        self.addCleanup((self.folder / "stop").touch)
        self.shows("pid", "2 running", r"^ +[1-9]\S* .* vm/naps$")
        self.keys("q")
        self.ends(0, "Totals of 2 processes", f"2,000  {SCRIPT_TAG}")
        self.assertTrue(is_running((self.folder / "host").read_text().strip()))

    def test_a_closed_terminal_ends_the_command(self) -> None:
        self.start(f"trap '' HUP; {RUN_HOST}; exit")
        pids = self.pids() + (self.folder / "pid").read_text().split()
        self.start("true")
        self.all_end(pids)

    def test_a_command_that_ignores_sigterm(self) -> None:
        script = 'trap "" TERM; echo $$ >child; while :; do seq 999; sleep .1; done'
        self.start(f"top -- sh -c '{script}'")
        self.shows("Waiting for the first counts", r"^> 999\nq quit")
        self.keys("q")
        self.ends(137, "998\n999\n", "no counts, and signal 9")
        self.all_end((self.folder / "child").read_text().split())

    def test_much_output_is_kept_and_streams_are_passed_on(self) -> None:
        script = "seq -f %060g 1500; cat; echo aside >&2; exec $HOST . 0"
        self.start(f"echo fed | top -- sh -c '{script}' 2>errors")
        text = self.ends(0, "\nfed\n", "Totals of 2")
        self.assertIn("".join(f"{n:060}\n" for n in range(1, 1501)), text)
        self.assertEqual((self.folder / "errors").read_text(), "aside\nsecond words\n")

    def test_explanations(self) -> None:
        for line, status, phrase in (
            ("top -- echo -n hello", 1, "hello\nbenchctr: echo left no counts"),
            ("top -- sh -c 'exit 5'", 5, "sh left no counts"),
            ("top -- no-such-program", 127, "no such command"),
            ("TERM=dumb top -- touch ran", 1, "move its cursor"),
            ("TERM=no-such-terminal top -- touch ran", 1, "move its cursor"),
        ):
            self.start(line)
            self.ends(status, phrase)
        self.assertFalse((self.folder / "ran").exists())

    def test_usage(self) -> None:
        for arguments, status, phrase in (
            ("--help", 0, "Example:"),
            ("", 2, "one file, or -- and a command"),
            ("--", 2, "one file, or -- and a command"),
            ("ls -- -l", 2, "one file, or -- and a command"),
            ("/bin/sh", 2, "put -- before it"),
            ("--by-thread --help", 0, "--by-thread"),
            (f"-f a -f {'x' * 254} file", 2, "limit is 255"),
            ("-I 1s file", 2, "for a command"),
            ("-I 1 -- true", 2, "--interval"),
            ("-s size file", 2, "not rate, total or name"),
            (f"-f {'x' * 256} file", 2, "limit is 255"),
        ):
            result = subprocess.run(
                [os.fspath(COMMAND), "top", *arguments.split()],
                env=ENVIRONMENT,
                capture_output=True,
                text=True,
            )
            self.assertEqual(result.returncode, status, arguments)
            self.assertIn(phrase, result.stderr if status else result.stdout)


if __name__ == "__main__":
    main()

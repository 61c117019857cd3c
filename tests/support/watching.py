# SPDX-License-Identifier: MIT
"""Tests of the command on the scenes of tests/hosts/watched.c, with private stores."""

import json
import os
import signal
import subprocess
import tempfile
from typing import Any

from common import COMMAND, ENVIRONMENT, Object, Result, execute
from scenes import HOST, Scenes, variables

PATIENCE_S = 60


def notes(dump: Object, name: str) -> list[str]:
    return [note["text"] for note in dump.get("notes", []) if note["name"] == name]


def ops(dump: Object, key: str = "total") -> int:
    return sum(row[key] for row in dump["counters"] if row["name"] == "ops")


class Watching(Scenes):
    def setUp(self) -> None:
        super().setUp()
        if not os.access("/dev/shm", os.W_OK):
            self.skipTest("SKIP: /dev/shm is missing")
        # Reading from a command that never answers must not hang the suite.
        signal.signal(signal.SIGALRM, lambda *_: self.fail("it took too long"))
        signal.alarm(PATIENCE_S)
        self.addCleanup(signal.alarm, 0)
        stores = tempfile.TemporaryDirectory(dir="/dev/shm")
        self.addCleanup(stores.cleanup)
        self.stores = ENVIRONMENT["BENCHCTR_STORES"] = stores.name

    def command(self, *words: object, **settings: str) -> Result:
        return execute(COMMAND, *words, **variables(**settings))

    def json(self, subcommand: str, *words: object) -> list[Object]:
        result = self.succeeds(self.command(subcommand, "--format=json", *words))
        return [json.loads(line) for line in result.stdout.splitlines()]

    def start(self, *words: object, **settings: str) -> "subprocess.Popen[str]":
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = subprocess.Popen(
            [str(word) for word in words],
            text=True,
            env=ENVIRONMENT | variables(**settings),
            **pipes,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def serve(self, *before: str, **settings: str) -> "subprocess.Popen[str]":
        server = self.start(*before, HOST, "watched_server", **settings)
        assert server.stdout
        self.assertEqual(server.stdout.readline(), "\n")
        return server

    def order(self, server: "subprocess.Popen[str]", letters: str) -> None:
        assert server.stdin and server.stdout
        server.stdin.write(letters)
        server.stdin.flush()
        for _ in letters:
            self.assertEqual(server.stdout.readline(), "\n")

# SPDX-License-Identifier: MIT
"""Plays the scenes of tests/hosts/, each test in an empty folder."""

import json
import os
import tempfile
from pathlib import Path

from common import COMMAND, Case, Object, Result, execute

BUILD = Path.cwd()
HOST = BUILD / "tests/hosts/host"
INSTRUMENTED = "BENCHCTR_TEST_INSTRUMENTED" in os.environ


def play(*scene: object, **settings: str) -> Result:
    return execute(HOST, *scene, **variables(**settings))


def variables(**settings: str) -> dict[str, str]:
    return {f"BENCHCTR_{name.upper()}": value for name, value in settings.items()}


def dumps(path: str = "o.json") -> list[Object]:
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def by_name(dump: Object, kind: str = "counters") -> dict[str, Object]:
    return {row["name"]: row for row in dump.get(kind, [])}


class Scenes(Case):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, BUILD)
        os.chdir(folder.name)

    def merged(self, *files: str) -> Object:
        result = execute(COMMAND, "report", "--merge", "--format=json", *files)
        merged: Object = json.loads(self.succeeds(result).stdout)
        return merged

    def total(self, name: str, *files: str) -> int:
        return int(by_name(self.merged(*files))[name]["total"])

# SPDX-License-Identifier: MIT
"""What the tests of benchctr report and diff share."""

import json
import tempfile
from pathlib import Path
from typing import Any

from common import COMMAND, ENVIRONMENT, Case, Object, Result
from common import as_editors_save, counter, dump, execute

__all__ = ["COMMAND", "ENVIRONMENT", "Object", "Result"]
__all__ += ["as_editors_save", "counter", "dump", "execute"]

MAX = 2**64 - 1
EPOCH_MS = 1790000000000


def process(pid: int, seq: int, *counters: Object, start: int = 0, **more: Any) -> str:
    """Dump `seq` of a process that began at second `start`, and dumps each second."""
    fields = dict(seq=seq, pid=pid, time_ms=EPOCH_MS + 1000 * (start + seq))
    fields |= dict(elapsed_ns=seq * 10**9, interval_ns=10**9)
    name = dict(process=f"p{pid}at{start}") if pid else {}
    return dump(*counters, **(fields | name | more))


def run(*counters: Object, **more: Any) -> str:
    return process(0, 1, *counters, reason="exit", **more)


def event(name: str, total: int | None, status: str = "ok") -> Object:
    if total is None:
        return dict(name=name, status="unavailable", why="no PMU")
    return dict(name=name, status=status, total=total, delta=total)


def gauge(name: str, value: int) -> Object:
    return dict(group="g", name=name, value=value)


def report(data: str, *flags: str | Path) -> Result:
    return execute(COMMAND, "report", *flags, "-", data=data)


def objects(text: str) -> list[Object]:
    return [json.loads(line) for line in text.split("\n") if line]


class FileCase(Case):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def convert(self, data: str, to: str, *flags: str) -> str:
        return self.succeeds(report(data, "--format", to, *flags)).stdout

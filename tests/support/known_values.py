# SPDX-License-Identifier: MIT
"""Real dumps of known values, from tests/format/values_host.c."""

import math
import random
import tempfile
from pathlib import Path

from common import execute

HOST = Path.cwd() / "tests/format/values_host"
QUANTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}


def around(middle: float, n: int, seed: int = 1) -> list[int]:
    generator = random.Random(seed)
    return [int(middle * generator.lognormvariate(0, 0.2)) for _ in range(n)]


def adding(values: list[int], verb: str = "pause") -> str:
    return "".join(f"{verb} {value} 1\n" for value in values)


def truth(values: list[int]) -> dict[str, float]:
    ranked = sorted(values)
    return {"mean": sum(values) / len(values)} | {
        name: ranked[math.ceil(round(q * len(values), 6)) - 1]
        for name, q in QUANTILES.items()
    }


def dumps_of(*inputs: str, name: str = "dumps.json", **variables: str) -> str:
    """The one file that a process for each input leaves."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        for data in inputs:
            result = execute(HOST, data=data, BENCHCTR_OUTPUT=str(path), **variables)
            assert result.returncode == 0, result.stderr
        return path.read_text()

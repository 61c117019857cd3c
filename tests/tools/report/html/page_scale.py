# SPDX-License-Identifier: MIT
"""Measures the HTML report on huge inputs. Run it from the build directory.

It is not a test: it takes minutes, GNU time, and 1 GB in the temporary folder.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from pages import COMMAND, ENVIRONMENT, as_lines, counter, data_in, dump, function
from pages import past_every_limit, profile


def long_run(size: int) -> Iterator[bytes]:
    seq = 0
    while size > 0:
        seq += 1
        counters = (counter(f"g{i % 9}/name_{i}", seq * i, i) for i in range(1000))
        line = as_lines(dump(seq, *counters))
        size -= len(line)
        yield line


def many_counters() -> Iterator[bytes]:
    yield as_lines(dump(1, *(counter(f"g{i % 99}/n{i}", i) for i in range(10**6))))


def long_names() -> Iterator[bytes]:
    names = (f"g/{i}".ljust(2 + 4095, "<") for i in range(10_000))
    yield as_lines(
        *past_every_limit(4095), dump(1, *(counter(n, 1) for n in names), pid=8)
    )


def huge_profile() -> Iterator[bytes]:
    yield as_lines(profile(*(function(f"f{i}", *range(1, 501)) for i in range(1000))))


def measure(title: str, lines: Iterator[bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.json")
        with path.open("wb") as file:
            file.writelines(lines)
        result = subprocess.run(
            ["time", "-f", "%U s of user time, %M KiB at the peak"]
            + [str(COMMAND), "report", "--format=html", str(path)],
            capture_output=True,
            env=ENVIRONMENT,
            check=True,
        )
        data = data_in(result.stdout)
        steps = sum(len(row.get("steps", [])) for row in data["counters"]["rows"])
        print(
            f"{title}: {path.stat().st_size:,} bytes in, {len(result.stdout):,} out;",
            f"{steps:,} steps,",
            f"{data['counters']['hidden']:,} counters hidden;",
            result.stderr.decode().strip(),
            flush=True,
        )


if __name__ == "__main__":
    measure("1,000 counters, 10 MB", long_run(10**7))
    measure("1,000 counters, 1 GB", long_run(10**9))
    measure("1,000,000 counters", many_counters())
    measure("names of 4,095 bytes", long_names())
    measure("a profile of 500,000 blocks", huge_profile())

#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The time and memory of benchctr model on a log, and on one ten times as long.

Run it from the build directory.
"""

import subprocess
import tempfile
import time
from pathlib import Path

TABLES = ["__aobj", "__awrd", "__cobj", "__cwrd", "__pobj", "__pwrd"]
RECORD = (
    "__gcbegin 0 1 1\n__pause_length 90000\n__cgc_forward 20000\n__cgc_deref 30000\n"
    + "".join(key + "\t1000" * 18 + "\t18000\n" for key in TABLES)
)
COMMAND = "tools/benchctr model gc --from gclog --format csv".split()


def measure(log: Path, records: int) -> tuple[float, int]:
    """Seconds, and the peak in KiB. Standard input stays open to read that."""
    start = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as model, subprocess.Popen(["cat", log], stdout=model.stdin):
        assert model.stdout
        for _ in range(1 + records):
            model.stdout.readline()
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{model.pid}/status").read_text()
        model.communicate()
    return seconds, int(status.split("VmHWM:")[1].split()[0])


def main() -> None:
    results = []
    print("   records   log (MB)   time (s)   peak (KiB)")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "gc.log")
        for records in 5000, 50000:
            size = log.write_text(RECORD * records) / 1e6
            seconds, peak = min(measure(log, records) for _ in range(3))
            print(f"{records:10} {size:10.1f} {seconds:10.2f} {peak:12}")
            results.append((seconds, peak))
    time_ratio, peak_ratio = (long / short for short, long in zip(*results))
    print(f"{'ratio':>10} {10:10.1f} {time_ratio:10.2f} {peak_ratio:12.2f}")


if __name__ == "__main__":
    main()

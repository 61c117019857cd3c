# SPDX-License-Identifier: MIT
"""What the tests of benchctr report share. They run from the build directory."""

import json
import subprocess
from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import Any, Iterable, Sequence

from common import COMMAND, ENVIRONMENT, Object

MAX = 2**64 - 1
START_MS = 1_790_000_000_000
HOSTILE = [
    "<script>window.hacked = 1</script>",
    "</script><img src=x onerror='window.hacked = 1'>",
    '<!--<script> "quoted" \\ &amp; @DATA@ \u2028 é',
]


def counter(path: str, total: int, delta: int | None = None, **more: Any) -> Object:
    group, name = path.split("/", 1)
    delta = total if delta is None else delta
    return {"group": group, "name": name, "total": total, "delta": delta} | more


def cell(path: str, kind: str, label: str, key: int, total: int) -> Object:
    return counter(path, total, cell=kind, label=label, key=key)


def distribution(path: str, counts: dict[int, int], bits: int = 5) -> list[Object]:
    """The rows for so many of each value. With 0 bits, those of a histogram."""
    buckets: Counter[tuple[int, int]] = Counter()
    for value, n in counts.items():
        width = 1 << max(value.bit_length() - 1 - bits, 0)
        low = value // width * width
        buckets[low, low + width - 1] += n
    kind = "distribution" if bits else "histogram"
    return [
        *(cell(path, kind, f"{a}..{b}", a, n) for (a, b), n in buckets.items()),
        counter(path, 0, sum=sum(v * n for v, n in counts.items()) & MAX),
    ]


def scope(path: str, id: int, *counters: Object, **more: Any) -> Object:
    group, name = path.split("/", 1)
    return {"group": group, "name": name, "id": id, "counters": counters} | more


def block(label: str, total: int, line: int, **more: Any) -> Object:
    return counter("jit/blocks", total, label=label, line=line, **more)


def dump(
    seq: int,
    *counters: Object,
    ns: int = 10**9,
    start_ms: int = START_MS,
    **more: Any,
) -> Object:
    """Dump number `seq` of a process that writes one every `ns`."""
    return {
        "schema": 1,
        "seq": seq,
        "reason": "interval",
        "pid": 7,
        "process": f"p{more.get('pid', 7)}at{start_ms}",
        "time_ms": start_ms + seq * ns // 10**6,
        "elapsed_ns": seq * ns,
        "interval_ns": ns,
        "counters": [row for row in counters if "sum" not in row],
        "distributions": [row for row in counters if "sum" in row],
    } | more


def at_rates(rates: Iterable[int], path: str = "g/a", **more: Any) -> list[Object]:
    """A process that counts so much in each second."""
    deltas = list(rates)
    return [
        dump(i + 1, counter(path, total, deltas[i]), **more)
        for i, total in enumerate(accumulate(deltas))
    ]


def function(name: str, *counts: int, target: str = "callee") -> Object:
    """A chain of blocks of two instructions each, with one indirect call."""
    pcs = range(0, 2 * len(counts), 2)
    targets = [{"name": target, "count": 3, "probability": 0.75}]
    return {
        "name": name,
        "entries": counts[0],
        "blocks": [
            {"pc": pc, "count": n, "frequency": n / counts[0], "instructions": 2}
            for pc, n in zip(pcs, counts)
        ],
        "edges": [{"from": pc, "to": pc + 2, "probability": 1} for pc in pcs[:-1]],
        "calls": [{"pc": 1, "count": 4, "unrecorded": 1, "targets": targets}],
    }


def profile(*functions: Object, **more: Any) -> Object:
    fields = {"schema": 1, "program": "p.c", "mode": "edges", "runs": 1}
    return fields | {"estimate": False, "functions": functions} | more


def as_lines(*objects: Object) -> bytes:
    return "".join(json.dumps(one) + "\n" for one in objects).encode()


def report(*arguments: str | Path, data: bytes) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [COMMAND, "report", "--format=html", *arguments],
        input=data,
        capture_output=True,
        env=ENVIRONMENT,
        timeout=300,
    )


def page_of(*objects: Object, flags: Sequence[str] = ()) -> bytes:
    result = report(*flags, "-", data=as_lines(*objects))
    assert result.returncode == 0, result.stderr
    return result.stdout


def data_in(page: bytes) -> Any:
    return json.loads(page.split(b'id="data">')[1].split(b"</script>")[0])


def past_every_limit(length: int) -> list[Object]:
    """Input that fills each list, with names of the letter that grows most."""
    names = [f"{i:03}".ljust(length, "<") for i in range(80)]
    counters = [counter(f"{name[:255]}/{name}", 5) for name in names] + [
        cell(f"{name[:255]}/{name[:-1]}{kind[0]}", kind, name, 1, 9)
        for name in names[:20]
        for kind in ("family", "histogram", "type_profile")
    ]
    gauges = [{"group": name[:255], "name": name, "value": 1} for name in names[:20]]
    events = [{"name": n[:200], "status": "unavailable", "why": n} for n in names[:20]]
    notes = [{"name": name[:255], "text": name} for name in names[:20]]
    functions = [function(name * 2, 1, 2, target=name * 2) for name in names[:5]]
    rows = [counter(f"jit/{n}", 1, label=n, line=1, file=n) for n in names[:30]]
    scopes = [scope(f"jit/{n}", i + 1, *rows) for i, n in enumerate(names[:3])]
    run: Object = {
        "pid": 0,
        "reason": "exit",
        "notes": [{"name": "command", "text": names[0]}],
    }
    return [
        *(dump(1, **run, process=f"run{i}") for i in range(4)),
        dump(1, scopes=scopes, pid=6),
        *(dump(1, reason="window", window=name[:255]) for name in names),
        dump(1, *counters, gauges=gauges, events=events, notes=notes),
        *[profile(*functions, program=names[0] * 2)] * 5,
    ]

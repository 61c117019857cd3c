# SPDX-License-Identifier: MIT
"""Records this version in releases/. Run it from a whole build, made with -g."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import abi
import constants
import programs
from built import COMMAND
from outputs import FROM_DUMPS, as_prometheus, run_program
from product import BUILD, HERE, SOURCE, VERSION, benchctr, configured, flags, output

MAX = 2**64 - 1

# For tests/format/formats_host.
SCRIPT = f"""\
add|gc|copied_words|120
emit|gc|copied_words|3
add|gc|never|0
add|limits|largest|{MAX}
add|limits|round|{10**18}
add|=1+1|a, "b"; c\\d|5
add|'quoted|<script>é字</script>|6
thread|gc|copied_words|7|worker "1"
cell|gc|copied|9|cons
cell|vm|loads|4|[I, =x
sample|gc|sizes|0
sample|gc|sizes|6
sample|gc|sizes|{MAX}
key|vm|receivers|0
key|vm|receivers|{MAX}
key|vm|receivers|77
gauge|gc|heap|4096
gauge|limits|lowest|{2**63}
dump
begin|minor gc
add|gc|copied_words|30
cell|gc|copied|2|cons
end
add|gc|copied_words|1
""".replace(
    "|", "\t"
)


def rare_dumps() -> str:
    """What few machines give on demand. The library's writers still write it."""
    counts = dict(total=900, delta=300)
    events = [
        dict(name="cycles:u", status="ok", **counts),
        dict(name="branches", status="scaled", why="it took turns", **counts),
        dict(name="cache-misses", status="partial", why="one core", **counts),
        dict(name="ref-cycles", status="unavailable", why="no PMU, it says"),
    ]
    low = {"group": "gc", "name": "unattached", **counts, "inexact": True}
    threads = [
        {"tid": 8, "name": "main", "events": events},
        {"tid": 9, "name": "idle"},
        {"tid": 0, "name": "(unattached)", "counters": [low]},
    ]
    full = {"counters": [low], "events": events, "threads": threads, "refused": 2}
    empty: dict[str, object] = {"counters": []}
    dumps = ("interval", empty), ("signal", full), ("exit", full)
    return "".join(
        json.dumps(
            {"schema": 1, "seq": seq, "reason": reason, "pid": 8, "process": "rare"}
            | {"time_ms": 1790000000000 + 1000 * seq, "elapsed_ns": seq * 10**9}
            | {"interval_ns": 10**9}
            | fields
        )
        + "\n"
        for seq, (reason, fields) in enumerate(dumps, 1)
    )


def record_interface(folder: Path) -> None:
    for library in abi.LIBRARIES:
        abi.write(abi.describe(library), folder / f"{library}.abi")
    values = constants.evaluate(constants.list_all())
    (folder / "constants.txt").write_text("\n".join(values) + "\n")
    (folder / "flags.txt").write_text("\n".join(flags()) + "\n")
    (folder / "variables.txt").write_text("\n".join(constants.variables()) + "\n")
    programs.keep(SOURCE, folder)
    (folder / "programs.txt").write_text("\n".join(programs.run_kept(folder)) + "\n")


def record_program(folder: Path) -> None:
    output(
        *configured("CLANG"),
        *("-O2", "-target", "bpfel", "-ffreestanding", "-fstack-size-section"),
        *(f"-I{SOURCE}/include", "-c", "-o", folder / "program.bpf", "program.c"),
        folder=HERE,
    )
    for name, text in run_program(folder, "--profile-output=profile.json").items():
        (folder / name).write_text(text)


def record_dumps(folder: Path) -> None:
    live = folder / "live"
    output(BUILD / "tests/format/formats_host", "json", live, data=SCRIPT)
    with open(live, "a", encoding="utf-8") as file:
        file.write(run_program(folder, "--events=task-clock")["program.json"])
        file.write(rare_dumps())

    repeats = ""
    for count in 100, 110:
        data = f"add\tgc\tcopied_words\t{count}\nadd\tgc\tgone\t1\n"
        output(BUILD / "tests/format/formats_host", "json", folder / "once", data=data)
        repeats += benchctr(folder, *FROM_DUMPS["merged.json"].split(), "once")
        (folder / "once").unlink()
    (folder / "repeats.json").write_text(repeats)

    shutil.copy(HERE / "all.model", folder)
    for name, command in FROM_DUMPS.items():
        (folder / name).write_bytes(benchctr(folder, *command.split(), live).encode())
    as_dumped = live.read_text().removesuffix(rare_dumps())
    assert (folder / "dumps.json").read_text().startswith(as_dumped)
    live.unlink()
    (folder / "dumps.prom").write_text(as_prometheus(folder))


def record_details(folder: Path) -> None:
    """What dumps hold besides counts."""
    stat = "stat", "-o", folder / "with_distributions.json", "--"
    output(COMMAND, *stat, "examples/gc/gc", "1", "2000")
    scopes = run_program(folder, "--profile-output=profile.json")["program.json"]
    (folder / "with_scopes.json").write_text(scopes)
    for dumps in list(folder.glob("with_*.json")):
        text = benchctr(folder, "report", "--format=csv", dumps)
        dumps.with_suffix(".csv").write_bytes(text.encode())


def main() -> None:
    release = HERE / "releases" / VERSION
    if release.exists():
        sys.exit(f"{release} exists. Only if it is not yet released, remove it first.")
    output("make", "all", "tests/format/formats_host", "tests/tools/read/rewrite")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, VERSION)
        folder.mkdir()
        record_interface(folder)
        record_program(folder)
        record_dumps(folder)
        record_details(folder)
        shutil.copytree(folder, release)


main()

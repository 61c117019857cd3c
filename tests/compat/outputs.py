# SPDX-License-Identifier: MIT
"""The files that a release makes from its other files, and how."""

import shutil
import tempfile
from pathlib import Path

from product import BUILD, benchctr, output

# Each is a command, which a file of dumps in either format ends.
FROM_DUMPS = {
    "dumps.json": "report --format=json",
    "dumps.csv": "report --format=csv",
    "merged.prom": "report --format=prometheus",
    "dumps.graal": "report --format=graal",
    "merged.json": "report --format=json --merge",
    "diff.json": "diff --format=json repeats.json",
    "diff.csv": "diff --format=csv repeats.json",
    "model.json": "model --format=json all.model",
    "model.csv": "model --format=csv --shares all.model",
}


def as_prometheus(release: Path) -> str:
    """Dump by dump, as dumpers write it. report would merge them first."""
    data = (release / "dumps.json").read_text()
    return output(BUILD / "tests/tools/read/rewrite", "prometheus", data=data)


def run_program(release: Path, *flags: str) -> dict[str, str]:
    """Its result, and the files that it wrote."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(release / "program.bpf", folder)
        flags = "--mem-size=100", "--output=program.json", *flags
        result = benchctr(folder, "run", *flags, "program.bpf")
        (folder / "program.bpf").unlink()
        return {"program.txt": result} | {
            p.name: p.read_text() for p in folder.iterdir()
        }

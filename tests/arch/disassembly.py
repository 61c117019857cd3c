#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""binutils reads back what the encoders and the emitter wrote.

Each encoder's output must disassemble to the intended instruction. Each stub
form must be the one on its target's manual page, which pins its length, and
have the instruction boundaries that the emitter reported. With --print, it
writes the forms for that page instead.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
TARGETS = {
    "x86_64": ("x86-64.md", ["-m", "i386:x86-64", "-M", "intel"]),
    "sparc64": ("sparc.md", ["-m", "sparc:v9", "-EB"]),
    "aarch64": ("aarch64.md", ["-m", "aarch64"]),
}
SKIPPED = 77


def listing(target: str, what: str) -> list[list[str]]:
    text = subprocess.check_output(["tests/arch/listing", target, what], text=True)
    return [line.split("\t") for line in text.splitlines()]


def disassemble(target: str, code: bytes) -> dict[int, str]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        command = [f"{target}-linux-gnu-objdump", "-D", "-z", "-b", "binary"]
        command += ["--no-show-raw-insn", *TARGETS[target][1], file.name]
        text = subprocess.check_output(command, text=True)
    return {
        int(offset, 16): " ".join(re.split(r"\s+(?://|!\s)", insn)[0].split())
        for offset, insn in re.findall(r"^ *([0-9a-f]+):\t(.*)$", text, re.M)
    }


def normal(insn: str) -> str:
    """One spelling for each number, and none for a displacement of zero."""

    def signed(number: re.Match[str]) -> str:
        value = int(number[0].replace(" ", ""), 0)
        return f"{(value + 2**63) % 2**64 - 2**63:+d}"

    insn = re.sub(r"([-+] ?)?\b(0x[0-9a-f]+|\d+)\b", signed, insn)
    return re.sub(r"(\+ ?\+|,#\+|\+)0\]", "]", insn.replace(" ", "")).replace("++", "+")


def check_encoders(target: str) -> list[str]:
    rows = listing(target, "encoders")
    seen = disassemble(target, bytes.fromhex("".join(row[0] for row in rows)))
    faults = [] if len(seen) == len(rows) else ["the instruction counts differ"]
    offset = 0
    for code, intended in rows:
        if normal(seen.get(offset, "")) != normal(intended):
            faults.append(f"{code} is '{seen.get(offset)}', not '{intended}'")
        offset += len(code) // 2
    print(f"{target}: {len(rows)} instructions")
    return faults


def forms(target: str) -> tuple[str, list[str]]:
    blocks, faults = [], []
    for code, title, boundaries in listing(target, "forms"):
        seen = disassemble(target, bytes.fromhex(code))
        if list(seen) != [int(offset) for offset in boundaries.split()]:
            faults.append(f"{title}: wrong boundaries {boundaries}")
        lines = [f"{title}: {len(code) // 2} bytes", *seen.values()]
        blocks.append("\n    ".join(lines) + "\n")
    return "```\n" + "\n".join(blocks) + "```\n", faults


def check(target: str) -> list[str]:
    page = SOURCE / "docs/dev" / TARGETS[target][0]
    text, faults = forms(target)
    if text not in page.read_text():
        faults.append(f"{page.name} does not show these forms:\n{text}")
    return faults + check_encoders(target)


def main() -> int:
    if sys.argv[1:2] == ["--print"]:
        print(forms(sys.argv[2])[0], end="")
        return 0
    targets = [name for name in TARGETS if shutil.which(f"{name}-linux-gnu-objdump")]
    for name in TARGETS.keys() - targets:
        print(f"SKIP {name}: {name}-linux-gnu-objdump is not installed")
        if os.environ.get("BENCHCTR_TEST_ALL"):
            return 1
    faults = [fault for target in targets for fault in check(target)]
    print(*faults[:20], sep="\n")
    return 1 if faults else 0 if targets else SKIPPED


if __name__ == "__main__":
    sys.exit(main())

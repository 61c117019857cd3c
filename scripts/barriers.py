#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""barriers.py FILE...: fails if an operation that orders memory has no partner.

The comment above one says "pairs with f()". Some f() must then hold the other
half: an acquire for a release or the reverse, on the same object or as a fence.
"Itself" needs both halves below the comment. The kernel, readers outside the
process, and code that is emitted or inlined into hosts, are taken on trust.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

REACH = 10  # the most lines from a comment's end to its operation
ACQUIRE, RELEASE = 1, 2

ARGUMENTS = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
COMMENT = re.compile(r"/\*.*?\*/", re.S)
FUNCTION = re.compile(rf"(\w+)\({ARGUMENTS}\)\n\{{\n.*?^\}}", re.S | re.M)
OPERATION = re.compile(
    rf"\b(load_acquire|store_release|_*atomic_\w+)\((?=({ARGUMENTS}))"
)
ORDER = re.compile(
    r"(?:order_|__ATOMIC_|load_|store_)(acq_rel|acq|rele|seq|rela)", re.I
)
HALVES = dict(acq=ACQUIRE, rele=RELEASE, rela=0)


@dataclass
class Operation:
    line: int
    halves: int
    object: str | None  # None for a fence, or a parameter
    explicit: bool  # a bare atomic_*() may stand alone


def object_of(arguments: str, code: str) -> str | None:
    """The last name in the address, or in that which a pointer was given."""
    given = re.search(rf"\*{re.escape(arguments.split(',')[0])} = (&[^;]*)", code)
    name = re.match(r"&[^,]*?(\w+)(\[[^,]*\])?(,|$)", given[1] if given else arguments)
    return name[1] if name else None


def operations(code: str) -> Iterator[Operation]:
    for found in OPERATION.finditer(code):
        name, arguments = found.groups()
        order = ORDER.search(name + arguments)
        halves = HALVES.get(order[1].lower() if order else "", ACQUIRE | RELEASE)
        if "load" in name:
            halves &= ACQUIRE
        line = 1 + code.count("\n", 0, found.start())
        if halves:
            yield Operation(line, halves, object_of(arguments, code), bool(order))


def are_partners(a: Operation, b: Operation) -> bool:
    opposite = any(a.halves & x and b.halves & ~x for x in (ACQUIRE, RELEASE))
    return opposite and (a.object == b.object or not a.object or not b.object)


def without_comments(text: str) -> str:
    return COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def claims(text: str) -> Iterator[tuple[int, str]]:
    """The last line of each comment that names a partner, and what it names."""
    for comment in COMMENT.finditer(text):
        words = " ".join(comment[0].replace("*", " ").split())
        if claim := re.search(r"[Pp]airs with (.*)", words):
            yield text.count("\n", 0, comment.end()) + 1, claim[1]


def faults_in(text: str, functions: dict[str, list[Operation]]) -> Iterator[str]:
    unclaimed = everything = list(operations(without_comments(text)))
    for line, claim in claims(text):
        ours = [op for op in everything if 0 < op.line - line <= REACH]
        unclaimed = [op for op in unclaimed if op not in ours]
        partners = {name: functions[name] for name in re.findall(r"(\w+)\(\)", claim)}
        if "itself" in claim:
            partners["itself"] = ours
        if not partners and not re.search("kernel|outside|emitted|inlined", claim):
            yield f"{line}: names no function as its partner"
        for name, theirs in partners.items():
            if not any(are_partners(a, b) for a in ours for b in theirs):
                yield f"{line}: {name} does not hold the other half"
    yield from (f"{op.line}: names no partner" for op in unclaimed if op.explicit)


def main() -> None:
    texts = {name: Path(name).read_text() for name in sys.argv[1:]}
    functions: dict[str, list[Operation]] = defaultdict(list)
    for text in texts.values():
        for function in FUNCTION.finditer(without_comments(text)):
            functions[function[1]].extend(operations(function[0]))
    faults = [
        f"{name}:{fault}"
        for name, text in texts.items()
        for fault in faults_in(text, functions)
    ]
    sys.exit("\n".join(faults) or None)


main()

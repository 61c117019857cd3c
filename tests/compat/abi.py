# SPDX-License-Identifier: MIT
"""Describes a library's public ABI with abidw, and compares two with abidiff."""

import copy
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from product import BUILD, HEADERS, output

LIBRARIES = "libbenchctr", "libbenchctr-jit", "libbenchctr-llvm"

# Besides those that start with `size`, only these may grow: the library hands
# them out one at a time, and never reads one that a program made.
HANDED_OUT = re.compile(
    r"bctr_(loop|placed_poll|probe|program_info|polled_edge"
    r"|profile_(info|function|block|edge|call|target))"
)
OFFSET = "layout-offset-in-bits"


def hide_private_structs(items: list[Element]) -> None:
    """abidw goes by a header's name, and a private one may have a public one's."""
    headers = "".join(path.read_text() for path in HEADERS)
    public = re.findall(r"^struct (\w+) {", headers, re.M)
    for item in items:
        if item.tag == "class-decl" and item.get("name") not in public:
            del item[:]
            item.attrib.pop("size-in-bits", None)
            item.set("is-declaration-only", "yes")


def with_their_types(symbols: list[Element], items: list[Element]) -> list[Element]:
    by_id = {item.get("id"): item for item in items if item.get("id")}
    found = list(symbols)
    for item in found:
        for part in item.iter():
            if part.get("type-id") in by_id:
                found.append(by_id.pop(part.get("type-id")))
    return found


def describe(library: str) -> Element:
    """As one unit in order of name, so that no source file or path shows."""
    flags = "corpus-path", "comp-dir-path", "show-locs", "architecture", "elf-needed"
    corpus = ElementTree.fromstring(
        output(
            "abidw",
            *(f"--no-{flag}" for flag in (*flags, "parameter-names")),
            *("--exported-interfaces-only", "--drop-undefined-syms"),
            *("--type-id-style", "hash", BUILD / f".libs/{library}.so"),
        )
    )
    items = corpus.findall("abi-instr/*")
    symbols = [item for item in items if item.get("elf-symbol-id")]
    exported = corpus.findall("*/elf-symbol")
    assert len(symbols) == len(exported), f"build {library} with -g"
    assert all(symbol.get("version") for symbol in exported), "a symbol has no version"

    hide_private_structs(items)
    for unit in corpus.findall("abi-instr"):
        corpus.remove(unit)
    unit = Element("abi-instr", {"address-size": "64", "language": "LANG_C11"})
    unit.set("path", library)
    unit.extend(with_their_types(symbols, items))
    unit[:] = sorted(unit, key=lambda e: (e.tag, e.get("name", ""), e.get("id", "")))
    corpus.append(unit)
    for item in corpus.iter():
        for key in "visibility", "access", "declared-inline", "mangled-name":
            if item.tag != "elf-symbol":
                item.attrib.pop(key, None)
    return corpus


def write(corpus: Element, path: Path) -> None:
    ElementTree.indent(corpus, " ")
    # libabigail knows its files by how they start, quotes included.
    text = ElementTree.tostring(corpus, "unicode").replace('"', "'")
    path.write_text(text + "\n")


def structs(corpus: Element) -> dict[str, Element]:
    return {s.attrib["name"]: s for s in corpus.iter("class-decl") if len(s)}


def fields(struct: Element) -> dict[str, Element]:
    return {member[0].attrib["name"]: member for member in struct}


def undo_growth(old: Element, new: Element) -> list[str]:
    """Takes out of `new` the fields that it may add, and names those it may not."""
    name, size = old.attrib["name"], int(old.attrib["size-in-bits"])
    offsets = [int(member.attrib[OFFSET]) for member in old] + [size]
    end = max(size, int(new.attrib["size-in-bits"]))
    room = [
        range(offsets[i], offsets[i + 1])
        for i, field in enumerate(fields(old))
        if field == "reserved"
    ]
    if offsets[0] == 0 and next(iter(fields(old))) == "size":
        room.append(range(size, end))
    elif HANDED_OUT.fullmatch(name):
        room.append(range(offsets[-2] + 1, end))
    else:
        end = size
    if int(new.attrib["size-in-bits"]) == end:
        new.set("size-in-bits", str(size))

    faults = []
    if "reserved" in fields(old):
        old.remove(fields(old)["reserved"])
    for field, member in fields(new).items():
        if field in fields(old):
            continue
        if any(int(member.attrib[OFFSET]) in span for span in room):
            new.remove(member)
        else:
            faults.append(f"struct {name} has no room for the new field {field}\n")
    return faults


def late_symbols(old: Element, new: Element) -> list[str]:
    """The older library has their node too, so it would start a program, then fail."""
    then, now = (
        {(s.attrib["name"], s.attrib["version"]) for s in c.iter("elf-symbol")}
        for c in (old, new)
    )
    released = {node for _, node in then}
    return [
        f"{name} is new, so it needs a new node, not {node}\n"
        for name, node in sorted(now - then)
        if node in released
    ]


def breaks(old: Element, new: Element) -> str:
    """Empty if `new` only adds. abidiff's own rule for growth hides other changes."""
    old, new = copy.deepcopy(old), copy.deepcopy(new)
    faults = late_symbols(old, new)
    for name, struct in structs(old).items():
        if name in structs(new):
            faults += undo_growth(struct, structs(new)[name])
        else:
            faults.append(f"struct {name} is gone\n")
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "old.abi"), Path(folder, "new.abi")
        write(old, paths[0])
        write(new, paths[1])
        result = subprocess.run(
            ["abidiff", "--no-default-suppression", "--no-added-syms", *paths],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    if result.returncode:
        faults.append(f"abidiff gave {result.returncode}:\n{result.stdout}")
    return "".join(faults)

# SPDX-License-Identifier: MIT
"""Programs that were written against any release still build, link and run."""

import copy
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import abi
import constants
import programs
from product import BUILD, RELEASES, SOURCE, VERSION, benchctr, flags, need


def stored(release: Path, library: str) -> Element:
    return ElementTree.parse(release / f"{library}.abi").getroot()


def lines(release: Path, name: str) -> list[str]:
    return (release / name).read_text().splitlines()


class Releases(unittest.TestCase):
    maxDiff = None

    def test_the_version_is_one_and_is_recorded(self) -> None:
        parts = [f"BCTR_VERSION_{part}" for part in ("MAJOR", "MINOR", "PATCH")]
        values = constants.evaluate(["<benchctr/common.h>", *parts])
        numbers = [line.split()[1] for line in values[1:]]
        self.assertEqual(".".join(numbers), VERSION)
        self.assertEqual(benchctr(BUILD, "--version"), f"benchctr {VERSION}\n")
        self.assertIn(VERSION, [release.name for release in RELEASES])

    def test_the_libraries_only_add(self) -> None:
        need(shutil.which("abidiff"), "abidiff")
        for library in abi.LIBRARIES:
            today = abi.describe(library)
            for release in [r for r in RELEASES if (r / f"{library}.abi").exists()]:
                with self.subTest(release=release.name, library=library):
                    if faults := abi.breaks(stored(release, library), today):
                        self.fail(faults)

    def test_programs_count_the_same_as_built_then_and_built_again(self) -> None:
        for release in RELEASES:
            for headers in None, SOURCE / "include":
                counts = programs.run_kept(release, headers)
                self.assertEqual(counts, lines(release, "programs.txt"))

    def test_constants_keep_their_values(self) -> None:
        for release in RELEASES:
            then = lines(release, "constants.txt")
            now = constants.evaluate([line.split()[0] for line in then])
            self.assertEqual([line for line in then if line not in now], [], release)

    def test_the_command_keeps_its_flags(self) -> None:
        for release in RELEASES:
            self.assertEqual(set(lines(release, "flags.txt")) - set(flags()), set())

    def test_the_library_keeps_its_variables(self) -> None:
        today = set(constants.variables())
        for release in RELEASES:
            self.assertEqual(set(lines(release, "variables.txt")) - today, set())


class TheGuard(unittest.TestCase):
    """It must tell growth from a break, so it is shown some of each."""

    def setUp(self) -> None:
        need(shutil.which("abidiff"), "abidiff")
        self.old = stored(RELEASES[0], "libbenchctr")
        self.new = copy.deepcopy(self.old)
        self.site = abi.structs(self.new)["bctr_site"]

    def grow(self, struct: Element) -> None:
        size = struct.attrib["size-in-bits"]
        struct.append(copy.deepcopy(struct[0]))
        struct[-1].set(abi.OFFSET, size)
        struct[-1][0].set("name", "later")
        struct.set("size-in-bits", str(int(size) + 64))

    def test_growth_passes(self) -> None:
        abi.fields(self.site)["reserved"][0].set("name", "used")
        self.grow(self.site)
        self.grow(abi.structs(self.new)["bctr_loop"])
        self.assertEqual(abi.breaks(self.old, self.new), "")

    def test_a_struct_of_arrays_cannot_grow(self) -> None:
        self.grow(abi.structs(self.new)["bctr_incr"])
        self.assertIn("bctr_incr has no room", abi.breaks(self.old, self.new))

    def test_growth_does_not_hide_a_swap(self) -> None:
        self.grow(self.site)
        self.site[2][0].set("name", "flags")
        self.site[3][0].set("name", "free_regs")
        self.assertRegex(abi.breaks(self.old, self.new), "free_regs' offset changed")

    def test_a_field_cannot_be_renamed(self) -> None:
        self.site[2][0].set("name", "spare_regs")
        self.assertIn("spare_regs", abi.breaks(self.old, self.new))

    def test_a_new_function_needs_a_new_node(self) -> None:
        for parent in self.old:
            parent[:] = [item for item in parent if item.get("name") != "bctr_read"]
        self.assertRegex(abi.breaks(self.old, self.new), "^bctr_read is new")
        for symbol in self.new.findall("*/elf-symbol[@name='bctr_read']"):
            symbol.set("version", "LATER")
        for function in self.new.findall("*/function-decl[@name='bctr_read']"):
            function.set("elf-symbol-id", "bctr_read@@LATER")
        self.assertEqual(abi.breaks(self.old, self.new), "")

    def test_a_function_cannot_go(self) -> None:
        for parent in self.new:
            parent[:] = [item for item in parent if item.get("name") != "bctr_read"]
        self.assertRegex(abi.breaks(self.old, self.new), "Removed(?s:.*)bctr_read")


unittest.main()

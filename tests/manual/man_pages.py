# SPDX-License-Identifier: MIT
"""The man pages, against the libraries, the headers and the command."""

import re
import shutil
import unittest
from pathlib import Path

from built import BUILD, SOURCE, compiles, flags_in_help, need, output, subcommands

CALLS = {path.stem: path for path in (BUILD / "man3").glob("*.3")}
PAGES = [path for path in CALLS.values() if not path.read_text().startswith(".so ")]
PAGES += (SOURCE / "man").glob("*.[17]")
HEADERS = "".join(path.read_text() for path in SOURCE.glob("include/benchctr/*.h"))


def plain(page: Path) -> str:
    text = page.read_text()
    if text.startswith(".so "):
        return plain(BUILD / text.split()[1])
    return re.sub(r"\\f[BIRP]|\\[&%]", "", text).replace("\\-", "-")


def synopsis(page: Path) -> str:
    text = plain(page).split(".SH SYNOPSIS\n")[1].split(".SH ")[0]
    return re.sub(r"^\.\w+ ?", "", text, flags=re.M)


def public(pattern: str, text: str) -> set[str]:
    names = {name for name in re.findall(pattern, text, re.M) if name[-1] != "_"}
    assert names, pattern
    return names


class Calls(unittest.TestCase):
    def test_each_exported_call_is_in_the_synopsis_of_its_page(self) -> None:
        maps = "".join(path.read_text() for path in SOURCE.glob("lib/**/*.map"))
        exported = public(r"\b(bctr_\w+);", maps) | {"BCTR_COUNT"}
        self.assertEqual(exported - CALLS.keys(), set())
        for name in exported:
            self.assertRegex(synopsis(CALLS[name]), rf"\b{name}\(")

    def test_each_synopsis_agrees_with_its_own_headers(self) -> None:
        for page in set(PAGES) & set(CALLS.values()):
            with self.subTest(page.name):
                code = re.sub(r"^BCTR_.*", "", synopsis(page), flags=re.M)
                # Used before they are declared again, so the header must have them.
                names = "".join(f"(void){x};" for x in public(r"(bctr_\w+)\(", code))
                includes, _, prototypes = code.rpartition(">\n")
                compiles(f"{includes}>\nvoid use(void) {{ {names} }}\n{prototypes}")

    def test_each_type_and_constant_is_described(self) -> None:
        text = "".join(map(plain, PAGES))
        types = r"^(?:struct|enum) (bctr_\w+) \{"
        self.assertEqual(public(types, HEADERS) - public(types, text), set())
        constants = public(r"^#define (BCTR_\w+)", HEADERS) - {"BCTR_API"}
        self.assertEqual(constants - public(r"\bBCTR_\w+", text), set())

    def test_no_page_names_what_the_headers_lack(self) -> None:
        names = r"\b(?:BCTR|bctr)_\w+"
        for page in PAGES:
            body = re.sub(r"^\.TH .*", "", plain(page), flags=re.M)
            found = set(re.findall(names, body))
            self.assertEqual(found - set(re.findall(names, HEADERS)), set(), page)

    def test_references_to_calls_lead_to_pages(self) -> None:
        text = "".join(map(plain, PAGES))
        self.assertEqual(public(r"\b(bctr_\w+) ?\(3\)", text) - CALLS.keys(), set())

    def test_the_overview_lists_each_page(self) -> None:
        listed = public(r"bctr_\w+", plain(SOURCE / "man/benchctr.7"))
        self.assertEqual({p.stem for p in PAGES if p.suffix == ".3"} - listed, set())


class Command(unittest.TestCase):
    def test_each_flag_is_in_its_page(self) -> None:
        self.assertIn("--profile-output", flags_in_help("run"))
        built = filter(subcommands().get, subcommands())
        for words in map(str.split, ["", *built]):
            with self.subTest(words):
                page = plain(SOURCE / "man" / ("-".join(["benchctr"] + words) + ".1"))
                page = re.split(r"^\.SH EXAMPLE", page, flags=re.M)[0]
                missing = flags_in_help(*words) - set(re.findall(r"[\w-]+", page))
                self.assertEqual(missing, set())

    def test_the_first_page_has_each_subcommand_and_variable(self) -> None:
        page = plain(SOURCE / "man/benchctr.1")
        for name in subcommands():
            self.assertIn(f".TP\nbenchctr-{name}(1)", page)
        code = "".join(path.read_text() for path in SOURCE.glob("lib/**/*.c"))
        variables = public(r'"(BENCHCTR_\w+)"', code)
        variables |= public(r"(BENCHCTR_\w+)", (SOURCE / "docs/dumps.md").read_text())
        self.assertEqual(variables - public(r"^\.TP\n(\w+)", page), set())


class Markup(unittest.TestCase):
    def test_mandoc_has_no_objection(self) -> None:
        need(shutil.which("mandoc"), "mandoc")
        self.assertEqual(output("mandoc", "-T", "lint", *PAGES), "")


if __name__ == "__main__":
    unittest.main(verbosity=2)

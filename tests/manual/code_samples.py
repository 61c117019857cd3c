# SPDX-License-Identifier: MIT
"""Compiles the manual's C, and does what the tutorial says."""

import platform
import re
import tempfile
import unittest
from pathlib import Path

from built import BUILD, SOURCE, compiles, configured, output, subcommands

TUTORIAL = SOURCE / "docs/tutorial.md"
RECIPES = SOURCE / "docs/recipes.md"
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]
PREAMBLE = Path(__file__).resolve().with_name("preamble.h")


def blocks(page: Path, language: str) -> list[str]:
    """Each starts with a #line, so that an error names its place in the page."""
    text = page.read_text()
    return [
        f'#line {len(text[: match.start(2)].splitlines()) + 1} "{page}"\n{match[2]}'
        for match in re.finditer(rf"^( *)```{language}\n(.*?)^\1```", text, re.M | re.S)
    ]


def compile_sample(page: str, code: str) -> None:
    """A whole file must stand alone. A fragment gets its page's preamble."""
    includes = re.findall(r"^#include .*\n", code, re.M)
    has_function = re.search(r"\)\n\{$", code, re.M)
    if includes and has_function:
        return compiles(code)
    if not has_function:
        body = re.sub(r"^#include .*", "", code, flags=re.M)
        code = f"{''.join(includes)}void sample(void) {{\n{body}}}\n"
    name = page.replace("-", "_")
    compiles(code, f"-DPAGE_{name}", f"-include{PREAMBLE}", "-Wno-unused")


class Pages(unittest.TestCase):
    def test_c_blocks_compile(self) -> None:
        pages = [page for page in PAGES if page not in (TUTORIAL, RECIPES)]
        samples = [(page, code) for page in pages for code in blocks(page, "c")]
        self.assertGreater(len(samples), 10)
        for page, code in samples:
            with self.subTest(str(page)):
                compile_sample(page.stem, code)
        compiles("".join(blocks(TUTORIAL, "c")))

    def test_recipes_are_parts_of_programs(self) -> None:
        """scripts/check --all builds and runs those."""
        output(SOURCE / "scripts/recipes.py", "--check")

    def test_examples_of_calls_compile(self) -> None:
        samples = [
            (page.name.split(".")[0], code)
            for page in SOURCE.glob("man/*.3.in")
            for code in re.findall(r"EXAMPLES\n.EX\n(.*?)\.EE", page.read_text(), re.S)
        ]
        self.assertTrue(samples)
        for name, code in samples:
            with self.subTest(name):
                compile_sample(name, code)


def collatz_counts() -> set[str]:
    """The trips without the optimisation and with it, and the odd steps."""
    steps = odd = 0
    for n in range(1, 10001):
        while n != 1:
            steps, odd = steps + 1, odd + n % 2
            n = 3 * n + 1 if n % 2 else n // 2
    return {str(steps), str(steps - odd), str(odd)}


def numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", text.replace(",", "")))


class Tutorial(unittest.TestCase):
    def build(self, folder: Path) -> None:
        """The page's own cc line needs an installed copy: release.sh runs that."""
        (folder / "collatz.c").write_text("".join(blocks(TUTORIAL, "c")))
        output(
            *(BUILD / "libtool", "--tag=CC", "--mode=link"),
            *configured("CC") + configured("CFLAGS") + configured("LDFLAGS"),
            *(f"-I{SOURCE}/include", "-no-install", "-o", "collatz", "collatz.c"),
            BUILD / "libbenchctr.la",
            folder=folder,
        )

    def test_its_commands_print_the_counts_that_it_shows(self) -> None:
        if platform.machine() != "x86_64" or not subcommands()["diff"]:
            print("\nSKIP: the tutorial needs x86-64 and benchctr diff", flush=True)
            self.skipTest("it cannot run here")
        session = "".join(blocks(TUTORIAL, "console"))
        steps = re.findall(r"^\$ (?!cc )(.*)\n((?:(?!\$ |#line).*\n)*)", session, re.M)
        counts, seen = collatz_counts(), set()
        with tempfile.TemporaryDirectory() as folder:
            self.build(Path(folder))
            for command, shown in steps:
                printed = output("sh", "-c", command, folder=Path(folder))
                if shown:
                    self.assertEqual(numbers(printed) & counts, numbers(shown) & counts)
                seen |= numbers(shown) & counts
        self.assertEqual(seen, counts)


if __name__ == "__main__":
    unittest.main(verbosity=2)

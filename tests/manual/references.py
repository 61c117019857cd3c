# SPDX-License-Identifier: MIT
"""Each link, source path and man page that the docs name exists."""

import re
import unittest
from pathlib import Path

from built import BUILD, SOURCE

PAGES = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")]
FOLDERS = "arch docs examples include lib man models rust scripts tests tools".split()
PATH = rf"(?<![\w/.<-])(?:\.\./\.\./)?((?:{'|'.join(FOLDERS)})/[\w./*-]*[\w/*])"
MAKEFILE = (BUILD / "Makefile").read_text()


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and anchor of each one that is relative."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / to).resolve() if to else page, at) for to, at in found]


def anchors(page: Path) -> set[str]:
    prose = re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose.lower(), re.M)
    return {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}


def exists(path: str) -> bool:
    """As a source, or a program that make can build. NAME stands for any name."""
    pattern = re.sub(r"[A-Z]{3,}(?<!README)", "*", path)
    return any(SOURCE.glob(pattern)) or f"{path}$(EXEEXT)" in MAKEFILE


def named(pattern: str, pages: list[Path]) -> set[tuple[str, str]]:
    found = {
        (str(page.relative_to(SOURCE)), name)
        for page in pages
        for name in re.findall(pattern, page.read_text())
    }
    assert found, pattern
    return found


class References(unittest.TestCase):
    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for target, anchor in links(page):
                with self.subTest(page=str(page), target=str(target)):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_each_page_is_in_a_table_of_contents(self) -> None:
        for readme, folder in ("README.md", "docs"), ("docs/dev/README.md", "docs/dev"):
            listed = {target for target, _ in links(SOURCE / readme)}
            pages = {page.resolve() for page in (SOURCE / folder).glob("*.md")}
            self.assertEqual(pages - listed - {(SOURCE / readme).resolve()}, set())

    def test_paths_exist(self) -> None:
        # A changelog may name what has gone.
        pages = [page for page in PAGES if page.name != "CHANGELOG.md"]
        self.assertEqual({x for x in named(PATH, pages) if not exists(x[1])}, set())

    def test_files_named_without_their_folder_exist(self) -> None:
        files = {f.name for folder in FOLDERS for f in (SOURCE / folder).rglob("*")}
        files |= {"benchctr.c", "config.h"}  # generated
        names = named(r"`(\w+\.(?:[chS]|py|sh|mk))`", [*SOURCE.glob("docs/dev/*.md")])
        self.assertEqual({x for x in names if x[1] not in files}, set())

    def test_man_pages_exist(self) -> None:
        pages = [*SOURCE.glob("man/*.[17]"), *BUILD.glob("man3/*.3")]
        known = {f"{page.stem}({page.suffix[1:]})" for page in pages}
        names = named(r"\b(?:bctr_|benchctr)[\w-]*\(\d\)", PAGES)
        self.assertEqual({x for x in names if x[1] not in known}, set())


if __name__ == "__main__":
    unittest.main(verbosity=2)

# SPDX-License-Identifier: MIT
"""The scopes in a page's data, and which source it may quote."""

import os
import tempfile
import unittest
from pathlib import Path
from typing import Any

from pages import Object, as_lines, block, counter, data_in, dump, page_of
from pages import report, scope


def pairs(listing: Object, key: str) -> list[tuple[Any, Any]]:
    return [(row.get(key), row.get("total")) for row in listing["rows"]]


class Scopes(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.top / "src"
        self.folder.mkdir()

    def page(self, *scopes: Object) -> bytes:
        return page_of(dump(1, scopes=scopes), flags=[f"--source={self.folder}"])

    def test_ranks_across_a_group(self) -> None:
        page = self.page(
            scope("jit/a", 1, block("x", 5, 1), block("y", 4, 1), file="f"),
            scope("jit/b", 2, block("x", 7, 2), counter("jit/exits", 50), file="f"),
            scope("jit/(others)", 0, counter("jit/exits", 60)),
        )
        blocks, exits = data_in(page)["scopes"]["rows"]
        self.assertEqual(pairs(blocks["scopes"], "name"), [("a", "9"), ("b", "7")])
        cells = [("x", "7"), ("x", "5"), ("y", "4")]
        self.assertEqual(pairs(blocks["cells"], "label"), cells)
        lines = blocks["files"]["rows"][0]["lines"]
        self.assertEqual(pairs(lines, "line"), [(1, "9"), (2, "7")])
        ranked = [("(others)", "60"), ("b", "50")]
        self.assertEqual(pairs(exits["scopes"], "name"), ranked)

    def test_only_lines_near_counted_ones(self) -> None:
        (self.folder / "f").write_text("".join(f"L{i}\r\n" for i in range(1, 22)))
        counted = [1, 3, 10, 20, 2**32 - 1]
        rows = (block(str(n), 1, n) for n in counted)
        (blocks,) = data_in(self.page(scope("jit/a", 1, *rows, file="f")))["scopes"][
            "rows"
        ]
        lines = blocks["files"]["rows"][0]["lines"]["rows"]
        near = [*range(1, 6), *range(8, 13), *range(18, 22)]
        self.assertEqual([r.get("text") for r in lines[:-1]], [f"L{n}" for n in near])
        self.assertEqual([r["line"] for r in lines if "total" in r], counted)

    def test_only_plain_text_in_the_named_folder(self) -> None:
        texts = {name: "" for name in ("out", "src2/f", "src/.env", "src/.ssh/key")}
        texts |= {"src/ok": "", "src/binary": "\0", "src/large": "x" * 4_000_000}
        for name, more in texts.items():
            (self.top / name).parent.mkdir(exist_ok=True)
            (self.top / name).write_text("PRIVATE\n" + more)
        (self.folder / "link").symlink_to("../out")
        (self.folder / "shown").symlink_to(".env")
        (self.folder / "up").symlink_to("..")
        os.mkfifo(self.folder / "fifo")
        names = [str(self.top / name) for name in texts]
        for name in names + ["ok", "../out", "link", "shown", "up/out", "fifo", "."]:
            one = scope("jit/a", 1, block("x", 1, 1), file=name)
            self.assertEqual(b"PRIVATE" in self.page(one), name.endswith("ok"), name)

    def test_nothing_is_quoted_unasked(self) -> None:
        one = scope("jit/a", 1, block("x", 1, 1), file="Makefile")
        first = Path("Makefile").read_bytes().split(b"\n")[0]
        self.assertIn(first, page_of(dump(1, scopes=[one]), flags=["--source=."]))
        self.assertNotIn(first, page_of(dump(1, scopes=[one])))

    def test_a_bad_folder(self) -> None:
        for folder in "Makefile", "", self.top / "missing":
            result = report(f"--source={folder}", "-", data=as_lines(dump(1)))
            self.assertEqual(result.returncode, 1)
            self.assertIn(b"--source", result.stderr)

    def test_the_page_s_bound(self) -> None:
        (self.folder / "f").write_text(("<" * 3000 + "\n") * 300)
        long = "<" * 4000
        rows = [
            counter(f"jit/{n}{long}", 1, label=f"{i}{long}", line=i + 1, file="f")
            for n in range(5)
            for i in range(30)
        ]
        scopes = [scope(f"jit/{i}{long}", i, *rows[i::9]) for i in range(1, 20)]
        page = self.page(*scopes)
        self.assertGreater(data_in(page)["scopes"]["hidden"], 0)
        self.assertLess(len(page) - len(self.page()), 500_000)


if __name__ == "__main__":
    unittest.main()

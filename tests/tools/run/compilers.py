#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""What each clang makes of C: its frames, conventions, copies and flags."""

import os
import shutil
import sys
import unittest

from common import execute
from run_command import CLANGS, RETURN_42, SKIPPED, SOURCE, Case, needs_clang, run

NEWEST = os.environ.get("CLANG_NEWEST")
EVERY_CLANG = CLANGS + [NEWEST] * bool(NEWEST)

needs_newest = unittest.skipUnless(NEWEST, "CLANG_NEWEST is not set")

APART = "__attribute__((noinline))"

SUM = f"""
{APART} uint64_t sum(uint64_t *terms, uint64_t n)
{{
    volatile uint64_t own[32];
    uint64_t total = 0;

    for (int i = 0; i < 32; i++)
        own[i] = 0;
    while (n--)
        total += terms[n];
    return total + own[total % 32];
}}"""

# These copy fields that are not set, so clang reads registers that hold nothing.
PARTLY_SET = f"""
struct pair {{ uint64_t a, b; }};
volatile uint64_t seen;
volatile struct pair shown;

{APART} void note(void) {{ seen++; }}

#if __clang_major__ >= 23
{APART}
#endif
static struct pair half(uint64_t n) {{ struct pair p; p.a = n; return p; }}

{APART} void show(uint64_t n)
{{
    struct pair p;

    p.a = n;
    note();
    shown.b = p.b;
    shown.a = p.a;
}}

{APART} void keep(struct pair *to, uint64_t n)
{{
    if (n > 1) {{
        struct pair p;

        if (n & 1)
            note();
        else
            p.b = seen / n;
        __builtin_memcpy(&to->b, &p.b, 8);
    }} else {{
        note();
    }}
    seen = 2;
}}"""

POINTERS = f"""
static uint64_t only_listed(uint64_t n) {{ return n * 3; }}
static {APART} uint64_t also_called(uint64_t n) {{ return n + 100; }}
static uint64_t (*volatile table[])(uint64_t) = {{ only_listed, also_called }};"""

HOP = f"""
{APART} uint64_t hop(uint64_t n)
{{
    static void *volatile labels[] = {{ &&add, &&square }};

    goto *labels[n % 2];
add:
    return n + 7;
square:
    return n * n;
}}"""

COPIES = """
struct words { uint64_t at[600]; };
struct text { char at[129]; };
struct words first, second;
struct text one, other;
const char *decoy = "void @llvm.memcpy.p0.p0.i64(, i64 999, i1 false)";

__attribute__((noinline)) void copy(uint64_t n)
{
    second = first;
    other = one;
    first = (struct words){ .at[1] = 3 };
    __builtin_memmove(second.at + 1, second.at, 599 * 8);
    __builtin_memset(one.at, 200, n);
    __builtin_memcpy(one.at + 64, other.at + 113, 16);
}"""


class Compiled(Case):
    def plain(self, clang, source, *flags):
        """An object that clang made with no flags of ours."""
        path = self.folder / "program.o"
        flags += ("-target", "bpf", "-ffreestanding", f"-I{SOURCE}/include")
        result = execute(clang, "-O2", *flags, "-c", source, "-o", path)
        self.assertEqual(result.returncode, 0, result)
        return path


@needs_clang
class Frames(Compiled):
    def test_an_array_that_is_filled_downwards(self):
        for clang in EVERY_CLANG:
            for n in (200, 4000):
                body = f"""
                    uint64_t stack[{n}], *top = stack + {n};
                    for (uint64_t i = 1; i <= len; i++)
                        *--top = i;
                    return sum(top, len);"""
                with self.subTest(clang, n=n):
                    program = self.plain(clang, self.c(body, SUM))
                    self.prints(run("--mem-size", n, program), n * (n + 1) // 2)

    @unittest.skipUnless("clang-19" in CLANGS, "clang 19 is missing")
    def test_it_may_lie_below_what_the_code_names(self):
        body = """
            uint64_t stack[3000], *top = stack + 2000;
            for (uint64_t i = 1; i <= len; i++)
                *--top = i;
            return sum(top, len);"""
        flags = "-mllvm", "-bpf-stack-size=32768"
        program = self.plain("clang-19", self.c(body, SUM), *flags)
        self.prints(run("--mem-size", 2000, program), 2001000)

    def test_recursion_goes_as_deep_as_with_small_frames(self):
        down = f"""{APART} uint64_t down(volatile uint64_t *above)
            {{
                volatile uint64_t left = *above - 1;
                return left ? down(&left) + *above - left : 1;
            }}"""
        program = self.plain(CLANGS[0], self.c("return down(&len);", down))
        self.prints(run("--mem-size", 14000, program), 14000)
        self.fails(run("--mem-size", 15000, program), 1, "out of stack")


@needs_clang
class Conventions(Compiled):
    def assembled(self, code):
        callee = ["r0 = 1", "r1 = 2", "r2 = 3", "r3 = 4", "exit"]
        lines = [".globl entry", ".type entry, @function", "entry:"]
        lines += code.split("; ") + ["exit", "callee:"] + callee + [""]
        return self.plain(CLANGS[0], self.file("program.s", "\n".join(lines)))

    def test_a_use_of_an_undefined_register_is_refused(self):
        for code, at, register in (
            ("call callee; r0 += r3", 1, 3),
            ("call callee; r0 = r1", 1, 1),
            ("call callee; w0 = w5", 1, 5),
            ("call 5; r0 += r2", 1, 2),
            ("r6 = r1; call 5; *(u64 *)(r6 + 0) = r2", 2, 2),
            ("call callee; r0 = *(u64 *)(r1 + 0)", 1, 1),
            ("call callee; r6 = r4; call 5; r0 += r6", 3, 6),
            ("call callee; if r0 == 0 goto +1; r0 = 2; if r4 > 1 goto +0", 3, 4),
            ("call callee; r0 += r3; goto +0; r0 += 1", 1, 3),
            ("r0 += 1", 0, 0),
            ("r0 = r9", 0, 9),
        ):
            with self.subTest(code):
                message = f"instruction {at}, in entry: it reads r{register},"
                self.fails(run(self.assembled(code)), 1, message)

    def test_what_clang_does_with_unset_values_is_not(self):
        for code in (
            "call callee; r0 = r2",
            "call callee; *(u64 *)(r10 - 8) = r4; r6 = r5; r0 = 3",
            "r6 = r10; call callee; *(u64 *)(r6 - 8) = r1; r0 = 3",
            "r0 = 3; if r2 != 0 goto +1; r6 = 1; r0 *= r6",
            "r0 = 3; if r2 == 0 goto +2; r0 |= r6; exit; r6 = 0; r0 |= r6",
            "call callee; r6 -= r1; goto +0; r0 = 3",
        ):
            with self.subTest(code):
                self.prints(run(self.assembled(code)), 3)

    def test_partly_set_structs_at_each_level(self):
        body = """
            struct pair q = half(len);
            show(len);
            keep(&q, len);
            shown.b = q.a;
            return len + shown.a + shown.b;"""
        for clang in EVERY_CLANG:
            for level in ("-O1", "-O3", "-Oz"):
                with self.subTest(clang, level=level):
                    program = self.plain(clang, self.c(body, PARTLY_SET), level)
                    self.prints(run("--mem-size", 5, program), 15)

    @needs_newest
    def test_128_bits_are_returned(self):
        wide = f"{APART} __int128 up(uint64_t n) {{ return (__int128)n << 62; }}"
        program = self.c("return (up(len) + up(len + 2)) >> 64;", wide)
        self.prints(run("--mem-size", 15, program, CLANG=NEWEST), 8)

    @needs_newest
    def test_the_listing_tells_a_trap_from_a_return(self):
        program = self.c("if (len == 1) __builtin_trap(); return len;")
        for size, shown, other in ((1, "trap", "return"), (2, "return", "trap")):
            flags = "--mem-size", size, "--profile", "edges"
            listing = run(*flags, program, CLANG=NEWEST).stderr
            self.assertIn(f"ends in a {shown}", listing)
            self.assertNotIn(f"ends in a {other}", listing)

    @needs_newest
    def test_a_sixth_argument_is_refused(self):
        names = ", ".join(f"long {name}" for name in "abcdef")
        six = f"{APART} long six({names}) {{ return a + f; }}"
        result = run(self.c("return six(1, 2, 3, 4, 5, len);", six), CLANG=NEWEST)
        self.fails(result, 1, "in six: .*at most five")

    @needs_newest
    def test_a_128_bit_product_is_refused(self):
        result = run(self.c("return (__int128)len * len >> 64;"), CLANG=NEWEST)
        self.fails(result, 1, "__multi3.*128-bit")


@needs_clang
@unittest.skipUnless(shutil.which("llvm-strip"), "llvm-strip is missing")
class Stripped(Compiled):
    def stripped(self, clang, source, *flags):
        path = self.plain(clang, source, *flags)
        self.assertEqual(execute("llvm-strip", "--strip-unneeded", path).returncode, 0)
        self.assertNotIn(b"only_listed", path.read_bytes())
        return path

    def test_static_functions_are_called_through_pointers(self):
        source = self.c("return table[len % 2](len) + also_called(len + 1);", POINTERS)
        for clang in EVERY_CLANG:
            for flags in ([], ["-fstack-size-section"]):
                with self.subTest(clang, flags=flags):
                    program = self.stripped(clang, source, *flags)
                    self.prints(run("--mem-size", 4, program), 12 + 105)
                    self.prints(run("--mem-size", 5, program), 105 + 106)

    @needs_newest
    def test_labels_are_told_from_them(self):
        body = "return table[0](hop(len)) + table[1](len);"
        for linkage, flags in (("", []), ("static", ["-fstack-size-section"])):
            with self.subTest(linkage):
                source = self.c(body, linkage + HOP + POINTERS)
                program = self.stripped(NEWEST, source, "-mcpu=v4", *flags)
                self.prints(run("--mem-size", 4, program), 3 * 11 + 104)
                self.prints(run("--mem-size", 5, program), 3 * 25 + 105)


@needs_clang
class Compiling(Case):
    def test_long_copies(self):
        body = """
            first.at[598] = 10;
            one.at[128] = 20;
            copy(len);
            return first.at[598] + first.at[1] + second.at[599] + one.at[79] +
                   (uint8_t)one.at[len - 1] + one.at[len] + decoy[6];"""
        for clang in EVERY_CLANG:
            with self.subTest(clang):
                flags = "--mem-size", 9, "--profile", "edges"
                result = run(*flags, self.c(body, COPIES), CLANG=clang)
                self.prints(result, 3 + 10 + 20 + 200 + ord("l"))
                self.assertNotIn("error", result.stderr)

    def test_other_messages_are_shown_once_beside_a_long_copy(self):
        body = "copy(len); return len * 0.3;"
        result = run(self.c(body, "#warning careful\n" + COPIES))
        self.fails(result, 1, "__muldf3")
        self.assertEqual(result.stderr.count("warning: careful"), 1)
        self.assertNotIn("'memcpy'", result.stderr)

    def test_folders_and_macros(self):
        for name, value in (("near by", 100), ("far", 200)):
            (self.folder / name).mkdir()
            self.file(f"{name}/base.h", f"#define BASE {value}\n")
        program = self.c("return BASE + MORE + ONE;", "#include <base.h>")
        flags = "-I", self.folder / "near by", f"-I{self.folder}/far", "-DONE"
        self.prints(run(*flags, program, "--define", "MORE=4 * 5"), 121)

    def test_folders_and_macros_need_c_and_a_value(self):
        self.fails(run("-DX", *self.raw(RETURN_42)), 2, "-D are for C")
        self.fails(run("-I", "", self.c("return 1;")), 2, "-I: ")


if __name__ == "__main__":
    if os.environ.get("BENCHCTR_TEST_EMULATED"):
        print("SKIP: the command is for another processor")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)

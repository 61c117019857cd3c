// SPDX-License-Identifier: MIT
/* Results that RFC 9669 spells out. They check the interpreter too. */
#include "tests/jit/harness.h"

#include <endian.h>

#define BY_ORDER(little, big) (BYTE_ORDER == BIG_ENDIAN ? (big) : (little))
#define BYTES 0x0123456789abcdef
#define LOWEST 0x8000000000000000

/* Both sides give `expected`. */
static void assert_result(struct bytecode *code, uint64_t expected)
{
	ck_assert_uint_eq(interpret(code, NULL, 0), expected);
	ck_assert_uint_eq(run_once(code, NULL, 0), expected);
	free_bytecode(code);
}

/* `src` goes to the register or the immediate, as the opcode says. */
static const struct {
	int opcode, offset;
	uint64_t dst, src, result;
} operations[] = {
	{ ALU | ADD | X, 0, 0x1ffffffff, 2, 1 },
	{ ALU64 | ADD | K, 0, 1, 0x11223344, 0x11223345 },
	{ ALU | SUB | X, 0, 0, 1, 0xffffffff },
	{ ALU64 | MUL | K, 0, 0x100000000, -1, 0xffffffff00000000 },
	{ ALU | XOR | K, 0, BYTES, -1, 0x76543210 },
	{ ALU64 | XOR | K, 0, BYTES, -1, 0xfedcba9876543210 },
	{ ALU64 | OR | X, 0, 0xc, 0xa, 0xe },
	{ ALU64 | AND | X, 0, 0xc, 0xa, 0x8 },
	{ ALU64 | DIV | X, 0, 7, 0, 0 },
	{ ALU64 | DIV | K, 0, 7, 0, 0 },
	{ ALU | DIV | X, 0, 7, 0x100000000, 0 },
	{ ALU64 | DIV | X, SIGNED, 7, 0, 0 },
	{ ALU64 | MOD | X, 0, BYTES, 0, BYTES },
	{ ALU | MOD | X, 0, BYTES, 0, 0x89abcdef },
	{ ALU | MOD | K, SIGNED, BYTES, 0, 0x89abcdef },
	{ ALU | DIV | K, 0, 0xffffffff, -1, 1 },
	{ ALU64 | DIV | K, 0, 0xffffffff, -1, 0 },
	{ ALU64 | DIV | K, SIGNED, -13, 3, -4 },
	{ ALU64 | MOD | K, SIGNED, -13, 3, -1 },
	{ ALU | MOD | X, SIGNED, -13, 3, 0xffffffff },
	{ ALU64 | DIV | X, SIGNED, LOWEST, -1, LOWEST },
	{ ALU | DIV | X, SIGNED, 0x80000000, -1, 0x80000000 },
	{ ALU64 | MOD | X, SIGNED, LOWEST, -1, 0 },
	{ ALU | MOD | K, SIGNED, 0x80000000, -1, 0 },
	{ ALU64 | LSH | X, 0, 1, 65, 2 },
	{ ALU | LSH | X, 0, BYTES, 32, 0x89abcdef },
	{ ALU | RSH | K, 0, BYTES, 4, 0x089abcde },
	{ ALU | ARSH | K, 0, BYTES, 4, 0xf89abcde },
	{ ALU64 | ARSH | X, 0, LOWEST, 63, -1 },
	{ ALU | NEG, 0, 1, 0, 0xffffffff },
	{ ALU | MOV | K, 0, BYTES, -4, 0xfffffffc },
	{ ALU64 | MOV | K, 0, BYTES, -4, -4 },
	{ ALU | MOV | X, 8, 0, 0x86, 0xffffff86 },
	{ ALU64 | MOV | X, 16, 0, BYTES, 0xffffffffffffcdef },
	{ ALU64 | MOV | X, 32, 0, BYTES, 0xffffffff89abcdef },
	{ ALU64 | END, 0, BYTES, 16, 0xefcd },
	{ ALU64 | END, 0, BYTES, 64, 0xefcdab8967452301 },
	{ ALU | END | TO_LE, 0, BYTES, 32, BY_ORDER(0x89abcdef, 0xefcdab89) },
	{ ALU | END | TO_BE, 0, BYTES, 16, BY_ORDER(0xefcd, 0xcdef) },
	/* A jump that is not taken gives 0. */
	{ JMP | JLE | K, 1, 0x100000000, -1, 0x100000000 },
	{ JMP | JSLE | K, 1, 0x100000000, -1, 0 },
	{ JMP | JGT | X, 1, LOWEST, 1, LOWEST },
	{ JMP | JSGT | X, 1, LOWEST, 1, 0 },
	{ JMP | JSGE | X, 1, 0x80000000, 1, 0x80000000 },
	{ JMP32 | JSGE | X, 1, 0x80000000, 1, 0 },
	{ JMP32 | JEQ | X, 1, 0x100000005, 5, 0x100000005 },
	{ JMP | JSET | K, 1, LOWEST, INT32_MIN, LOWEST },
	{ JMP32 | JSET | K, 1, LOWEST, INT32_MIN, 0 },
};

START_TEST(operation_gives_its_result)
{
	struct insn insn =
		INSN(operations[_i].opcode, R0, 0, operations[_i].offset, 0);
	struct bytecode code = { 0 };

	if (takes_src(insn))
		insn.src = R1;
	else
		insn.imm = (int32_t)operations[_i].src;
	put_wide(&code, R0, operations[_i].dst);
	put_wide(&code, R1, operations[_i].src);
	put_insn(&code, insn);
	if ((insn.opcode & CLASS_MASK) == JMP ||
	    (insn.opcode & CLASS_MASK) == JMP32)
		put_imm(&code, ALU64 | MOV, R0, 0);
	put_exit(&code);
	assert_result(&code, operations[_i].result);
}
END_TEST

/* At r10 - 8, which holds `cell`. The register is r1, and starts as 0xa. */
static const struct {
	int opcode, imm;
	uint64_t cell, r0, cell_after, r0_after, r1_after;
} accesses[] = {
	{ LDX | MEM | H, 0, -2, 0, -2, 0, BY_ORDER(0xfffe, 0xffff) },
	{ LDX | MEMSX | B, 0, BYTES, 0, BYTES, 0, BY_ORDER(-0x11, 1) },
	{ ST | MEM | DW, -2, 0, 0, -2, 0, 0xa },
	{ STX | MEM | B, 0, 0, 0, BY_ORDER(0xa, 0xaULL << 56), 0, 0xa },
	{ STX | ATOMIC | DW, ADD, 0xc, 0, 0x16, 0, 0xa },
	{ STX | ATOMIC | DW, OR | FETCH, 0xc, 0, 0xe, 0, 0xc },
	{ STX | ATOMIC | DW, AND, 0xc, 0, 0x8, 0, 0xa },
	{ STX | ATOMIC | DW, XOR | FETCH, 0xc, 0, 0x6, 0, 0xc },
	{ STX | ATOMIC | DW, XCHG, 0xc, 0, 0xa, 0, 0xc },
	{ STX | ATOMIC | DW, CMPXCHG, 0xc, 0xc, 0xa, 0xc, 0xa },
	{ STX | ATOMIC | DW, CMPXCHG, 0xc, 0xd, 0xc, 0xc, 0xa },
	{ STX | ATOMIC | W, CMPXCHG, -1, -1,
	  BY_ORDER(0xffffffff0000000a, 0xaffffffff), 0xffffffff, 0xa },
};

START_TEST(access_gives_its_result)
{
	const uint64_t expected[] = { accesses[_i].r0_after,
				      accesses[_i].r1_after,
				      accesses[_i].cell_after };
	int opcode = accesses[_i].opcode, class = opcode & CLASS_MASK;

	for (int reg = R0; reg <= R2; reg++) {
		struct bytecode code = { 0 };

		put_wide(&code, R0, accesses[_i].cell);
		put_store(&code, R10, -8, R0);
		put_wide(&code, R0, accesses[_i].r0);
		put_wide(&code, R1, 0xa);
		if (class == LDX)
			put(&code, opcode, R1, R10, -8, 0);
		else
			put(&code, opcode, R10, class == STX ? R1 : 0, -8,
			    accesses[_i].imm);
		put_load(&code, R2, R10, -8);
		put_reg(&code, ALU64 | MOV, R0, reg);
		put_exit(&code);
		assert_result(&code, expected[reg]);
	}
}
END_TEST

START_TEST(encoding_is_that_of_the_example)
{
	static const uint8_t little[] = { 7, 1, 0, 0, 0x44, 0x33, 0x22, 0x11 };
	static const uint8_t big[] = { 7, 0x10, 0, 0, 0x11, 0x22, 0x33, 0x44 };
	struct insn insn = INSN(ALU64 | ADD | K, R1, 0, 0, 0x11223344);

	ck_assert_mem_eq(&insn, BY_ORDER(little, big), 8);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, operation_gives_its_result, 0,
			    ARRAY_SIZE(operations));
	tcase_add_loop_test(tests, access_gives_its_result, 0,
			    ARRAY_SIZE(accesses));
	tcase_add_test(tests, encoding_is_that_of_the_example);
}

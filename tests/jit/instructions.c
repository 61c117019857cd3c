// SPDX-License-Identifier: MIT
/*
 * Each instruction alone, on edge values and in every register. A program runs
 * it once for each row of a table, which gives and takes all the registers, so
 * damage to a bystander shows too.
 */
#include "tests/jit/harness.h"

#include <stdio.h>

#define ALL_PAIRS ((size_t)EDGE_VALUES * EDGE_VALUES)

struct row {
	uint64_t reg[R10];
	uint64_t taken; /* by a jump */
	uint64_t cell; /* what a load or store touches */
};

enum {
	ROW_SLOT = -8,
	END_SLOT = -16,
	TAKEN_SLOT = -24,
	R9_SLOT = -32
};

static struct row rows[ALL_PAIRS];
static uint64_t random_state;
static bool skips_a_move; /* a jump does, so that it may become a selection */

static size_t below(size_t limit)
{
	return next_random(&random_state) % limit;
}

static void put_trial(struct bytecode *code, struct insn insn)
{
	int class = insn.opcode & CLASS_MASK;
	size_t loop, trial;

	put_store(code, R10, ROW_SLOT, R1);
	put_reg(code, ALU64 | ADD, R2, R1);
	put_store(code, R10, END_SLOT, R2);

	loop = put_load(code, R9, R10, ROW_SLOT);
	for (int reg = R0; reg <= R9; reg++)
		put_load(code, reg, R9, 8 * reg);
	put(code, ST | MEM | DW, R10, 0, TAKEN_SLOT, 1);
	trial = put_insn(code, insn);
	if (skips_a_move)
		put_imm(code, ALU64 | MOV, below(R10), 42);
	else
		put(code, ST | MEM | DW, R10, 0, TAKEN_SLOT, 0);
	if (class == JMP || class == JMP32)
		land(code, trial);

	put_store(code, R10, R9_SLOT, R9);
	put_load(code, R9, R10, ROW_SLOT);
	for (int reg = R0; reg < R9; reg++)
		put_store(code, R9, 8 * reg, reg);
	put_load(code, R0, R10, R9_SLOT);
	put_store(code, R9, 8 * R9, R0);
	put_load(code, R0, R10, TAKEN_SLOT);
	put_store(code, R9, offsetof(struct row, taken), R0);

	put_imm(code, ALU64 | ADD, R9, sizeof(struct row));
	put_store(code, R10, ROW_SLOT, R9);
	put_load(code, R0, R10, END_SLOT);
	aim(code, put_reg(code, JMP | JLT, R9, R0), loop);
	put_exit(code);
}

static void fill_row(struct row *row, struct insn insn, size_t pair)
{
	uint64_t first = edge_values[pair % EDGE_VALUES];
	int class = insn.opcode & CLASS_MASK;

	for (int reg = R0; reg <= R9; reg++)
		row->reg[reg] = next_random(&random_state);
	row->cell = first;
	row->reg[insn.src] = edge_values[pair / EDGE_VALUES];
	if (class > STX) {
		row->reg[insn.dst] = first;
		return;
	}
	/* So that a compare and exchange often matches, in either half. */
	if (insn.imm == CMPXCHG && below(2))
		row->reg[R0] = below(2) ? first : first >> 32 | first << 32;
	row->reg[is_load(insn) ? insn.src : insn.dst] =
		(uintptr_t)&row->cell - insn.offset +
		(below(8) & -access_bytes(insn.opcode));
}

/* With EDGE_VALUES rows dst takes every value, and with ALL_PAIRS src too. */
static void try_rows(struct insn insn, size_t count)
{
	struct bytecode code = { 0 };
	char label[80];

	for (size_t i = 0; i < count; i++)
		fill_row(&rows[i], insn,
			 count == ALL_PAIRS ?
				 i :
				 i + EDGE_VALUES * below(EDGE_VALUES));
	snprintf(label, sizeof(label), "opcode %#x r%d r%d offset %d imm %d",
		 insn.opcode, insn.dst, insn.src, insn.offset, insn.imm);
	put_trial(&code, insn);
	assert_agrees(&code, BCTR_STRATEGY_UNCOVERED, rows,
		      count * sizeof(*rows), label);
	free_bytecode(&code);
}

static void try_form(struct insn form)
{
	static const int16_t offsets[] = {
		0,     1,     8,    127,  128,	 -128,	 -129,	255,
		256,   -256,  -257, 4095, 4096,	 -4096,	 -4097, 16380,
		32760, 32767, -8,   8190, -4095, -32768,
	};
	bool access = (form.opcode & CLASS_MASK) <= STX;
	int variants = takes_imm(form) ? EDGE_VALUES : takes_src(form) ? 10 : 1;

	for (int i = 0; i < R10 * variants; i++) {
		int variant = i / R10;

		form.dst = i % R10;
		if (takes_src(form))
			form.src = variant;
		if (takes_imm(form))
			form.imm = (int32_t)edge_values[variant];
		if (access)
			form.offset = offsets[i % ARRAY_SIZE(offsets)];
		/* An emulator still sees each register, and each immediate. */
		if (takes_imm(form) && (form.dst + variant) % ROUNDS(1, 5))
			continue;
		try_rows(form, EDGE_VALUES);
	}
	if (takes_src(form)) {
		form.dst = below(R10);
		form.src = (form.dst + 1 + below(R9)) % R10;
		try_rows(form, ALL_PAIRS);
	}
}

START_TEST(arithmetic)
{
	random_state = _i;
	try_form(alu_form(_i));
}
END_TEST

START_TEST(jumps)
{
	random_state = _i;
	try_form(branch_form(_i));
}
END_TEST

START_TEST(selections)
{
	random_state = _i;
	skips_a_move = true;
	try_form(branch_form(_i));
	skips_a_move = false;
}
END_TEST

START_TEST(loads_stores_and_atomics)
{
	random_state = _i;
	try_form(memory_form(_i));
}
END_TEST

START_TEST(wide_loads)
{
	for (int i = 0; i < R10 * EDGE_VALUES; i++) {
		uint64_t value = edge_values[i / R10];
		struct bytecode code = { 0 };

		put_wide(&code, i % R10, value);
		put_reg(&code, ALU64 | MOV, R0, i % R10);
		put_exit(&code);
		ck_assert_uint_eq(run_once(&code, NULL, 0), value);
		free_bytecode(&code);
	}
}
END_TEST

START_TEST(r10_is_a_source_like_any_other)
{
	struct bytecode code = BYTECODE(INSN(STX | MEM | DW, R10, R10, -8, 0),
					INSN(ALU64 | MOV | K, R3, 0, 0, -8),
					INSN(ALU64 | ADD | X, R3, R10, 0, 0),
					INSN(LDX | MEM | DW, R0, R3, 0, 0),
					INSN(JMP | JNE | X, R10, R0, 3, 0),
					INSN(JMP | JLE | X, R10, R3, 2, 0),
					INSN(ALU64 | SUB | X, R0, R10, 0, 0),
					INSN(ALU64 | ADD | K, R0, 0, 0, 42),
					EXIT_INSN);

	ck_assert_uint_eq(run_once(&code, NULL, 0), 42);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, arithmetic, 0, ALU_FORMS);
	tcase_add_loop_test(tests, jumps, 0, BRANCH_FORMS);
	/* To the emulated targets these are jumps like the others. */
	tcase_add_loop_test(tests, selections, 0,
			    emulated() ? 4 : BRANCH_FORMS);
	tcase_add_loop_test(tests, loads_stores_and_atomics, 0, MEMORY_FORMS);
	tcase_add_test(tests, wide_loads);
	tcase_add_test(tests, r10_is_a_source_like_any_other);
}

// SPDX-License-Identifier: MIT
/*
 * Multiplication and division by constants, which become other instructions. An
 * inverse that is too coarse fails first beside the largest multiples.
 */
#include "tests/jit/harness.h"

#include <stdio.h>

#define SMALL ROUNDS(300, 40)
#define RANDOM ROUNDS(1000, 50)
#define N_VALUES (EDGE_VALUES + 36)

static const struct insn forms[] = {
	INSN(MUL, 0, 0, 0, 0),	    INSN(DIV, 0, 0, 0, 0),
	INSN(MOD, 0, 0, 0, 0),	    INSN(DIV, 0, 0, SIGNED, 0),
	INSN(MOD, 0, 0, SIGNED, 0),
};

static void fill_values(uint64_t *values, int32_t constant)
{
	static const uint64_t limits[] = { INT32_MAX, 1ull << 31, UINT32_MAX,
					   INT64_MAX, 1ull << 63, UINT64_MAX };
	uint64_t d = constant < 0 ? -(int64_t)constant : constant ?: 1;

	memcpy(values, edge_values, sizeof(edge_values));
	values += EDGE_VALUES;
	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		for (int step = -1; step <= 1; step++) {
			*values++ = limits[i] / d * d + step;
			*values++ = -(limits[i] / d * d + step);
		}
	}
}

/* Replaces each value by its result. The interpreter divides as C does. */
static void try_constant(struct insn insn, int32_t constant, uint64_t *random)
{
	int from = next_random(random) % 2 ? R0 : R4;
	struct bytecode code = { 0 };
	uint64_t values[N_VALUES];
	char label[64];
	size_t top;

	insn.dst = next_random(random) % 2 ? R0 : R4;
	insn.imm = constant;
	put_imm(&code, ALU64 | MOV, R0, 1);
	put_reg(&code, ALU64 | ADD, R2, R1);
	top = put_load(&code, from, R1, 0);
	put_reg(&code, ALU64 | MOV, insn.dst, from);
	put_insn(&code, insn);
	put_store(&code, R1, 0, insn.dst);
	put_imm(&code, ALU64 | ADD, R1, sizeof(*values));
	aim(&code, put_reg(&code, JMP | JLT, R1, R2), top);
	put_exit(&code);

	fill_values(values, constant);
	snprintf(label, sizeof(label), "opcode %#x offset %d imm %d",
		 insn.opcode, insn.offset, constant);
	assert_agrees(&code, BCTR_STRATEGY_NONE, values, sizeof(values), label);
	free_bytecode(&code);
}

START_TEST(constants_give_what_c_gives)
{
	struct insn insn = forms[_i / 2];
	uint64_t random = _i;

	insn.opcode |= _i % 2 ? ALU : ALU64;
	for (int32_t constant = -SMALL; constant <= SMALL; constant++)
		try_constant(insn, constant, &random);
	for (int power = 0; power < 32; power++) {
		for (int step = -1; step <= 1; step++) {
			try_constant(insn, (int32_t)((1u << power) + step),
				     &random);
			try_constant(insn, (int32_t) - ((1u << power) + step),
				     &random);
		}
		try_constant(insn, (int32_t)(9u << power), &random);
	}
	for (int i = 0; i < RANDOM; i++)
		try_constant(insn, (int32_t)next_random(&random) >> i % 24,
			     &random);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, constants_give_what_c_gives, 0,
			    2 * ARRAY_SIZE(forms));
}

// SPDX-License-Identifier: MIT
/*
 * What clang emits for extensions, rotates, selections, early returns and
 * three-operand arithmetic. Chance alone would hardly ever put these
 * instructions side by side.
 */
#include "tests/jit/idioms.h"

#include "tests/support/support.h"

#define MAX_LENGTH 8

/* Each stands for a random register, and two may get the same one. */
enum {
	P,
	Q,
	S,
	T,
	NAMES
};

#define WITH(opcode, dst, imm) INSN((opcode) | K, dst, 0, 0, imm)
#define BOTH(opcode, dst, src) INSN((opcode) | X, dst, src, 0, 0)
#define COPY(dst, src) BOTH(ALU64 | MOV, dst, src)
#define LOCAL(size, dst) INSN(LDX | MEM | (size), dst, R10, 0, 0)
#define EXTEND(class, shift, reg, n) \
	WITH((class) | LSH, reg, n), WITH((class) | (shift), reg, n)

static const struct insn idioms[][MAX_LENGTH] = {
	{ COPY(P, Q), EXTEND(ALU64, RSH, P, 32) },
	{ COPY(P, Q), EXTEND(ALU64, ARSH, P, 32) },
	{ EXTEND(ALU64, ARSH, P, 56) },
	{ EXTEND(ALU64, RSH, P, 48) },
	{ EXTEND(ALU, ARSH, P, 24) },
	{ EXTEND(ALU, RSH, P, 16) },
	{ LOCAL(W, P), EXTEND(ALU64, ARSH, P, 32) },
	{ LOCAL(H, P), COPY(Q, P), EXTEND(ALU64, ARSH, Q, 48) },
	{ LOCAL(B, P), EXTEND(ALU, ARSH, P, 24) },
	{ EXTEND(ALU64, RSH, P, 32), WITH(ALU64 | RSH, P, 7) },
	{ WITH(ALU | MOV, Q, -128), BOTH(ALU64 | AND, P, Q),
	  WITH(ALU64 | RSH, P, 7) },
	{ COPY(P, Q), WITH(ALU64 | AND, P, 0xff), BOTH(ALU | MOV, S, P) },
	{ COPY(P, Q), WITH(ALU64 | LSH, P, 3), BOTH(ALU64 | ADD, P, S) },
	{ WITH(ALU | LSH, P, 2), BOTH(ALU | ADD, P, Q) },
	{ WITH(ALU64 | MOV, Q, 9), WITH(ALU64 | LSH, P, 1),
	  BOTH(ALU64 | ADD, P, Q) },
	{ EXTEND(ALU64, RSH, P, 32), WITH(ALU64 | DIV, P, 7) },
	{ BOTH(ALU | MOV, P, S), WITH(ALU64 | MOD, P, -7) },
	{ BOTH(ALU | MOV, P, S), LOCAL(H, Q), BOTH(ALU64 | MOD, P, Q),
	  BOTH(ALU | MOV, S, P) },
	{ BOTH(ALU | ADD, P, Q), BOTH(ALU64 | XOR, P, S),
	  EXTEND(ALU64, RSH, P, 32) },
	{ COPY(P, Q), WITH(ALU64 | LSH, P, 13), WITH(ALU64 | RSH, Q, 51),
	  BOTH(ALU64 | OR, Q, P) },
	{ BOTH(ALU | MOV, P, S), WITH(ALU | RSH, P, 25), BOTH(ALU | MOV, Q, S),
	  WITH(ALU | LSH, Q, 7), BOTH(ALU | OR, Q, P) },
	{ COPY(P, S), EXTEND(ALU64, RSH, P, 32), WITH(ALU64 | RSH, P, 11),
	  COPY(Q, S), WITH(ALU64 | LSH, Q, 21), BOTH(ALU64 | OR, Q, P),
	  BOTH(ALU | MOV, Q, Q) },
};

static int below(uint64_t *random, int limit)
{
	return next_random(random) % limit;
}

static struct insn any_arithmetic(uint64_t *random)
{
	struct insn insn = alu_form(below(random, ALU_FORMS));

	insn.dst = below(random, NAMES);
	if (takes_src(insn))
		insn.src = below(random, NAMES);
	if (takes_imm(insn))
		insn.imm = (int32_t)edge_values[below(random, EDGE_VALUES)];
	return insn;
}

static void put_named(struct bytecode *code, struct insn insn, const int *regs)
{
	insn.dst = regs[insn.dst];
	if (takes_src(insn) && insn.src != R10)
		insn.src = regs[insn.src];
	put_insn(code, insn);
}

/* Some operation on a copy, or on a constant in a register. */
static void put_three_operands(struct bytecode *code, uint64_t *random,
			       const int *regs)
{
	int class = below(random, 2) ? ALU : ALU64;

	if (below(random, 2))
		put_reg(code, class | MOV, regs[P], regs[Q]);
	else
		put_wide(code, regs[P],
			 edge_values[below(random, EDGE_VALUES)]);
	for (int left = 1 + below(random, 2); left; left--)
		put_named(code, any_arithmetic(random), regs);
}

static void put_sequence(struct bytecode *code, uint64_t *random,
			 const int *regs, int local)
{
	const struct insn *idiom = idioms[below(random, ARRAY_SIZE(idioms))];

	for (int i = 0; i < MAX_LENGTH && idiom[i].opcode; i++) {
		struct insn insn = idiom[i];

		if (insn.src == R10)
			insn.offset = local;
		else if (!below(random, 12))
			insn.opcode ^= ALU ^ ALU64;
		else if (takes_imm(insn) && !below(random, 12))
			insn.imm += below(random, 2) ? 1 : -1;
		put_named(code, insn, regs);
		if (!below(random, 8))
			put_named(code, any_arithmetic(random), regs);
	}
}

/* What a branch may skip, or a function do before it returns at once. */
static void put_short_step(struct bytecode *code, uint64_t *random,
			   const int *regs)
{
	int class = below(random, 2) ? ALU : ALU64;
	int code_of_op = below(random, 3) ? MOV : ADD;
	int dst = regs[below(random, NAMES)];

	if (!below(random, 4))
		put_named(code, any_arithmetic(random), regs);
	else if (below(random, 2))
		put_reg(code, class | code_of_op, dst,
			regs[below(random, NAMES)]);
	else
		put_imm(code, class | code_of_op, dst,
			(int32_t)edge_values[below(random, EDGE_VALUES)]);
}

/* A branch that is yet to be aimed. It may be on a mask, or on a constant. */
static size_t put_test(struct bytecode *code, uint64_t *random, const int *regs)
{
	struct insn branch = branch_form(below(random, BRANCH_FORMS));
	int32_t edge = (int32_t)edge_values[below(random, EDGE_VALUES)];
	int class = below(random, 2) ? ALU : ALU64;

	branch.dst = regs[P];
	branch.src = takes_src(branch) ? regs[Q] : 0;
	branch.imm = takes_imm(branch) ? edge : 0;
	switch (below(random, 6)) {
	case 0:
		put_imm(code, class | MOV, regs[P], edge);
		break;
	case 1:
		put_imm(code, class | AND, regs[P], edge);
		return put_imm(code,
			       (branch.opcode & CLASS_MASK) |
				       (below(random, 2) ? JEQ : JNE),
			       regs[P], 0);
	case 2:
		/* So that it is often on the edge between < and <=. */
		put_imm(code, ALU64 | MOV, regs[S], edge);
		break;
	}
	return put_insn(code, branch);
}

static void put_arm(struct bytecode *code, uint64_t *random, const int *regs,
		    int local, size_t skip)
{
	for (int left = below(random, 5); left; left--) {
		if (below(random, 8))
			put_short_step(code, random, regs);
		else
			put_load(code, regs[S], R10, local);
	}
	land(code, skip);
}

/* A test made into 0 or 1, or into something nearly like it. */
static void put_flag(struct bytecode *code, uint64_t *random, const int *regs)
{
	int class = below(random, 2) ? ALU : ALU64, value = below(random, 2);
	size_t skip;

	put_imm(code, class | MOV, regs[T], below(random, 8) ? value : -1);
	skip = put_test(code, random, regs);
	put_imm(code, class | MOV, regs[T], below(random, 8) ? !value : 2);
	if (!below(random, 4))
		put_short_step(code, random, regs);
	land(code, skip);
}

static void put_selections(struct bytecode *code, uint64_t *random,
			   const int *regs, int local)
{
	if (below(random, 2))
		put_flag(code, random, regs);
	do
		put_arm(code, random, regs, local,
			put_test(code, random, regs));
	while (below(random, 2));
}

size_t put_early_return(struct bytecode *code, uint64_t *random)
{
	const int regs[NAMES] = { R3 + below(random, 3), R3 + below(random, 3),
				  R0, R6 };
	size_t branch, over, start;

	put_reg(code, ALU64 | MOV, R6, regs[P]);
	put_imm(code, ALU64 | MOV, R0, below(random, 2));
	if (below(random, 2))
		put_short_step(code, random, regs);
	branch = put_test(code, random, regs);
	over = branch;
	if (below(random, 2)) {
		over = put_imm(code, JMP | JA, 0, 0);
		land(code, branch);
	}
	start = code->count;
	for (int left = below(random, 4); left; left--)
		put_short_step(code, random, regs);
	put_reg(code, (below(random, 2) ? ALU : ALU64) | ADD, R0,
		regs[below(random, NAMES)]);
	if (!below(random, 3))
		put_imm(code, (below(random, 2) ? ALU : ALU64) | ADD, R2,
			below(random, 2));
	put_exit(code);
	land(code, over);
	return start;
}

void put_idiom(struct bytecode *code, uint64_t *random, int registers,
	       int local)
{
	int regs[NAMES];

	for (int name = 0; name < NAMES; name++)
		regs[name] = below(random, registers);
	if (!below(random, 4))
		put_selections(code, random, regs, local);
	else if (below(random, 3))
		put_sequence(code, random, regs, local);
	else
		put_three_operands(code, random, regs);
	/* Often an optimiser may act only if the temporary is dead. */
	if (below(random, 2))
		put_reg(code, ALU64 | MOV, regs[P], regs[T]);
}

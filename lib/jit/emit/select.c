// SPDX-License-Identifier: MIT
/* Appends a block that opt/predicate.c chose, with the branch before it. */
#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

/* The same test as `<` or `>=`, unsigned, which a carry flag can count. */
static void prefer_carry(struct op *op)
{
	bool is_imm = op->b == OP_IMM;
	uint8_t a = op->a;

	if (is_imm && !op->imm && (op->cond == COND_EQ || op->cond == COND_NE))
		op->cond = op->cond == COND_EQ ? COND_ULE : COND_UGT;
	if ((op->cond != COND_ULE && op->cond != COND_UGT) ||
	    (is_imm && (op->imm == -1 || op->imm == INT32_MAX)))
		return;
	if (is_imm) {
		op->cond = op->cond == COND_ULE ? COND_ULT : COND_UGE;
		op->imm++;
	} else {
		op->cond = mirror(op->cond);
		op->a = op->b;
		op->b = a;
	}
}

/* `counts` has room for each cell of four pairs. Returns how many it gets. */
static unsigned int list_counts(const struct unit *unit,
				const struct block *arm,
				const struct op *compare, struct op *counts)
{
	const struct cell_pair *pairs[] = { &arm[-1].exits[EXIT_TAKEN].cells,
					    &arm[-1].exits[EXIT_NEXT].cells,
					    &arm->cells,
					    &sole_exit(arm)->cells };
	unsigned int n = 0;

	for (size_t i = 0; i < 2 * ARRAY_SIZE(pairs); i++) {
		const struct cell_pair *cells = pairs[i / 2];
		uint32_t cell = i % 2 ? cells->probe : cells->direct;

		if (cell == NO_CELL)
			continue;
		counts[n] = make_op(OP_COUNT_IF, compare->insn);
		counts[n].cond = compare->cond ^ (cells == pairs[0]);
		counts[n++].target = cell;
		if (n > 1)
			continue;
		/* The first comes after the moves, and may add their result. */
		counts->b = bctr_jit_find_flag(
			unit, arm, cells == pairs[0] ? EXIT_TAKEN : EXIT_NEXT);
		if (counts->b != OP_NONE)
			counts->kind = OP_COUNT;
	}
	return n;
}

void bctr_jit_append_select(struct items *items, const struct block *arm)
{
	struct op compare = items->unit->ops[arm->first - 1], counts[8];
	struct select select;
	unsigned int n_counts;

	bctr_jit_build_select(items->unit, arm, &select);
	compare.kind = OP_COMPARE;
	compare.cond ^= 1;
	prefer_carry(&compare);
	n_counts = list_counts(items->unit, arm, &compare, counts);

	for (unsigned int i = 0; i < select.n_ops; i++)
		bctr_jit_append(items, select.ops[i], NO_CELL);
	/* A count uses the comparison up, so only one can share the moves'. */
	for (unsigned int i = 1; i < n_counts; i++) {
		bctr_jit_append(items, compare, NO_CELL);
		bctr_jit_append(items, counts[i], NO_CELL);
	}
	bctr_jit_append(items, compare, NO_CELL);
	for (unsigned int i = 0; i < select.n_moves; i++) {
		select.moves[i].cond = compare.cond;
		bctr_jit_append(items, select.moves[i], NO_CELL);
	}
	if (n_counts)
		bctr_jit_append(items, counts[0], NO_CELL);
}

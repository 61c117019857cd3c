// SPDX-License-Identifier: MIT
/*
 * eBPF has no conditional move, so clang branches over a few ops for each
 * minimum or `?:`, and data often make that unpredictable. This runs such ops
 * either way, into spare registers, and then keeps the results or not:
 *
 *	if r1 > r2 goto join		spare = r3 + 1
 *	r3 += 1				compare r1, r2
 * join:				r3 = spare if r1 <= r2
 *
 * The graph stays as it is, and a profile adds the condition to its counters.
 */
#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

#define MAX_OPS 3
#define MAX_MOVES 2
#define NO_SPARE (OP_SPARE + OP_N_SPARES)

struct select {
	struct op ops[MAX_OPS], moves[MAX_MOVES];
	unsigned int n_ops, n_moves;
	uint8_t place[OP_NONE + 1]; /* of each register's value, after `ops` */
};

static bool can_run_anyway(const struct op *op)
{
	if (op->kind == OP_LOAD || op->kind == OP_LOAD_SIGNED)
		return op->a == OP_FP && op->index == OP_NONE;
	return is_pure(op) && !is_division(op) &&
	       !(regs_read(op) & reg_set(OP_FP));
}

/* One that holds no value but that of `dst`, or else NO_SPARE. */
static unsigned int free_spare(const struct select *select, unsigned int dst)
{
	uint32_t taken = 0;

	for (unsigned int reg = 0; reg < OP_FP; reg++)
		if (reg != dst)
			taken |= 1u << select->place[reg];
	return OP_SPARE + __builtin_ctz(~(taken >> OP_SPARE));
}

static bool add_op(struct select *select, struct op op)
{
	unsigned int dst = op.dst;

	if (!can_run_anyway(&op) || select->n_ops == MAX_OPS)
		return false;
	op.a = select->place[op.a];
	op.b = select->place[op.b];
	if (op.kind == OP_MOV && op.b != OP_IMM) {
		select->place[dst] = op.b;
		return true;
	}
	op.dst = select->place[dst] = free_spare(select, dst);
	select->ops[select->n_ops++] = op;
	return op.dst != NO_SPARE;
}

static bool add_moves(struct select *select, uint32_t live, uint32_t insn)
{
	uint32_t moved = 0;

	for (unsigned int reg = 0; reg < OP_FP; reg++) {
		struct op move = make_op(OP_MOVE_IF, insn);

		move.dst = reg;
		move.b = select->place[reg];
		if (move.b == reg || !(live & both_halves(reg_set(reg))))
			continue;
		if (select->n_moves == MAX_MOVES || moved & reg_set(move.b))
			return false;
		moved |= reg_set(reg);
		select->moves[select->n_moves++] = move;
	}
	return true;
}

static bool build_select(const struct unit *unit, const struct block *arm,
			 struct select *select)
{
	select->n_ops = select->n_moves = 0;
	for (unsigned int reg = 0; reg <= OP_NONE; reg++)
		select->place[reg] = reg;
	for (uint32_t at = arm->first; at < arm->end; at++) {
		const struct op *op = &unit->ops[at];

		if (op->kind != OP_NOP && op->kind != OP_JUMP &&
		    !add_op(select, *op))
			return false;
	}
	return add_moves(select, unit->live[arm->end - 1], arm->first);
}

/* Whether a branch falls into it, or else goes where it goes. */
static bool is_arm(const struct unit *unit, const struct block *arm)
{
	const struct op *branch = &unit->ops[arm->first - 1];
	const struct edge *skip = &arm[-1].exits[EXIT_TAKEN];

	return branch->kind == OP_BRANCH &&
	       !(regs_read(branch) & reg_set(OP_FP)) &&
	       skip->to == sole_exit(arm)->to;
}

/* The two ways become one, so a poll on either comes after the moves. */
static void merge_polls(struct block *arm)
{
	struct edge *ways = arm[-1].exits;
	struct edge *exit = &arm->exits[sole_exit(arm) - arm->exits];

	exit->is_polled |= ways[EXIT_NEXT].is_polled ||
			   ways[EXIT_TAKEN].is_polled;
	ways[EXIT_TAKEN].is_polled = exit->is_polled;
	ways[EXIT_NEXT].is_polled = false;
}

int bctr_jit_predicate(struct unit *unit, struct function *function)
{
	struct block *blocks = function->blocks;
	struct select select;

	if (!(unit->lowering->features & LOWERS_SELECT))
		return 0;
	for (uint32_t i = 1; i < function->n_blocks; i++)
		blocks[i].is_predicated =
			is_arm(unit, &blocks[i]) &&
			build_select(unit, &blocks[i], &select);
	/* There must be no other way in. */
	for (uint32_t i = 0; i < function->n_blocks; i++)
		if (blocks[i].exits[EXIT_TAKEN].to != NONE)
			blocks[blocks[i].exits[EXIT_TAKEN].to].is_predicated =
				false;
	for (uint32_t i = 1; i < function->n_blocks; i++)
		if (blocks[i].is_predicated)
			merge_polls(&blocks[i]);
	return 0;
}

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
		counts[n++].target = id_of_cell(unit->program->profiler, cell);
	}
	return n;
}

void bctr_jit_append_select(struct items *items, const struct block *arm)
{
	struct op compare = items->unit->ops[arm->first - 1], counts[8];
	struct select select;
	unsigned int n_counts;

	build_select(items->unit, arm, &select);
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

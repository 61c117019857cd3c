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
 * A lopsided branch is predicted well, and skips the ops, so it stays. But not
 * in a loop, which may be scanning text, where a wrong guess costs many trips.
 * An earlier profile is no guess, so it keeps such branches in loops too.
 *
 * The graph stays as it is, and a profile adds the condition to its counters.
 */
#include "lib/jit/effects.h"
#include "lib/jit/opt/opt.h"

#define NO_SPARE (OP_SPARE + OP_N_SPARES)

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

	if (!can_run_anyway(&op) || select->n_ops == MAX_SELECT_OPS)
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
		if (select->n_moves == MAX_SELECT_MOVES ||
		    moved & reg_set(move.b))
			return false;
		moved |= reg_set(reg);
		select->moves[select->n_moves++] = move;
	}
	return true;
}

bool bctr_jit_build_select(const struct unit *unit, const struct block *arm,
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

static bool is_constant(const struct op *op, int64_t value)
{
	return op && op->kind == OP_MOV && op->b == OP_IMM && op->imm == value;
}

/* The last op to write the register, or NULL. */
static const struct op *last_write(const struct unit *unit,
				   const struct block *block, unsigned int reg)
{
	for (uint32_t at = block->end; at-- > block->first;)
		if (regs_written(&unit->ops[at]) & reg_set(reg))
			return &unit->ops[at];
	return NULL;
}

unsigned int bctr_jit_find_flag(const struct unit *unit,
				const struct block *arm, enum exit way)
{
	struct select select;
	unsigned int reg;

	if (!bctr_jit_build_select(unit, arm, &select) || !select.n_moves)
		return OP_NONE;
	reg = select.moves[0].dst;
	if (is_constant(last_write(unit, arm - 1, reg), way == EXIT_TAKEN) &&
	    is_constant(last_write(unit, arm, reg), way == EXIT_NEXT))
		return reg;
	return OP_NONE;
}

/* Whether a branch falls into it, or else goes where it goes. */
static bool is_arm(const struct unit *unit, const struct block *arm,
		   bool may_loop)
{
	const struct op *branch = &unit->ops[arm->first - 1];
	const struct edge *skip = &arm[-1].exits[EXIT_TAKEN];

	return branch->kind == OP_BRANCH && !arm->is_lopsided &&
	       (may_loop || !seems_lopsided(branch)) &&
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
	/* `top` is the first block that this one, or a later one, goes to. */
	for (uint32_t i = function->n_blocks, top = i; --i;) {
		for_each_exit(edge, &blocks[i])
			top = edge->to < top ? edge->to : top;
		blocks[i].is_predicated =
			is_arm(unit, &blocks[i], top < i) &&
			bctr_jit_build_select(unit, &blocks[i], &select);
	}
	/* There must be no other way in. */
	for (uint32_t i = 0; i < function->n_blocks; i++)
		for_each_exit(edge, &blocks[i])
			if (edge != &blocks[i].exits[EXIT_NEXT])
				blocks[edge->to].is_predicated = false;
	for (uint32_t i = 1; i < function->n_blocks; i++)
		if (blocks[i].is_predicated)
			merge_polls(&blocks[i]);
	return 0;
}

// SPDX-License-Identifier: MIT
/*
 * Finds which halves of which registers are live after each op, removes the ops
 * whose results are not, and narrows those whose upper halves are not. Halves
 * matter because clang does 32-bit arithmetic in 64 bits, and cleans up after.
 */
#include "lib/jit/effects.h"
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

struct node {
	uint32_t live_in;
	/* Lists of the edges into a block, as N_EXITS * source + exit. */
	uint32_t first_edge, next_edge[N_EXITS];
	uint32_t next_queued;
	bool is_queued;
};

static uint32_t halves_read(const struct op *op, uint32_t live_after)
{
	bool upper_is_live = live_after & upper_halves(reg_set(op->dst));
	uint32_t regs = regs_read(op);

	if (op->kind == OP_STORE && !op->wide)
		return regs | upper_halves(reg_set(op->a) | reg_set(op->index));
	if (!is_pure(op))
		return op->kind == OP_BRANCH && !op->wide ? regs :
							    both_halves(regs);
	if (!(live_after & both_halves(reg_set(op->dst))))
		return 0;
	if (!op->wide || (op->size && op->size < 8) ||
	    (!upper_is_live && (op->kind == OP_MOV || can_narrow(op))))
		return regs;
	return both_halves(regs);
}

static uint32_t live_before(const struct op *op, uint32_t live_after)
{
	return (live_after & ~both_halves(regs_written(op))) |
	       halves_read(op, live_after);
}

/* Fills in unit->live for a block, and returns what is live at its head. */
static uint32_t scan_block(struct unit *unit, const struct block *block,
			   const struct node *nodes)
{
	uint32_t live = 0;

	for_each_exit(edge, block)
		live |= nodes[edge->to].live_in;
	for (uint32_t at = block->end; at-- > block->first;) {
		unit->live[at] = live;
		live = live_before(&unit->ops[at], live);
	}
	return live;
}

static void list_edges(const struct function *function, struct node *nodes)
{
	for (uint32_t i = 0; i < function->n_blocks; i++)
		nodes[i].first_edge = NONE;
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for (int exit = 0; exit < N_EXITS; exit++) {
			uint32_t to = function->blocks[i].exits[exit].to;

			if (to == NONE)
				continue;
			nodes[i].next_edge[exit] = nodes[to].first_edge;
			nodes[to].first_edge = N_EXITS * i + exit;
		}
	}
}

static void enqueue(struct node *nodes, uint32_t *queue, uint32_t block)
{
	if (nodes[block].is_queued)
		return;
	nodes[block].is_queued = true;
	nodes[block].next_queued = *queue;
	*queue = block;
}

/* A block's set only grows, and has 22 members at most, so this is linear. */
static void solve(struct unit *unit, const struct function *function,
		  struct node *nodes)
{
	uint32_t queue = NONE;

	for (uint32_t i = 0; i < function->n_blocks; i++)
		enqueue(nodes, &queue, i);
	while (queue != NONE) {
		struct node *node = &nodes[queue];
		uint32_t live =
			scan_block(unit, &function->blocks[queue], nodes);

		queue = node->next_queued;
		node->is_queued = false;
		if (live == node->live_in)
			continue;
		node->live_in = live;
		for (uint32_t edge = node->first_edge; edge != NONE;
		     edge = nodes[edge / N_EXITS].next_edge[edge % N_EXITS])
			enqueue(nodes, &queue, edge / N_EXITS);
	}
}

static void prune_op(const struct unit *unit, struct op *op, uint32_t live)
{
	if (!is_pure(op) || live & upper_halves(reg_set(op->dst)))
		return;
	if (!(live & reg_set(op->dst)))
		*op = make_op(OP_NOP, op->insn);
	else if ((op->kind == OP_ZEXT || op->kind == OP_SEXT) && op->size == 4)
		become_move(op, op->a, 0);
	else if (can_narrow(op) && unit->lowering->features & LOWERS_NARROW)
		op->wide = false;
}

int bctr_jit_prune(struct unit *unit, struct function *function)
{
	struct node *nodes = calloc(function->n_blocks, sizeof(*nodes));

	if (!nodes)
		return fail_memory();
	list_edges(function, nodes);
	solve(unit, function, nodes);
	free(nodes);
	for (uint32_t at = function->first; at < function->end; at++)
		prune_op(unit, &unit->ops[at], unit->live[at]);
	return 0;
}

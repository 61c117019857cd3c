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
	uint32_t live_in, live_out;
	const struct way_in *ways_in;
	uint32_t next_queued;
	bool is_queued;
};

/* A list of the edges into a block. */
struct way_in {
	uint32_t from;
	const struct way_in *next;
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
			   uint32_t live)
{
	for (uint32_t at = block->end; at-- > block->first;) {
		unit->live[at] = live;
		live = live_before(&unit->ops[at], live);
	}
	return live;
}

static void list_edges(const struct function *function, struct node *nodes,
		       struct way_in *way)
{
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for_each_exit(edge, &function->blocks[i]) {
			*way = (struct way_in){ i, nodes[edge->to].ways_in };
			nodes[edge->to].ways_in = way++;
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

static void add_live_out(struct node *nodes, uint32_t *queue, uint32_t block,
			 uint32_t live)
{
	if (live & ~nodes[block].live_out)
		enqueue(nodes, queue, block);
	nodes[block].live_out |= live;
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
		uint32_t live = scan_block(unit, &function->blocks[queue],
					   node->live_out);

		queue = node->next_queued;
		node->is_queued = false;
		if (live == node->live_in)
			continue;
		node->live_in = live;
		for (const struct way_in *way = node->ways_in; way;
		     way = way->next)
			add_live_out(nodes, &queue, way->from, live);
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
	struct way_in *ways = calloc(max_edges(function), sizeof(*ways));
	int err = nodes && ways ? 0 : fail_memory();

	if (!err) {
		list_edges(function, nodes, ways);
		solve(unit, function, nodes);
	}
	free(ways);
	free(nodes);
	if (err)
		return err;
	for (uint32_t at = function->first; at < function->end; at++)
		prune_op(unit, &unit->ops[at], unit->live[at]);
	return 0;
}

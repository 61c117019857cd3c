// SPDX-License-Identifier: MIT
/*
 * Repeats the body of each small innermost loop, so that several trips share
 * one poll and one jump back. Each copy keeps its exits, so nothing need be
 * known of the trip count.
 *
 * A back edge leads to the next copy's header, and only those into the last
 * copy keep their poll: a loop that ends sooner never polls. A cycle within the
 * loop passes all the copies. Any other was polled before without its help, as
 * it could always leave on the first trip.
 */
#include "lib/jit/effects.h"
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

#define MAX_COPIES 16
#define MAX_UNROLLED_OPS 256 /* in all copies of a loop */
#define MAX_ADDED_OPS 65536 /* in a program */

struct loop {
	uint32_t header, n_blocks, n_ops;
	uint32_t n_copies; /* 1 if it stays as it is */
	uint32_t first; /* the new number of its first copy's header */
	uint32_t n_ranked;
};

struct unroller {
	struct unit *unit;
	struct function *function;
	const struct bctr_loops *found;
	struct loop *loops;
	uint32_t *number; /* for each block: the new one of its first copy */
};

/* The block's loop if that is to be unrolled, or else NULL. */
static struct loop *loop_of(const struct unroller *un, uint32_t block)
{
	uint32_t loop = bctr_loops_of_block(un->found, block);

	if (loop == NONE || un->loops[loop].n_copies < 2)
		return NULL;
	return &un->loops[loop];
}

static void choose_loops(struct unroller *un)
{
	const struct bctr_loop *found;

	for (uint32_t i = 0; (found = bctr_loops_get(un->found, i)); i++) {
		un->loops[i] = (struct loop){
			.header = found->header,
			.n_blocks = found->n_blocks,
			.n_copies = found->flags & BCTR_LOOP_IRREDUCIBLE ?
					    1 :
					    MAX_COPIES,
		};
		if (found->parent != NONE)
			un->loops[found->parent].n_copies = 1;
	}
	for (uint32_t i = 0; i < un->function->n_blocks; i++) {
		const struct block *block = &un->function->blocks[i];
		struct loop *loop = loop_of(un, i);

		for (uint32_t at = block->first; loop && at < block->end;
		     at++) {
			const struct op *op = &un->unit->ops[at];

			loop->n_ops += op->kind != OP_NOP;
			/*
			 * Beside a call, a poll costs next to nothing. And the
			 * copies of a block would share its cases.
			 */
			if (is_call(op) || block->cases)
				loop->n_copies = 1;
			if (loop->n_ops * loop->n_copies > MAX_UNROLLED_OPS)
				loop->n_copies = (loop->n_copies + 1) / 2;
		}
	}
}

/* A program of nothing but small loops must not grow many times over. */
static void limit_growth(struct unroller *un)
{
	for (uint32_t i = 0; bctr_loops_get(un->found, i); i++) {
		struct loop *loop = &un->loops[i];
		uint32_t added =
			(loop->n_copies - 1) * (loop->n_ops + loop->n_blocks);

		if (un->unit->n_added_ops + added > MAX_ADDED_OPS)
			loop->n_copies = 1;
		else
			un->unit->n_added_ops += added;
	}
}

/*
 * The copies go where the header was. Each starts with the header and the
 * blocks after it, and ends with those before it. Returns the new block count.
 */
static uint32_t renumber(struct unroller *un)
{
	uint32_t n = 0;

	for (uint32_t i = 0; i < un->function->n_blocks; i++) {
		struct loop *loop = loop_of(un, i);

		if (!loop) {
			un->number[i] = n++;
			continue;
		}
		if (i == loop->header) {
			loop->first = n;
			n += loop->n_copies * loop->n_blocks;
		}
		if (i >= loop->header)
			un->number[i] = loop->first + loop->n_ranked++;
	}
	for (uint32_t i = 0; i < un->function->n_blocks; i++) {
		struct loop *loop = loop_of(un, i);

		if (loop && i < loop->header)
			un->number[i] = loop->first + loop->n_ranked++;
	}
	return n;
}

static void redirect(const struct unroller *un, const struct loop *loop,
		     uint32_t copy, struct edge *edge)
{
	uint32_t to = edge->to;

	edge->to = un->number[to];
	if (!loop || loop_of(un, to) != loop)
		return;
	if (to == loop->header) {
		copy = (copy + 1) % loop->n_copies;
		edge->is_polled &= copy == loop->n_copies - 1;
	}
	edge->to += copy * loop->n_blocks;
}

static void copy_block(const struct unroller *un, uint32_t old,
		       struct block *blocks)
{
	const struct loop *loop = loop_of(un, old);
	struct block *block = &blocks[un->number[old]];

	for (uint32_t copy = 0; copy < (loop ? loop->n_copies : 1); copy++) {
		if (copy)
			block += loop->n_blocks;
		*block = un->function->blocks[old];
		if (loop) {
			block->loop = loop->first;
			block->copy = copy;
			block->n_copies = loop->n_copies;
		}
		for_each_exit(edge, block)
			redirect(un, loop, copy, edge);
	}
}

static bool replace_blocks(struct unroller *un)
{
	struct function *function = un->function;
	uint32_t n = renumber(un);
	struct block *blocks = calloc(n + 1, sizeof(*blocks));

	if (!blocks)
		return false;
	for (uint32_t i = 0; i < function->n_blocks; i++)
		copy_block(un, i, blocks);
	free(function->blocks);
	function->blocks = blocks;
	function->n_blocks = n;
	return true;
}

int bctr_jit_unroll(struct unit *unit, struct function *function)
{
	struct unroller un = { .unit = unit, .function = function };
	struct bctr_loops *found;
	struct bctr_graph *graph;
	int err = bctr_jit_make_graph(function, &graph);

	if (err)
		return err;
	err = bctr_loops_find(graph, &found);
	bctr_graph_free(graph);
	if (err)
		return err;
	un.found = found;
	un.loops = calloc(function->n_blocks, sizeof(*un.loops));
	un.number = calloc(function->n_blocks, sizeof(*un.number));
	if (un.loops && un.number) {
		choose_loops(&un);
		limit_growth(&un);
	}
	if (!un.loops || !un.number || !replace_blocks(&un))
		err = fail_memory();
	free(un.number);
	free(un.loops);
	bctr_loops_free(found);
	return err;
}

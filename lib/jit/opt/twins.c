// SPDX-License-Identifier: MIT
/*
 * clang branches once for each value that a condition selects, so a binary
 * search or a minimum with its index makes the same test twice running. The
 * second select is then the first's *twin*, and a reader copies its count.
 */
#include "lib/jit/effects.h"
#include "lib/jit/opt/prober.h"

#include <stdlib.h>

/* Or one is the other's negation. */
static bool is_same_test(const struct op *x, const struct op *y)
{
	return x->a == y->a && x->b == y->b && x->wide == y->wide &&
	       (x->b != OP_IMM || x->imm == y->imm) &&
	       (x->cond | 1) == (y->cond | 1);
}

/* The first select's arm, the block where it joins, and this arm are in a row.
 */
static bool is_twin(const struct prober *prober, uint32_t number)
{
	const struct block *arm = &prober->function->blocks[number];
	const struct op *ops = prober->unit->ops;
	uint32_t join = number - 1, written = 0;

	if (!arm->is_predicated || !arm[-2].is_predicated ||
	    sole_exit(&arm[-2])->to != join ||
	    prober->arrivals[join].n_edges != 2 || prober->abandons[join])
		return false;
	for (const struct block *block = arm - 2; block < arm; block++)
		for (uint32_t at = block->first; at < block->end; at++)
			written |= regs_written(&ops[at]);
	return is_same_test(&ops[arm[-2].first - 1], &ops[arm->first - 1]) &&
	       !(written & regs_read(&ops[arm->first - 1]));
}

/* Where the select's cheaper way has its probe. It may hold NO_CELL. */
static uint32_t *probe_of(const struct prober *prober, struct block *arm)
{
	struct edge *ways = arm[-1].exits;

	if (counts_skips(prober, arm))
		return &ways[EXIT_TAKEN].tally.probe;
	if (ways[EXIT_NEXT].tally.probe != NO_CELL)
		return &ways[EXIT_NEXT].tally.probe;
	if (arm->tally.probe != NO_CELL)
		return &arm->tally.probe;
	return &arm->exits[sole_exit(arm) - arm->exits].tally.probe;
}

int bctr_jit_drop_twins(const struct prober *prober)
{
	struct function *function = prober->function;
	struct planned_function *planned = planned_of(prober->unit, function);

	/* From the last, as a twin may be the source of another. */
	for (uint32_t i = function->n_blocks - 1; i > 2; i--) {
		uint32_t *probe, source;

		if (!is_twin(prober, i))
			continue;
		probe = probe_of(prober, &function->blocks[i]);
		source = *probe_of(prober, &function->blocks[i - 2]);
		if (*probe == NO_CELL || source == NO_CELL)
			continue;
		if (!planned->twins)
			planned->twins = calloc(i / 2, sizeof(struct twin));
		if (!planned->twins)
			return fail_memory(prober->unit);
		planned->twins[planned->n_twins++] =
			(struct twin){ *probe, source };
		*probe = NO_CELL;
	}
	return 0;
}

// SPDX-License-Identifier: MIT
/*
 * Finds the functions that return a pair, in r0 and r2. An object does not say
 * which they are, so it is those whose r2 a caller may read, pass on to a
 * reader, or return to one. The others keep r2 as a scratch register.
 *
 * In the graph, an edge says that the r2 of one place can reach another. A
 * function returns a pair if its exit reaches READ. As READ has an edge to each
 * exit, the two are then in one component.
 */
#include "lib/jit/effects.h"
#include "lib/jit/load/load.h"

#include <stdlib.h>

/* Each function's entry and exit follow these, and then each block's head. */
enum {
	READ,
	ANY_EXIT, /* of what a call through a register calls */
	FIRST_ENTRY
};

struct flow {
	struct bctr_graph *graph;
	int err;
};

static uint32_t entry_of(uint32_t function)
{
	return FIRST_ENTRY + 2 * function;
}

static uint32_t exit_of(uint32_t function)
{
	return entry_of(function) + 1;
}

static void reaches(struct flow *flow, uint32_t from, uint32_t to)
{
	if (from != NONE && flow->err >= 0)
		flow->err = bctr_graph_add_edge(flow->graph, from, to, 0);
}

/* `holder` is the place whose r2 the op finds, or NONE. Returns the next's. */
static uint32_t follow_op(struct flow *flow, uint32_t function,
			  const struct op *op, uint32_t holder)
{
	if (op->kind == OP_CALL) {
		reaches(flow, holder, entry_of(op->target));
		return exit_of(op->target);
	}
	if (op->kind == OP_RETURN)
		reaches(flow, holder, exit_of(function));
	if (regs_read(op) & reg_set(2))
		reaches(flow, holder, READ);
	if (op->kind == OP_CALL_INDIRECT)
		return ANY_EXIT;
	return regs_written(op) & reg_set(2) ? NONE : holder;
}

static void follow_function(struct flow *flow, const struct unit *unit,
			    uint32_t number, uint32_t first_head)
{
	const struct function *function = &unit->functions[number];

	reaches(flow, READ, exit_of(number));
	reaches(flow, entry_of(number), first_head);
	if (unit->insns[function->first].slot)
		reaches(flow, exit_of(number), ANY_EXIT);
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];
		uint32_t holder = first_head + i;

		if (!block->is_reachable)
			continue;
		for (uint32_t at = block->first; at < block->end; at++)
			holder =
				follow_op(flow, number, &unit->ops[at], holder);
		for_each_exit(edge, block)
			reaches(flow, holder, first_head + edge->to);
	}
}

static void mark_returns(struct unit *unit, const struct function *function)
{
	for (uint32_t at = function->first; at < function->end; at++)
		if (unit->ops[at].kind == OP_RETURN)
			unit->ops[at].size = OP_PAIR_SIZE;
}

int bctr_jit_find_pairs(struct unit *unit)
{
	uint32_t head = entry_of(unit->n_functions), n = head, *component;
	struct flow flow = { 0 };

	for (uint32_t i = 0; i < unit->n_functions; i++)
		n += unit->functions[i].n_blocks;
	component = calloc(n, sizeof(*component));
	if (!component)
		return fail_memory();
	flow.err = bctr_graph_new(n, &flow.graph);
	for (uint32_t i = 0; i < unit->n_functions; i++) {
		follow_function(&flow, unit, i, head);
		head += unit->functions[i].n_blocks;
	}
	if (flow.err >= 0)
		flow.err = bctr_graph_components(flow.graph, component);
	for (uint32_t i = 0; i < unit->n_functions && flow.err >= 0; i++)
		if (component[exit_of(i)] == component[READ])
			mark_returns(unit, &unit->functions[i]);
	bctr_graph_free(flow.graph);
	free(component);
	return flow.err < 0 ? flow.err : 0;
}

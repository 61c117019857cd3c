// SPDX-License-Identifier: MIT
/*
 * Finds the functions that must poll on entry: those that can recurse, and
 * those atop so large a tree of calls that it would take as long. Then sizes
 * the stack, which also depends on which can recurse.
 */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

#define MAX_UNPOLLED_INSNS 1000000

struct node {
	uint32_t function; /* for each component: one in it, plus one */
	uint32_t cost; /* for each function: what a call runs with no poll */
};

/* `anywhere` stands for the callee of each call through a register. */
static int add_calls(const struct unit *unit, struct bctr_graph *graph,
		     uint32_t caller, uint32_t anywhere)
{
	const struct function *function = &unit->functions[caller];
	int err = 0;

	if (unit->insns[function->first].slot)
		err = bctr_graph_add_edge(graph, anywhere, caller, 0);
	for (uint32_t at = function->first; at < function->end && err >= 0;
	     at++) {
		const struct op *op = &unit->ops[at];

		if (op->kind == OP_CALL)
			err = bctr_graph_add_edge(graph, caller, op->target, 0);
		else if (op->kind == OP_CALL_INDIRECT)
			err = bctr_graph_add_edge(graph, caller, anywhere, 0);
	}
	return err;
}

/* A function can recurse if one of its calls stays within its component. */
static void find_recursion(struct unit *unit, const struct bctr_graph *graph,
			   const uint32_t *component)
{
	uint32_t n_edges = bctr_graph_edge_count(graph), from, to;

	for (uint32_t i = 0; i < n_edges; i++)
		if (bctr_graph_edge(graph, i, &from, &to) >= 0 &&
		    from < unit->n_functions &&
		    component[from] == component[to])
			unit->functions[from].needs_entry_poll = true;
}

/* Loops count once, as they have polls of their own. */
static uint64_t cost_of_calls(const struct unit *unit,
			      const struct function *function,
			      const struct node *nodes)
{
	uint64_t cost = 0;

	for (uint32_t at = function->first; at < function->end; at++) {
		const struct op *op = &unit->ops[at];

		if (op->kind == OP_CALL)
			cost += nodes[op->target].cost;
		else if (op->kind == OP_CALL_INDIRECT)
			cost += nodes[unit->n_functions].cost;
	}
	return cost;
}

/* Components are numbered callees first. */
static void find_large_trees(struct unit *unit, const uint32_t *component,
			     struct node *nodes)
{
	struct node *anywhere = &nodes[unit->n_functions];

	for (uint32_t i = 0; i < unit->n_functions; i++)
		nodes[component[i]].function = i + 1;
	for (const struct node *node = nodes; node <= anywhere; node++) {
		struct function *function;
		uint64_t cost;

		if (!node->function)
			continue;
		function = &unit->functions[node->function - 1];
		cost = function->end - function->first +
		       cost_of_calls(unit, function, nodes);
		function->needs_entry_poll |= cost > MAX_UNPOLLED_INSNS;
		if (function->needs_entry_poll)
			continue;
		nodes[node->function - 1].cost = cost;
		if (unit->insns[function->first].slot)
			anywhere->cost = max_u64(anywhere->cost, cost);
	}
}

int bctr_jit_find_entry_polls(struct unit *unit)
{
	uint32_t n = unit->n_functions;
	uint32_t *component = calloc(n + 1, sizeof(*component));
	struct node *nodes = calloc(n + 1, sizeof(*nodes));
	struct bctr_graph *graph = NULL;
	int err = component && nodes ? bctr_graph_new(n + 1, &graph) :
				       fail_memory();

	for (uint32_t i = 0; i < n && err >= 0; i++)
		err = add_calls(unit, graph, i, n);
	if (err >= 0)
		err = bctr_graph_components(graph, component);
	if (err >= 0) {
		find_recursion(unit, graph, component);
		find_large_trees(unit, component, nodes);
	}
	bctr_graph_free(graph);
	free(nodes);
	free(component);
	return err < 0 ? err : 0;
}

/*
 * The margins of frames come on top of the stack that the host asked for, so
 * they cost a recursion no depth. Most of their pages are never touched.
 */
int bctr_jit_size_stack(struct unit *unit)
{
	uint64_t asked = unit->program->stack_size, once = 0, repeated = 0;

	for (uint32_t i = 0; i < unit->n_functions; i++) {
		const struct function *function = &unit->functions[i];
		uint64_t margin = function->frame_margin;
		uint64_t rest = function->frame.size - margin + FRAME_ALIGN;

		if (function->needs_entry_poll)
			repeated = max_u64(repeated, asked * margin / rest);
		else
			once += margin;
	}
	unit->program->stack_size += once + round_up(repeated, FRAME_ALIGN);
	return 0;
}

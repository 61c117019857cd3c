// SPDX-License-Identifier: MIT
/* From a function to its graph, and to its probes. */
#include "lib/base/error.h"
#include "lib/llvm/plan.h"

#include <math.h>
#include <stdlib.h>

#define UNFINISHED_LABEL "(unfinished)"

static int list_blocks(struct function *function)
{
	uint32_t n = LLVMCountBasicBlocks(function->ir);
	size_t most_edges = 1;

	for_each_basic_block(block, function->ir)
		most_edges += LLVMGetNumSuccessors(
			LLVMGetBasicBlockTerminator(block));
	function->blocks = calloc(n, sizeof(*function->blocks));
	function->index = calloc(n, sizeof(*function->index));
	function->edges = calloc(most_edges, sizeof(*function->edges));
	if (!function->blocks || !function->index || !function->edges)
		return bctr_fail_memory("a function's graph");
	for_each_basic_block(block, function->ir) {
		uint32_t i = function->n_blocks++;

		function->blocks[i] =
			(struct block){ .ir = block, .last_in = NONE };
		function->index[i] = (struct numbered){ block, i };
	}
	bctr_ir_sort(function->index, n);
	return 0;
}

static int add_edges(struct function *function, uint32_t from,
		     struct bctr_graph *graph)
{
	struct block *source = &function->blocks[from];
	LLVMValueRef end = LLVMGetBasicBlockTerminator(source->ir);

	source->first_edge = function->n_edges;
	for (unsigned int i = 0; i < LLVMGetNumSuccessors(end); i++) {
		struct block *target =
			find_block(function, LLVMGetSuccessor(end, i));
		uint32_t to = target - function->blocks;

		if (!target->n_in ||
		    function->edges[target->last_in].from != from) {
			int number = bctr_graph_add_edge(graph, from, to, 0);

			if (number < 0)
				return number;
			function->edges[function->n_edges++] =
				(struct edge){ .from = from,
					       .to = to,
					       .earlier_in = target->last_in };
			target->last_in = number;
			target->n_in++;
			source->n_out++;
		}
		function->edges[target->last_in].n_ways++;
	}
	return 0;
}

/* NONE if there is no such edge. */
uint32_t bctr_plan_find_edge(const struct function *function,
			     const struct block *from, LLVMBasicBlockRef to)
{
	for (uint32_t i = 0; i < from->n_out; i++) {
		uint32_t edge = from->first_edge + i;

		if (function->blocks[function->edges[edge].to].ir == to)
			return edge;
	}
	return NONE;
}

enum edge_place bctr_plan_place(const struct function *function,
				const struct edge *edge)
{
	const struct block *from = &function->blocks[edge->from];
	const struct block *to = &function->blocks[edge->to];
	LLVMValueRef end = LLVMGetBasicBlockTerminator(from->ir);

	if (to->n_in == 1)
		return AT_TARGET;
	if (from->n_out == 1 && !bctr_ir_is_call(end))
		return AT_SOURCE;
	if (LLVMIsAIndirectBrInst(end) || LLVMIsACallBrInst(end) ||
	    (LLVMIsAInvokeInst(end) && LLVMGetUnwindDest(end) == to->ir))
		return BY_PHI;
	return IN_NEW_BLOCK;
}

/*
 * From each block that may not go on, and from one in each loop with no way
 * out. A block with no edges counts as it begins, and needs none.
 */
static int add_unfinished(const struct module *module,
			  const struct function *function,
			  struct bctr_graph *graph)
{
	uint32_t n = bctr_graph_block_count(graph);
	uint32_t *component = calloc(2 * (size_t)n, sizeof(*component));
	uint32_t *has_way_out = component + n;
	int err;

	if (!component)
		return bctr_fail_memory("a function's graph");
	err = bctr_graph_components(graph, component);
	err = err < 0 ? err : bctr_graph_add_block(graph);
	for (uint32_t i = 0; i < function->n_edges && err >= 0; i++) {
		const struct edge *edge = &function->edges[i];

		if (component[edge->from] != component[edge->to])
			has_way_out[component[edge->from]] = true;
	}
	for (uint32_t i = 0; i < n && err >= 0; i++) {
		if (!function->blocks[i].n_out ||
		    (has_way_out[component[i]] &&
		     !bctr_plan_may_stop_in(module, function->blocks[i].ir)))
			continue;
		has_way_out[component[i]] = true;
		err = bctr_graph_add_edge(graph, i, n, 0);
	}
	free(component);
	if (err < 0)
		return err;
	return bctr_graph_describe(graph, n, UNFINISHED_LABEL, NULL, 0);
}

static int choose_probes(const struct module *module, struct function *function,
			 struct bctr_graph *graph, struct bctr_scope *scope)
{
	size_t n_blocks = function->n_blocks + 1;
	size_t n_costs = 2 * n_blocks + function->n_edges;
	double *costs = malloc(n_costs * sizeof(*costs));
	BCTR_SIZED(bctr_probe_options, options, .block_costs = costs);
	int err;

	if (!costs)
		return bctr_fail_memory("a function's graph");
	options.edge_costs = costs + n_blocks;
	for (size_t i = 0; i < n_costs; i++)
		costs[i] = INFINITY;
	err = bctr_plan_costs(function, graph, costs, costs + n_blocks,
			      &options.entry_cost);
	err = err ?: add_unfinished(module, function, graph);
	err = err ?: bctr_plan_weigh(module, function, graph);
	if (!err && function->fit)
		err = bctr_plan_weighed_costs(function, graph, costs,
					      costs + n_blocks,
					      &options.entry_cost);
	if (!err)
		err = bctr_probes_register(scope, graph, &options,
					   &function->probes);
	free(costs);
	return err;
}

int bctr_plan_function(const struct module *module, struct function *function,
		       struct bctr_scope *scope)
{
	struct bctr_graph *graph = NULL;
	int err = list_blocks(function) ?:
			  bctr_graph_new(function->n_blocks, &graph);

	for (uint32_t i = 0; i < function->n_blocks && !err; i++)
		err = add_edges(function, i, graph);
	if (!err)
		err = bctr_plan_describe(function, graph) ?:
			      choose_probes(module, function, graph, scope);
	bctr_graph_free(graph);
	return err;
}

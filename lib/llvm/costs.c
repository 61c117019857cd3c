// SPDX-License-Identifier: MIT
/*
 * What a probe would cost in each place: how often it would run. Without an
 * earlier profile, a branch goes by its weights if the IR has them, and else by
 * the graph's loops and by hints.
 */
#include "lib/base/error.h"
#include "lib/llvm/plan.h"

#include <benchctr/frequency.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALLS (1u << 20) /* so that rare blocks do not all round to 0 */
#define SPLIT_PRICE 2 /* an add, and a jump back */
#define PHI_PRICE 2 /* an add, and a move on each way in */
#define FAILURE_ODDS 1e-3
#define EQUAL_ODDS 0.5

static bool is_text(LLVMValueRef part, const char *text)
{
	unsigned int length;
	const char *found = part ? LLVMGetMDString(part, &length) : NULL;

	return found && length == strlen(text) && !memcmp(found, text, length);
}

/* Returns 1 if the block's branch has weights, and 0 if not. */
static int read_weights(const struct function *function,
			const struct block *block, double *weights)
{
	LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
	LLVMValueRef node = LLVMGetMetadata(end, profile_kind(context_of(end)));
	unsigned int n_ways = LLVMGetNumSuccessors(end);
	unsigned int n_parts = node ? LLVMGetMDNodeNumOperands(node) : 0;
	LLVMValueRef *parts;
	bool has_weights;

	if (n_parts <= n_ways)
		return 0;
	parts = calloc(n_parts, sizeof(LLVMValueRef));
	if (!parts)
		return bctr_fail_memory("a branch's weights");
	LLVMGetMDNodeOperands(node, parts);
	has_weights = is_text(parts[0], WEIGHTS);
	for (uint32_t i = 0; has_weights && i < block->n_out; i++)
		weights[block->first_edge + i] = 0;
	for (unsigned int i = 0; has_weights && i < n_ways; i++) {
		/* They come last, after a word on where they are from. */
		LLVMValueRef weight = parts[n_parts - n_ways + i];
		uint32_t edge = bctr_plan_find_edge(function, block,
						    LLVMGetSuccessor(end, i));

		if (LLVMIsAConstantInt(weight))
			weights[edge] += LLVMConstIntGetZExtValue(weight);
	}
	free(parts);
	return has_weights;
}

/* Exceptions and dead ends are rare, and two values mostly differ. */
static double hinted_odds(LLVMValueRef end, LLVMBasicBlockRef to)
{
	LLVMValueRef test;
	LLVMIntPredicate kind;

	if (LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(to)) ||
	    (LLVMIsAInvokeInst(end) && LLVMGetUnwindDest(end) == to))
		return FAILURE_ODDS;
	if (!LLVMIsABranchInst(end) || !LLVMIsConditional(end))
		return 1;
	test = LLVMIsAICmpInst(LLVMGetCondition(end));
	if (!test)
		return 1;
	kind = LLVMGetICmpPredicate(test);
	if (kind != LLVMIntEQ && kind != LLVMIntNE)
		return 1;
	return LLVMGetSuccessor(end, kind == LLVMIntNE) == to ? EQUAL_ODDS : 1;
}

/* From the estimated weights of a block's edges to their probabilities. */
static int weigh_branch(const struct function *function,
			const struct block *block, double *weights,
			bctr_prob *odds)
{
	LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
	uint32_t first = block->first_edge, past = first + block->n_out;
	int has_weights = read_weights(function, block, weights);
	double sum = 0;

	if (has_weights < 0)
		return has_weights;
	for (uint32_t i = first; i < past; i++) {
		if (!has_weights)
			weights[i] *= hinted_odds(
				end,
				function->blocks[function->edges[i].to].ir);
		sum += weights[i];
	}
	for (uint32_t i = first; i < past; i++)
		odds[i] = BCTR_PROB_ONE *
			  (sum > 0 ? weights[i] / sum : 1.0 / block->n_out);
	return 0;
}

static double edge_cost(const struct function *function, uint32_t number,
			double runs, const double *block_costs)
{
	const struct edge *edge = &function->edges[number];

	switch (bctr_plan_place(function, edge)) {
	case IN_NEW_BLOCK:
		return SPLIT_PRICE * runs;
	case BY_PHI:
		return PHI_PRICE * block_costs[edge->to];
	default:
		return runs;
	}
}

int bctr_plan_costs(const struct function *function,
		    const struct bctr_graph *graph, double *block_costs,
		    double *edge_costs, double *entry_cost)
{
	bctr_prob *odds = calloc(function->n_edges + 1, sizeof(*odds));
	bctr_freq *runs = calloc(function->n_blocks, sizeof(*runs));
	int err = odds && runs ?
			  bctr_graph_estimate(graph, block_costs, edge_costs) :
			  bctr_fail_memory("a function's graph");

	for (uint32_t i = 0; i < function->n_blocks && !err; i++)
		err = weigh_branch(function, &function->blocks[i], edge_costs,
				   odds);
	err = err ?: bctr_graph_frequencies(graph, odds, CALLS, runs);
	for (uint32_t i = 0; i < function->n_blocks && err >= 0; i++)
		block_costs[i] = runs[i];
	for (uint32_t i = 0; i < function->n_edges && err >= 0; i++)
		edge_costs[i] = edge_cost(function, i,
					  block_costs[function->edges[i].from] *
						  odds[i] / BCTR_PROB_ONE,
					  block_costs);
	*entry_cost = CALLS;
	free(odds);
	free(runs);
	return err < 0 ? err : 0;
}

int bctr_plan_weighed_costs(const struct function *function,
			    const struct bctr_graph *graph, double *block_costs,
			    double *edge_costs, double *entry_cost)
{
	int err = bctr_graph_estimate(graph, block_costs, edge_costs);

	for (uint32_t i = 0; i < bctr_graph_edge_count(graph) && !err; i++)
		edge_costs[i] = i < function->n_edges ?
					edge_cost(function, i, edge_costs[i],
						  block_costs) :
					INFINITY;
	block_costs[function->n_blocks] = INFINITY;
	*entry_cost = 1;
	return err;
}

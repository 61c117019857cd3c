/* SPDX-License-Identifier: MIT */
/*
 * A module is instrumented in two rounds. The first reads it and may fail:
 * calls.c, then graph.c, source.c and costs.c for each function. The second,
 * rewrite.c and edges.c, changes it and cannot fail.
 *
 * A frame may never leave a block, as at a call of exit() or longjmp(), and no
 * code of ours runs then. So each such block has an edge to one more block, the
 * *unfinished* block, which is only in the graph. Those edges are too dear for
 * a probe, and so their counts are derived: what came in and did not go on.
 */
#ifndef LIB_LLVM_PLAN_H
#define LIB_LLVM_PLAN_H

#include "lib/llvm/ir.h"

#include <benchctr/llvm.h>
#include <benchctr/probe.h>

/* Where an edge's probe would go. */
enum edge_place {
	AT_SOURCE, /* it has no other way out */
	AT_TARGET, /* it has no other way in */
	IN_NEW_BLOCK,
	/* The edge cannot be split, so a phi in the target picks the slot. */
	BY_PHI
};

struct block {
	LLVMBasicBlockRef ir;
	uint32_t first_edge, n_out; /* its edges are in a row */
	uint32_t last_in, n_in; /* and those into it in a list */
};

/* It stands for all of a terminator's ways to one target. */
struct edge {
	uint32_t from, to;
	uint32_t earlier_in; /* or NONE */
	uint32_t n_ways;
	LLVMBasicBlockRef split; /* its new block, once it has one */
	LLVMValueRef last_phi; /* that has been given its value */
};

struct function {
	LLVMValueRef ir;
	bool is_profiled;
	bool may_not_return;
	struct function *next_to_visit;
	/* As in its graph, but without the unfinished block and its edges. */
	struct block *blocks;
	struct edge *edges;
	uint32_t n_blocks, n_edges;
	struct numbered *index; /* of its blocks */
	enum bctr_fit fit;
	struct bctr_probes *probes; /* NULL if it is left as it is */
};

struct module {
	struct bctr_llvm_options options;
	int32_t tls_offset;
	struct function *functions; /* those with a body */
	struct numbered *index;
	uint32_t n_functions;
};

/* NULL unless `value` is a function with a body. */
static inline struct function *find_function(const struct module *module,
					     LLVMValueRef value)
{
	uint32_t i = bctr_ir_number(module->index, module->n_functions, value);

	return i == NONE ? NULL : &module->functions[i];
}

static inline struct block *find_block(const struct function *function,
				       LLVMBasicBlockRef ir)
{
	uint32_t i = bctr_ir_number(function->index, function->n_blocks, ir);

	return &function->blocks[i];
}

#define for_each_edge_in(edge, function, block)                \
	for (uint32_t edge = (block)->last_in; (edge) != NONE; \
	     (edge) = (function)->edges[edge].earlier_in)

/* calls.c */
int bctr_plan_calls(struct module *module);
bool bctr_plan_may_stop_in(const struct module *module,
			   LLVMBasicBlockRef block);
bool bctr_plan_is_entered_attached(const struct module *module,
				   const struct function *function);

/* graph.c */
int bctr_plan_function(const struct module *module, struct function *function,
		       struct bctr_scope *scope);
uint32_t bctr_plan_find_edge(const struct function *function,
			     const struct block *from, LLVMBasicBlockRef to);
enum edge_place bctr_plan_place(const struct function *function,
				const struct edge *edge);

/* source.c */
int bctr_plan_scope(const struct module *module, LLVMValueRef function,
		    struct bctr_scope **scope);
int bctr_plan_describe(const struct function *function,
		       struct bctr_graph *graph);
int bctr_plan_weigh(const struct module *module, struct function *function,
		    struct bctr_graph *graph);

/* costs.c. The graph has no unfinished block yet. */
int bctr_plan_costs(const struct function *function,
		    const struct bctr_graph *graph, double *block_costs,
		    double *edge_costs, double *entry_cost);
/* Once it has that block, and is weighed. */
int bctr_plan_weighed_costs(const struct function *function,
			    const struct bctr_graph *graph, double *block_costs,
			    double *edge_costs, double *entry_cost);

/* rewrite.c */
void bctr_rewrite_module(const struct module *module);

/* edges.c: the probes in the block, and on the edges into it. */
void bctr_rewrite_block(const struct function *function, uint32_t number,
			LLVMBuilderRef builder, LLVMValueRef base);

#endif

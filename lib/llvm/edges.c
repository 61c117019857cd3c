// SPDX-License-Identifier: MIT
/* Puts probes in a block, and on the edges that lead to it. */
#include "lib/llvm/plan.h"

struct rewriter {
	const struct function *function;
	const struct block *block;
	LLVMBuilderRef builder;
	LLVMValueRef base;
};

static bctr_id id_of_edge(const struct rewriter *rewriter, uint32_t edge)
{
	return bctr_probes_id(rewriter->function->probes, BCTR_PROBE_ON_EDGE,
			      edge);
}

static void count_before(const struct rewriter *rewriter, LLVMValueRef insn,
			 bctr_id id)
{
	LLVMPositionBuilderBefore(rewriter->builder, insn);
	bctr_llvm_build_add(rewriter->builder, rewriter->base, id, NULL);
}

static LLVMValueRef head_of(const struct block *block)
{
	LLVMValueRef insn = LLVMGetFirstInstruction(block->ir);

	while (LLVMIsAPHINode(insn) || LLVMIsALandingPadInst(insn))
		insn = LLVMGetNextInstruction(insn);
	return insn;
}

/* Returns the new block's jump. The target's phis are left to be mended. */
static LLVMValueRef split(const struct rewriter *rewriter, struct edge *edge,
			  LLVMValueRef end)
{
	LLVMBasicBlockRef target = rewriter->block->ir;

	edge->split =
		LLVMInsertBasicBlockInContext(context_of(end), target, "");
	for (unsigned int i = 0; i < LLVMGetNumSuccessors(end); i++)
		if (LLVMGetSuccessor(end, i) == target)
			LLVMSetSuccessor(end, i, edge->split);
	LLVMPositionBuilderAtEnd(rewriter->builder, edge->split);
	return LLVMBuildBr(rewriter->builder, target);
}

/* The C API cannot change where a phi's value comes from, so it is made anew.
 */
static void mend_phi(const struct rewriter *rewriter, LLVMValueRef old)
{
	const struct function *function = rewriter->function;
	LLVMValueRef phi;

	LLVMPositionBuilderBefore(rewriter->builder, old);
	phi = LLVMBuildPhi(rewriter->builder, LLVMTypeOf(old), "");
	for (unsigned int i = 0; i < LLVMCountIncoming(old); i++) {
		LLVMValueRef value = LLVMGetIncomingValue(old, i);
		LLVMBasicBlockRef from = LLVMGetIncomingBlock(old, i);
		struct edge *edge = &function->edges[bctr_plan_find_edge(
			function, find_block(function, from),
			rewriter->block->ir)];

		/* A switch's many ways to the target are now one. */
		if (edge->split && edge->last_phi == phi)
			continue;
		edge->last_phi = phi;
		LLVMAddIncoming(phi, &value, edge->split ? &edge->split : &from,
				1);
	}
	LLVMReplaceAllUsesWith(old, phi);
	LLVMInstructionEraseFromParent(old);
}

static void mend_phis(const struct rewriter *rewriter)
{
	LLVMValueRef next = LLVMGetFirstInstruction(rewriter->block->ir);

	while (LLVMIsAPHINode(next)) {
		LLVMValueRef phi = next;

		next = LLVMGetNextInstruction(phi);
		mend_phi(rewriter, phi);
	}
}

/* The other ways in count in the sink. */
static void count_by_phi(const struct rewriter *rewriter)
{
	const struct function *function = rewriter->function;
	LLVMContextRef context = context_of(function->ir);
	LLVMValueRef phi;

	LLVMPositionBuilderBefore(rewriter->builder,
				  LLVMGetFirstInstruction(rewriter->block->ir));
	phi = LLVMBuildPhi(rewriter->builder, LLVMInt64TypeInContext(context),
			   "probe");
	for_each_edge_in(i, function, rewriter->block) {
		const struct edge *edge = &function->edges[i];
		LLVMBasicBlockRef from =
			edge->split ?: function->blocks[edge->from].ir;
		bool is_mine = bctr_plan_place(function, edge) == BY_PHI;
		LLVMValueRef id = constant64(
			context, is_mine ? id_of_edge(rewriter, i) : 0);

		for (uint32_t n = edge->split ? 1 : edge->n_ways; n; n--)
			LLVMAddIncoming(phi, &id, &from, 1);
	}
	LLVMPositionBuilderBefore(rewriter->builder, head_of(rewriter->block));
	bctr_ir_build_add(rewriter->builder, rewriter->base, phi, NULL);
}

static void count_edges_in(const struct rewriter *rewriter)
{
	const struct function *function = rewriter->function;
	bool has_split = false, needs_phi = false;

	for_each_edge_in(i, function, rewriter->block) {
		struct edge *edge = &function->edges[i];
		LLVMValueRef end = LLVMGetBasicBlockTerminator(
			function->blocks[edge->from].ir);
		bctr_id id = id_of_edge(rewriter, i);

		if (!id)
			continue;
		switch (bctr_plan_place(function, edge)) {
		case AT_SOURCE:
			count_before(rewriter, end, id);
			break;
		case AT_TARGET:
			count_before(rewriter, head_of(rewriter->block), id);
			break;
		case IN_NEW_BLOCK:
			count_before(rewriter, split(rewriter, edge, end), id);
			has_split = true;
			break;
		case BY_PHI:
			needs_phi = true;
			break;
		}
	}
	if (has_split)
		mend_phis(rewriter);
	if (needs_phi)
		count_by_phi(rewriter);
}

/*
 * No edge leads to a function's first block, and the graph has a block with no
 * edges return as soon as it begins. So all these probes go at the head, and
 * none comes between a tail call and its return.
 */
void bctr_rewrite_block(const struct function *function, uint32_t number,
			LLVMBuilderRef builder, LLVMValueRef base)
{
	static const enum bctr_probe_position at_head[] = {
		BCTR_PROBE_ON_ENTRY, BCTR_PROBE_IN_BLOCK, BCTR_PROBE_ON_RETURN
	};
	const struct rewriter rewriter = { function, &function->blocks[number],
					   builder, base };

	for (size_t i = 0; i < sizeof(at_head) / sizeof(*at_head); i++)
		count_before(&rewriter, head_of(rewriter.block),
			     bctr_probes_id(function->probes, at_head[i],
					    number));
	count_edges_in(&rewriter);
}

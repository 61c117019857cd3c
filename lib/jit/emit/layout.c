// SPDX-License-Identifier: MIT
/*
 * Puts a function's ops in their final order, with labels, polls and a
 * profile's counts. Blocks keep their order.
 *
 * A poll lies just before the block that its edges go to, so a back edge stays
 * one taken branch. Control that falls into the block passes the poll too, as
 * that costs less than a jump over it.
 *
 * landing:	count the one edge that comes here
 * poll:	test
 * head:	count the block
 *		...
 *		branch to a block, or to a detour that counts the edge
 *		count the edge that falls through
 */
#include "lib/jit/emit/layout.h"

#include <stdlib.h>

/* Drops a jump to `label`, which comes next, or a branch over a jump to it. */
static void fall_into(struct layout *layout, uint32_t label)
{
	struct unit *unit = layout->items.unit;
	struct op *jump, *branch;

	if (layout->items.has_failed)
		return;
	/* The function's label and its OP_ENTER come before any block. */
	jump = &unit->items[unit->n_items - 1].op;
	branch = &unit->items[unit->n_items - 2].op;
	if (jump->kind != OP_JUMP)
		return;
	if (jump->target == label) {
		unit->n_items--;
	} else if (branch->kind == OP_BRANCH && branch->target == label) {
		branch->cond ^= 1;
		branch->target = jump->target;
		unit->n_items--;
	}
}

static void append_label(struct layout *layout, uint32_t number,
			 enum block_label label)
{
	uint32_t insn = layout->function->blocks[number].first;

	bctr_jit_append_to(&layout->items, OP_LABEL,
			   labels_of(layout, number) + label, insn);
	if (layout->needs[number] & NEEDS_PAD(label))
		bctr_jit_append_to(&layout->items, OP_JUMP_PAD, 0, insn);
}

static void append_head(struct layout *layout, uint32_t number)
{
	struct block *block = &layout->function->blocks[number];
	uint32_t labels = labels_of(layout, number);
	bool has_poll = layout->needs[number] & NEEDS_POLL;
	struct items *items = &layout->items;

	if (block->landing) {
		append_label(layout, number, LABEL_LANDING);
		bctr_jit_append_counts(items, &block->landing->cells,
				       block->first);
	}
	if (has_poll)
		fall_into(layout, labels + LABEL_POLL);
	fall_into(layout, labels + LABEL_HEAD);
	block->first_item = items->unit->n_items;
	if (has_poll) {
		append_label(layout, number, LABEL_POLL);
		bctr_jit_append_poll(items, block->poll_cell, block->first);
	}
	if (layout->needs[number] & NEEDS_LABEL || block->landing)
		append_label(layout, number, LABEL_HEAD);
	bctr_jit_append_counts(items, &block->cells, block->first);
}

/* Any op but a jump or a branch. */
static void append_op(struct items *items, const struct block *block,
		      const struct op *op)
{
	const struct cell_pair on_return = { .probe = block->return_cell };

	if (op->kind == OP_CALL_INDIRECT && items->unit->program->profiler)
		bctr_jit_append_target_count(items, op);
	if (op->kind == OP_RETURN)
		bctr_jit_append_counts(items, &on_return, op->insn);
	if (op->kind == OP_CALL)
		bctr_jit_append_call(items, op, block->call_cell);
	else if (was_call(op))
		bctr_jit_append_copy(items, op);
	else
		bctr_jit_append(items, *op, block->call_cell);
}

/* After a call that should not return. A profile takes it for a return. */
static void append_dead_end(struct items *items, const struct block *block)
{
	const struct cell_pair on_return = { .probe = block->return_cell };
	struct op leave = make_op(OP_LEAVE, block->end - 1);

	leave.imm = fault_status(FAULT_DEAD_END, leave.insn);
	bctr_jit_append_counts(items, &on_return, leave.insn);
	bctr_jit_append(items, leave, NO_CELL);
}

static void append_block(struct layout *layout, uint32_t number)
{
	const struct block *block = &layout->function->blocks[number];
	struct items *items = &layout->items;
	const struct op *ops = items->unit->ops;

	append_head(layout, number);
	for (uint32_t at = block->first; at < block->end; at++) {
		enum op_kind kind = ops[at].kind;

		bctr_jit_keep_cold_code_near(items, at);
		if (kind != OP_NOP && kind != OP_JUMP && kind != OP_BRANCH &&
		    kind != OP_JUMP_TABLE)
			append_op(items, block, &ops[at]);
	}
	if (!block[1].is_predicated)
		bctr_jit_append_exits(layout, number, ops[block->end - 1]);
	if (block->end == layout->function->end &&
	    (is_call(&ops[block->end - 1]) || was_call(&ops[block->end - 1])))
		append_dead_end(items, block);
}

static void append_prologue(struct layout *layout)
{
	const struct function *function = layout->function;
	struct items *items = &layout->items;
	uint32_t number = function - items->unit->functions;

	bctr_jit_append_to(items, OP_LABEL, number, function->first);
	bctr_jit_append_to(items, OP_ENTER, number, function->first);
	/* A leaf without a frame fits in the reserve below the limit. */
	if (function->frame.calls || function->frame.size)
		bctr_jit_append_stack_check(items, function->first);
	/* A frame that is abandoned here has counted nothing yet. */
	if (function->polls_on_entry)
		bctr_jit_append_poll(items, NO_CELL, function->first);
	bctr_jit_append_counts(items, &function->cells, function->first);
	if (function->blocks[0].landing)
		bctr_jit_append_to(items, OP_JUMP,
				   labels_of(layout, 0) + LABEL_HEAD,
				   function->first);
}

/* Finds what the frame must hold, and what each block needs. */
static void survey(struct layout *layout, struct function *function)
{
	const struct unit *unit = layout->items.unit;

	function->frame.is_called_indirectly =
		function->first == unit->entry ||
		unit->insns[function->first].slot;
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];

		if (!block->is_reachable)
			continue;
		for_each_exit(edge, block) {
			if (edge->is_polled)
				layout->needs[edge->to] |= NEEDS_POLL;
			if (block->cases)
				layout->needs[edge->to] |=
					NEEDS_PAD(case_label(layout, edge));
			if (edge != &block->exits[EXIT_NEXT] ||
			    edge->to != i + 1)
				layout->needs[edge->to] |= NEEDS_LABEL;
		}
		for (uint32_t at = block->first; at < block->end; at++) {
			function->frame.written |=
				regs_written(&layout->items.unit->ops[at]);
			function->frame.calls |=
				is_call(&layout->items.unit->ops[at]);
		}
	}
}

static void append_function(struct layout *layout, struct function *function)
{
	survey(layout, function);
	append_prologue(layout);
	for (uint32_t i = 0;
	     i < function->n_blocks && !layout->items.has_failed; i++) {
		if (!function->blocks[i].is_reachable)
			continue;
		if (function->blocks[i].is_predicated)
			bctr_jit_append_predicated(layout, i);
		else
			append_block(layout, i);
	}
	function->end_item = layout->items.unit->n_items;
	bctr_jit_append_cold_code(&layout->items);
}

int bctr_jit_lay_out(struct unit *unit, struct function *function)
{
	uint32_t n = function->n_blocks;
	struct layout layout = {
		.items = { .unit = unit,
			   .detours = calloc(n, sizeof(struct detour)) },
		.function = function,
		.first_label = bctr_jit_new_labels(unit, N_BLOCK_LABELS * n),
		.needs = calloc(n, 1),
	};

	if (layout.needs && layout.items.detours)
		append_function(&layout, function);
	else
		layout.items.has_failed = true;
	free(layout.needs);
	free(layout.items.detours);
	return layout.items.has_failed ? fail_memory() : 0;
}

// SPDX-License-Identifier: MIT
/*
 * Puts a function's ops in their final order, with labels, polls and the code
 * that is seldom run. Blocks keep their order.
 *
 * A poll lies just before the block that its edges go to, so a back edge stays
 * one taken branch. Control that falls into the block passes the poll too, as
 * that costs less than a jump over it.
 *
 *	poll:	test, and go to slow		slow:	serve the request
 *	head:	...					go to head
 *		branch to poll			cancel:	leave the run
 */
#include "lib/jit/effects.h"
#include "lib/jit/unit.h"

#include <stdlib.h>

/* Cold code is put down at least this often, to keep it in a poll's reach. */
#define MAX_COLD_DISTANCE 2048 /* items */

#define NEEDS_LABEL 0x1u /* something jumps to it */
#define NEEDS_POLL 0x2u /* which the polled edges into it share */

struct layout {
	struct unit *unit;
	const struct function *function;
	uint32_t first_label; /* each block has two: its poll's, and its head's
			       */
	uint8_t *needs; /* for each block: NEEDS_* */
	size_t cold_from; /* the first item that lacks its cold code, or 0 */
	bool has_failed; /* for want of memory */
};

static uint32_t poll_label(const struct layout *layout, uint32_t block)
{
	return layout->first_label + 2 * block;
}

static uint32_t head_label(const struct layout *layout, uint32_t block)
{
	return poll_label(layout, block) + 1;
}

static uint32_t edge_label(const struct layout *layout, const struct edge *edge)
{
	return edge->is_polled ? poll_label(layout, edge->to) :
				 head_label(layout, edge->to);
}

static uint32_t new_labels(struct unit *unit, uint32_t n)
{
	unit->n_labels = max_u64(unit->n_labels, unit->n_functions) + n;
	return unit->n_labels - n;
}

static void append(struct layout *layout, struct op op)
{
	struct unit *unit = layout->unit;

	if (unit->n_items == unit->max_items) {
		size_t more = max_u64(2 * unit->max_items, unit->n_insns + 64);
		struct item *items =
			reallocarray(unit->items, more, sizeof(*items));

		if (!items) {
			layout->has_failed = true;
			return;
		}
		unit->items = items;
		unit->max_items = more;
	}
	unit->items[unit->n_items++] = (struct item){ .op = op };
}

static void append_to(struct layout *layout, enum op_kind kind, uint32_t target,
		      uint32_t insn)
{
	struct op op = make_op(kind, insn);

	op.target = target;
	append(layout, op);
}

/* A run is abandoned at a place of its own for each poll and each function. */
static void append_leave(struct layout *layout, uint32_t label, int error,
			 uint32_t insn)
{
	struct op op = make_op(OP_LEAVE, insn);

	op.imm = -error;
	append_to(layout, OP_LABEL, label, insn);
	append(layout, op);
}

/* The labels of a poll, from its test's target on. */
enum {
	LABEL_SLOW,
	LABEL_RESUME,
	LABEL_CANCEL,
	N_POLL_LABELS
};

static void append_cold_code(struct layout *layout)
{
	size_t end = layout->unit->n_items;

	for (size_t i = layout->cold_from; i && i < end; i++) {
		struct op op = layout->unit->items[i].op;

		if (op.kind == OP_CHECK_STACK)
			append_leave(layout, op.target, EOVERFLOW, op.insn);
		if (op.kind != OP_POLL_TEST)
			continue;
		append_to(layout, OP_LABEL, op.target + LABEL_SLOW, op.insn);
		append_to(layout, OP_POLL_SLOW, op.target + LABEL_CANCEL,
			  op.insn);
		append_to(layout, OP_JUMP, op.target + LABEL_RESUME, op.insn);
		append_leave(layout, op.target + LABEL_CANCEL, ECANCELED,
			     op.insn);
	}
	layout->cold_from = 0;
}

static void keep_cold_code_near(struct layout *layout, uint32_t insn)
{
	uint32_t after;

	if (!layout->cold_from ||
	    layout->unit->n_items - layout->cold_from < MAX_COLD_DISTANCE)
		return;
	after = new_labels(layout->unit, 1);
	append_to(layout, OP_JUMP, after, insn);
	append_cold_code(layout);
	append_to(layout, OP_LABEL, after, insn);
}

/* For an op that goes to cold code. Returns the first of its new labels. */
static uint32_t append_test(struct layout *layout, enum op_kind kind,
			    uint32_t n_labels, uint32_t insn)
{
	uint32_t label = new_labels(layout->unit, n_labels);

	if (!layout->cold_from)
		layout->cold_from = layout->unit->n_items;
	append_to(layout, kind, label, insn);
	return label;
}

static void append_poll(struct layout *layout, uint32_t insn)
{
	uint32_t label = append_test(layout, OP_POLL_TEST, N_POLL_LABELS, insn);

	append_to(layout, OP_LABEL, label + LABEL_RESUME, insn);
}

/* Drops a jump to `label`, which comes next, or a branch over a jump to it. */
static void fall_into(struct layout *layout, uint32_t label)
{
	struct unit *unit = layout->unit;
	struct op *jump, *branch;

	if (layout->has_failed)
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

static void append_block(struct layout *layout, uint32_t number)
{
	const struct block *block = &layout->function->blocks[number];
	const struct edge *next = &block->exits[EXIT_NEXT];
	uint32_t head = head_label(layout, number);
	bool has_poll = layout->needs[number] & NEEDS_POLL;

	if (has_poll)
		fall_into(layout, poll_label(layout, number));
	fall_into(layout, head);
	if (has_poll) {
		append_to(layout, OP_LABEL, poll_label(layout, number),
			  block->first);
		append_poll(layout, block->first);
	}
	if (layout->needs[number] & NEEDS_LABEL)
		append_to(layout, OP_LABEL, head, block->first);

	for (uint32_t at = block->first; at < block->end; at++) {
		struct op op = layout->unit->ops[at];

		keep_cold_code_near(layout, at);
		if (op.kind == OP_JUMP || op.kind == OP_BRANCH)
			op.target =
				edge_label(layout, &block->exits[EXIT_TAKEN]);
		if (op.kind == OP_BRANCH)
			op.offset = layout->function->frame.size;
		if (op.kind != OP_NOP)
			append(layout, op);
	}
	if (next->to != NONE && next->to != number + 1)
		append_to(layout, OP_JUMP, edge_label(layout, next),
			  block->end - 1);
}

static void append_prologue(struct layout *layout)
{
	const struct function *function = layout->function;
	uint32_t number = function - layout->unit->functions;

	append_to(layout, OP_LABEL, number, function->first);
	append_to(layout, OP_ENTER, number, function->first);
	/* A leaf without a frame fits in the reserve below the limit. */
	if (function->frame.calls || function->frame.size)
		append_test(layout, OP_CHECK_STACK, 1, function->first);
	if (function->polls_on_entry)
		append_poll(layout, function->first);
}

/* Finds what the frame must hold, and what each block needs. */
static void survey(struct layout *layout, struct function *function)
{
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];

		if (!block->is_reachable)
			continue;
		for (int exit = 0; exit < N_EXITS; exit++) {
			const struct edge *edge = &block->exits[exit];

			if (edge->to == NONE)
				continue;
			if (edge->is_polled)
				layout->needs[edge->to] |= NEEDS_POLL;
			if (exit == EXIT_TAKEN || edge->to != i + 1)
				layout->needs[edge->to] |= NEEDS_LABEL;
		}
		for (uint32_t at = block->first; at < block->end; at++) {
			function->frame.written |=
				regs_written(&layout->unit->ops[at]);
			function->frame.calls |=
				is_call(&layout->unit->ops[at]);
		}
	}
}

int bctr_jit_lay_out(struct unit *unit, struct function *function)
{
	struct layout layout = {
		.unit = unit,
		.function = function,
		.first_label = new_labels(unit, 2 * function->n_blocks),
		.needs = calloc(function->n_blocks, 1),
	};

	if (!layout.needs)
		return fail_memory(unit);
	survey(&layout, function);
	append_prologue(&layout);
	for (uint32_t i = 0; i < function->n_blocks && !layout.has_failed; i++)
		if (function->blocks[i].is_reachable)
			append_block(&layout, i);
	append_cold_code(&layout);
	free(layout.needs);
	return layout.has_failed ? fail_memory(unit) : 0;
}
